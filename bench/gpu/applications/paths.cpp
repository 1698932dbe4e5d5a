// Monte Carlo pricing: each path has its own generator, and may end early. The mean and the variance are summed.
#include "paths.h"

int main(int argc, char **) {
  const Option option{0.98, 1.4, 1e-4, 0.02, 63 + argc};
  const long paths = 2000000;
  double sum = 0, squares = 0;
  while (bench_more()) {
    sum = squares = 0;
#pragma acc parallel loop reduction(+ : sum, squares) firstprivate(option)
    for (long path = 0; path < paths; path++) {
      Random random(path);
      double value = option.payoff(random);
      sum += value;
      squares += value * value;
    }
  }
  bench_report("paths", sum + squares);
}
