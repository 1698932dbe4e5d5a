// Read-only memory survives being copied back, whether a clause says so or the copy is implicit.
#include <stdio.h>

static const int squares[] = {0, 1, 4, 9};
static const char *const names[] = {"a", "b"};

static int sum(int *values, int n) {
  int total = 0;
#pragma acc parallel loop copy(values[0:n]) reduction(+:total)
  for (int i = 0; i < n; i++) total += values[i];
  return total;
}

int main(void) {
  int same = 0;
#pragma acc serial copy(names, same)
  same = names[0] != names[1];
  int ok = sum((int *)squares, 4) == 14 && same;
  puts(ok ? "PASS" : "FAIL");
  return !ok;
}
