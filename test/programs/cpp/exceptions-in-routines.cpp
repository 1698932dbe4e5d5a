// Where the device is the host's processor, a routine may catch what it throws. devices: host multicore
#include "../c/expect.h"

static int checked(int value) { return value < 3 ? value : throw value; }

static int tolerant(int value) {
  try {
    return checked(value);
  } catch (int rejected) {
    return -rejected;
  }
}

int main() {
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < 6; i++) sum += tolerant(i);
  EXPECT(sum == -9);
  return verdict();
}
