#include "bench.h"

/* A warp for each column, with the beams in shared memory. */
__global__ void solve(int bands, int levels, In depth, In source, Out flux) {
  extern __shared__ double beams[];
  int c = blockIdx.x * blockDim.y + threadIdx.y;
  double *beam = beams + threadIdx.y * bands;
  for (int g = threadIdx.x; g < bands; g += 32) beam[g] = 1;
  for (int k = c * levels; k < (c + 1) * levels; k++) {
    double total = 0;
    for (int g = threadIdx.x; g < bands; g += 32) {
      double passed = exp(-depth[k * bands + g]);
      total += beam[g] = beam[g] * passed + source[k * bands + g] * (1 - passed);
    }
    for (int d = 16; d; d /= 2) total += __shfl_down_sync(~0u, total, d);
    if (threadIdx.x == 0) flux[k] = total;
  }
}

int main(int argc, char **) {
  int bands = 127 + argc, levels = 60, columns = 8192, n = bands * levels * columns;
  double *depth = upload(doubles(n, 0), n), *source = upload(doubles(n, 1), n), *flux = zeros<double>(levels * columns);
  while (bench_more()) {
    solve<<<columns / 4, dim3(32, 4), 4 * bands * sizeof(double)>>>(bands, levels, depth, source, flux);
    finish();
  }
  bench_report("radiation", digest(download(flux, levels * columns), levels * columns));
}
