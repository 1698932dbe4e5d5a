#include "bench.h"

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

template <class T> struct Vector {
  T x, y, z;
  ANYWHERE Vector operator+(const Vector &other) const { return {x + other.x, y + other.y, z + other.z}; }
  ANYWHERE Vector operator-(const Vector &other) const { return {x - other.x, y - other.y, z - other.z}; }
  ANYWHERE Vector operator*(T scale) const { return {x * scale, y * scale, z * scale}; }
  ANYWHERE T dot(const Vector &other) const { return x * other.x + y * other.y + z * other.z; }
  ANYWHERE Vector unit() const { return *this * (1 / sqrt(dot(*this))); }
};

struct Sphere {
  Vector<double> centre;
  double radius;
};

static Sphere *scene(int count) {
  Sphere *spheres = new Sphere[count];
  for (int s = 0; s < count; s++) spheres[s] = {{8 * noise(s * s) - 4, 8 * noise(7 * s) - 4, 6 + 4 * noise(s)}, 0.3 + 0.3 * noise(s + 9)};
  return spheres;
}

ANYWHERE inline double shade(const Sphere *spheres, int count, double x, double y) {
  Vector<double> from{0, 0, 0}, along = Vector<double>{x, y, 1}.unit();
  double light = 0, share = 1;
  for (int bounce = 0; bounce < 2; bounce++, share /= 2) {
    const Sphere *hit = nullptr;
    double nearest = 1e30;
    for (int s = 0; s < count; s++) {
      Vector<double> gap = spheres[s].centre - from;
      double middle = gap.dot(along), depth = spheres[s].radius * spheres[s].radius - gap.dot(gap) + middle * middle;
      if (depth <= 0) continue;
      double distance = middle - sqrt(depth);
      if (distance > 1e-6 && distance < nearest) nearest = distance, hit = spheres + s;
    }
    if (!hit) break;
    from = from + along * nearest;
    Vector<double> normal = (from - hit->centre).unit();
    light += share * fabs(normal.y);
    along = along - normal * (2 * along.dot(normal));
  }
  return light;
}
