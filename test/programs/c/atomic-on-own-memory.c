// An atomic construct may be applied to memory that only its thread has, which a GPU keeps apart from all other.
// devices: host multicore emulator
#include "expect.h"

#pragma acc routine seq
__attribute__((noinline)) static int bump(int *counter, double *sum) {
  int before;
#pragma acc atomic capture
  before = (*counter)++;
#pragma acc atomic
  *sum *= 2;
  return before;
}

int main(void) {
  int shared = 0, out[64];
  double product = 1;
#pragma acc parallel loop copy(shared, product) copyout(out)
  for (int i = 0; i < 64; i++) {
    int own[2] = {i, 0};
    double half = 0.5;
#pragma acc atomic
    own[i % 2] += 3;
    bump(own, &half);
    if (i < 10) bump(&shared, &product);
    out[i] = own[0] + own[1] + half;
  }
  EXPECT(shared == 10 && product == 1024 && out[0] == 5 && out[63] == 68);
  return verdict();
}
