#include "bench.h"

typedef struct {
  int rows, entries, *start, *column;
  double *value;
} Matrix;

static Matrix banded(int n) {
  int *start = (int *)calloc(n + 1, sizeof(int));
  for (int row = 0; row < n; row++) start[row + 1] = start[row] + 8 + row * 37 % 64;
  int *column = (int *)malloc(start[n] * sizeof(int));
  for (int row = 0; row < n; row++)
    for (int at = start[row]; at < start[row + 1]; at++) column[at] = (row + (at - start[row]) % 4 + (at - start[row]) / 4 * 200) % n;
  Matrix a = {n, start[n], start, column, doubles(start[n], 0)};
  return a;
}
