/* Gangs on a CPU, and the host as a device. */
#define _GNU_SOURCE
#include "cpu.h"

#include <pthread.h>
#include <unistd.h>

static _Thread_local const Launch *running;
static _Thread_local int64_t gang;
static pthread_mutex_t kernel_lock = PTHREAD_MUTEX_INITIALIZER;

int64_t __acc_size_launch(Launch *launch, int64_t default_gangs) {
  int64_t total = 1;
  for (int d = 0; d < 3; d++) {
    if (launch->gangs[d] == 0) launch->gangs[d] = default_gangs, default_gangs = 1;
    total *= launch->gangs[d];
  }
  launch->workers = launch->lanes = 1;
  return total;
}

void __acc_run_gangs(const Launch *launch, int64_t first, int64_t end) {
  running = launch;
  for (gang = first; gang < end; gang++) ((void (*)(void *))launch->symbol)(launch->arguments);
  running = NULL;
}

bool __acc_in_kernel(void) { return running; }

int64_t __acc_gang_count(int64_t dimension) { return running->gangs[dimension]; }

int64_t __acc_gang_index(int64_t dimension) {
  int64_t index = gang;
  for (int d = 0; d < dimension; d++) index /= running->gangs[d];
  return index % running->gangs[dimension];
}

void __acc_lock(void) { pthread_mutex_lock(&kernel_lock); }
void __acc_unlock(void) { pthread_mutex_unlock(&kernel_lock); }

int __acc_one_device(void) { return 1; }
void __acc_use_nothing(int number) { (void)number; }

size_t __acc_host_property(int number, acc_device_property_t property) {
  (void)number;
  if (property == acc_property_memory) return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (property == acc_property_free_memory) return sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return property == acc_property_shared_memory_support;
}

const char *__acc_cpu_description(const char *name, acc_device_property_t property) {
  if (property == acc_property_name) return name;
  return property == acc_property_vendor || property == acc_property_driver ? "acclower" : NULL;
}

static const char *describe(int number, acc_device_property_t property) {
  (void)number;
  return __acc_cpu_description("host", property);
}

/* It launches nothing: compiled code runs the host version of a construct itself. */
const Driver __acc_host_driver = {
    .count = __acc_one_device,
    .use = __acc_use_nothing,
    .property = __acc_host_property,
    .describe = describe,
};
