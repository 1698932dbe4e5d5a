// Declarations, initializers, literals and builtins, and the readings that only scope can tell apart.
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

#include "expect.h"

typedef int T;
typedef int F(int);
static int twice(int x) { return 2 * x; }

static void as_types(int b, int c) {
  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  T *p = &b;
  T (*rows)[3] = grid;
  T (alone);
  static T (kept) = 4;
  F *call = twice;
  alone = (T)-b * c;
  EXPECT(alone == -6 && (T)(2.5) * 2 == 4 && (T)*p + 1 == 3 && (long)(T *)&c == (long)&c && (T)+1.9 == 1);
  EXPECT(rows[1][2] == 6 && sizeof(T) * 2 == 8 && sizeof(T[3]) == 12 && call(kept) == 8);
}

static void as_values(int T, int b, int c) {
  int (*F)(int) = twice;
  T * b;
  F(b);
  EXPECT((T)-b * c == -1 && (F)(c) == 6 && (T)*b == 10 && ((T) & c) == 1 && sizeof(T) * 2 == 8);
  if (sizeof(enum { twice = 7 })) EXPECT((twice)-1 == 6);
  {
    typedef char T;
    T narrow = (T)-b, T2 = sizeof(T);
    EXPECT(narrow == (T)-2 && T2 == 1);
  }
}

static double old_style(a, b, c, text)
float b;
char c;
char *text;
{ return a + b + c + text[1]; }

static sum(int count, ...) {
  va_list list, copy;
  register total = 0;
  va_start(list, count);
  va_copy(copy, list);
  while (count--) total += *va_arg(list, int *);
  total += *va_arg(copy, int *);
  va_end(list), va_end(copy);
  return total;
}

struct point { int x, y; };
struct mixed { char name[4]; union { int whole; struct { short low, high; }; }; unsigned : 3, flag : 2; struct point at[2]; };
struct tail { int count; short items[]; };

int tentative[], tentative[3];
static struct mixed table[] = {
    {"abc", 1, 2, 3, 4, 5},
    [2] = {.high = 7, 1, .at[1].y = 9, .name = "wxyz", .name[1] = 'X'},
    [3 ... 4].at = {[0 ... 1] = {8}},
    [4].at[1].y = 6,
};
static struct tail flexible = {2, {5, 6}};
static const char *words[] = {"zero", &"none"[1], "a" "b" + 1};
static int *addresses[] = {&table[2].at[1].y, tentative + 2, (int[]){1, 2} + 1, 0};
static const long distance = (char *)&table[1].at - (char *)table, old_offset = (long)&((struct mixed *)0)->at[1];
static const double folded = 1 / 4.0 + (float)0.1 + (1 ? 2 : 1 / 0);
static long double third = 1.0L / 3, tiny = 0x1p-16400L, parsed = 0.1L;
static double complex rotated = (1 + 2 * I) * I;

static void initializers(void) {
  EXPECT(sizeof table / sizeof *table == 5 && sizeof tentative == 12 && flexible.items[1] == 6);
  EXPECT(table[0].whole == 1 && table[0].flag == 2 && table[0].at[1].x == 5 && table[0].at[1].y == 0);
  EXPECT(table[2].high == 7 && table[2].flag == 1 && !memcmp(table[2].name, "wXyz", 4) && *addresses[0] == 9);
  EXPECT(table[3].at[1].x == 8 && table[3].at[1].y == 0 && table[4].at[1].x == 8 && table[4].at[1].y == 6);
  EXPECT(!strcmp(words[1], "one") && *words[2] == 'b' && *addresses[2] == 2 && addresses[1] == &tentative[2]);
  EXPECT(distance == sizeof *table + offsetof(struct mixed, at) && old_offset == offsetof(struct mixed, at[1].x));
  volatile long double one = 1, ten = 10;
  EXPECT(third == one / 3 && parsed == one / ten && tiny > 0 && tiny < LDBL_MIN && folded == 2.25 + 0.1f);
  EXPECT(creal(rotated) == -2 && __imag__ rotated == 1);
  struct point origin = {1, 2}, line[] = {origin, {.y = origin.x}, 5};
  EXPECT(sizeof line == 24 && line[0].y == 2 && line[1].y == 1 && line[2].x == 5 && (struct point){.y = 3}.y == 3);
}

#pragma pack(push, 2)
struct packed2 { char c; long l; int bits : 20, more : 20; };
#pragma pack(pop)
struct __attribute__((packed)) packed1 { char c; int i; short s __attribute__((aligned(2))); };
enum __attribute__((packed)) small { SMALL = 200 };
enum wide { NARROW = -1, WIDE = 1L << 40 };
typedef int byte __attribute__((mode(QI)));
_Static_assert(sizeof(struct packed2) == 16 && _Alignof(struct packed2) == 2 && sizeof(struct packed1) == 8, "layout");
_Static_assert(sizeof(enum small) == 1 && sizeof(WIDE) == 8 && sizeof(byte) == 1, "sizes");

#define NAME(x) _Generic((x), int: 1, unsigned: 2, long: 3, unsigned long: 4, float: 5, char *: 6, default: 0)

static void literals(void) {
  struct { unsigned small : 3, full : 32; } bits = {7, 0};
  EXPECT(NAME(2147483647) == 1 && NAME(0x80000000) == 2 && NAME(2147483648) == 3 && NAME(1ul) == 4 && NAME('a') == 1);
  EXPECT(NAME(1.f) == 5 && NAME("") == 6 && NAME(1u + 1L) == 3 && NAME(+bits.small) == 1 && NAME(+bits.full) == 2);
  EXPECT('\377' == (char)-1 && L'\xe9' == 233 && 'ab' == 0x6162 && 010 + 0b11 == 11 && 0x1.8p1 == 3 && 1e+2 == 100);
  EXPECT(sizeof "é" == 3 && wcslen(L"é" "\u20ac") == 2 && sizeof u"\U0001F600" == 6 && "\1012"[1] == '2');
  EXPECT(!strcmp(__func__, "literals") && (bits.small += 2) == 1 && bits.small - 2 < 0 && -1 > bits.full);
}

static int released;
static void release(int *value) { released += *value; }
extern int magnitude(int) __asm__("abs");
static int corner(int n, int m, int grid[n][m + 1]) { return m = 0, grid[n - 1][sizeof *grid / sizeof(int) - 1]; }

static void extensions(int n) {
  typedef int row[n++];
  row two[2];
  two[1][2] = 42;
  EXPECT(sizeof(row) == 12 && n == 4 && sizeof(char[n][2]) == 8 && corner(2, 2, two) == 42);
  EXPECT((int *)((int (*)[n])two + 1) == *two + 4);
  __typeof__(n) copy = ({ __label__ out; int k = 0; for (;;) if (++k == 3) goto out; out: k; });
  __auto_type real = n / 8.0;
  EXPECT((n++ ?: 9) == 4 && n == 5 && copy == 3 && real == 0.5 && magnitude(-3) == 3);
  switch (n) {
  case 0 ... 4: EXPECT(0); __attribute__((fallthrough));
  case 5: { int guard __attribute__((cleanup(release))) = 2; break; }
  }
  EXPECT(released == 2 && __builtin_types_compatible_p(T, const int) && __builtin_choose_expr(0, (void)0, 1));
  int product;
  EXPECT(__builtin_clz(n) == 29 && __builtin_ffsl(8) == 4 && __builtin_mul_overflow(n, 1 << 30, &product));
  EXPECT(isnan(NAN) && isinf(-HUGE_VAL) && fpclassify(real * DBL_MIN) == FP_SUBNORMAL && signbit(-0.0) && isless(real, 1));
  atomic_int counter = 1;
  counter *= 3;
  EXPECT(atomic_fetch_add(&counter, 2) == 3 && __sync_val_compare_and_swap(&copy, 3, 4) == 3 && counter + copy == 9);
}

int main(void) {
  int one = 1, two = 2;
  as_types(2, 3);
  as_values(5, 2, 3);
  EXPECT(old_style(1, 2.5, 'a', "xy") == 3.5 + 'a' + 'y' && sum(2, &one, &two) == 4);
  initializers();
  literals();
  extensions(3);
  return verdict();
}
