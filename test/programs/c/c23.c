// What C23 adds. flags: -std=c23
#include <assert.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>

#include "expect.h"

enum Small : unsigned char { LOW, HIGH = 200 };
constexpr int count = HIGH / 50;
constexpr struct { double scale; int shift; } settings = {0.5, 2};
static_assert(sizeof(enum Small) == 1 && sizeof(HIGH) == 1);
static_assert(count == 4, "a constant");
static thread_local alignas(32) int table[count + settings.shift];

int main(void) {
  auto half = settings.scale * count;
  constexpr long twice = 2 * count;
  const int fixed = 1;
  typeof_unqual(fixed) changing = 1'000;
  int *none = nullptr, empty[2] = {};
  nullptr_t same = nullptr;
  bool is = true;
  switch (changing++ / 125) {
    case twice: break;
    default: is = false;
  }
  EXPECT(is && half == 2 && sizeof half == 8 && none == same && empty[1] == 0b0 && sizeof table == 24 && alignof(long) == 8);
  return verdict();
}
