#include "bench.h"

struct Patch {
  double spacing, *density, *energy, *pressure;
};

/* Positive doubles are ordered as their bits are. */
__global__ void pressures(int cells, const Patch *__restrict__ mesh, unsigned long long *step) {
  Patch patch = mesh[blockIdx.x];
  double least = 1e300;
  for (int at = threadIdx.x; at < cells; at += 256) {
    double density = 1 + patch.density[at], pressure = 0.4 * density * (1 + patch.energy[at]);
    patch.pressure[at] = pressure;
    least = fmin(least, patch.spacing / sqrt(1.4 * pressure / density));
  }
  least = -reduce_block(-least, Max());
  if (threadIdx.x == 0) atomicMin(step, __double_as_longlong(least));
}

int main(int argc, char **) {
  int n = 23 + argc, cells = n * n * n;
  static Patch patches[2000];
  for (int p = 1; p <= 2000; p++) patches[p - 1] = {1.0 + p % 3, upload(doubles(cells, p), cells), upload(doubles(cells, 2 * p), cells), zeros<double>(cells)};
  Patch *mesh = upload(patches, 2000);
  unsigned long long *bits = zeros<unsigned long long>(1);
  double step;
  while (bench_more()) {
    cudaMemsetAsync(bits, 0x7f, sizeof *bits);
    pressures<<<2000, 256>>>(cells, mesh, bits);
    finish(cudaMemcpy(&step, bits, sizeof step, cudaMemcpyDeviceToHost));
  }
  double total = 1e6 * step;
  for (Patch &patch : patches) total += digest(download(patch.pressure, cells), cells);
  bench_report("patches", total);
}
