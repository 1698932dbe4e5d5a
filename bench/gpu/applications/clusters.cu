#include "bench.h"

__device__ float distance(float4 a, float4 b) {
  float sum = (a.x - b.x) * (a.x - b.x);
  sum += (a.y - b.y) * (a.y - b.y);
  sum += (a.z - b.z) * (a.z - b.z);
  return sum + (a.w - b.w) * (a.w - b.w);
}

__global__ void step(int n, const float4 *__restrict__ points, int k, const float4 *__restrict__ centres, double *sums, int *counts) {
  extern __shared__ double own_sums[];
  int *own_counts = (int *)(own_sums + 4 * k);
  for (int i = threadIdx.x; i < 4 * k; i += blockDim.x) own_sums[i] = own_counts[i / 4] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float4 point = points[i];
    int best = 0;
    float least = distance(point, centres[0]);
    for (int c = 1; c < k; c++) {
      float next = distance(point, centres[c]);
      if (next < least) least = next, best = c;
    }
    atomicAdd(own_counts + best, 1);
    float at[] = {point.x, point.y, point.z, point.w};
    for (int d = 0; d < 4; d++) atomicAdd(own_sums + 4 * best + d, (double)at[d]);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 4 * k; i += blockDim.x) atomicAdd(sums + i, own_sums[i]);
  for (int i = threadIdx.x; i < k; i += blockDim.x) atomicAdd(counts + i, own_counts[i]);
}

int main(int argc, char **) {
  int n = 1 << 23, k = 63 + argc, *counts = zeros<int>(k);
  float4 *points = (float4 *)upload(floats(4L * n, 0), 4L * n), *centres = (float4 *)upload(floats(4 * k, 5), 4 * k);
  double *sums = zeros<double>(4 * k);
  while (bench_more()) {
    cudaMemsetAsync(sums, 0, 4 * k * sizeof *sums);
    cudaMemsetAsync(counts, 0, k * sizeof *counts);
    step<<<132 * 8, 256, k * 36>>>(n, points, k, centres, sums, counts);
    finish();
  }
  bench_report("clusters", digest(download(sums, 4 * k), 4 * k) + download(counts, k)[k / 2]);
}
