// Routines of every level, bind, nohost and declared variables, across files.
#include <stdlib.h>

#include "../expect.h"
#include "library.h"

static int helper(int key) { return -key; }

static void levels(void) {
  static int grid[7][N];
  int sums[7], total = 0;
#pragma acc parallel num_gangs(3) copy(grid)
  fill(7, grid);
#pragma acc parallel loop gang reduction(+:total)
  for (int i = 0; i < 7; i++) total += sums[i] = row_sum(grid[i]) + helper(i);
  EXPECT(sums[2] == 1498 && total == 21 * 749);
#pragma acc kernels
  fill(2, grid);
#pragma acc serial
  fill(2, grid);
  EXPECT(grid[1][0] == 18 && grid[2][0] == 12);
  fill(2, grid);
  EXPECT(grid[1][0] == 24);
}

static void bindings(void) {
  int versions[3];
#pragma acc serial copyout(versions)
  versions[0] = version(), versions[1] = gpu_version(), versions[2] = device_version();
  EXPECT(versions[0] == 2 && versions[1] == 2 && versions[2] == 2 && version() == 1 && gpu_version() == 1);
}

static void declared(void) {
  int seen[3];
  offset = 10, table[1] = 20, linked[1] = 40;
#pragma acc update device(table[1:1])
  heap = calloc(N, sizeof *heap);
#pragma acc enter data copyin(heap[0:N])
#pragma acc parallel loop
  for (int i = 0; i < N; i++) scratch[i] = i;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) heap[i] = scratch[N - 1 - i];
#pragma acc serial copy(linked) copyout(seen)
  seen[0] = lookup(1), seen[1] = count_calls(), seen[2] = heap[1], offset = 6;
#pragma acc exit data copyout(heap[0:N])
  EXPECT(seen[0] == 25 && seen[1] == 41 && linked[1] == 41 && seen[2] == 98 && heap[0] == 99 && offset == 10);
#pragma acc update self(offset)
  EXPECT(offset == 6);
  free(heap);
}

int main(void) {
  levels();
  bindings();
  declared();
  return verdict();
}
