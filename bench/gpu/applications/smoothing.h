// Particles sorted into the cells of a cube, from 4 to 12 in each.
#include "bench.h"

#ifdef __CUDACC__
#define ON_DEVICE __host__ __device__
#else
#define ON_DEVICE
#endif

struct Vector {
  float x, y, z;
  ON_DEVICE Vector operator-(const Vector &other) const { return {x - other.x, y - other.y, z - other.z}; }
  ON_DEVICE float squared() const { return x * x + y * y + z * z; }
};

struct Fluid {
  int side, count = 0, *starts;
  Vector *places;
  float *densities = nullptr;

  explicit Fluid(int side) : side(side), starts(new int[side * side * side + 1]()), places(new Vector[12 * side * side * side]) {
    for (int cell = 0; cell < side * side * side; starts[++cell] = count) {
      for (int left = 4 + cell * 5 % 9; left > 0; left--, count++) {
        places[count] = {float(cell % side + noise(count)), float(cell / side % side + noise(3L * count)), float(cell / side / side + noise(5L * count))};
      }
    }
  }

  ON_DEVICE float densityAt(Vector place) const {
    int x = place.x, y = place.y, z = place.z;
    float sum = 0;
    for (int k = z > 0 ? z - 1 : 0; k <= z + 1 && k < side; k++) {
      for (int j = y > 0 ? y - 1 : 0; j <= y + 1 && j < side; j++) {
        const int *row = starts + (k * side + j) * side;
        for (int other = row[x > 0 ? x - 1 : 0], end = row[x + 2 < side ? x + 2 : side]; other < end; other++) {
          float weight = 1 - (places[other] - place).squared();
          if (weight > 0) sum += weight * weight * weight;
        }
      }
    }
    return sum;
  }
};
