// Complex products and quotients treat infinities, zeros and NaNs on a device as they do on the host.
#include <math.h>

#include "expect.h"

enum { KINDS = 7, COUNT = KINDS * KINDS };

static int same(double a, double b) { return a == b || (isnan(a) && isnan(b)) || fabs(a - b) < 1e-15; }

static int agree(double _Complex a, double _Complex b) {
  return same(__real__ a, __real__ b) && same(__imag__ a, __imag__ b);
}

int main(void) {
  const double kinds[KINDS] = {0, -0.0, 2, -3, INFINITY, -INFINITY, NAN};
  static double _Complex z[COUNT], products[COUNT][COUNT], quotients[COUNT][COUNT];
  for (int i = 0; i < COUNT; i++) __real__ z[i] = kinds[i / KINDS], __imag__ z[i] = kinds[i % KINDS];
#pragma acc parallel loop collapse(2) copyin(z) copyout(products, quotients)
  for (int i = 0; i < COUNT; i++) {
    for (int j = 0; j < COUNT; j++) products[i][j] = z[i] * z[j], quotients[i][j] = z[i] / z[j];
  }
  int wrongProducts = 0, wrongQuotients = 0;
  for (int i = 0; i < COUNT; i++) {
    for (int j = 0; j < COUNT; j++) {
      wrongProducts += !agree(products[i][j], z[i] * z[j]);
      wrongQuotients += !agree(quotients[i][j], z[i] / z[j]);
    }
  }
  EXPECT(wrongProducts == 0);
  EXPECT(wrongQuotients == 0);
  return verdict();
}
