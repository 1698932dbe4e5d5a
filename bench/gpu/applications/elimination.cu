#include "bench.h"

__global__ void scale(int n, int k, double *a) {
  int i = k + 1 + blockIdx.x * 128 + threadIdx.x;
  if (i < n) a[k * n + i] /= a[k * n + k];
}

__global__ void subtract(int n, int k, double *a) {
  int i = k + 1 + blockIdx.x * 64 + threadIdx.x, j = k + 1 + blockIdx.y * 4 + threadIdx.y;
  if (i < n && j < n) a[j * n + i] -= a[k * n + i] * a[j * n + k];
}

int main(int argc, char **) {
  int n = 2999 + argc;
  double *given = doubles(n * n, 0), *a = zeros<double>(n * n);
  for (int i = 0; i < n; i++) given[i * n + i] = n;
  given = upload(given, n * n);
  while (bench_more()) {
    cudaMemcpyAsync(a, given, n * n * sizeof *a, cudaMemcpyDeviceToDevice);
    for (int k = 0, left = n - 1; left > 0; k++, left--) {
      scale<<<(left + 127) / 128, 128>>>(n, k, a);
      subtract<<<dim3((left + 63) / 64, (left + 3) / 4), dim3(64, 4)>>>(n, k, a);
    }
    finish();
  }
  bench_report("elimination", digest(download(a, n * n), n * n));
}
