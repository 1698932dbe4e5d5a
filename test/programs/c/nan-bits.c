// A NaN constant keeps its sign, its payload, and whether it signals.
#include <string.h>
#include "expect.h"

static const double signalling = __builtin_nans("");
static const float several[] = {__builtin_nanf("0x12"), __builtin_nansf("3"), -__builtin_nanf("")};

static unsigned long bits_of(const void *value, size_t size) {
  unsigned long bits = 0;
  memcpy(&bits, value, size);
  return bits;
}

int main(void) {
  double marked = __builtin_nan("010"), on_device;
#pragma acc serial copyout(on_device)
  on_device = __builtin_nan("0x12");
  EXPECT(bits_of(&signalling, 8) == 0x7ff4000000000000 && bits_of(&marked, 8) == 0x7ff8000000000008);
  EXPECT(bits_of(&on_device, 8) == 0x7ff8000000000012);
  EXPECT(bits_of(&several[0], 4) == 0x7fc00012 && bits_of(&several[1], 4) == 0x7f800003);
  EXPECT(bits_of(&several[2], 4) == 0xffc00000);
  EXPECT(__builtin_isnan(__builtin_nansl("")) && __builtin_nans("") != __builtin_nans(""));
  return verdict();
}
