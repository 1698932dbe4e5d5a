#include "bench.h"

enum { SIDE = 256, VIEWS = 90, WIDTH = 512 };

__constant__ float2 angles[VIEWS];

__global__ void project(float distance, const float *__restrict__ views, float *__restrict__ volume) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, z = blockIdx.z;
  float sum = 0;
  for (int v = 0; v < VIEWS; v++) {
    float sine = angles[v].x, cosine = angles[v].y;
    float across = (x - SIDE / 2) * cosine + (y - SIDE / 2) * sine, along = (y - SIDE / 2) * cosine - (x - SIDE / 2) * sine;
    float scale = distance / (distance + along), column = across * scale + WIDTH / 2, row = (z - SIDE / 2) * scale + WIDTH / 2;
    int i = column, j = row;
    float f = column - i, g = row - j;
    const float *at = views + (v * WIDTH + j) * WIDTH + i;
    sum += scale * scale * ((at[0] * (1 - f) + at[1] * f) * (1 - g) + (at[WIDTH] * (1 - f) + at[WIDTH + 1] * f) * g);
  }
  volume[(z * SIDE + y) * SIDE + x] = sum;
}

int main() {
  int n = SIDE * SIDE * SIDE;
  float *views = upload(floats(VIEWS * WIDTH * WIDTH, 0), VIEWS * WIDTH * WIDTH), *volume = zeros<float>(n);
  float2 given[VIEWS];
  for (int v = 0; v < VIEWS; v++) given[v] = make_float2(sin(v * 0.07), cos(v * 0.07));
  cudaMemcpyToSymbol(angles, given, sizeof given);
  while (bench_more()) {
    project<<<dim3(SIDE / 32, SIDE / 8, SIDE), dim3(32, 8)>>>(1000, views, volume);
    finish();
  }
  bench_report("projection", digestf(download(volume, n), n));
}
