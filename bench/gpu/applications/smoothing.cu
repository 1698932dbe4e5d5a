#include "smoothing.h"

__global__ void findDensities(Fluid fluid) {
  int p = blockIdx.x * 256 + threadIdx.x;
  if (p < fluid.count) fluid.densities[p] = fluid.densityAt(fluid.places[p]);
}

int main(int argc, char **) {
  Fluid fluid(63 + argc);
  int n = fluid.count;
  fluid.starts = upload(fluid.starts, fluid.side * fluid.side * fluid.side + 1);
  fluid.places = upload(fluid.places, n);
  fluid.densities = zeros<float>(n);
  while (bench_more()) {
    findDensities<<<(n + 255) / 256, 256>>>(fluid);
    finish();
  }
  bench_report("smoothing", digestf(download(fluid.densities, n), n));
}
