/* OpenMP's runtime routines, which many OpenACC programs call for a timer. Each team has one thread. */
#ifndef ACCLOWER_OMP_H
#define ACCLOWER_OMP_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Laid out as GNU's are, so that a program may link with libgomp instead. */
typedef struct omp_lock_t {
  int depth;
} omp_lock_t;

typedef struct omp_nest_lock_t {
  long depth, unused;
} omp_nest_lock_t;

double omp_get_wtime(void);
double omp_get_wtick(void);
int omp_get_num_procs(void);

void omp_set_num_threads(int);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_thread_limit(void);
int omp_get_thread_num(void);
int omp_in_parallel(void);
int omp_get_level(void);
int omp_get_active_level(void);
int omp_get_num_teams(void);
int omp_get_team_num(void);
int omp_get_cancellation(void);
int omp_get_max_task_priority(void);
void omp_set_dynamic(int);
int omp_get_dynamic(void);
void omp_set_nested(int);
int omp_get_nested(void);
void omp_set_max_active_levels(int);
int omp_get_max_active_levels(void);

void omp_set_default_device(int);
int omp_get_default_device(void);
int omp_get_num_devices(void);
int omp_get_initial_device(void);
int omp_is_initial_device(void);
int omp_get_device_num(void);

void *omp_target_alloc(size_t, int);
void omp_target_free(void *, int);
int omp_target_is_present(const void *, int);
int omp_target_memcpy(void *, const void *, size_t, size_t, size_t, int, int);

void omp_init_lock(omp_lock_t *);
void omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *);
void omp_unset_lock(omp_lock_t *);
int omp_test_lock(omp_lock_t *);
void omp_init_nest_lock(omp_nest_lock_t *);
void omp_destroy_nest_lock(omp_nest_lock_t *);
void omp_set_nest_lock(omp_nest_lock_t *);
void omp_unset_nest_lock(omp_nest_lock_t *);
int omp_test_nest_lock(omp_nest_lock_t *);

#ifdef __cplusplus
}
#endif

#endif
