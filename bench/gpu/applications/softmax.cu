#include "bench.h"

/* A warp has a column. */
__global__ void softmax(int m, int n, const float *__restrict__ x, float *__restrict__ y) {
  int j = blockIdx.x * 4 + threadIdx.y;
  if (j >= n) return;
  x += j * m, y += j * m;
  float top = -1e38f, total = 0;
  for (int i = threadIdx.x; i < m; i += 32) top = fmaxf(top, x[i]);
  for (int d = 16; d; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  for (int i = threadIdx.x; i < m; i += 32) total += expf(x[i] - top);
  for (int d = 16; d; d /= 2) total += __shfl_xor_sync(~0u, total, d);
  for (int i = threadIdx.x; i < m; i += 32) y[i] = expf(x[i] - top) / total;
}

int main(int argc, char **) {
  int m = 999 + argc, n = 60000;
  float *x = upload(floats(m * n, 0), m * n), *y = zeros<float>(m * n);
  while (bench_more()) {
    softmax<<<(n + 3) / 4, dim3(32, 4)>>>(m, n, x, y);
    finish();
  }
  bench_report("softmax", digestf(download(y, m * n), m * n));
}
