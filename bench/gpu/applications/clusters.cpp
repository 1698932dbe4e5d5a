// One step of k-means: each point finds its nearest centre, and is added to that centre's sums.
#include <vector>

#include "bench.h"

template <int Dims> struct Point {
  float at[Dims];
  float distanceTo(const Point &other) const {
    float sum = 0;
    for (int d = 0; d < Dims; d++) sum += (at[d] - other.at[d]) * (at[d] - other.at[d]);
    return sum;
  }
};

template <int Dims> void step(int n, const Point<Dims> *points, int k, const Point<Dims> *centres, double *sums, int *counts) {
#pragma acc parallel loop present(sums, counts)
  for (int c = 0; c < k; c++) {
    counts[c] = 0;
    for (int d = 0; d < Dims; d++) sums[c * Dims + d] = 0;
  }
#pragma acc parallel loop gang vector present(points, centres, sums, counts)
  for (int i = 0; i < n; i++) {
    int best = 0;
    float least = points[i].distanceTo(centres[0]);
    for (int c = 1; c < k; c++) {
      float distance = points[i].distanceTo(centres[c]);
      if (distance < least) least = distance, best = c;
    }
#pragma acc atomic
    counts[best]++;
    for (int d = 0; d < Dims; d++) {
#pragma acc atomic
      sums[best * Dims + d] += points[i].at[d];
    }
  }
}

int main(int argc, char **) {
  int n = 1 << 23, k = 63 + argc;
  auto *points = (Point<4> *)floats(4L * n, 0), *centres = (Point<4> *)floats(4 * k, 5);
  std::vector<double> totals(4 * k);
  std::vector<int> sizes(k);
  double *sums = totals.data();
  int *counts = sizes.data();
#pragma acc data copyin(points[0:n], centres[0:k]) copyout(sums[0:4 * k], counts[0:k])
  while (bench_more()) step(n, points, k, centres, sums, counts);
  bench_report("clusters", digest(sums, 4 * k) + counts[k / 2]);
}
