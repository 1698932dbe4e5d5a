// devices: host multicore emulator
// Every level of parallelism and every mode between them, with the variables and reductions that each can have.
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int failures;
#define EXPECT(condition) ((condition) ? 0 : (failures++, printf("line %d: %s\n", __LINE__, #condition)))

enum { ROWS = 37, PLANES = 5, COLUMNS = 203 };
static int cube[ROWS][PLANES][COLUMNS];

static void three_levels(void) {
  long rows[ROWS], total = 0;
  int planes[ROWS][PLANES], visits = 0;
#pragma acc parallel loop gang num_workers(3) vector_length(64) reduction(+:total) copy(visits) copyout(cube, rows, planes)
  for (int i = 0; i < ROWS; i++) {
    long row = i;
#pragma acc atomic
    visits++;
#pragma acc loop worker reduction(+:row)
    for (int j = 0; j < PLANES; j++) {
      int plane = j;
#pragma acc loop vector reduction(+:plane)
      for (int k = 0; k < COLUMNS; k++) plane += cube[i][j][k] = i + j + k;
      planes[i][j] = plane;
      row += plane;
    }
    rows[i] = row;
    total += row;
  }
  long expected = 0;
  for (int i = 0; i < ROWS; i++) {
    long row = i;
    for (int j = 0; j < PLANES; j++) {
      int plane = j + (i + j) * COLUMNS + COLUMNS * (COLUMNS - 1) / 2;
      EXPECT(planes[i][j] == plane);
      row += plane;
    }
    EXPECT(rows[i] == row);
    expected += row;
  }
  EXPECT(total == expected && visits == ROWS);
}

static void gang_private_arrays(int n) {
  int reversed[ROWS][COLUMNS], found[ROWS], sums[ROWS];
  int *scratch = malloc(n * sizeof *scratch);
#pragma acc parallel loop gang private(scratch[0:n]) copyout(reversed, found, sums)
  for (int i = 0; i < ROWS; i++) {
    int small[COLUMNS], large[12000], where = -1;
#pragma acc loop vector
    for (int k = 0; k < COLUMNS; k++) {
      small[k] = i * k, large[50 * k] = k, scratch[k] = 2 * k;
      if (k == 100 + i) where = k;
    }
#pragma acc loop vector
    for (int k = 0; k < COLUMNS; k++) reversed[i][k] = small[COLUMNS - 1 - k] + large[50 * (COLUMNS - 1 - k)];
    found[i] = where;
    sums[i] = scratch[7] + scratch[COLUMNS - 1];
  }
  for (int i = 0; i < ROWS; i++) {
    EXPECT(found[i] == 100 + i && sums[i] == 14 + 2 * (COLUMNS - 1));
    for (int k = 0; k < COLUMNS; k++) EXPECT(reversed[i][k] == (i + 1) * (COLUMNS - 1 - k));
  }
  free(scratch);
}

#pragma acc routine vector
static int row_sum(const int *row) {
  int doubled[COLUMNS], sum = 0;
#pragma acc loop vector
  for (int k = 0; k < COLUMNS; k++) doubled[k] = 2 * row[k];
#pragma acc loop vector reduction(+:sum)
  for (int k = 0; k < COLUMNS; k++) sum += doubled[COLUMNS - 1 - k];
  return sum / 2;
}

#pragma acc routine worker
static int plane_sum(int (*plane)[COLUMNS]) {
  int sum = row_sum(plane[0]);
#pragma acc loop worker reduction(+:sum)
  for (int j = 1; j < PLANES; j++) sum += row_sum(plane[j]);
  return sum;
}

#pragma acc routine gang
static void all_sums(int (*all)[PLANES][COLUMNS], int *sums) {
#pragma acc loop gang
  for (int i = 0; i < ROWS; i++) sums[i] += plane_sum(all[i]);
}

#pragma acc routine seq
static int bump(int *counter) { return ++*counter; }

static void routines(void) {
  int sums[ROWS] = {0}, firsts[ROWS], counters[ROWS] = {0};
#pragma acc parallel num_gangs(7) copyin(cube) copy(sums)
  all_sums(cube, sums);
#pragma acc parallel loop gang copyin(cube) copyout(firsts) copy(counters)
  for (int i = 0; i < ROWS; i++) {
    int local = 10, ticket = bump(&counters[i]) + bump(&local);
    firsts[i] = row_sum(cube[i][0]) + ticket + local;
  }
  for (int i = 0; i < ROWS; i++) {
    int first = i * COLUMNS + COLUMNS * (COLUMNS - 1) / 2;
    EXPECT(sums[i] == PLANES * first + COLUMNS * PLANES * (PLANES - 1) / 2);
    EXPECT(firsts[i] == first + 23 && counters[i] == 1);
  }
}

static void reductions(int n) {
  double complex turned = 1;
  float least = INFINITY;
  char parity = 0;
  int bins[40] = {0}, pair[2] = {0}, by_workers = 0, gangs = 0, repeated = 0;
#pragma acc parallel loop reduction(*:turned) reduction(min:least) reduction(^:parity) reduction(+:pair)
  for (int i = 0; i < n; i++) turned *= I, least = fminf(least, 5 + abs(i - 777)), parity ^= i == 9, pair[i % 2]++;
  EXPECT(turned == I && least == 5 && parity == 1 && pair[0] == n / 2 + 1 && pair[1] == n / 2);
#pragma acc parallel loop reduction(+:bins)
  for (int i = 0; i < n; i++) bins[i % 40]++;
  EXPECT(bins[0] == n / 40 + 1 && bins[39] == n / 40);
#pragma acc parallel loop worker reduction(+:by_workers)
  for (int i = 0; i < n; i++) by_workers += 2;
  EXPECT(by_workers == 2 * n);
#pragma acc parallel num_gangs(5000) reduction(+:gangs)
  {
#pragma acc loop gang
    for (int i = 0; i < 5000; i++) gangs++;
  }
  EXPECT(gangs == 5000);
#pragma acc parallel copy(repeated)
  for (int round = 0; round < 3; round++) {
#pragma acc loop gang vector reduction(+:repeated)
    for (int i = 0; i < n; i++) repeated++;
  }
  EXPECT(repeated == 3 * n);
}

static void shapes(int n) {
  int grid[ROWS][COLUMNS] = {0};
#pragma acc data copy(grid)
  {
#pragma acc parallel num_gangs(3, 4)
#pragma acc loop gang(dim:2)
    for (int i = 0; i < ROWS; i++)
#pragma acc loop gang(dim:1) vector
      for (int k = 0; k < COLUMNS; k++) grid[i][k] += 1;
#pragma acc parallel loop tile(16, 4)
    for (int i = 0; i < ROWS; i++)
      for (int k = 0; k < COLUMNS; k++) grid[i][k] += 10;
#pragma acc parallel loop collapse(2)
    for (int i = ROWS - 1; i >= 0; i--)
      for (int k = 0; k < n; k += 2) grid[i][k] += 100;
#pragma acc serial loop gang vector
    for (int k = 1; k < COLUMNS; k++) grid[0][k] += grid[0][k - 1];
  }
  EXPECT(grid[0][COLUMNS - 1] == 11 * COLUMNS + 100 * (n + 1) / 2);
  for (int i = 1; i < ROWS; i++)
    for (int k = 0; k < COLUMNS; k++) EXPECT(grid[i][k] == (k % 2 ? 11 : 111));
}

int main(void) {
  three_levels();
  gang_private_arrays(COLUMNS);
  routines();
  reductions(100001);
  shapes(COLUMNS);
  puts(failures ? "FAIL" : "PASS");
  return failures != 0;
}
