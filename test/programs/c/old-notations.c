// Notations that programs for older compilers have.
#include "expect.h"

int main(void) {
  int weights[2][3] = {{1, 2, 3}, {4, 5, 6}}, sums[2];
#pragma acc kernels copyin(weights[2][3]) copyout(sums[2])
#pragma acc cache(weights[0:2][0:3])
#pragma acc loop independent
  for (int i = 0; i < 2; i++) sums[i] = weights[i][0] + weights[i][1] + weights[i][2];
  EXPECT(sums[0] == 6 && sums[1] == 15);
  return verdict();
}
