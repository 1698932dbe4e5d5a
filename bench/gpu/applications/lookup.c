// Monte Carlo look-ups of cross sections: random searches of a table, through routines, and a sum.
#include "lookup.h"

int main(void) {
  Entry *table = make_table();
  double *densities = doubles(MATERIALS * NUCLIDES, 3), total = 0;
#pragma acc data copyin(table[0:NUCLIDES * POINTS], densities[0:MATERIALS * NUCLIDES])
  while (bench_more()) {
    total = 0;
#pragma acc parallel loop reduction(+:total)
    for (int particle = 0; particle < LOOKUPS; particle++) total += look_up(particle, table, densities);
  }
  bench_report("lookup", total);
}
