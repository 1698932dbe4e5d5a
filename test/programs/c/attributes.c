// Attributes and pragmas that bear on linking, layout and arithmetic.
// flags: -O3
#include <limits.h>
#include <stdint.h>

#include "expect.h"

#pragma weak absent
extern int absent(void);
extern int absentData;
#pragma weak absentData
int real(void) { return 7; }
#pragma weak other = real
int other(void);

#pragma redefine_extname renamed real
int renamed(void);

extern int missing(void);
static int maybe(void) __attribute__((weakref("missing")));
static int there(void) __attribute__((weakref, alias("real")));
static int maybeData __attribute__((weakref("missingData")));
void *__attribute__((weak)) afterStar(void);

static const int first __attribute__((used, section("entries"))) = 20;
static const int second __attribute__((used, section("entries"))) = 22;
extern const int __start_entries[], __stop_entries[];

__attribute__((aligned(1024))) void aligned(void) {}
struct Starred {
  char c;
  int *__attribute__((aligned(32))) p;
};
struct [[packed]] WithoutPrefix {
  char c;
  int i;
};
struct [[gnu::packed]] WithPrefix {
  char c;
  int i;
};
int merged __attribute__((common));

__attribute__((noinline, optimize("wrapv"))) static int overflows(int x) { return x + 1 < x; }

#pragma acc routine seq
__attribute__((visibility("hidden"), used)) int twice(int x) { return 2 * x; }

int main(void) {
  EXPECT(!absent && !&absentData && other() == 7 && renamed() == 7);
  EXPECT(!maybe && !&maybeData && there() == 7 && !afterStar);
  int total = 0;
  for (const int *entry = __start_entries; entry < __stop_entries; entry++) total += *entry;
  EXPECT(total == 42);
  void (*volatile address)(void) = aligned;
  EXPECT((uintptr_t)address % 1024 == 0 && sizeof(struct Starred) == 64);
  EXPECT(sizeof(struct WithoutPrefix) == 8 && sizeof(struct WithPrefix) == 5);
  volatile int largest = INT_MAX;
  EXPECT(overflows(largest) && merged == 0);
#pragma acc serial copy(total)
  total = twice(total);
  EXPECT(total == 84);
  return verdict();
}
