// Back-projection in tomography: each voxel gathers from every view, with interpolation, in single precision.
#include "bench.h"

enum { SIDE = 256, VIEWS = 90, WIDTH = 512 };

static float volume[SIDE][SIDE][SIDE], views[VIEWS][WIDTH][WIDTH], sines[VIEWS], cosines[VIEWS];
#pragma acc declare create(volume, views, sines, cosines)

static void project(float distance) {
#pragma acc kernels
  for (int z = 0; z < SIDE; z++) {
    for (int y = 0; y < SIDE; y++) {
      for (int x = 0; x < SIDE; x++) {
        float sum = 0;
#pragma acc loop seq
        for (int v = 0; v < VIEWS; v++) {
          float across = (x - SIDE / 2) * cosines[v] + (y - SIDE / 2) * sines[v], along = (y - SIDE / 2) * cosines[v] - (x - SIDE / 2) * sines[v];
          float scale = distance / (distance + along), column = across * scale + WIDTH / 2, row = (z - SIDE / 2) * scale + WIDTH / 2;
          int i = column, j = row;
          float f = column - i, g = row - j;
          float low = views[v][j][i] * (1 - f) + views[v][j][i + 1] * f, high = views[v][j + 1][i] * (1 - f) + views[v][j + 1][i + 1] * f;
          sum += scale * scale * (low * (1 - g) + high * g);
        }
        volume[z][y][x] = sum;
      }
    }
  }
}

int main(void) {
  for (int i = 0; i < VIEWS * WIDTH * WIDTH; i++) views[i / WIDTH / WIDTH][i / WIDTH % WIDTH][i % WIDTH] = noise(i);
  for (int v = 0; v < VIEWS; v++) sines[v] = sin(v * 0.07), cosines[v] = cos(v * 0.07);
#pragma acc update device(views, sines, cosines)
  while (bench_more()) project(1000);
#pragma acc update self(volume)
  bench_report("projection", digestf((float *)volume, SIDE * SIDE * SIDE));
}
