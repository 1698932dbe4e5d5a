#include "bench.h"

enum { STEPS = 511 };

__global__ void prices(In strike, Out price) {
  __shared__ double value[2][STEPS + 1];
  for (int i = threadIdx.x; i <= STEPS; i += 128) value[STEPS % 2][i] = fmax(exp(0.01 * (2 * i - STEPS)) - 0.5 - strike[blockIdx.x], 0.0);
  for (int step = STEPS - 1; step >= 0; step--) {
    __syncthreads();
    for (int i = threadIdx.x; i <= step; i += 128) value[step % 2][i] = 0.4999 * value[1 - step % 2][i] + 0.5 * value[1 - step % 2][i + 1];
  }
  if (threadIdx.x == 0) price[blockIdx.x] = value[0][0];
}

int main(int argc, char **) {
  int n = 19999 + argc;
  double *strike = upload(doubles(n, 0), n), *price = zeros<double>(n);
  while (bench_more()) {
    prices<<<n, 128>>>(strike, price);
    finish();
  }
  bench_report("binomial", digest(download(price, n), n));
}
