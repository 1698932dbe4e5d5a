#include "bench.h"

enum { PARTS = 8 };

/* Several blocks share a level, and each warp takes whole rows. */
__global__ void average(int n, int nz, In u, In w, double *profile) {
  int k = blockIdx.y, pitch = n + 2;
  double sums[3] = {};
  for (int j = 1 + blockIdx.x * 8 + threadIdx.x / 32; j <= n; j += 8 * PARTS) {
    for (int i = 1 + threadIdx.x % 32, row = (k * pitch + j) * pitch; i <= n; i += 32) {
      sums[0] += u[row + i];
      sums[1] += w[row + i];
      sums[2] += 0.5 * (u[row + i - 1] + u[row + i]) * w[row + i];
    }
  }
  for (int s = 0; s < 3; s++) {
    double total = reduce_block(sums[s], Add());
    if (threadIdx.x == 0) atomicAdd(profile + s * nz + k, total / (n * n));
    __syncthreads();
  }
}

int main(int argc, char **) {
  int n = 383 + argc, nz = 256, size = (n + 2) * (n + 2) * nz;
  double *u = upload(doubles(size, 0), size), *w = upload(doubles(size, 1), size), *profile = zeros<double>(3 * nz);
  while (bench_more()) {
    cudaMemsetAsync(profile, 0, 3 * nz * sizeof *profile);
    average<<<dim3(PARTS, nz), 256>>>(n, nz, u, w, profile);
    finish();
  }
  bench_report("profiles", digest(download(profile, 3 * nz), 3 * nz));
}
