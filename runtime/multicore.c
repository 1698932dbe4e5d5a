/* The multicore device: gangs on a pool of threads, in the host's memory. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "cpu.h"
#include "processor.h"

/* A thread polls for this many turns before it sleeps, since kernels tend to come in quick succession. */
enum { POLLS = 20000, POLLS_PER_YIELD = 64, CACHE_LINE = 128, STACK_SIZE = 256 << 20, MOST_THREADS = 4096 };

static int thread_count;
/* What the threads poll is apart from what they write, so that neither holds up the other. */
static struct {
  _Alignas(CACHE_LINE) _Atomic uint64_t number;
  const Launch *work;
  int64_t gangs;
  _Alignas(CACHE_LINE) _Atomic int unfinished, sleeping;
} job;
static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t woken = PTHREAD_COND_INITIALIZER;

static void pause_after(int turns) {
  if (turns % POLLS_PER_YIELD == POLLS_PER_YIELD - 1) sched_yield();
  else pause_while_spinning();
}

static void run_share(int64_t thread) {
  __acc_run_gangs(job.work, job.gangs * thread / thread_count, job.gangs * (thread + 1) / thread_count);
}

static void *serve(void *thread) {
  for (uint64_t served = 0;; served++) {
    for (int turns = 0; turns < POLLS && job.number == served; turns++) pause_after(turns);
    if (job.number == served) {
      pthread_mutex_lock(&sleep_lock);
      job.sleeping++;
      while (job.number == served) pthread_cond_wait(&woken, &sleep_lock);
      job.sleeping--;
      pthread_mutex_unlock(&sleep_lock);
    }
    run_share((intptr_t)thread);
    job.unfinished--;
  }
  return NULL;
}

static int core_count(void) {
  const char *setting = getenv("ACC_NUM_CORES");
  if (setting && *setting) {
    int count = atoi(setting);
    if (count < 1 || count > MOST_THREADS) __acc_fail("ACC_NUM_CORES is '%s', which is no number of cores", setting);
    return count;
  }
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

/* The child of a fork has none of the pool's threads, and starts its own. */
static void forget_threads(void) {
  thread_count = 0;
  job.number = job.sleeping = 0;
  sleep_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  woken = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
}

static void start_threads(void) {
  thread_count = core_count();
  pthread_atfork(NULL, NULL, forget_threads);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  for (intptr_t thread = 1; thread < thread_count; thread++) {
    if (pthread_create(&(pthread_t){0}, &attributes, serve, (void *)thread)) __acc_fail("cannot start a thread");
  }
  pthread_attr_destroy(&attributes);
}

static void launch(Launch *launch, Queue *queue) {
  (void)queue;
  if (thread_count == 0) start_threads();
  int64_t gangs = __acc_size_launch(launch, thread_count);
  if (gangs == 1) return __acc_run_gangs(launch, 0, 1);
  job.gangs = gangs;
  job.work = launch;
  job.unfinished = thread_count - 1;
  job.number++;
  if (job.sleeping > 0) {
    pthread_mutex_lock(&sleep_lock);
    pthread_cond_broadcast(&woken);
    pthread_mutex_unlock(&sleep_lock);
  }
  run_share(0);
  for (unsigned turns = 0; job.unfinished > 0; turns++) pause_after(turns % POLLS);
}

static const char *describe(int number, acc_device_property_t property) {
  (void)number;
  return __acc_cpu_description("multicore", property);
}

const Driver __acc_multicore_driver = {
    .count = __acc_one_device,
    .use = __acc_use_nothing,
    .property = __acc_host_property,
    .describe = describe,
    .launch = launch,
};
