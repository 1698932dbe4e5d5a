// A pointer in no clause gets the elements that the loops imply.
#define _DEFAULT_SOURCE
#include <stdlib.h>
#include <sys/mman.h>

#include "expect.h"

enum { N = 40, M = 24 };

static double *counting(int n) {
  double *made = malloc(n * sizeof *made);
  for (int i = 0; i < n; i++) made[i] = i;
  return made;
}

static void stencil(int n, int m, const double *in, double *out) {
#pragma acc kernels
  for (int j = 1; j < n - 1; j++)
    for (int i = 1; i < m - 1; i++) out[j * m + i] = in[(j - 1) * m + i] + in[(j + 1) * m + i + 1];
}

static void row_sums(size_t n, size_t m, double *a, double *sums) {
  size_t i, j;
#pragma acc parallel loop
  for (j = 0; j < n; j++) {
    const double *row = a + j * m;
    sums[j] = 0;
    for (i = 0; i < m; i++) sums[j] += row[i];
    for (int k = m - 1; k >= 1; k--) sums[j] += a[j * m + k - 1];
  }
}

static void rows(int n, int m, double **a, double (*b)[m]) {
#pragma acc parallel loop collapse(2)
  for (int j = 1; j < n; j++)
    for (int i = 0; i < m; i++) a[j][i] += b[j - 1][i];
}

struct body { float mass, at[3]; };

static void bodies(int n, struct body *all, int *counts) {
#pragma acc parallel loop
  for (int i = n - 1; i >= 0; i--) {
    for (int d = 0; d < 3; d++) all[i].at[d] = all[n - 1 - i].mass + d;
#pragma acc atomic
    counts[i % 4]++;
  }
}

// The guard keeps it within the array, and the bounds alone would run far past its page.
static void guarded(int n, int limit, char *bytes) {
#pragma acc parallel loop
  for (int i = 0; i < limit; i++)
    if (i > 0 && i < n) bytes[i - 1] = 7;
}

static void shifted(int n, double *to, double *from) {
#pragma acc serial
  for (int i = 0; i < n; i++) to[i] = from[i + 1];
}

int main(void) {
  double *in = counting(N * M), *out = calloc(N * M, sizeof *out);
  stencil(N, M, in, out);
  EXPECT(out[M + 1] == 2 * M + 3 && out[M] == 0 && out[N * M - M - 2] == 2 * (N * M - M) - 3);

  row_sums(N, M, in, out);
  EXPECT(out[0] == M * (M - 1) - (M - 1) && out[N - 1] > out[N - 2]);

  double *table[N];
  for (int j = 0; j < N; j++) table[j] = j ? counting(M) : NULL;
  rows(N, M, table, (double(*)[M])in);
  EXPECT(table[1][3] == 6 && table[N - 1][M - 1] == (N - 1) * M - 1 + M - 1);

  struct body *all = calloc(N, sizeof *all);
  int *counts = calloc(4, sizeof *counts);
  all[0].mass = 5;
  bodies(N, all, counts);
  EXPECT(all[N - 1].at[2] == 7 && counts[3] == N / 4);

  char *pages = mmap(NULL, 3 * 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + 4096, 4096, PROT_READ | PROT_WRITE);
  guarded(4096, 100000, pages + 4096);
  EXPECT(pages[4096] == 7 && pages[2 * 4096 - 2] == 7 && pages[2 * 4096 - 1] == 0);

  shifted(N, in, in);
  EXPECT(in[0] == 1 && in[N - 1] == N && in[N] == N);

  // Data that is present stays as its clause has it.
#pragma acc data copy(in[0:N + 1]) copyout(out[0:N])
  shifted(N, out, in), shifted(N - 1, in, out);
  EXPECT(in[0] == 3);
  return verdict();
}
