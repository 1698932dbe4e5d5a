// A pointer in no clause gets the elements that the loops imply.
#define _DEFAULT_SOURCE
#include <math.h>
#include <openacc.h>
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

static void strided(int n, int stride, double *to, const double *from) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) to[i * stride] = from[i];
}

static void from_one(int n, double *to) {
#pragma acc parallel loop
  for (int i = 1; i <= n; i++) to[i] = -i;
}

// The bounds of `low` take in an element of `high`, which has a clause.
static void neighbours(int n, double *low, double *high) {
#pragma acc parallel loop copy(high[0:n])
  for (int i = 0; i < n; i++) {
    high[i] = -high[i];
    if (i < n - 1) low[i + 1] = 7;
  }
}

static void optional(int n, int has_extra, double *extra, double *to) {
#pragma acc parallel loop present(to[0:n])
  for (int i = 0; i < n; i++) to[i] = has_extra ? extra[i] : 3;
}

static void tiled(int n, int size, double *up, double *down) {
#pragma acc parallel loop
  for (int start = 0; start < n; start += size)
    for (int i = start; i < start + size && i < n; i++) up[i] *= 2;
#pragma acc parallel loop
  for (int i = n - 1; i >= 0; i -= size) down[i] = -1;
}

static void exchange(double *pair) {
  double first = pair[0];
  pair[0] = pair[1];
  pair[1] = first;
}

static void by_address(int n, double *pairs, double *wholes, int *exponents) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    exchange(&pairs[2 * i]);
    modf(i + 0.5, wholes + i);
    frexp(i, &exponents[i]);
  }
}

// Its bounds take in the element before the array.
static void differences(int n, double *to) {
#pragma acc serial loop
  for (int i = n - 1; i >= 0; i--)
    if (i > 0) to[i] -= to[i - 1];
}

// Two arrays share an allocation, and only one is present.
static void beside_present_data(void) {
  double *low = counting(N), *high = low + N / 2;
#pragma acc enter data copyin(low[0:N / 2])
  from_one(N / 2 - 1, low);
  differences(N / 2, high);
  EXPECT(high[0] == N / 2 && high[1] == 1 && high[N / 2 - 1] == 1);
  high[1] = 5;
  differences(N / 2, high);
  EXPECT(high[1] == 5 - N / 2 && high[2] == -4);
  from_one(N / 2, high - 1);
  EXPECT(high[0] == -1 && high[N / 2 - 1] == -N / 2);
#pragma acc exit data copyout(low[0:N / 2])
  EXPECT(low[N / 2 - 1] == 1 - N / 2 && high[0] == -1);

  // The section is partly present, and the loop uses all of it.
  low = counting(N), high = low + N / 2;
#pragma acc data copy(high[0:N / 2])
  {
    from_one(N / 2 - 1, high);
    shifted(N - 1, low, low);
  }
  EXPECT(low[0] == 1 && low[N / 2 - 1] == N / 2 && high[0] == -1 && high[N / 2 - 2] == 1 - N / 2);
}

static void other_forms(void) {
  double *a = counting(N), *b = counting(N);
  strided(10, -2, a + 18, b);
  EXPECT(a[0] == 9 && a[1] == 1 && a[18] == 0);
  strided(10, 2, a, b);
  EXPECT(a[0] == 0 && a[18] == 9);

  a = counting(N);
#pragma acc data copy(a[1:N - 1])
  from_one(N - 1, a);
  EXPECT(a[N - 1] == 1 - N);
  double *second = a + 10;
#pragma acc data copy(second[0:10])
  from_one(10, second - 1);
#pragma acc data copyin(a[0:10]) copy(second[0:10])
  from_one(9, second - 1), from_one(1, second + 8);
  EXPECT(a[10] == -1 && a[18] == -9 && a[19] == -1 && a[9] == -9);

  a = counting(N);
  neighbours(N / 2, a, a + N / 2);
  EXPECT(a[0] == 0 && a[N / 2 - 1] == 7 && a[N / 2] == -N / 2 && a[N - 1] == 1 - N);

  // A pointer that is not used may have bounds that reach into data which cannot move.
  void *fixed = acc_copyin(a + 4, 8 * sizeof *a);
  optional(8, 0, a, a + 4);
  EXPECT(acc_deviceptr(a + 4) == fixed);
  acc_copyout(a + 4, 8 * sizeof *a);
  EXPECT(a[11] == 3 && a[3] == 7);

  a = counting(N);
  tiled(N - 1, 16, a, b);
  EXPECT(a[N - 2] == 2 * (N - 2) && a[N - 1] == N - 1 && b[N - 2] == -1 && b[6] == -1 && b[5] == 5);

  int *exponents = calloc(N, sizeof *exponents);
  a = counting(N);
  by_address(N / 2, a, b, exponents);
  EXPECT(a[0] == 1 && a[N - 1] == N - 2 && b[6] == 6 && exponents[N / 2 - 1] == 5);
}

int main(void) {
  other_forms();
  beside_present_data();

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
