/* Complex and wide arithmetic, atomics, builtins and inline assembly. */
#include <complex.h>
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include "expect.h"

int old_style();
int old_style(c, f) char c; float f; { return c + (int)f; }
inline int only_inline(int x) { return x + 1; }
extern int only_inline(int);
static int target(int x) { return 2 * x; }
int other_name(int) __attribute__((alias("target")));
extern int absent(void) __attribute__((weak));

static void complex_numbers(double complex a, float complex b, long double complex c) {
  EXPECT(a * b == 11 + 2 * I && a + b == 4 - 2 * I && a - 1 == 2 * I && 1 - a == -2 * I && 2 * a == 2 + 4 * I);
  EXPECT(cabs(a * b / b - a) < 1e-15 && a / 2 == 0.5 + I && cabs(5 / a - conj(a)) < 1e-15 && ~a == 1 - 2 * I);
  EXPECT(cabsf(b) == 5 && cimagl(c * c) == 2 && creall(csqrtl(c * c)) == 1 && -a != a && (_Bool)(0 + I) && !(a - a));
  EXPECT(isinf(creal(__builtin_complex((double)INFINITY, (double)NAN) * a)) && isinf(creal(a / (a - a))));
  __real__ b = 7;
  b *= 2;
  b++;
  _Complex int whole = 7 + 4i;
  EXPECT(b == 15 - 8 * I && (int)b == 15 && whole * whole / whole == whole);
}

static void atomics(void) {
  atomic_int counter = 5;
  _Atomic double real = 1;
  _Atomic(int *) pointer = (int[]){1, 2, 3};
  atomic_flag flag = ATOMIC_FLAG_INIT;
  int expected = 0;
  EXPECT(counter++ == 5 && (counter *= 3) == 18 && atomic_fetch_sub(&counter, 8) == 18 && (real += 0.5) == 1.5);
  EXPECT(!atomic_compare_exchange_strong(&counter, &expected, 1) && expected == 10);
  EXPECT(atomic_compare_exchange_strong(&counter, &expected, 1) && atomic_exchange(&counter, 2) == 1);
  EXPECT(*++pointer == 2 && *atomic_fetch_add(&pointer, 1) == 2 && *pointer == 3);
  EXPECT(!atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
  atomic_thread_fence(memory_order_seq_cst);
  EXPECT(__sync_add_and_fetch(&expected, 2) == 12 && __sync_bool_compare_and_swap(&expected, 12, 0));
}

static void builtins(int one, unsigned long top) {
  int i;
  unsigned char c;
  unsigned long u;
  EXPECT(__builtin_clz(one) == 31 && __builtin_ctzl(top) == 63 && __builtin_popcountl(top - 1) == 63);
  EXPECT(__builtin_bswap32(one) == 1u << 24 && signbit(-0.0L * one) && !signbit(1.0f * one));
  EXPECT(__builtin_add_overflow(INT_MAX, one, &i) && i == INT_MIN && !__builtin_mul_overflow(15, 17L * one, &c));
  EXPECT(__builtin_sub_overflow(0, one, &u) && u == ULONG_MAX && !__builtin_add_overflow(top, -one, &u));
  char *stack = __builtin_alloca(one + 15);
  stack[15] = 3;
  EXPECT(stack[15] == 3 && (uintptr_t)stack % 16 == 0);

  long sum = 40, low, high;
#ifdef __aarch64__
  __asm__("add %0, %0, %[step]" : "+r"(sum) : [step] "rI"(2L * one) : "cc");
  __asm__("mul %0, %2, %3; umulh %1, %2, %3" : "=&r"(low), "=r"(high) : "r"(top), "r"(6L));
  __asm__ volatile("ld1 {v0.s}[0], %0; movi v1.2s, 1; add v0.2s, v0.2s, v1.2s; st1 {v0.s}[0], %0" : "+Q"(i) : : "v0", "v1");
#else
  __asm__("addq %[step], %0" : "+r"(sum) : [step] "ri"(2L * one) : "cc");
  __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(top), "r"(6L));
  __asm__ volatile("incl %0" : "+m"(i));
#endif
  __asm__ volatile("" ::: "memory");
  EXPECT(sum == 42 && low == 0 && high == 3 && i == INT_MIN + 1);
}

int main(void) {
  complex_numbers(1 + 2 * I, 3 - 4 * I, 1 + I);
  atomics();
  builtins(1, 1UL << 63);
  volatile __int128 huge = (__int128)1 << 100;
  volatile _Float16 half = 1.5;
  volatile _Float128 quad = 1;
  volatile double nan = NAN;
  EXPECT(huge / 3 * 3 + 1 == huge && (double)-huge == -0x1p100 && half * half == 2.25 && quad + 0x1p-100 > 1);
  EXPECT(nan != nan && !(nan < 1) && !(nan >= 1) && nan && (_Bool)0.25 && (unsigned long)1e19 == 10000000000000000000u);
  _Bool truth = 0;
  EXPECT(--truth == 1 && (truth += 4) == 1 && (truth ^= 1) == 0);
  EXPECT(old_style(3, 4.5) == 7 && only_inline(1) == 2 && other_name(4) == 8 && !absent);
  return verdict();
}
