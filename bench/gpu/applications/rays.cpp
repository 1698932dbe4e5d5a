// A ray tracer: a class holds the scene and the picture, and each pixel's ray bounces among spheres.
#include "rays.h"

struct Camera {
  int side, count;
  Sphere *spheres = scene(count);
  double *picture = new double[side * side];

  Camera(int side, int count) : side(side), count(count) {
#pragma acc enter data copyin(this[0 : 1], spheres[0 : count]) create(picture[0 : side * side])
  }

  void render() {
#pragma acc parallel loop tile(16, 8) default(present)
    for (int row = 0; row < side; row++)
      for (int column = 0; column < side; column++) picture[row * side + column] = shade(spheres, count, (column + 0.5) / side - 0.5, (row + 0.5) / side - 0.5);
  }

  double checksum() {
#pragma acc update self(picture[0 : side * side])
    return digest(picture, side * side);
  }
};

int main(int argc, char **) {
  Camera camera(2047 + argc, 100);
  while (bench_more()) camera.render();
  bench_report("rays", camera.checksum());
}
