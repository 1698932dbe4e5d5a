// Black-Scholes call prices, checked by integrating the payoff over the lognormal density.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <vector>

struct Market
{
  double spot, rate, vol;
};

#pragma acc routine seq
inline double normal_cdf(double z) { return 0.5 * std::erfc(-z / std::sqrt(2.0)); }

static double price_all(Market mk, double years, const std::vector<double> &strikes,
                        std::vector<double> &prices)
{
  const int n = static_cast<int>(strikes.size());
  const double *k = strikes.data();
  double *p = prices.data();
  double dearest = 0.0;

#pragma acc parallel loop copyin(k[0:n]) copyout(p[0:n]) firstprivate(mk) reduction(max:dearest)
  for (int i = 0; i < n; ++i)
  {
    const double w = mk.vol * std::sqrt(years);
    const double d = (std::log(mk.spot / k[i]) + mk.rate * years) / w + 0.5 * w;
    p[i] = mk.spot * normal_cdf(d) - k[i] * std::exp(-mk.rate * years) * normal_cdf(d - w);
    dearest = std::max(dearest, p[i]);
  }
  return dearest;
}

int main()
{
  const Market mk{100.0, 0.03, 0.25};
  const double years = 1.5;
  std::vector<double> strikes(64), prices(64);
  double next = 60.0;
  for (auto &s : strikes) s = next += 1.25;

  const double dearest = price_all(mk, years, strikes, prices);

  auto by_quadrature = [&](double strike) {
    const double h = 1e-3, drift = (mk.rate - 0.5 * mk.vol * mk.vol) * years;
    double sum = 0.0;
    for (int j = -8000; j <= 8000; ++j)
    {
      const double z = j * h, s = mk.spot * std::exp(drift + mk.vol * std::sqrt(years) * z);
      sum += std::max(s - strike, 0.0) * std::exp(-0.5 * z * z);
    }
    return sum * h * std::exp(-mk.rate * years) / std::sqrt(8.0 * std::atan(1.0));
  };

  int misses = dearest != prices.front();
  for (std::size_t i = 0; i < strikes.size(); ++i)
    if (!(std::fabs(prices[i] - by_quadrature(strikes[i])) < 1e-5)) ++misses;

  std::cout << (misses == 0 ? "PASS" : "FAIL") << "\n";
  return misses != 0;
}

// devices: host multicore emulator
