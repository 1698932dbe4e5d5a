// OpenMP's directives have no effect, and its routines agree with that.
#include <omp.h>
#include <unistd.h>
#include "expect.h"

int main(void) {
  int team = 0;
  omp_set_num_threads(4);
#pragma omp parallel
  team += 1 + omp_get_thread_num();
  EXPECT(team == omp_get_num_threads() && team == omp_get_max_threads() && !omp_in_parallel());

  double start = omp_get_wtime();
  usleep(2000);
  EXPECT(omp_get_wtime() > start && omp_get_wtick() > 0 && omp_get_num_procs() >= 1);

  omp_lock_t lock;
  omp_init_lock(&lock);
  omp_set_lock(&lock);
  EXPECT(!omp_test_lock(&lock));
  omp_unset_lock(&lock);
  EXPECT(omp_test_lock(&lock));
  return verdict();
}
