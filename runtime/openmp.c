/* OpenMP's routines, as they answer a program that has one thread in each team, and no device. */
#include "include/omp.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "weak.h"

/* A program may define its own stand-in for one routine, and still call the others. */

/* Each also has the name by which Fortran calls it when it has no interface. */
#define QUERY(type, name, value) \
  WEAK type name(void) { return value; } \
  WEAK type name##_(void) { return value; }
#define SETTING(name) \
  WEAK void name(int value) { (void)value; } \
  WEAK void name##_(const int *value) { (void)value; }

/* Under -fopenmp, these are called around each parallel region. */
static _Thread_local int level;
void __acc_omp_enter(void) { level++; }
void __acc_omp_leave(void) { level--; }

static double seconds(int (*ask)(clockid_t, struct timespec *)) {
  struct timespec time;
  ask(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

QUERY(double, omp_get_wtime, seconds(clock_gettime))
QUERY(double, omp_get_wtick, seconds(clock_getres))
QUERY(int, omp_get_num_procs, (int)sysconf(_SC_NPROCESSORS_ONLN))
QUERY(int, omp_get_num_threads, 1)
QUERY(int, omp_get_max_threads, 1)
QUERY(int, omp_get_thread_limit, 1)
QUERY(int, omp_get_thread_num, 0)
QUERY(int, omp_in_parallel, 0)
QUERY(int, omp_get_level, level)
QUERY(int, omp_get_num_teams, 1)
QUERY(int, omp_get_team_num, 0)
QUERY(int, omp_get_cancellation, 0)
QUERY(int, omp_get_max_task_priority, 0)
QUERY(int, omp_get_active_level, 0)
QUERY(int, omp_get_dynamic, 0)
QUERY(int, omp_get_nested, 0)
QUERY(int, omp_get_max_active_levels, 0)
QUERY(int, omp_get_default_device, 0)
QUERY(int, omp_get_num_devices, 0)
QUERY(int, omp_get_device_num, 0)
QUERY(int, omp_get_initial_device, 0)
QUERY(int, omp_is_initial_device, 1)

SETTING(omp_set_num_threads)
SETTING(omp_set_dynamic)
SETTING(omp_set_nested)
SETTING(omp_set_max_active_levels)
SETTING(omp_set_default_device)

/* The only device is the host, whose number is zero. */
WEAK void *omp_target_alloc(size_t size, int device) { return device == 0 && size > 0 ? malloc(size) : NULL; }
WEAK void omp_target_free(void *memory, int device) {
  if (device == 0) free(memory);
}
WEAK int omp_target_is_present(const void *address, int device) { return address == NULL || device == 0; }
WEAK int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset, size_t from_offset, int to_device,
                           int from_device) {
  if (to_device != 0 || from_device != 0) return -1;
  memmove((char *)to + to_offset, (const char *)from + from_offset, size);
  return 0;
}

WEAK void omp_init_lock(omp_lock_t *lock) { lock->depth = 0; }
WEAK void omp_destroy_lock(omp_lock_t *lock) { (void)lock; }
WEAK int omp_test_lock(omp_lock_t *lock) { return !__atomic_exchange_n(&lock->depth, 1, __ATOMIC_ACQUIRE); }
WEAK void omp_unset_lock(omp_lock_t *lock) { __atomic_store_n(&lock->depth, 0, __ATOMIC_RELEASE); }
WEAK void omp_set_lock(omp_lock_t *lock) {
  while (!omp_test_lock(lock)) continue;
}

WEAK void omp_init_nest_lock(omp_nest_lock_t *lock) { lock->depth = 0; }
WEAK void omp_destroy_nest_lock(omp_nest_lock_t *lock) { (void)lock; }
WEAK int omp_test_nest_lock(omp_nest_lock_t *lock) { return (int)++lock->depth; }
WEAK void omp_set_nest_lock(omp_nest_lock_t *lock) { lock->depth++; }
WEAK void omp_unset_nest_lock(omp_nest_lock_t *lock) { lock->depth--; }

/* Fortran passes a lock by its address too, so its names without an interface are for the same functions. */
#define ALIAS(name) WEAK __attribute__((alias(#name))) __typeof__(name) name##_;
#define LOCK_ALIASES(lock) ALIAS(omp_init_##lock) ALIAS(omp_destroy_##lock) ALIAS(omp_test_##lock) ALIAS(omp_set_##lock) ALIAS(omp_unset_##lock)
LOCK_ALIASES(lock)
LOCK_ALIASES(nest_lock)
