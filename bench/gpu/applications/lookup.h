/* What both versions of the table look-up share. */
#include <stdint.h>

#include "bench.h"

#ifdef __CUDACC__
#define ON_DEVICE __device__
#else
#define ON_DEVICE _Pragma("acc routine seq")
#endif

enum { NUCLIDES = 64, POINTS = 12000, MATERIALS = 12, LOOKUPS = 4000000 };

typedef struct {
  double energy, total, elastic, absorption, fission;
} Entry;

static Entry *make_table(void) {
  Entry *table = (Entry *)doubles(5L * NUCLIDES * POINTS, 0);
  for (int i = 0; i < NUCLIDES * POINTS; i++) table[i].energy = (i % POINTS + 0.9 * noise(i)) / (POINTS - 2) - 1.0 / POINTS;
  return table;
}

ON_DEVICE static double draw(uint64_t *seed) {
  *seed = *seed * 6364136223846793005u + 1442695040888963407u;
  return (*seed >> 11) * 0x1p-53;
}

ON_DEVICE static int search(const Entry *entries, double energy) {
  int low = 0, high = POINTS - 1;
  while (high - low > 1) {
    int middle = (low + high) / 2;
    if (entries[middle].energy > energy) high = middle;
    else low = middle;
  }
  return low;
}

ON_DEVICE static void add_nuclide(const Entry *entries, double energy, double density, double sums[4]) {
  const Entry *low = entries + search(entries, energy), *high = low + 1;
  double f = (energy - low->energy) / (high->energy - low->energy);
  sums[0] += density * (low->total + f * (high->total - low->total));
  sums[1] += density * (low->elastic + f * (high->elastic - low->elastic));
  sums[2] += density * (low->absorption + f * (high->absorption - low->absorption));
  sums[3] += density * (low->fission + f * (high->fission - low->fission));
}

ON_DEVICE static double look_up(int particle, const Entry *table, const double *densities) {
  uint64_t seed = particle * 0x9e3779b97f4a7c15u;
  double energy = draw(&seed), sums[4] = {0, 0, 0, 0};
  int material = (int)(draw(&seed) * MATERIALS);
  for (int n = material % 4; n < NUCLIDES; n += 4 + material) add_nuclide(table + n * POINTS, energy, densities[material * NUCLIDES + n], sums);
  return sums[0] + 2 * sums[1] + 3 * sums[2] + 4 * sums[3];
}
