// Arithmetic follows the rounding mode, and raises its exceptions where it is written.
// flags: -O3
#include <fenv.h>
#include <math.h>

#include "expect.h"

#pragma STDC FENV_ACCESS ON

volatile double one = 1, three = 3;

static double third(int mode) {
  fesetround(mode);
  double result = 1.0 / 3.0;
  fesetround(FE_TONEAREST);
  return result;
}

int main(void) {
  double a = one, b = three, zero = 0;
  fesetround(FE_DOWNWARD);
  double low = a / b, lowRoot = sqrt(2.0), lowSum = 1;
  float lowInteger = 16777217;
  lowSum += 1e-30;
  EXPECT(rint(2.7) == 2);
  fesetround(FE_UPWARD);
  double high = a / b, highRoot = sqrt(2.0), highSum = 1;
  float highInteger = 16777217;
  highSum += 1e-30;
  EXPECT(rint(2.2) == 3);
  fesetround(FE_TONEAREST);
  EXPECT(low < high && lowRoot < highRoot && lowSum < highSum && lowInteger < highInteger);
  EXPECT(third(FE_DOWNWARD) < third(FE_UPWARD));

  feclearexcept(FE_ALL_EXCEPT);
  double guarded = zero != 0 ? a / zero : 0;
  EXPECT(!fetestexcept(FE_DIVBYZERO) && guarded == 0);
  (void)(a / zero);
  EXPECT(fetestexcept(FE_DIVBYZERO));

  double sum = 0, counts[2] = {0};
#pragma acc parallel loop reduction(+ : sum) copy(counts)
  for (int i = 0; i < 100; i++) {
    sum += i * 0.5;
#pragma acc atomic
    counts[i % 2] += 1.0;
  }
  EXPECT(sum == 2475 && counts[1] == 50);
  return verdict();
}
