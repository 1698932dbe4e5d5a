#include "bench.h"

__device__ int modulo(int a, int n) { return a % n + (a % n < 0 ? n : 0); }

__global__ void transport(int nx, int ny, In u, In v, In old, Out next) {
  int i = blockIdx.x * 128 + threadIdx.x, j = blockIdx.y, level = blockIdx.z * nx * ny, c = level + j * nx + i;
  if (i >= nx) return;
  double x = i - 3 * u[c], y = j - 2 * v[c];
  int west = modulo(floor(x), nx), east = modulo(west + 1, nx), south = modulo(floor(y), ny), north = modulo(south + 1, ny);
  x -= floor(x), y -= floor(y);
  const double *below = old + level + south * nx, *above = old + level + north * nx;
  next[c] = (1 - y) * ((1 - x) * below[west] + x * below[east]) + y * ((1 - x) * above[west] + x * above[east]);
}

int main(int argc, char **) {
  int nx = 359 + argc, ny = 180, nz = 90, n = nx * ny * nz;
  double *u = upload(doubles(n, 0), n), *v = upload(doubles(n, 1), n), *old = upload(doubles(6 * n, 2), 6 * n), *next = zeros<double>(6 * n);
  cudaStream_t queues[6];
  for (auto &queue : queues) cudaStreamCreate(&queue);
  while (bench_more()) {
    for (int t = 0; t < 6; t++) transport<<<dim3((nx + 127) / 128, ny, nz), 128, 0, queues[t]>>>(nx, ny, u, v, old + t * n, next + t * n);
    finish();
  }
  bench_report("tracers", digest(download(next, 6 * n), 6 * n));
}
