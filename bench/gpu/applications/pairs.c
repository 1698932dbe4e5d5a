// The two-point correlation of a set of galaxies: a triangle of pairs, counted into an array that is a reduction variable.
#include "bench.h"

enum { BINS = 200 };

static void count_pairs(int n, const float *x, const float *y, const float *z, unsigned counts[BINS]) {
#pragma acc parallel loop gang present(x, y, z) reduction(+:counts[0:BINS])
  for (int i = 0; i < n; i++) {
#pragma acc loop vector reduction(+:counts[0:BINS])
    for (int j = i + 1; j < n; j++) {
      float dx = x[i] - x[j], dy = y[i] - y[j], dz = z[i] - z[j];
      int bin = sqrtf(dx * dx + dy * dy + dz * dz) * (BINS / 2048.0f);
      counts[bin]++;
    }
  }
}

int main(int argc, char **argv) {
  int n = 39999 + argc;
  float *x = floats(n, 0), *y = floats(n, 0), *z = floats(n, 0);
  for (int i = 0; i < n; i++) x[i] = i * 7919L % 1013, y[i] = i * 104729L % 1009, z[i] = i * 611953L % 997;
  unsigned counts[BINS];
#pragma acc data copyin(x[0:n], y[0:n], z[0:n])
  while (bench_more()) {
    for (int b = 0; b < BINS; b++) counts[b] = 0;
    count_pairs(n, x, y, z, counts);
  }
  double sum = 0;
  for (int b = 0; b < BINS; b++) sum += counts[b] * (1.0 + b);
  bench_report("pairs", sum);
}
