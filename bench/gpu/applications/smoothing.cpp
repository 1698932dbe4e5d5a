// Smoothed particles: each sums over its neighbours in the cells around it, through an object's member function.
#include "smoothing.h"

static void findDensities(Fluid &fluid) {
#pragma acc parallel loop present(fluid)
  for (int p = 0; p < fluid.count; p++) fluid.densities[p] = fluid.densityAt(fluid.places[p]);
}

int main(int argc, char **) {
  Fluid fluid(63 + argc);
  int n = fluid.count, cells = fluid.side * fluid.side * fluid.side;
  fluid.densities = new float[n];
#pragma acc data copyin(fluid, fluid.starts[0:cells + 1], fluid.places[0:n]) copyout(fluid.densities[0:n])
  while (bench_more()) findDensities(fluid);
  bench_report("smoothing", digestf(fluid.densities, n));
}
