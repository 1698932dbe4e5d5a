#include "rays.h"

__global__ void render(int side, const Sphere *__restrict__ spheres, int count, Out picture) {
  int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
  if (column < side && row < side) picture[row * side + column] = shade(spheres, count, (column + 0.5) / side - 0.5, (row + 0.5) / side - 0.5);
}

int main(int argc, char **) {
  int side = 2047 + argc, count = 99 + argc;
  Sphere *spheres = upload(scene(count), count);
  double *picture = zeros<double>(side * side);
  while (bench_more()) {
    render<<<dim3((side + 15) / 16, (side + 7) / 8), dim3(16, 8)>>>(side, spheres, count, picture);
    finish();
  }
  bench_report("rays", digest(download(picture, side * side), side * side));
}
