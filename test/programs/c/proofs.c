// What the compiler may do to a loop only with a proof. Each case runs under a directive and as plain C, from the same data.
// devices: host multicore emulator
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 64 };
static struct {
  int a[4 * N], b[4 * N], grid[N][N];
  unsigned big[N];
  double real[N];
} s, expected;
static int failures, zero;

static void reset(void) {
  for (int i = 0; i < 4 * N; i++) s.a[i] = i * 37 % 101 - 20, s.b[i] = i % 5;
  for (int i = 0; i < N; i++) {
    s.real[i] = i * 5 % 16 - 7.25, s.big[i] = 0x7ffffff0u + i * 13 % 32;
    for (int j = 0; j < N; j++) s.grid[i][j] = (i * j + i) % 13;
  }
}

static int add(int x, int y) { return (x + y) % 1000; }
static int mul(int x, int y) { return x * 3 % 97 + y; }
static int smax(int x, int y) { return y - x % 7; }
static int counted(int x, int y, int *calls) { return ++*calls % 3 + x + y; }
static double larger(double x, double y) { return x > y ? x : y; }
#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define ABS(x) ((x) < 0 ? -(x) : (x))

#define RUN(directive, ...)                                                                                    \
  {                                                                                                            \
    reset();                                                                                                   \
    int n = N + zero, t = 5, u = 0;                                                                            \
    unsigned word = 3;                                                                                         \
    short half = 7;                                                                                            \
    unsigned char byte = 200;                                                                                  \
    _Bool truth = 0, all = 1;                                                                                  \
    double total = 1;                                                                                          \
    float single = -100;                                                                                       \
    long count = 0;                                                                                            \
    unsigned long hash = 0;                                                                                    \
    int *flat = &s.grid[0][0];                                                                                 \
    _Pragma("acc data copy(s)") { directive __VA_ARGS__ }                                                      \
    int *out = s.b + 3 * N;                                                                                    \
    out[0] = t, out[1] = u, out[2] = word, out[3] = half, out[4] = byte, out[5] = truth, out[6] = all;         \
    out[7] = count, out[8] = hash % 1000003, s.real[0] += total, s.real[1] += single;                          \
  }

// Without a compute construct, the host's copy changes, so it is sent before the data region ends.
#define UNDER(directive, ...)                                                    \
  RUN(, { __VA_ARGS__ _Pragma("acc update device(s)") }) expected = s;           \
  RUN(_Pragma(directive), __VA_ARGS__)                                           \
  if (memcmp(&s, &expected, sizeof s)) failures++, printf("FAIL line %d\n", __LINE__);

#define KERNELS(...) UNDER("acc kernels", {__VA_ARGS__})
#define PARALLEL(...) UNDER("acc parallel loop", __VA_ARGS__)
#define BOTH(...) KERNELS(__VA_ARGS__) PARALLEL(__VA_ARGS__)
#define EACH for (int i = 0; i < n; i++)
#define COUNTS(header, counter) \
  UNDER("acc parallel loop reduction(+:count, hash)", for header count++, hash += (unsigned long)(counter) % 1009;) \
  KERNELS(for header count++, hash += (unsigned long)(counter) % 1009;)

// In `parallel`, a scalar that is accumulated with no clause gets its value back.
static void accumulators(void) {
  BOTH(EACH t += s.a[i];)
  BOTH(EACH { t = s.a[i] + t - 2; total *= 1 + (i % 16 == 0); word ^= s.big[i]; half += s.a[i] * 999; })
  BOTH(EACH if (s.a[i] > t) t = s.a[i];)
  BOTH(EACH if (t >= s.a[i]) t = s.a[i];)
  BOTH(EACH if (s.big[i] > word) word = s.big[i];)
  BOTH(EACH word = MAX(word, s.big[i]);)
  BOTH(EACH if (s.real[i] > single) single = s.real[i];)
  BOTH(EACH total = MAX(total, ABS(s.real[i]));)
  BOTH(EACH total = larger(total, s.real[i]);)
  BOTH(EACH if (i % 2 && fabs(s.real[i]) > total) total = fabs(s.real[i]);)
  BOTH(EACH if (s.a[i] * 3 > byte) byte = s.a[i] * 5;)
  BOTH(EACH if (s.a[i] * 4 > byte) byte = s.a[i] * 4;)
  BOTH(EACH if ((unsigned char)(s.a[i] * 3) > byte) byte = s.a[i] * 3;)
  BOTH(EACH if (s.a[i] == 17) t = 1;)
  BOTH(EACH { if (s.a[i] == 1000) t = 1; if (N % 2 == 0) t = 1; })
  BOTH(EACH { _Pragma("acc atomic") t += s.a[i]; })
  BOTH(EACH if (s.a[i] == 1000) t = 1;)
  BOTH(EACH { u = u || s.a[i] > 70; all = all && s.a[i] < 70; truth |= s.a[i] == 17; })
  BOTH(EACH t = s.b[i] ? t + i : t;)
  BOTH(EACH for (int j = 0; j < n; j++) if (s.grid[i][j] + s.big[i] > word) word = s.grid[i][j] + s.big[i];)
  UNDER("acc parallel loop gang reduction(max:word)", EACH { _Pragma("acc loop vector") for (int j = 0; j < n; j++) word = MAX(word, s.big[j] + i); })
}

// No reduction can do these, so they run in order.
static void recurrences(void) {
  BOTH(EACH t = add(t, s.a[i] + 500);)
  BOTH(EACH if (s.a[i] > t) { t = s.a[i]; u = i; })
  BOTH(EACH { int next = t + s.a[i]; t = next; })
  BOTH(EACH { int both[2] = {t, s.a[i]}; t = both[both[1] > both[0]]; })
  BOTH(EACH if (s.real[i] <= total) total = s.real[i], count = i;)
  BOTH(EACH if (counted(i, s.a[i], s.b + i) > t) t = counted(i, s.a[i], s.b + i);)
  BOTH(EACH t = mul(t, i);)
  BOTH(EACH t = counted(t, s.a[i], s.b);)
  BOTH(EACH t = smax(t, s.a[i]);)
  BOTH(EACH t = (signed char)(t + s.a[i]);)
  BOTH(EACH t += s.real[i];)
  BOTH(EACH total = (float)(total + s.real[i] + 0.1);)
  BOTH(EACH total = (int)(total + s.real[i]);)
  BOTH(EACH truth += s.b[i] - 1;)
  BOTH(EACH if (t < 100) t += s.b[i];)
  BOTH(EACH t += s.b[t % 5 + i];)
  BOTH(EACH if (s.a[i] > t) t = s.a[i] - 30;)
  KERNELS(EACH total = total > s.real[i] ? total : i == 20 ? NAN : s.real[i]; total = total != total;)
  KERNELS(s.real[40] = NAN; EACH total = MAX(total, s.real[i]); s.real[40] = 0;)
}

static void atomics(void) {
  KERNELS(EACH { _Pragma("acc atomic write") t = i; })
  KERNELS(EACH { _Pragma("acc atomic capture") s.a[i] = t++; })
  KERNELS(EACH { _Pragma("acc atomic update") s.b[s.a[i] & 3] += i; })
  KERNELS(EACH { _Pragma("acc atomic update") t = s.b[i] - t; })
  KERNELS(EACH { _Pragma("acc atomic update") word += i; _Pragma("acc atomic update") word *= 3; })
}

static void aliases(void) {
  KERNELS(int *p = &t; EACH { s.a[i] = t; *p = i; })
  KERNELS(int *p = &s.a[7]; EACH s.a[i] += *p;)
  KERNELS(int *p = &n; EACH { s.a[i] = 1; *p -= 1; })
  KERNELS(int i, *p = &i; for (i = 0; i < n; i++) s.a[i] = *p;)
  KERNELS(int i, *p = &i; for (i = 0; i < n; i++) { s.a[i] = 0; *p += 2; })
  KERNELS(for (int i = 0; i < s.a[2]; i++) s.a[i] = 9;)
  KERNELS(EACH { int *row = flat + i * N; for (int j = 0; j < n; j++) row[j] += j; })
  KERNELS(for (int i = 1; i < n; i++) { int *row = flat + i * N; for (int j = 0; j < n; j++) row[j] += row[j - N] % 7; })
  KERNELS(EACH memcpy(&s.a[i + 1], &s.a[i], 2 * sizeof(int) - 4);)
  KERNELS(EACH memset(&s.a[i], i, 2 * sizeof(int));)
  KERNELS(EACH ((char *)&s.a[i])[5] = s.a[i];)
  KERNELS(EACH { unsigned at = i * 0x40000000u; if (at < N) s.a[at] = s.a[at] * 2 % 91 + i; })
  KERNELS(for (int i = 0; i < n; i += 2) s.a[i] = s.a[i + 1];)
  KERNELS(for (int i = 0; i < n; i += 2) s.a[i + 2] = s.a[i] + 1;)
}

// In `kernels` a scalar is copied, so a pointer that the host made finds it. On a queue, it has what earlier work left.
static void scalarsInMemory(void) {
  int read = 42, written = 1, queued = 1, *from = &read, *to = &written, seen[4];
#pragma acc kernels
  seen[0] = read, seen[1] = *from + 1;
#pragma acc kernels
  for (int i = 0; i < 9; i++) seen[2] = written, *to = i;
#pragma acc kernels async(1)
  queued = 7;
#pragma acc kernels async(1) copyout(seen[3:1])
  seen[3] = queued;
#pragma acc wait
  if (seen[0] != 42 || seen[1] != 43 || seen[2] != 7 || written != 8 || seen[3] != 7) failures++, puts("FAIL scalars");
}

static void tiles(void) {
  UNDER("acc kernels loop tile(4, 4)", EACH for (int j = 0; j < n; j++) s.grid[i][j] = t++;)
  UNDER("acc kernels loop tile(8, 3)", for (int i = 1; i < n; i++) for (int j = 0; j < n - 1; j++) s.grid[i][j] += s.grid[i - 1][j + 1] % 5;)
  UNDER("acc kernels loop tile(5, 7)", EACH for (int j = 0; j < n; j++) { u = i * j; s.grid[i][j] += u; t += j; })
  UNDER("acc parallel loop auto tile(4, 4) copy(t)", EACH for (int j = 0; j < n; j++) s.grid[i][j] = t++;)
  UNDER("acc serial loop tile(4, 4) copy(t)", EACH for (int j = 0; j < n; j++) s.grid[i][j] = t++;)
  UNDER("acc kernels loop collapse(2)", EACH for (int j = 0; j < n; j++) flat[i * n + j] += i;)
  UNDER("acc kernels loop collapse(2)", EACH for (int j = 0; j < n; j++) flat[i + j] += flat[i + j] % 3 + i;)
}

static void counts(void) {
  const unsigned long huge = 1ul << 60;
  volatile double limits[] = {NAN, -1e30, 1e30, 9.5, -3.5};
  const double nan = limits[0], low = limits[1], high = limits[2], part = limits[3], minus = limits[4];
  COUNTS((unsigned long i = 0; i <= 14 * huge; i += huge), i)
  COUNTS((unsigned long i = 15 * huge; i > huge; i -= 1ul << 60), i)
  COUNTS((unsigned long i = ULONG_MAX - 9; i < ULONG_MAX; i++), i)
  COUNTS((long i = -7 * (long)huge; i < 6 * (long)huge; i += huge), i)
  COUNTS((long i = LONG_MAX - 9 + zero; i < LONG_MAX; i++), i)
  COUNTS((long i = 5; i < LONG_MIN + zero; i++), i)
  COUNTS((long i = LONG_MIN + 9; i > LONG_MIN; i -= 3), i)
  COUNTS((int i = -2000000000; i <= 1000000000; i += 1000000000), i)
  COUNTS((int i = INT_MAX - 5; i < INT_MAX; i++), i)
  COUNTS((unsigned i = 4294967280u; i < 4294967290u + zero; i += 2), i)
  COUNTS((unsigned i = 5; i < 3000000000u; i += 3000000000u + zero), i)
  COUNTS((unsigned i = n; i > 0; i--), i)
  COUNTS((unsigned i = n; i > ULONG_MAX - zero; i--), i)
  COUNTS((unsigned i = n - 1; i < n; i--), i)
  COUNTS((int i = -3; i < 5u + zero; i++), i)
  COUNTS((unsigned char i = 250; i != 4; i++), i)
  COUNTS((unsigned char i = 0; i < 250; i += 100), i)
  COUNTS((signed char i = 120; i != -120; i += 2), i)
  COUNTS((int i = 9; i < zero; i += zero), i)
  COUNTS((int i = 9; i < zero; i -= 2 + zero), i)
  COUNTS((int i = 0; i < nan; i++), i)
  COUNTS((int i = 0; i >= nan; i--), i)
  COUNTS((int i = 0; i < low; i++), i)
  COUNTS((long i = 0; i > high; i--), i)
  COUNTS((int i = -9; i <= minus; i++), i)
  COUNTS((int i = 20; i >= part; i--), i)
  COUNTS((size_t i = 0; i < part; i++), i)
  COUNTS((int i = 16777200; i < 16777220.0f; i++), i)
  COUNTS((int i = 1073741700; i <= 1073741824.0f + zero; i++), i)
  COUNTS((long i = (1l << 56) + 40; i > 0x1p56 + zero; i--), i)
  COUNTS((int *p = s.a + 9; p >= s.a + 2; p -= 2), *p)
  BOTH(for (int i = t; i < 5000; i++) t++;)
  KERNELS(for (unsigned char i = zero; i < 250; i += 100) count++;)
  KERNELS(unsigned char i; for (i = 250; i != 4; i++) s.a[i] = 1; t = i;)
}

int main(void) {
  accumulators();
  recurrences();
  atomics();
  aliases();
  scalarsInMemory();
  tiles();
  counts();
  if (!failures) puts("PASS");
  return failures;
}
