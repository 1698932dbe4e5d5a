#include "lookup.h"

__global__ void track(const Entry *__restrict__ table, In densities, double *total) {
  int particle = blockIdx.x * 256 + threadIdx.x;
  double sum = reduce_block(particle < LOOKUPS ? look_up(particle, table, densities) : 0, Add());
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

int main() {
  Entry *table = upload(make_table(), NUCLIDES * POINTS);
  double *densities = upload(doubles(MATERIALS * NUCLIDES, 3), MATERIALS * NUCLIDES), *sum = zeros<double>(1), total = 0;
  while (bench_more()) {
    cudaMemsetAsync(sum, 0, sizeof *sum);
    track<<<(LOOKUPS + 255) / 256, 256>>>(table, densities, sum);
    finish(cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost));
  }
  bench_report("lookup", total);
}
