/* Monte Carlo sweeps of a periodic lattice of bytes, with a counter-based random number for each site. */
#include "ising.h"

static void sweep(int n, int number, const float *odds, const signed char *from, signed char *to) {
#pragma acc parallel loop collapse(2) present(odds, from, to)
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      int up = y ? y - 1 : n - 1, down = y < n - 1 ? y + 1 : 0, left = x ? x - 1 : n - 1, right = x < n - 1 ? x + 1 : 0;
      int spin = from[y * n + x], field = from[up * n + x] + from[down * n + x] + from[y * n + left] + from[y * n + right];
      to[y * n + x] = chance(y * n + x, number) < odds[spin * field / 2 + 2] ? -spin : spin;
    }
}

int main(int argc, char **argv) {
  int n = 8191 + argc;
  float odds[5] = {1, 1, 0.5f, 0.17f, 0.03f};
  signed char *start = lattice(n * n), *a = malloc(n * n), *b = malloc(n * n);
#pragma acc data copyin(odds, start[0 : n * n]) create(a[0 : n * n]) copyout(b[0 : n * n])
  while (bench_more())
    for (int s = 0; s < 4; s++) sweep(n, s, odds, s == 0 ? start : s % 2 ? a : b, s % 2 ? b : a);
  bench_report("ising", magnetisation(b, n * n));
}
