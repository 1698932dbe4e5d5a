#include "bench.h"

enum { BLOCK = 8, REACH = 8 };
using Pixels = const unsigned char *__restrict__;

static unsigned char *frame(int n, int seed) {
  unsigned char *pixels = new unsigned char[n];
  for (int i = 0; i < n; i++) pixels[i] = 255 * noise(i + seed);
  return upload(pixels, n);
}

/* A warp for each block, whose pixels stay in registers. */
__global__ void search(int width, int across, Pixels now, Pixels before, float *found) {
  int bx = blockIdx.x * blockDim.y + threadIdx.y, corner = (blockIdx.y * BLOCK + REACH) * width + bx * BLOCK + REACH, best = 1 << 30;
  if (bx >= across) return;
  for (int shift = threadIdx.x; shift < 4 * REACH * REACH; shift += 32) {
    int cost = 0, moved = corner + (shift / 16 - REACH) * width + shift % 16 - REACH;
    for (int y = 0; y < BLOCK; y++)
      for (int x = 0; x < BLOCK; x++) cost = __sad(now[corner + y * width + x], before[moved + y * width + x], cost);
    best = min(best, cost << 8 | shift);
  }
  best = __reduce_min_sync(~0u, best);
  if (threadIdx.x == 0) found[blockIdx.y * across + bx] = best;
}

int main(int argc, char **) {
  int width = 3855 + argc, height = 2176, n = width * height, across = width / BLOCK - 2, down = height / BLOCK - 2;
  unsigned char *now = frame(n, 0), *before = frame(n, 500);
  float *found = zeros<float>(across * down);
  while (bench_more()) {
    search<<<dim3((across + 3) / 4, down), dim3(32, 4)>>>(width, across, now, before, found);
    finish();
  }
  bench_report("motion", digestf(download(found, across * down), across * down));
}
