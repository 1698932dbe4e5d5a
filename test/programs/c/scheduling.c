// Loops that the compiler must judge for itself. Each runs under a directive and without one, from the same data.
// devices: multicore emulator
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 40 };
typedef struct {
  int x, y, rest[2];
} Point;

static struct {
  int a[2 * N], b[2 * N], order[N], grid[N][N];
  Point points[N];
  double real[N];
} s, expected;
static int failures, calls;

static void reset(void) {
  for (int i = 0; i < 2 * N; i++) s.a[i] = i * 7 % 11 - 3, s.b[i] = i % 5;
  for (int i = 0; i < N; i++) {
    s.order[i] = i * 3 % 10, s.real[i] = i % 7 - 2.5, s.points[i] = (Point){i, -i, {i % 3, 1}};
    for (int j = 0; j < N; j++) s.grid[i][j] = (i * j + i) % 13;
  }
}

static int twice(int x) { return 2 * x; }
static int before(const int *p) { return p[-1]; }
static void bump(int *p) { p[1] += p[0]; }

// The scalars are stored into the compared data after the construct.
#define RUN(on, directive, ...)                                                                 \
  {                                                                                          \
    reset();                                                                                 \
    int n = N - calls, k = 1 + calls, t = 5, u = 0, i = -1, j = -1;                          \
    unsigned char narrow = 250;                                                              \
    double total = 1;                                                                        \
    int *p = s.a, *q = s.a + 1, *restrict r = s.b, (*rows)[N] = s.grid, *flat = &s.grid[0][0]; \
    _Pragma(on) { _Pragma(directive) __VA_ARGS__ }                           \
    s.b[2 * N - 1] = t, s.b[2 * N - 2] = u, s.b[2 * N - 3] = narrow, s.b[2 * N - 4] = k, s.real[0] += total; \
  }

#define UNDER(directive, ...)                                                  \
  RUN("acc data copy(s) if(0)", "acc serial if(0) copy(t, u, k, narrow, total)", __VA_ARGS__) expected = s;                                         \
  RUN("acc data copy(s)", directive, __VA_ARGS__)                                                \
  if (memcmp(&s, &expected, sizeof s)) failures++, printf("FAIL line %d\n", __LINE__);

#define KERNELS(...) UNDER("acc kernels", {__VA_ARGS__})
#define AUTO(...) UNDER("acc parallel loop auto copy(t, u, narrow, total)", __VA_ARGS__)
#define EACH for (int i = 1; i < n; i++)

static void subscripts(void) {
  KERNELS(EACH s.a[i] = s.a[i - 1] + 1;)
  KERNELS(EACH s.a[i] = s.a[i + 1] * 2;)
  KERNELS(EACH s.a[i] = s.a[i + k] + i;)
  KERNELS(EACH s.a[2 * i] = s.a[i] + 1;)
  KERNELS(EACH s.a[i] = s.a[n - i] + 1;)
  KERNELS(EACH s.a[i / 2] = s.a[i / 2] * 2 + i;)
  KERNELS(EACH s.a[i % 3] = i;)
  KERNELS(EACH s.a[i * (k - 1)] = i;)
  KERNELS(EACH s.a[(unsigned char)(i * 64) / 4] = i;)
  KERNELS(EACH flat[(unsigned char)(i * 64)] = i;)
  KERNELS(EACH s.a[(_Bool)i] = i;)
  KERNELS(EACH s.a[s.order[i]] = i;)
  KERNELS(EACH s.a[0] = s.a[0] * 3 % 17 + i;)
  KERNELS(EACH s.a[i] += s.a[5];)
  KERNELS(EACH { int at = i; if (s.b[i] > 2) at = 0; s.a[at] = i; })
  KERNELS(EACH { s.a[i + u] = i; u = s.b[i]; })
  KERNELS(EACH { s.a[i] = i; s.b[i] = s.a[i - 1]; })
  KERNELS(for (int i = n - 1; i > 0; i -= 2) s.a[i] = s.a[i + 2] + 1;)
  KERNELS(EACH s.points[i].x = s.points[i - 1].x + s.points[i + 1 < n ? i + 1 : 0].y;)
  KERNELS(EACH s.points[i] = s.points[i - 1];)
  KERNELS(EACH { s.points[i].y = s.points[i].x; s.points[i].rest[1] = s.points[i - 1].rest[1] + 1; })
}

static void nests(void) {
  KERNELS(EACH for (int j = 1; j < n; j++) s.grid[i][j] = s.grid[i - 1][j] + 1;)
  KERNELS(EACH for (int j = 1; j < n; j++) s.grid[i][j] = s.grid[i][j - 1] + 1;)
  KERNELS(EACH for (int j = 1; j < n; j++) s.grid[i][j] = s.grid[j][i] + 1;)
  KERNELS(EACH for (int j = 0; j < i; j++) s.a[j] = s.a[j] * 3 % 101 + s.grid[i][j];)
  KERNELS(EACH for (int j = 0; j < 3; j++) s.a[i + j] = i * j;)
  KERNELS(EACH for (int j = 0; j < 8; j++) flat[i * 4 + j] = i;)
  KERNELS(EACH for (int j = 0; j < n; j++) flat[i * n + j] += j;)
  KERNELS(EACH for (int j = 0; j <= n; j++) flat[(i - 1) * n + j] = i;)
  KERNELS(EACH for (int j = n - 1; j > 0; j--) flat[i * n + j] += flat[i * n + j - 1];)
  KERNELS(EACH for (int j = n - 1; j >= 0; j--) flat[i * n + j] += flat[i * n + j - 1];)
  KERNELS(EACH for (int j = 0; j < n / 2; j++) flat[i * (n / 2) + 2 * j] = i;)
  KERNELS(EACH for (int j = 0; j < i; j++) flat[i * k + j] = i;)
  KERNELS(EACH { s.a[2 * i] = s.a[2 * i + 1]; s.b[2 * i] = s.b[2 * i - 2] + 1; })
  KERNELS(EACH s.a[i * (n - i) % 7] = i;)
  KERNELS(for (i = 0; i < n; i++) for (j = 0; j < n; j++) s.grid[i][j] = i - j; t = i + 2 * j;)
  KERNELS(EACH { t = 0; for (int j = 0; j < n; j++) t += s.grid[i][j]; s.a[i] = t; })
  KERNELS(for (int step = 0; step < 3; step++) { EACH s.b[i] = s.a[i - 1] + s.a[i + 1]; EACH s.a[i] = s.b[i] % 50; })
  KERNELS(EACH s.a[i] = i; t = s.a[n - 1]; EACH s.b[i] = s.a[n - i] + t; if (s.b[3] > 0) EACH s.a[i] = -s.b[n - i];)
  KERNELS(int m = s.a[3] + 20; s.a[3] = 0; for (int i = 0; i < m; i++) s.b[i] = m; for (int i = 0; i < m; i++) s.a[i] = m;)
  KERNELS(s.a[n - 1] = n; for (int i = 0, end = s.a[n - 1]; i < end; i++) s.a[i] = 1;)
  KERNELS(if (k > 0) { EACH s.b[i] = s.a[i]; EACH s.a[i] = s.b[n - i]; t++; })
  KERNELS(EACH s.b[i] = s.a[i - 1] + s.points[i - 1].y, s.points[i].x = i;)
  KERNELS(int work[N]; EACH work[i] = s.a[i] * 2; EACH s.a[i] = work[n - i];)
  KERNELS(int work[2]; EACH { work[0] = s.a[i]; work[1] = i; s.b[i] = work[s.a[i] & 1]; })
  KERNELS(while (t < 40) { EACH s.a[i] += t; t += s.b[t] + 9; })
  UNDER("acc kernels loop collapse(2)", EACH for (int j = 1; j < n; j++) s.grid[i][j] = s.grid[i - 1][j - 1] + 1;)
  UNDER("acc kernels loop tile(4, 4)", EACH for (int j = 1; j < n; j++) s.grid[i][j] = s.grid[i - 1][j] + s.grid[i][j - 1] % 7;)
  UNDER("acc kernels loop gang vector", EACH s.a[i] = s.a[i - 1] + 1;)
}

static void pointers(void) {
  KERNELS(EACH q[i] = p[i] + 1;)
  KERNELS(EACH p[i] = s.a[i - 1] + 1;)
  KERNELS(EACH r[i] = p[i - 1] + q[i];)
  KERNELS(EACH (r + 1)[i] = r[i] + 1;)
  KERNELS(EACH *(p + i + 1) = *(p + i) + 1;)
  KERNELS(EACH { int *own = r + 1; own[i] = r[i] + 1; })
  KERNELS(EACH rows[i][0] = flat[(i - 1) * N] + 1;)
  KERNELS(EACH ((char *)p)[i] = p[i] + 1;)
  KERNELS(int *next = p; EACH *++next = i;)
  KERNELS(EACH s.a[i] = before(&s.a[i]) + twice(i);)
  KERNELS(EACH bump(&s.a[i]);)
  KERNELS(int *at = &t; EACH { *at += i; s.a[i] = t; })
  AUTO(EACH q[i] = p[i] + 1;)
}

static void scalars(void) {
  KERNELS(EACH t = s.a[i];)
  KERNELS(EACH if (s.a[i] > 5) t = i;)
  KERNELS(for (int i = n; i < n; i++) t = s.a[i];)
  KERNELS(EACH { s.b[i] = t; t = s.a[i]; })
  KERNELS(EACH { if (s.a[i] > 5) t = i; s.b[i] = t; })
  KERNELS(EACH { t = s.a[i]; if (t > 3) continue; u = t; })
  KERNELS(EACH { t = s.a[i]; if (t > 6) break; s.b[i] = t; })
  KERNELS(EACH { t += s.a[i]; s.b[i] = t; })
  KERNELS(EACH { t += s.a[i]; u -= i; total *= 1 + (i & 1); narrow += i; })
  KERNELS(EACH t = s.a[i] - t;)
  KERNELS(EACH t = t * 2 % 1000 + s.a[i];)
  KERNELS(EACH { t += i; t ^= s.a[i]; })
  KERNELS(EACH if (i < 20) t += t % 2 + (i > 3);)
  KERNELS(EACH t += s.real[i];)
  KERNELS(EACH if (t < 20) t += s.b[i];)
  KERNELS(EACH { t = t > s.a[i] ? t : s.a[i]; total = fmin(total, s.real[i]); })
  KERNELS(EACH if (s.a[i] >= t) t = s.a[i], u = i;)
  KERNELS(EACH narrow = narrow > s.a[i] * 40 ? narrow : s.a[i] * 40;)
  KERNELS(EACH u = u || s.a[i] > 6;)
  KERNELS(EACH if (s.a[i] > 0) s.b[u++] = i;)
  KERNELS(EACH { s.a[i] = s.b[i + k]; k = 2; })
  AUTO(EACH { t += s.a[i]; u = i; })
  AUTO(EACH { s.b[i] = t; t = s.a[i]; })
}

// The host runs the loops and conditionals that hold parallel loops.
static void steering(void) {
  KERNELS(for (int step = 0; step < k + 2; step++) { int add = step * 2; EACH s.b[i] = s.a[n - i] + add; EACH s.a[i] = s.b[n - i]; })
  KERNELS(for (j = n - 1; j > 30; j -= 3) for (int m = j; m < j + 2; m++) { t += m; EACH s.a[i] = s.grid[m][n - i] + t; EACH s.grid[m - 1][i] += s.a[n - i]; } u = j;)
  KERNELS(do { u = 0; EACH s.b[i] = (s.a[i - 1] + s.a[i + 1]) / 3; EACH { u += s.a[i] != s.b[i]; s.a[i] = s.b[i]; } } while (u > 0 && t++ < 9);)
  KERNELS(while (t-- > 0) { if (t == 3) continue; EACH s.b[i] += s.a[n - i]; if (s.b[7] > 12 || t == 1) break; EACH s.a[i] = s.b[n - i]; })
  KERNELS(for (int step = 0; step < 4; step++) { for (u = 0; s.a[u] < step; ) u++; EACH s.b[i] += u; EACH s.a[i] -= s.b[n - i] % 2; })
  KERNELS(switch (s.b[2]) { case 1: t = 9; break; case 2: EACH s.a[i] = i; default: EACH s.b[i] = s.a[n - i]; })
  KERNELS(t = k > 0 ? s.a[3] : s.a[4]; EACH s.a[i] = t; if (t > 100) u = 1; else u = 2; EACH s.b[i] = s.a[n - i] + u;)
  KERNELS(for (int step = 0; step < s.b[4] - 1; step++) { EACH s.a[i] += step; s.a[0] += s.a[n - 1]; })
  KERNELS(int kept = 1; for (int step = 0; step < 3; step++) { EACH s.a[i] += s.b[i]; kept *= 3; s.b[step + 1] = kept; })
  KERNELS(int own = 4, *at = &own; EACH s.b[i] = i; s.a[0] = *at; EACH s.a[i] = s.b[n - i] + *at;)
  KERNELS(for (;;) { EACH s.a[i] += t; if (++t > 7) break; })
  KERNELS(q = s.b; for (int step = 0; step < 3; step++) { _Pragma("acc loop independent") EACH q[i] = p[n - i] + 1; int *swap = p; p = q; q = swap; })
  KERNELS(_Pragma("acc loop seq private(j) reduction(+:t)") for (int step = 0; step < 3; step++) { j = step + 2; EACH t += s.a[i] * j; t++; })
  KERNELS(EACH { s.a[i] += 1; _Pragma("acc loop gang vector") for (int j = 0; j < n; j++) s.grid[i][j] += j; })
  UNDER("acc kernels async(3)", { while (s.a[5] < 9) { EACH s.b[i] = s.a[n - i]; EACH s.a[i] = s.b[n - i] + 2; } } _Pragma("acc wait"))
  KERNELS(int *at = &t; EACH { t = s.a[i]; s.b[i] = *at; })
}

int main(void) {
  steering();
  subscripts();
  nests();
  pointers();
  scalars();
  if (!failures) puts("PASS");
  return failures;
}
