#include "bench.h"

__global__ void invert(int n, In in, Out out) {
  int i = blockIdx.x * 128 + threadIdx.x;
  if (i >= n) return;
  double m[5][5];
#pragma unroll
  for (int e = 0; e < 25; e++) m[e / 5][e % 5] = in[e * n + i] + (e % 6 == 0 ? 5 : 0);
#pragma unroll
  for (int p = 0; p < 5; p++) {
    double scale = 1 / m[p][p];
    m[p][p] = 1;
    for (int c = 0; c < 5; c++) m[p][c] *= scale;
#pragma unroll
    for (int r = 0; r < 5; r++) {
      if (r == p) continue;
      double factor = m[r][p];
      m[r][p] = 0;
      for (int c = 0; c < 5; c++) m[r][c] -= factor * m[p][c];
    }
  }
#pragma unroll
  for (int e = 0; e < 25; e++) out[e * n + i] = m[e / 5][e % 5];
}

int main(int argc, char **) {
  int n = 2999999 + argc;
  double *in = upload(doubles(25L * n, 0), 25L * n), *out = zeros<double>(25L * n);
  while (bench_more()) {
    invert<<<(n + 127) / 128, 128>>>(n, in, out);
    finish();
  }
  bench_report("inverses", digest(download(out, 25L * n), 25L * n));
}
