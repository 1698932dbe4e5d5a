#include "library.h"

int offset = 5, table[4] = {1, 2, 3, 4}, scratch[N], *heap, linked[2];

// The other file has a function of this name too.
static int helper(int key) { return key > 0 ? helper(key - 1) + 1 : 0; }

int lookup(int key) { return table[helper(key) % 4] + offset; }

void scale(int *row, int factor) {
#pragma acc loop vector
  for (int j = 0; j < N; j++) row[j] *= factor;
}

int row_sum(const int *row) {
  int sum = 0;
#pragma acc loop worker reduction(+:sum)
  for (int j = 0; j < N; j++) sum += row[j];
  return sum;
}

void fill(int rows, int (*grid)[N]) {
#pragma acc loop gang
  for (int i = 0; i < rows; i++) {
#pragma acc loop worker
    for (int j = 0; j < N; j++) grid[i][j] += lookup(j);
    scale(grid[i], i);
  }
}

int version(void) { return 1; }
int gpu_version(void) { return 1; }
int device_version(void) { return 2; }

int count_calls(void) { return ++linked[1]; }
