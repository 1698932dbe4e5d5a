// A 5 x 5 filter over an image, in tiles.
#include "bench.h"

static void blur(int width, int height, const float *restrict in, float *restrict out, const float weights[5][5]) {
#pragma acc parallel loop tile(32, 8) present(in, out) copyin(weights[0:5][0:5])
  for (int y = 2; y < height - 2; y++) {
    for (int x = 2; x < width - 2; x++) {
      float sum = 0;
      for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) sum += weights[dy + 2][dx + 2] * in[(y + dy) * width + x + dx];
      }
      out[y * width + x] = sum;
    }
  }
}

int main(int argc, char **argv) {
  int width = 8191 + argc, height = width, n = width * height;
  float *in = floats(n, 0), *out = calloc(n, sizeof *out), weights[5][5];
  for (int i = 0; i < 25; i++) weights[i / 5][i % 5] = noise(i) / 12;
#pragma acc data copyin(in[0:n], weights) copy(out[0:n])
  while (bench_more()) blur(width, height, in, out, weights);
  bench_report("blur", digestf(out, n));
}
