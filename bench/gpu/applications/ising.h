#include "bench.h"

#ifdef __CUDACC__
__host__ __device__
#else
#pragma acc routine seq
#endif
static inline float chance(unsigned site, unsigned sweep) {
  unsigned x = site * 2654435761u + sweep * 40503u;
  for (int round = 0; round < 3; round++) x = (x ^ x >> 15) * 2246822519u;
  return (x >> 8) / 16777216.0f;
}

static signed char *lattice(long n) {
  signed char *spins = (signed char *)malloc(n);
  for (long i = 0; i < n; i++) spins[i] = chance(i, 99) < 0.5f ? -1 : 1;
  return spins;
}

static double magnetisation(const signed char *spins, long n) {
  double sum = 0;
  for (long i = 0; i < n; i++) sum += spins[i] * (1 + i % 7);
  return sum;
}
