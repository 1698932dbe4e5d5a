// Device code moves the bits of floating-point numbers in narrower pieces, as packed and copied records need.
#include <stdint.h>
#include <string.h>

#include "expect.h"

enum { N = 64 };
#define RECORD(alignment) \
  struct __attribute__((packed, aligned(alignment))) { double wide; float narrow; }
static RECORD(1) bytes[N];
static RECORD(2) halves[N];
static RECORD(4) words[N];

static uint64_t bits(double value) {
  uint64_t result;
  memcpy(&result, &value, sizeof result);
  return result;
}

int main(void) {
  double third = 1.0 / 3, tiny[N];
  uint8_t low8[N];
  uint32_t low32[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    bytes[i].wide = i + third, bytes[i].narrow = i + (float)third;
    halves[i].wide = i - third, halves[i].narrow = i - (float)third;
    words[i].wide = i * third, words[i].narrow = i * (float)third;
    low8[i] = bits(i / third), low32[i] = bits(third / (i + 1));
  }
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    uint64_t widened = low32[i];
    memcpy(&tiny[i], &widened, sizeof widened);
    tiny[i] *= 2;
  }
  for (int i = 0; i < N; i++) {
    EXPECT(bytes[i].wide == i + third && bytes[i].narrow == i + (float)third);
    EXPECT(halves[i].wide == i - third && halves[i].narrow == i - (float)third);
    EXPECT(words[i].wide == i * third && words[i].narrow == i * (float)third);
    EXPECT(low8[i] == (uint8_t)bits(i / third) && low32[i] == (uint32_t)bits(third / (i + 1)));
    EXPECT(bits(tiny[i]) == 2 * (uint64_t)low32[i]);
  }
  return verdict();
}
