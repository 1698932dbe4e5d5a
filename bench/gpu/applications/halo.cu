#include "bench.h"

template <bool packs> __global__ void face(int n, Out q, int first, int second, int field, Out buffer) {
  int a = blockIdx.x * 256 + threadIdx.x, b = blockIdx.y, f = blockIdx.z;
  if (a >= n) return;
  double &cell = q[(a + 1) * first + (b + 1) * second + f * field], &packed = buffer[(f * n + b) * n + a];
  if (packs) packed = cell;
  else cell = packed;
}

int main(int argc, char **) {
  int n = 255 + argc, m = n + 2, all = 5 * m * m * m, strides[3][3] = {{1, m, m * m}, {m, 1, m * m}, {m * m, 1, m}};
  double *q = upload(doubles(all, 0), all), *buffer = zeros<double>(5 * n * n);
  dim3 grid((n + 255) / 256, n, 5);
  while (bench_more()) {
    for (int side = 0; side < 2; side++)
      for (int *s : strides) {
        face<true><<<grid, 256>>>(n, q + (side ? 1 : n) * s[0], s[1], s[2], m * m * m, buffer);
        face<false><<<grid, 256>>>(n, q + (side ? n + 1 : 0) * s[0], s[1], s[2], m * m * m, buffer);
      }
    finish();
  }
  bench_report("halo", digest(download(q, all), all));
}
