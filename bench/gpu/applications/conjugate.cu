#include "bench.h"

/* Runs `cell` on every cell, a block to a row, and adds up what it gives. */
template <class Cell> __global__ void over_rows(int n, double *sum, Cell cell) {
  double mine = 0;
  for (int i = threadIdx.x; i < n; i += 256) mine += cell(blockIdx.x * n + i, (blockIdx.x + 1) * (n + 2) + i + 1);
  mine = reduce_block(mine, Add());
  if (threadIdx.x == 0) atomicAdd(sum, mine);
}

template <class Cell> double total(int n, Cell cell) {
  static double *sum = zeros<double>(1);
  double result;
  cudaMemsetAsync(sum, 0, sizeof result);
  over_rows<<<n, 256>>>(n, sum, cell);
  finish(cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost));
  return result;
}

struct Start {
  double *b, *x, *r, *p;
  __device__ double operator()(int at, int padded) const {
    double value = b[at];
    x[at] = 0, r[at] = p[padded] = value;
    return value * value;
  }
};

struct Apply {
  int row;
  double *p, *w;
  __device__ double operator()(int at, int padded) const {
    double centre = p[padded], value = 4.1 * centre - p[padded - 1] - p[padded + 1] - p[padded - row] - p[padded + row];
    w[at] = value;
    return centre * value;
  }
};

struct Advance {
  double alpha, *x, *r, *p, *w;
  __device__ double operator()(int at, int padded) const {
    double moved = x[at] + alpha * p[padded], rest = r[at] - alpha * w[at];
    x[at] = moved, r[at] = rest;
    return rest * rest;
  }
};

__global__ void turn(int n, double beta, In r, Out p) {
  int i = blockIdx.x * 256 + threadIdx.x, padded = (blockIdx.y + 1) * (n + 2) + i + 1;
  if (i < n) p[padded] = r[blockIdx.y * n + i] + beta * p[padded];
}

int main(int argc, char **) {
  int n = 1999 + argc;
  double *b = upload(doubles(n * n, 0), n * n), *x = zeros<double>(n * n), *r = zeros<double>(n * n), *w = zeros<double>(n * n), *p = zeros<double>((n + 2) * (n + 2));
  while (bench_more()) {
    double rr = total(n, Start{b, x, r, p});
    for (int step = 0; step < 20; step++) {
      double alpha = rr / total(n, Apply{n + 2, p, w}), next = total(n, Advance{alpha, x, r, p, w});
      turn<<<dim3((n + 255) / 256, n), 256>>>(n, next / rr, r, p);
      rr = next;
    }
    finish();
  }
  bench_report("conjugate", digest(download(x, n * n), n * n));
}
