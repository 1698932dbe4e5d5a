#include "bench.h"

enum { LEVELS = 7 };

__device__ double around(const double *u, int at, int n) { return u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - n * n] + u[at + n * n]; }

__global__ void relax(int n, int colour, double *u, In f) {
  int j = 1 + blockIdx.y * 4 + threadIdx.y, k = 1 + blockIdx.z, i = 1 + (j + k + colour) % 2 + 2 * (blockIdx.x * 64 + threadIdx.x);
  int at = (k * n + j) * n + i;
  if (i < n - 1 && j < n - 1) u[at] = (f[at] + around(u, at, n)) / 6;
}

__global__ void coarsen(int n, In u, In f, int m, Out coarse) {
  int a = 1 + blockIdx.x * 64 + threadIdx.x, b = 1 + blockIdx.y * 4 + threadIdx.y, c = 1 + blockIdx.z, at = 2 * ((c * n + b) * n + a);
  if (a < m - 1 && b < m - 1) coarse[(c * m + b) * m + a] = 2 * (f[at] + around(u, at, n) - 6 * u[at]);
}

__global__ void refine(int m, In coarse, int n, Out u) {
  int i = 1 + blockIdx.x * 64 + threadIdx.x, j = 1 + blockIdx.y * 4 + threadIdx.y, k = 1 + blockIdx.z;
  if (i >= n - 1 || j >= n - 1) return;
  u[(k * n + j) * n + i] += 0.5 * (coarse[(k / 2 * m + j / 2) * m + i / 2] + coarse[((k + 1) / 2 * m + (j + 1) / 2) * m + (i + 1) / 2]);
}

static dim3 grid(int width, int n) { return dim3((width + 63) / 64, (n + 1) / 4, n - 2); }

static void smooth(int n, double *u, double *f) {
  for (int colour = 0; colour < 2; colour++) relax<<<grid((n - 1) / 2, n), dim3(64, 4)>>>(n, colour, u, f);
}

static void cycle(int level, int n, double **us, double **fs) {
  cudaMemsetAsync(us[level], 0, n * n * n * sizeof(double));
  smooth(n, us[level], fs[level]);
  if (level + 1 == LEVELS) return;
  int m = n / 2 + 1;
  coarsen<<<grid(m - 2, m), dim3(64, 4)>>>(n, us[level], fs[level], m, fs[level + 1]);
  cycle(level + 1, m, us, fs);
  refine<<<grid(n - 2, n), dim3(64, 4)>>>(m, us[level + 1], n, us[level]);
  smooth(n, us[level], fs[level]);
}

int main(int argc, char **) {
  int n = 256 + argc;
  double *us[LEVELS], *fs[LEVELS];
  for (int level = 0, m = n; level < LEVELS; level++, m = m / 2 + 1) {
    us[level] = zeros<double>(m * m * m);
    fs[level] = upload(doubles(m * m * m, 1), m * m * m);
  }
  while (bench_more()) {
    cycle(0, n, us, fs);
    finish();
  }
  bench_report("multigrid", digest(download(us[0], n * n * n), n * n * n));
}
