/* Motion search in video: each block of bytes tries every shift in a window, and keeps the best, packed with its cost. */
#include "bench.h"

enum { BLOCK = 8, REACH = 8 };

static unsigned char *frame(int n, int seed) {
  unsigned char *pixels = malloc(n);
  for (int i = 0; i < n; i++) pixels[i] = 255 * noise(i + seed);
  return pixels;
}

static void search(int width, int height, const unsigned char *now, const unsigned char *before, float *found) {
  int across = (width - 2 * REACH) / BLOCK, down = (height - 2 * REACH) / BLOCK;
#pragma acc parallel loop gang collapse(2) present(now, before, found)
  for (int by = 0; by < down; by++) {
    for (int bx = 0; bx < across; bx++) {
      int best = 1 << 30, corner = (by * BLOCK + REACH) * width + bx * BLOCK + REACH;
#pragma acc loop vector collapse(2) reduction(min : best)
      for (int dy = -REACH; dy < REACH; dy++) {
        for (int dx = -REACH; dx < REACH; dx++) {
          int cost = 0;
          for (int y = 0; y < BLOCK; y++)
            for (int x = 0; x < BLOCK; x++) cost += abs(now[corner + y * width + x] - before[corner + (y + dy) * width + x + dx]);
          int packed = cost << 8 | (dy + REACH) << 4 | (dx + REACH);
          if (packed < best) best = packed;
        }
      }
      found[by * across + bx] = best;
    }
  }
}

int main(int argc, char **argv) {
  int width = 3855 + argc, height = 2176, n = width * height, blocks = (width / BLOCK - 2) * (height / BLOCK - 2);
  unsigned char *now = frame(n, 0), *before = frame(n, 500);
  float *found = floats(blocks, 0);
#pragma acc data copyin(now[0 : n], before[0 : n]) copyout(found[0 : blocks])
  while (bench_more()) search(width, height, now, before, found);
  bench_report("motion", digestf(found, blocks));
}
