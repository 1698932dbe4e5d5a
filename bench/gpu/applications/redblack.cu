#include "bench.h"

__global__ void sweep(int n, int colour, double *u, In f, unsigned long long *largest) {
  int j = blockIdx.x + 1;
  double change = 0;
  for (int i = 1 + (j + colour) % 2 + 2 * threadIdx.x; i < n - 1; i += 512) {
    int c = j * n + i;
    double step = 0.25 * (u[c - 1] + u[c + 1] + u[c - n] + u[c + n] - f[c]) - u[c];
    u[c] += 1.5 * step;
    change = fmax(change, fabs(step));
  }
  change = reduce_block(change, Max());
  if (threadIdx.x == 0) atomicMax(largest, __double_as_longlong(change));
}

int main(int argc, char **) {
  int n = 4095 + argc;
  double *u = zeros<double>(n * n), *f = upload(doubles(n * n, 1), n * n), change = 0;
  unsigned long long *largest = zeros<unsigned long long>(1);
  while (bench_more()) {
    cudaMemcpyAsync(u, f, n * n * sizeof *u, cudaMemcpyDeviceToDevice);
    for (int half = 0; half < 10; half++) {
      cudaMemsetAsync(largest, 0, sizeof change);
      sweep<<<n - 2, 256>>>(n, half % 2, u, f, largest);
      finish(cudaMemcpy(&change, largest, sizeof change, cudaMemcpyDeviceToHost));
    }
  }
  bench_report("redblack", digest(download(u, n * n), n * n) + change);
}
