// Mathematics, limits, traits, clocks and random numbers.
#include <algorithm>
#include <cassert>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>
#include <type_traits>
#include "../c/expect.h"

#define HAS_TYPE(T, ...) static_assert(std::is_same_v<decltype(__VA_ARGS__), T>, #__VA_ARGS__)
HAS_TYPE(float, std::sqrt(1.f));
HAS_TYPE(double, std::sqrt(1));
HAS_TYPE(double, std::pow(1.f, 2));
HAS_TYPE(long double, std::atan2(1, 2.L));
HAS_TYPE(long, std::abs(1L));
HAS_TYPE(bool, std::isnan(1.f));

template <class T> using limits = std::numeric_limits<T>;
static_assert(limits<int>::min() == INT_MIN && limits<std::uint64_t>::max() == ~0ul && limits<signed char>::digits == 7);
static_assert(limits<double>::lowest() == -DBL_MAX && limits<float>::max_digits10 == 9 && limits<long>::digits10 == 18);
static_assert(std::is_same_v<std::decay_t<const int (&)[2]>, const int *> && std::is_unsigned_v<std::size_t>);
static_assert(std::is_same_v<std::common_type_t<char, long, float>, float> && !std::is_arithmetic_v<int *>);
static_assert(std::is_same_v<std::make_unsigned_t<long>, unsigned long> && std::is_convertible_v<int, double>);
static_assert(std::is_trivially_copyable_v<std::complex<float>> && sizeof(std::complex<double>) == 16);

static void mathematics() {
  int exponent;
  EXPECT(std::abs(-2.5) == 2.5 && std::hypot(3, 4.f) == 5 && std::frexp(8.f, &exponent) == 0.5f && exponent == 4);
  EXPECT(std::lround(2.5f) == 3 && std::fma(2, 3, 4.f) == 10 && std::signbit(-0.) && std::fpclassify(1e-40f) == FP_SUBNORMAL);
  EXPECT(std::isinf(limits<float>::infinity()) && !std::isfinite(limits<double>::quiet_NaN()) && std::isnormal(1));

  using Complex = std::complex<double>;
  Complex a(1, 2), b = 3.0;
  b -= Complex(0, 4);
  std::complex<float> narrow(a);
  EXPECT(a * b == Complex(11, 2) && std::abs(b) == 5 && std::norm(a) == 5 && 2. * std::conj(a) - 1. == Complex(1, -4));
  EXPECT(std::abs(a / b * b - a) < 1e-15 && std::pow(a, 2) == Complex(-3, 4) && narrow.imag() == 2 && -a != a);
  EXPECT(std::abs(std::exp(std::log(a)) - a) < 1e-15 && std::sqrt(Complex(-4)) == Complex(0, 2));
  EXPECT(std::abs(std::polar(2., std::arg(a)) * std::abs(a) - 2. * a) < 1e-14 && reinterpret_cast<double *>(&a)[1] == 2);
}

static void clocks() {
  using namespace std::chrono;
  auto start = steady_clock::now();
  duration<double, std::milli> mixed = seconds(2) + microseconds(500);
  EXPECT(mixed.count() == 2000.5 && duration_cast<seconds>(mixed).count() == 2 && 90s > minutes(1) && 1s / 250ms == 4);
  EXPECT(duration<double>(3 * 500ms / 2).count() == 0.75 && (start + 1ms) - start == 1000us);
  EXPECT(steady_clock::now() >= start && system_clock::to_time_t(high_resolution_clock::now()) > 1000000000);
}

template <class Engine> static unsigned long ten_thousandth() {
  Engine engine;
  engine.discard(9999);
  return engine();
}

static void randomness() {
  // The standard states these.
  EXPECT(ten_thousandth<std::minstd_rand0>() == 1043618065 && ten_thousandth<std::minstd_rand>() == 399268537);
  EXPECT(ten_thousandth<std::mt19937>() == 4123659995 && ten_thousandth<std::mt19937_64>() == 9981545732273789042ul);
  std::mt19937 engine(7);
  std::uniform_int_distribution<> die(-1, 4);
  std::uniform_real_distribution<float> uniform(2, 4);
  std::normal_distribution<> normal(1, 3);
  const int n = 60000;
  int faces[6] = {};
  double flat = 0, sum = 0, squares = 0;
  for (int i = 0; i < n; i++) {
    double x = normal(engine);
    faces[die(engine) + 1]++, flat += uniform(engine), sum += x, squares += (x - 1) * (x - 1);
  }
  EXPECT(std::abs(flat / n - 3) < 0.02 && std::abs(sum / n - 1) < 0.05 && std::abs(squares / n - 9) < 0.3);
  std::shuffle(faces, faces + 6, engine);
  EXPECT(std::all_of(faces, faces + 6, [](int count) { return std::abs(count - n / 6) < 400; }));
}

int main() {
  mathematics();
  clocks();
  randomness();
  return verdict();
}
