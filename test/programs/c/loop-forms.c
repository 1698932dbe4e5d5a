/* A loop with a directive visits just the values that it would without one, whatever its form. */
#include <stddef.h>
#include "expect.h"

/* Compares the count and the sum of `value` over a loop's iterations. */
#define SAME(value, ...) do { \
    long count = 0, sum = 0; \
    _Pragma("acc parallel loop reduction(+:count, sum)") \
    for (__VA_ARGS__) count += 1, sum += (long)(value); \
    _Pragma("acc kernels copy(count, sum)") \
    for (__VA_ARGS__) count += 1, sum += (long)(value); \
    for (__VA_ARGS__) count -= 2, sum -= 2 * (long)(value); \
    EXPECT(count == 0 && sum == 0); \
  } while (0)

static void ranges(int n, int step, size_t zero, double limit) {
  int outer;
  SAME(i, int i = 0; i < n; i++);
  SAME(i, int i = n; i >= -3; i -= 2);
  SAME(i, long i = -n; n >= i; i = i + step);
  SAME(i, int i = n; i < 0; i += -step);
  SAME(outer, outer = n; outer != 0; --outer);
  SAME(i, unsigned i = 4000000000u; i < 4000000000u + n; i += 3);
  SAME(i, unsigned i = n; i > 0; i += -1);
  SAME(i, size_t i = zero - 1; i < (size_t)n; i++);
  SAME(i, size_t i = n; i > zero; i--);
  SAME(i % 64, size_t i = zero + (1UL << 63) - 2; i <= (1UL << 63) + n; i++);
  SAME(i, int i = -(int)zero - 1; i < (unsigned)n; i++);
  SAME(i, int i = 0; i < (size_t)n; i++);
  SAME(c, signed char c = -100; c < n; c += 7);
  SAME(i, int i = -9; i < limit; i++);
  SAME(i, int i = 9; i >= -limit; i--);
  SAME(i + j, int j = 2, i = j; i <= n; i++);
}

#pragma acc routine seq
static int find(const int *values, int n, int wanted) {
#pragma acc loop seq
  for (int i = 0; i < n; i++) {
    if (values[i] == wanted) return i;
    if (values[i] < 0) goto negative;
  }
  return -1;
negative:
  return -2;
}

int main(void) {
  ranges(10, 3, 0, 4.5);
  ranges(0, 1, 0, -3);

  int a[6][8] = {0}, row[8] = {4, 5, 6, -1, 8}, found[3], last = 0, i, j;
#pragma acc parallel loop collapse(2)
  for (i = 0; i < 6; i++)
    for (j = 7; j >= 0; j--) {
      switch (j) { case 3: continue; default: break; }
      a[i][j] = 10 * i + j;
    }
  EXPECT(a[5][7] == 57 && a[2][3] == 0 && a[2][0] == 20);
#pragma acc parallel loop collapse(force:2)
  for (int i = 0; i < 6; i++) {
    int base = 100 * i;
    for (int j = 0; j < 8; j++) a[i][j] = base + j;
  }
  EXPECT(a[4][3] == 403);
  int *cells = a[0];
#pragma acc parallel loop copy(cells[0:48])
  for (int *p = cells + 47; p >= cells + 8; p -= 2) *p = -1;
  EXPECT(a[5][7] == -1 && a[5][6] == 506 && a[1][1] == -1 && a[0][7] == 7);

#pragma acc parallel loop
  for (int k = 0; k < 3; k++) found[k] = find(row, 3 + k, 6 + k);
  EXPECT(found[0] == 2 && found[1] == -2 && find(row, 2, 9) == -1);
#pragma acc serial copy(last)
  {
    int limit = 8;
#pragma acc loop seq
    for (int k = 0; k < limit; k++) {
      if (row[k] == 5) limit = 3;
      last = k;
    }
#pragma acc loop seq
    for (int k = 0; k < 8; k++) {
      if (row[k] < 0) break;
      last += 10;
    }
  }
  EXPECT(last == 32);
#pragma acc kernels copy(i)
  for (i = 1; i < 8; i += 3) row[i] = 0;
  EXPECT(i == 10 && row[4] == 0);
  return verdict();
}
