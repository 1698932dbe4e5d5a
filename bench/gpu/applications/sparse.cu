#include "sparse.h"

/* Eight lanes for each row. */
__global__ void multiply(int rows, const int *__restrict__ start, const int *__restrict__ column, In value, In x, Out y) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  double sum = 0;
  if (row < rows)
    for (int at = start[row] + threadIdx.x, end = start[row + 1]; at < end; at += 8) sum += value[at] * x[column[at]];
  for (int d = 4; d; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (row < rows && threadIdx.x == 0) y[row] = sum;
}

int main(int argc, char **) {
  int n = 1999999 + argc;
  Matrix a = banded(n);
  int *start = upload(a.start, n + 1), *column = upload(a.column, a.entries);
  double *value = upload(a.value, a.entries), *x = upload(doubles(n, 1), n), *y = zeros<double>(n);
  while (bench_more()) {
    multiply<<<(n + 31) / 32, dim3(8, 32)>>>(n, start, column, value, x, y);
    finish();
  }
  bench_report("sparse", digest(download(y, n), n));
}
