#include "bench.h"

__global__ void diverge(int w, int levels, int b, const int *__restrict__ at, const int *__restrict__ in, In weight, In wind, Out result) {
  int c = blockIdx.x * 64 + threadIdx.x, k = blockIdx.y * 4 + threadIdx.y;
  if (c >= w || k >= levels) return;
  double sum = 0;
  for (int e = 0; e < 3; e++) sum += wind[(in[(e * 4 + b) * w + c] * levels + k) * w + at[(e * 4 + b) * w + c]] * weight[(b * 3 + e) * w + c];
  result[(b * levels + k) * w + c] = sum;
}

int main(int argc, char **) {
  int w = 81919 + argc, *at = new int[12 * w], *in = new int[12 * w];
  for (int i = 0; i < 12 * w; i++) {
    int e = i / (4 * w), edge = (i % (4 * w) * 3 / 2 + e * e * 40) % (6 * w);
    at[i] = edge % w, in[i] = edge / w;
  }
  at = upload(at, 12 * w), in = upload(in, 12 * w);
  double *wind = upload(doubles(480 * w, 0), 480 * w), *weight = upload(doubles(12 * w, 1), 12 * w), *result = zeros<double>(320 * w);
  while (bench_more()) {
    for (int b = 0; b < 4; b++) diverge<<<dim3((w + 63) / 64, 20), dim3(64, 4)>>>(w, 80, b, at, in, weight, wind, result);
    finish();
  }
  bench_report("divergence", digest(download(result, 320 * w), 320 * w));
}
