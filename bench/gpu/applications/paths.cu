#include "paths.h"

__global__ void price(long paths, Option option, Out totals) {
  long path = blockIdx.x * 256L + threadIdx.x;
  Random random(path);
  double value = path < paths ? option.payoff(random) : 0, sum = reduce_block(value, Add());
  __syncthreads();
  double squares = reduce_block(value * value, Add());
  if (threadIdx.x == 0) atomicAdd(totals, sum), atomicAdd(totals + 1, squares);
}

int main(int argc, char **) {
  const Option option{0.98, 1.4, 1e-4, 0.02, 63 + argc};
  const long paths = 2000000;
  double *totals = zeros<double>(2), sums[2];
  while (bench_more()) {
    cudaMemsetAsync(totals, 0, sizeof sums);
    price<<<(paths + 255) / 256, 256>>>(paths, option, totals);
    finish(cudaMemcpy(sums, totals, sizeof sums, cudaMemcpyDeviceToHost));
  }
  bench_report("paths", sums[0] + sums[1]);
}
