/* One core copies memory at a fraction of the speed of a GPU's bus, so several threads fill and empty a stage. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

#include "gpu.h"

enum { PIECE = 256 << 10, MOST_HELPERS = 7 };

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER, lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER;

/* Only the thread that has the turn changes the job, under the lock, and while no helper is at work. */
static struct {
  char *to;
  const char *from;
  size_t size;
  uint64_t number;
  _Atomic size_t taken;
  _Atomic int working;
} job;

static void copy_pieces(void) {
  for (size_t at; (at = atomic_fetch_add(&job.taken, PIECE)) < job.size;) {
    memcpy(job.to + at, job.from + at, job.size - at < PIECE ? job.size - at : PIECE);
  }
}

static void *help(void *unused) {
  for (uint64_t seen = 0;;) {
    pthread_mutex_lock(&lock);
    while (job.number == seen) pthread_cond_wait(&posted, &lock);
    seen = job.number;
    bool has_work = job.taken < job.size;
    job.working += has_work;
    pthread_mutex_unlock(&lock);
    if (!has_work) continue;
    copy_pieces();
    job.working--;
  }
  return unused;
}

/* They leave half of the cores that the process may use to the program, and its signals to its own threads. */
static void start_helpers(void) {
  cpu_set_t allowed;
  int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) / 2 - 1 : 0;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t helper;
  for (int made = 0; made < count && made < MOST_HELPERS && pthread_create(&helper, NULL, help, NULL) == 0; made++) pthread_detach(helper);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void __acc_copy_in_parallel(void *to, const void *from, size_t size) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (size < 2 * PIECE || pthread_mutex_trylock(&turn) != 0) return (void)memcpy(to, from, size);
  pthread_once(&once, start_helpers);
  pthread_mutex_lock(&lock);
  job.to = to;
  job.from = from;
  job.size = size;
  job.taken = 0;
  job.number++;
  pthread_cond_broadcast(&posted);
  pthread_mutex_unlock(&lock);
  copy_pieces();
  /* Once the lock has been had again, no other helper can take this job up. */
  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
  while (job.working > 0) sched_yield();
  pthread_mutex_unlock(&turn);
}
