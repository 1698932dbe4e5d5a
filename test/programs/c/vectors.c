// GNU's vector types, on the host and in a kernel. devices: host emulator
#include "expect.h"

typedef float Four __attribute__((vector_size(16)));
typedef int Whole __attribute__((vector_size(16)));
typedef unsigned char Bytes __attribute__((vector_size(8)));
typedef double Wide __attribute__((vector_size(32)));

static const Four steps = {1, 2, 3, 4};
struct Holder { char tag; Four lanes; };

#pragma acc routine seq
static Four scaled(Four value, float by) { return value * by + 1; }

int main(void) {
  Four a = steps, b = {8, 6};
  Four c = a + b * 2 - 1 / a;
  EXPECT(c[0] == 16 && c[1] == 13.5f && c[3] == 3.75f && (-a)[2] == -3);
  EXPECT(sizeof(struct Holder) == 32 && __alignof__(Four) == 16 && sizeof(Wide) == 32);

  Whole less = a < b, i = {1, 2, 3, 4};
  EXPECT(less[0] == -1 && less[1] == -1 && less[2] == 0);
  i <<= 2, i |= 1, i[3] = 0;
  Whole before = i++;
  EXPECT(before[0] == 5 && i[0] == 6 && (i % 4)[1] == 2 && (~i)[3] == -2 && ((Whole)steps)[0] == 0x3f800000);

  Bytes bytes = {250, 1};
  bytes += 10;
  EXPECT(bytes[0] == 4 && bytes[7] == 10 && (long long)bytes == 0x0a0a0a0a0a0a0b04);

  a = __builtin_shufflevector(a, b, 3, 2, 4, 0);
  EXPECT(a[0] == 4 && a[1] == 3 && a[2] == 8 && a[3] == 1);
  a = __builtin_shuffle(a, steps, (Whole){5, 0, 9, 7});
  Wide wide = __builtin_convertvector(a, Wide);
  EXPECT(wide[0] == 2 && wide[1] == 4 && wide[2] == 3 && wide[3] == 4);

  Four many[8];
#pragma acc parallel loop copyout(many)
  for (int at = 0; at < 8; at++) many[at] = scaled(steps, at);
  EXPECT(many[7][3] == 29 && many[0][0] == 1);
  return verdict();
}
