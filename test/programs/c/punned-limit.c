// Without strict aliasing, a store of any type may change a loop's limit or a scalar that the loop reads.
// devices: host multicore emulator
// flags: -O2 -fno-strict-aliasing
#include "expect.h"

static int turns(int *limit, float *same) {
  int count = 0;
#pragma acc serial loop copy(count) present(limit[0:1], same[0:1])
  for (int i = 0; i < *limit; i++) *same = 0, count++;
  return count;
}

static void shift(long *to, double *from, int n) {
#pragma acc kernels present(to[0:n], from[0:n])
  for (int i = 0; i < n; i++) to[i] = *(long *)&from[i] + 1;
}

int main(void) {
  int limit = 5;
#pragma acc data copy(limit)
  EXPECT(turns(&limit, (float *)&limit) == 1);
  static long cells[5000];
#pragma acc data copy(cells)
  shift(cells + 1, (double *)cells, 4999);
  EXPECT(cells[4999] == 4999);
  return verdict();
}
