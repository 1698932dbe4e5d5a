/* Prices options on a binomial tree. A gang has one option, and its lanes step two private rows back in time. */
#include "bench.h"

enum { STEPS = 511 };

int main(int argc, char **argv) {
  int n = 19999 + argc;
  double *strike = doubles(n, 0), *price = doubles(n, 1);
#pragma acc data copyin(strike[0 : n]) copyout(price[0 : n])
  while (bench_more()) {
#pragma acc parallel loop gang
    for (int option = 0; option < n; option++) {
      double value[2][STEPS + 1];
#pragma acc loop vector
      for (int i = 0; i <= STEPS; i++) value[STEPS % 2][i] = fmax(exp(0.01 * (2 * i - STEPS)) - 0.5 - strike[option], 0);
      for (int step = STEPS - 1; step >= 0; step--) {
#pragma acc loop vector
        for (int i = 0; i <= step; i++) value[step % 2][i] = 0.4999 * value[1 - step % 2][i] + 0.5 * value[1 - step % 2][i + 1];
      }
      price[option] = value[0][0];
    }
  }
  bench_report("binomial", digest(price, n));
}
