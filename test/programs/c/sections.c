// Sections of one array that interleave, overlap or lie apart each have their own data actions.
#include <stdlib.h>

#include "expect.h"

enum { N = 6 };

static void columns(void) {
  int grid[N][N];
  for (int i = 0; i < N * N; i++) grid[i / N][i % N] = i;
#pragma acc data copyin(grid[0:N][1:1])
#pragma acc parallel loop copyout(grid[0:N][4:2])
  for (int i = 0; i < N; i++) grid[i][4] = grid[i][5] = -grid[i][1];
  EXPECT(grid[0][4] == -1 && grid[5][5] == -31 && grid[3][3] == 21);

#pragma acc enter data copyin(grid[0:2][0:1])
#pragma acc enter data copyin(grid[1:5][2:1])
#pragma acc serial
  grid[5][2] = grid[1][0] + grid[1][2];
#pragma acc exit data delete(grid[0:2][0:1])
#pragma acc exit data copyout(grid[1:5][2:1])
  EXPECT(grid[5][2] == 14 && grid[2][0] == 12);
}

static void difference(int *to, const int *here, const int *next, int n) {
#pragma acc parallel loop copyout(to[0:n]) copyin(here[0:n], next[0:n])
  for (int i = 0; i < n; i++) to[i] = next[i] - here[i];
}

static void apart(void) {
  int *line = malloc(1000 * sizeof *line), steps[N];
  for (int i = 0; i < 1000; i++) line[i] = i * i;
  difference(steps, line, line + 1, N);
  EXPECT(steps[0] == 1 && steps[N - 1] == 2 * N - 1);

#pragma acc serial copyin(line[2:2]) copy(line[998:2])
  line[999] = line[3] + line[998];
  EXPECT(line[999] == 9 + 998 * 998);

  // The attached pointer must follow its target when that makes room for the second section.
  struct { int *start; } view = {line};
#pragma acc enter data copyin(view, view.start[0:4])
#pragma acc enter data copyin(line[500:4])
#pragma acc serial
  line[501] = line[2];
#pragma acc serial
  view.start[0] = view.start[501] + 1;
#pragma acc exit data copyout(view.start[0:4], line[500:4]) delete(view)
  EXPECT(line[0] == 5 && line[501] == 4 && line[100] == 10000);
  free(line);
}

static int table[8];
#pragma acc declare link(table)

static void linked(void) {
  for (int i = 0; i < 8; i++) table[i] = i + 1;
#pragma acc data copyin(table[0:4])
#pragma acc serial copy(table[4:4])
  table[7] = table[0] + table[4];
  EXPECT(table[7] == 6);
}

int main(void) {
  columns();
  apart();
  linked();
  return verdict();
}
