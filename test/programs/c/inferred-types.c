// In C23, 'auto' takes the type of the initializer.
// flags: -std=c23
#include "expect.h"

#define IS(type, x) _Generic(x, type: 1, default: 0)

static auto scale = 1.5f;
auto wide = 1L << 40;

int main(void) {
  auto dt = 0.25;
  const auto half = dt * 2;
  char name[] = "abc";
  auto decayed = name;
  auto copy = half;
  auto *pointer = &dt;
  auto int stated = 2.5;
  copy++;
  EXPECT(dt == 0.25 && copy == 1.5 && *pointer == 0.25 && stated == 2 && wide >> 40 == 1);
  EXPECT(IS(float, scale) && IS(char *, decayed) && IS(const double *, &half));

  auto sum = 0.0;
#pragma acc parallel loop reduction(+ : sum)
  for (auto i = 0UL; i < 8; i++) {
    auto part = i * dt;
    sum += part;
  }
  EXPECT(sum == 7);
  return verdict();
}
