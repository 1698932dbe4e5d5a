#include "bench.h"

__constant__ float weights[5][5];

__global__ void blur(int width, int height, const float *__restrict__ in, float *__restrict__ out) {
  __shared__ float tile[12][36];
  int left = blockIdx.x * 32, top = blockIdx.y * 8;
  for (int i = threadIdx.y * 32 + threadIdx.x; i < 12 * 36; i += 256) {
    int y = top + i / 36, x = left + i % 36;
    if (x < width && y < height) tile[i / 36][i % 36] = in[y * width + x];
  }
  __syncthreads();
  int x = left + threadIdx.x + 2, y = top + threadIdx.y + 2;
  if (x >= width - 2 || y >= height - 2) return;
  float sum = 0;
  for (int dy = 0; dy < 5; dy++) {
    for (int dx = 0; dx < 5; dx++) sum += weights[dy][dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
  }
  out[y * width + x] = sum;
}

int main(int argc, char **) {
  int width = 8191 + argc, height = width, n = width * height;
  float *in = upload(floats(n, 0), n), *out = zeros<float>(n), given[25];
  for (int i = 0; i < 25; i++) given[i] = noise(i) / 12;
  cudaMemcpyToSymbol(weights, given, sizeof given);
  while (bench_more()) {
    blur<<<dim3((width + 27) / 32, (height + 3) / 8), dim3(32, 8)>>>(width, height, in, out);
    finish();
  }
  bench_report("blur", digestf(download(out, n), n));
}
