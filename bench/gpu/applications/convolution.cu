#include "bench.h"

__global__ void convolve(int channels, int side, const float *__restrict__ in, const float *__restrict__ weights, float *__restrict__ out) {
  int at = blockIdx.x * 256 + threadIdx.x, x = at % side, y = at / side, o = blockIdx.y, n = blockIdx.z;
  if (y >= side) return;
  float sum = -70;
  for (int c = 0; c < channels; c++)
    for (int dy = 0; dy < 3; dy++)
      for (int dx = 0; dx < 3; dx++) sum += weights[((o * channels + c) * 3 + dy) * 3 + dx] * in[((n * channels + c) * (side + 2) + y + dy) * (side + 2) + x + dx];
  out[(n * channels + o) * side * side + at] = fmaxf(sum, 0);
}

int main(int argc, char **) {
  int batch = 15 + argc, channels = 31 + argc, side = 111 + argc;
  int inputs = batch * channels * (side + 2) * (side + 2), taps = 9 * channels * channels, outputs = batch * channels * side * side;
  float *in = upload(floats(inputs, 0), inputs), *weights = upload(floats(taps, 1), taps), *out = zeros<float>(outputs);
  while (bench_more()) {
    convolve<<<dim3((side * side + 255) / 256, channels, batch), 256>>>(channels, side, in, weights, out);
    finish();
  }
  bench_report("convolution", digestf(download(out, outputs), outputs));
}
