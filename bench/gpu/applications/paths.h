#include "bench.h"

#ifdef __CUDACC__
#define ON_DEVICE __device__
#else
#define ON_DEVICE
#endif

class Random {
  unsigned long state;

public:
  ON_DEVICE explicit Random(unsigned long seed) : state(seed * 0x9e3779b97f4a7c15 + 1) {}
  ON_DEVICE double uniform() {
    state = state * 6364136223846793005 + 1442695040888963407;
    return ((state >> 11) + 1) * 0x1p-53;
  }
  ON_DEVICE double normal() {
    double radius = sqrt(-2 * log(uniform()));
    return radius * cos(6.283185307179586 * uniform());
  }
};

struct Option {
  double strike, barrier, drift, volatility;
  int steps;

  ON_DEVICE double payoff(Random &random) const {
    double price = 1, mean = 0;
    for (int step = 0; step < steps; step++) {
      price *= exp(drift + volatility * random.normal());
      if (price > barrier) return 0;
      mean += price;
    }
    return fmax(mean / steps - strike, 0.0);
  }
};
