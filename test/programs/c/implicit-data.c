// Variables in no data clause, and tiled loops whose tiles do not fit evenly.
#include <stdlib.h>
#include "expect.h"

struct series { double *values; int count; };
static int counter = 3;
static double table[5] = {1, 2, 3, 4, 5};
static const int weights[3] = {2, 3, 4};

static void globals(void) {
  int seen = 0;
#pragma acc serial copyout(seen)
  {
    counter += 1;
    table[0] = weights[1];
    seen = counter;
  }
  EXPECT(seen == 4 && table[0] == 3);
}

static void pointers(int n) {
  double *p = calloc(n, sizeof *p), work[n][2];
  struct series s = {calloc(n, sizeof(double)), n};
  static const int offsets[2] = {10, 20};
#pragma acc data copy(p[0:n], s.values[0:n])
  {
#pragma acc kernels
    for (int i = 0; i < n; i++) work[i][1] = p[i] = i + offsets[1];
#pragma acc parallel loop
    for (int i = 0; i < s.count; i++) s.values[i] = p[i] + 1;
  }
#pragma acc parallel loop copy(s.values[0:n])
  for (int i = 0; i < s.count; i++) s.values[i] *= 2;
  EXPECT(work[n - 1][1] == n + 19 && s.values[n - 1] == 2 * (n + 20));
  free(p);
  free(s.values);
}

static void sections(void) {
  int a[10] = {0};
#pragma acc data copy(a[2:3])
#pragma acc parallel loop default(present)
  for (int i = 2; i < 5; i++) a[i] = i;
  EXPECT(a[1] == 0 && a[4] == 4);
}

static void tiles(void) {
  int hits[13][11] = {{0}}, twice, sum = 0, expected = 0;
#pragma acc parallel loop tile(3, *) gang vector private(twice) reduction(+ : sum)
  for (int i = 12; i >= 1; i -= 2)
    for (int j = 1; j <= 10; j += 3) {
      twice = 2 * i;
      hits[i][j]++;
      sum += twice * j;
    }
  for (int i = 0; i < 13; i++)
    for (int j = 0; j < 11; j++) {
      int visited = i > 0 && i % 2 == 0 && j % 3 == 1;
      EXPECT(hits[i][j] == visited);
      expected += visited * 2 * i * j;
    }
  EXPECT(sum == expected);

  long count = 0;
#pragma acc parallel loop tile(32) reduction(+ : count)
  for (int i = 2147483600; i < 2147483647; i++) count++;
  EXPECT(count == 47);
}

int main(void) {
  globals();
  pointers(7);
  sections();
  tiles();
  return verdict();
}
