#include "bench.h"

/* Each sum is fused with the statements before it. A thread takes four rows. */
#define EACH_CELL                                                                 \
  for (int i = blockIdx.x * 256 + threadIdx.x, j = 4 * blockIdx.y, c = j * n + i, \
           h = (j + 1) * (n + 2) + i + 1, end = min(j + 4, n);                    \
       i < n && j < end; j++, c += n, h += n + 2)

__device__ void add_up(double sum, Out total) {
  sum = reduce_block(sum, Add());
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void start(int n, In b, Out x, Out r, Out p, Out total) {
  double sum = 0;
  EACH_CELL x[c] = 0, r[c] = p[h] = b[c], sum += b[c] * b[c];
  add_up(sum, total);
}

__global__ void apply(int n, In p, Out q, Out total) {
  double sum = 0;
  EACH_CELL sum += p[h] * (q[c] = 4.1 * p[h] - p[h - 1] - p[h + 1] - p[h - n - 2] - p[h + n + 2]);
  add_up(sum, total);
}

__global__ void advance(int n, double alpha, In p, In q, Out x, Out r, Out total) {
  double sum = 0;
  EACH_CELL x[c] += alpha * p[h], r[c] -= alpha * q[c], sum += r[c] * r[c];
  add_up(sum, total);
}

__global__ void turn(int n, double beta, In r, Out p) { EACH_CELL p[h] = r[c] + beta * p[h]; }

double take(double *total) {
  double value;
  finish(cudaMemcpy(&value, total, sizeof value, cudaMemcpyDeviceToHost));
  cudaMemsetAsync(total, 0, sizeof value);
  return value;
}

int main(int argc, char **) {
  int n = 1999 + argc, cells = n * n;
  double *b = upload(doubles(cells, 0), cells), *x = zeros<double>(cells), *r = zeros<double>(cells), *q = zeros<double>(cells);
  double *p = zeros<double>((n + 2) * (n + 2)), *total = zeros<double>(1);
  dim3 grid((n + 255) / 256, (n + 3) / 4);
  while (bench_more()) {
    start<<<grid, 256>>>(n, b, x, r, p, total);
    double rho = take(total);
    for (int step = 0; step < 20; step++) {
      apply<<<grid, 256>>>(n, p, q, total);
      double earlier = rho, alpha = rho / take(total);
      advance<<<grid, 256>>>(n, alpha, p, q, x, r, total);
      rho = take(total);
      turn<<<grid, 256>>>(n, rho / earlier, r, p);
    }
    finish();
  }
  bench_report("gradients", digest(download(x, cells), cells));
}
