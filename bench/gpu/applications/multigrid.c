// A V-cycle in three dimensions, with red-black smoothing, on arrays whose sizes are parameters.
#include "bench.h"

enum { LEVELS = 7 };

static void smooth(int n, double u[n][n][n], const double f[n][n][n]) {
  for (int colour = 0; colour < 2; colour++) {
#pragma acc parallel loop collapse(2) present(u[0:n], f[0:n]) async
    for (int k = 1; k < n - 1; k++) {
      for (int j = 1; j < n - 1; j++) {
#pragma acc loop vector
        for (int i = 1 + (j + k + colour) % 2; i < n - 1; i += 2) {
          u[k][j][i] = (f[k][j][i] + u[k][j][i - 1] + u[k][j][i + 1] + u[k][j - 1][i] + u[k][j + 1][i] + u[k - 1][j][i] + u[k + 1][j][i]) / 6;
        }
      }
    }
  }
}

static void coarsen(int n, const double u[n][n][n], const double f[n][n][n], int m, double coarse[m][m][m]) {
#pragma acc parallel loop collapse(3) present(u[0:n], f[0:n], coarse[0:m]) async
  for (int c = 1; c < m - 1; c++) {
    for (int b = 1; b < m - 1; b++) {
      for (int a = 1; a < m - 1; a++) {
        int i = 2 * a, j = 2 * b, k = 2 * c;
        double around = u[k][j][i - 1] + u[k][j][i + 1] + u[k][j - 1][i] + u[k][j + 1][i] + u[k - 1][j][i] + u[k + 1][j][i];
        coarse[c][b][a] = 2 * (f[k][j][i] + around - 6 * u[k][j][i]);
      }
    }
  }
}

static void refine(int m, const double coarse[m][m][m], int n, double u[n][n][n]) {
#pragma acc parallel loop collapse(3) present(u[0:n], coarse[0:m]) async
  for (int k = 1; k < n - 1; k++) {
    for (int j = 1; j < n - 1; j++) {
      for (int i = 1; i < n - 1; i++) u[k][j][i] += 0.5 * (coarse[k / 2][j / 2][i / 2] + coarse[(k + 1) / 2][(j + 1) / 2][(i + 1) / 2]);
    }
  }
}

static void cycle(int level, int n, double **us, double **fs) {
  double *u = us[level];
#pragma acc parallel loop present(u[0:n * n * n]) async
  for (int i = 0; i < n * n * n; i++) u[i] = 0;
  smooth(n, (void *)u, (void *)fs[level]);
  if (level + 1 == LEVELS) return;
  int m = n / 2 + 1;
  coarsen(n, (void *)u, (void *)fs[level], m, (void *)fs[level + 1]);
  cycle(level + 1, m, us, fs);
  refine(m, (void *)us[level + 1], n, (void *)u);
  smooth(n, (void *)u, (void *)fs[level]);
}

int main(int argc, char **argv) {
  int n = 256 + argc;
  double *us[LEVELS], *fs[LEVELS];
  for (int level = 0, m = n; level < LEVELS; level++, m = m / 2 + 1) {
    double *u = us[level] = doubles(m * m * m, 0), *f = fs[level] = doubles(m * m * m, 1);
#pragma acc enter data create(u[0:m * m * m]) copyin(f[0:m * m * m])
  }
  while (bench_more()) {
    cycle(0, n, us, fs);
#pragma acc wait
  }
  double *u = us[0];
#pragma acc update self(u[0:n * n * n])
  bench_report("multigrid", digest(u, n * n * n));
}
