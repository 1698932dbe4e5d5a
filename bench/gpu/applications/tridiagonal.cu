#include "bench.h"

enum { MOST_LEVELS = 64 };

__global__ void mix(int columns, int nz, In kappa, In old, Out next) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= columns) return;
  double upper[MOST_LEVELS], right[MOST_LEVELS], below = kappa[c + columns], pivot = 1 / (1 + below);
  double u = upper[0] = -below * pivot, r = right[0] = old[c] * pivot;
  for (int k = 1; k < nz; k++) {
    double above = kappa[c + (k + 1) * columns];
    pivot = 1 / (1 + below + above + below * u);
    u = upper[k] = -above * pivot;
    r = right[k] = (old[c + k * columns] + below * r) * pivot;
    below = above;
  }
  next[c + (nz - 1) * columns] = r;
  for (int k = nz - 2; k >= 0; k--) next[c + k * columns] = r = right[k] - upper[k] * r;
}

int main(int argc, char **) {
  int nx = 719 + argc, columns = nx * 600, nz = nx / 12, n = columns * nz;
  double *kappa = upload(doubles(n + columns, 0), n + columns), *old = upload(doubles(n, 1), n), *next = zeros<double>(n);
  while (bench_more()) {
    mix<<<(columns + 127) / 128, 128>>>(columns, nz, kappa, old, next);
    finish();
  }
  bench_report("tridiagonal", digest(download(next, n), n));
}
