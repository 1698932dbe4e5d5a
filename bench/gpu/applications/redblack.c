/* Over-relaxation in two colours, on arrays of rows. The inner loop's start depends on the row, and the largest change is kept. */
#include "bench.h"

static double **rows_of(int n, int seed) {
  double **rows = malloc(n * sizeof *rows), *all = doubles((long)n * n, seed);
  for (int j = 0; j < n; j++) rows[j] = all + (long)j * n;
  return rows;
}

static double sweep(int n, int colour, double **u, double **f) {
  double change = 0;
#pragma acc parallel loop gang present(u[0 : n][0 : n], f[0 : n][0 : n]) reduction(max : change)
  for (int j = 1; j < n - 1; j++) {
#pragma acc loop vector reduction(max : change)
    for (int i = 1 + (j + colour) % 2; i < n - 1; i += 2) {
      double step = 0.25 * (u[j][i - 1] + u[j][i + 1] + u[j - 1][i] + u[j + 1][i] - f[j][i]) - u[j][i];
      u[j][i] += 1.5 * step;
      change = fmax(change, fabs(step));
    }
  }
  return change;
}

int main(int argc, char **argv) {
  int n = 4095 + argc;
  double **u = rows_of(n, 0), **f = rows_of(n, 1), change = 0;
#pragma acc data copy(u[0 : n][0 : n]) copyin(f[0 : n][0 : n])
  while (bench_more()) {
#pragma acc parallel loop collapse(2) present(u[0 : n][0 : n], f[0 : n][0 : n])
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) u[j][i] = f[j][i];
    for (int half = 0; half < 10; half++) change = sweep(n, half % 2, u, f);
  }
  bench_report("redblack", digest(u[0], (long)n * n) + change);
}
