#include "bench.h"

enum { BINS = 200 };

__global__ void count_pairs(int n, const float *__restrict__ x, const float *__restrict__ y, const float *__restrict__ z, unsigned *counts) {
  __shared__ unsigned own[BINS];
  if (threadIdx.x < BINS) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x; i < n; i += gridDim.x) {
    for (int j = i + 1 + threadIdx.x; j < n; j += 256) {
      float dx = x[i] - x[j], dy = y[i] - y[j], dz = z[i] - z[j];
      atomicAdd(own + (int)(sqrtf(dx * dx + dy * dy + dz * dz) * (BINS / 2048.0f)), 1);
    }
  }
  __syncthreads();
  if (threadIdx.x < BINS) atomicAdd(counts + threadIdx.x, own[threadIdx.x]);
}

int main(int argc, char **) {
  int n = 39999 + argc;
  float *x = floats(n, 0), *y = floats(n, 0), *z = floats(n, 0);
  for (int i = 0; i < n; i++) x[i] = i * 7919L % 1013, y[i] = i * 104729L % 1009, z[i] = i * 611953L % 997;
  x = upload(x, n), y = upload(y, n), z = upload(z, n);
  unsigned *totals = zeros<unsigned>(BINS), counts[BINS];
  while (bench_more()) {
    cudaMemsetAsync(totals, 0, sizeof counts);
    count_pairs<<<132 * 32, 256>>>(n, x, y, z, totals);
    finish(cudaMemcpy(counts, totals, sizeof counts, cudaMemcpyDeviceToHost));
  }
  double sum = 0;
  for (int b = 0; b < BINS; b++) sum += counts[b] * (1.0 + b);
  bench_report("pairs", sum);
}
