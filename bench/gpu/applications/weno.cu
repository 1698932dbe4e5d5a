#include "bench.h"

__device__ double square(double x) { return x * x; }

__device__ double at_face(double a, double b, double c, double d, double e) {
  double w1 = 0.1 / square(1e-6 + (13 * square(a - 2 * b + c) + 3 * square(a - 4 * b + 3 * c)));
  double w2 = 0.6 / square(1e-6 + (13 * square(b - 2 * c + d) + 3 * square(b - d)));
  double w3 = 0.3 / square(1e-6 + (13 * square(c - 2 * d + e) + 3 * square(3 * c - 4 * d + e)));
  return (w1 * (2 * a - 7 * b + 11 * c) + w2 * (5 * c - b + 2 * d) + w3 * (2 * c + 5 * d - e)) / (6 * (w1 + w2 + w3));
}

__global__ void reconstruct(int n, In q, Out left, Out right) {
  int at = blockIdx.x * 256 + threadIdx.x;
  if (at >= n * n) return;
  const double *v = q + blockIdx.y * n * (n + 4) + at;
  left[blockIdx.y * n * n + at] = at_face(v[0], v[n], v[2 * n], v[3 * n], v[4 * n]);
  right[blockIdx.y * n * n + at] = at_face(v[4 * n], v[3 * n], v[2 * n], v[n], v[0]);
}

int main(int argc, char **) {
  int n = 199 + argc, cells = 5 * n * n * n, padded = 5 * n * (n + 4) * n;
  double *q = upload(doubles(padded, 0), padded), *left = zeros<double>(cells), *right = zeros<double>(cells);
  while (bench_more()) {
    reconstruct<<<dim3((n * n + 255) / 256, 5 * n), 256>>>(n, q, left, right);
    finish();
  }
  bench_report("weno", digest(download(left, cells), cells) + digest(download(right, cells), cells));
}
