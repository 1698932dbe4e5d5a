#include "bench.h"

constexpr double gravity = 9.81;

__global__ void find_fastest(int size, In h, In u, In v, unsigned long long *fastest) {
  double most = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < size; i += gridDim.x * 256) most = fmax(most, fabs(u[i]) + fabs(v[i]) + sqrt(gravity * h[i]));
  most = reduce_block(most, Max());
  if (threadIdx.x == 0) atomicMax(fastest, __double_as_longlong(most));
}

__global__ void advance(int n, double dt, In h, In u, In v, Out next_h, Out next_u, Out next_v) {
  int i = 1 + blockIdx.x * 64 + threadIdx.x, j = 1 + blockIdx.y * 4 + threadIdx.y, at = j * n + i;
  if (i >= n - 1 || j >= n - 1) return;
  next_h[at] = h[at] - dt * (h[at + 1] * u[at + 1] - h[at - 1] * u[at - 1] + h[at + n] * v[at + n] - h[at - n] * v[at - n]);
  next_u[at] = u[at] - dt * gravity * (h[at + 1] - h[at - 1]);
  next_v[at] = v[at] - dt * gravity * (h[at + n] - h[at - n]);
}

__global__ void wrap(int n, double *h) {
  int j = blockIdx.x * 128 + threadIdx.x;
  if (j < n) h[j * n] = h[j * n + n - 2], h[j * n + n - 1] = h[j * n + 1];
}

__global__ void reflect(int n, double *h) {
  int i = blockIdx.x * 128 + threadIdx.x;
  if (i < n) h[i] = h[n + i], h[(n - 1) * n + i] = h[(n - 2) * n + i];
}

int main(int argc, char **) {
  int n = 3999 + argc, size = n * n;
  double *now[3], *next[3], *fastest = zeros<double>(1), speed, sum = 0;
  for (int f = 0; f < 3; f++) now[f] = upload(doubles(size, f), size), next[f] = zeros<double>(size);
  while (bench_more()) {
    cudaMemsetAsync(fastest, 0, sizeof *fastest);
    find_fastest<<<132 * 8, 256>>>(size, now[0], now[1], now[2], (unsigned long long *)fastest);
    cudaMemcpy(&speed, fastest, sizeof speed, cudaMemcpyDeviceToHost);
    advance<<<dim3((n + 61) / 64, (n + 1) / 4), dim3(64, 4)>>>(n, 0.4 / speed, now[0], now[1], now[2], next[0], next[1], next[2]);
    wrap<<<(n + 127) / 128, 128>>>(n, next[0]);
    reflect<<<(n + 127) / 128, 128>>>(n, next[0]);
    finish();
  }
  for (int f = 0; f < 3; f++) sum += digest(download(next[f], size), size);
  bench_report("shallow", sum);
}
