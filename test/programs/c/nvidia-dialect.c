// Forms that only NVIDIA's compilers take. devices: multicore emulator
#include <accelmath.h>
#include <stdlib.h>

#include "expect.h"

#define DEBUG 0

void complain(int code) { exit(code); }

#pragma acc routine seq
static int twice(int k) {
  static int doubled;
  doubled = 2 * k;
  if (DEBUG) complain(k);
  return doubled;
}

struct mesh { int cells; };

int main(void) {
  struct mesh mesh = {6};
  int sum = 0, grid[6][6] = {0};
#pragma acc parallel loop gang copyin(mesh[:1]) copy(grid) reduction(+ : sum)
  for (int j = 0; j < mesh.cells; j++) {
#pragma acc loop gang reduction(+ : sum)
    for (int i = 0; i < mesh.cells; i++) {
      if (!DEBUG) sum += grid[j][i] += twice(i);
      else complain(1);
    }
  }
#pragma acc compare(grid)
  int marks[9] = {0};
#pragma acc parallel num_gangs(4)
#pragma acc loop gang vector
  for (int i = 0; i < 9; i++) {
    if (i == 5) break;
    marks[i]++;
  }
  EXPECT(marks[4] == 1 && marks[5] == 0 && marks[8] == 0);
  EXPECT(sum == 180 && grid[5][5] == 10 && sqrt(4) == 2);
  return verdict();
}
