// Notations that programs for older compilers have.
#include "expect.h"

typedef int Count;
static int one(int unused) { return 1; }
// A parameter's name may be in parentheses. A type's name there makes a function.
int add(int(call)(int), int *(first), int(rest[2]), int((last)), int(Count));
int add(int(call)(int), int *(first), int(rest[2]), int((last)), int other(Count)) { return call(0) + *first + rest[1] + last + other(0); }

int main(void) {
  int weights[2][3] = {{1, 2, 3}, {4, 5, 6}}, sums[2];
#pragma acc kernels copyin(weights[2][3]) copyout(sums[2])
#pragma acc cache(weights[0:2][0:3])
#pragma acc loop independent
  for (int i = 0; i < 2; i++) sums[i] = weights[i][0] + weights[i][1] + weights[i][2];
  EXPECT(sums[0] == 6 && sums[1] == 15);
  EXPECT(add(one, sums, sums, 100, one) == 123);
  return verdict();
}
