/* Private, firstprivate and reduction copies of every kind of variable, and atomic accesses of mixed types. */
#include <complex.h>
#include <stdlib.h>
#include "expect.h"

struct totals { int count; double sums[2]; };
static double large[100000];

static void reductions(int n) {
  unsigned most = 0, mask = -1;
  signed char least = 100;
  _Bool any = 0, all = 1;
  double complex product = 1;
  float both = 1;
#pragma acc parallel loop reduction(max:most) reduction(&:mask) reduction(min:least) reduction(+:any) \
    reduction(&&:all, both) reduction(*:product)
  for (int i = 0; i < n; i++) {
    unsigned value = 0x7ffffffeu + i;
    most = value > most ? value : most;
    mask &= ~(1u << i);
    least = 3 - i < least ? 3 - i : least;
    any += i == 5;
    all = all && i < 7;
    both = both && 0.5;
    product *= I / (1 + 0 * product);
  }
  EXPECT(most == 0x80000005u && mask == ~255u && least == -4 && any && !all && both == 1 && product == 1);

  struct totals t = {1, {2, 3}}, u = {0};
  int bins[3][4] = {0}, pair[2] = {0}, *heap = calloc(n, sizeof *heap);
  long varying[n];
  for (int i = 0; i < n; i++) varying[i] = i;
#pragma acc parallel loop reduction(+:t, bins[1:2][1:2], heap[2:n - 4], varying, u.count)
  for (int i = 0; i < 100; i++) {
    t.count++, t.sums[i % 2] += i, u.count += 2;
    bins[1 + i % 2][2]++, heap[2 + i % 4]++, varying[i % n]++;
  }
  EXPECT(t.count == 101 && t.sums[0] == 2452 && t.sums[1] == 2503 && u.count == 200);
  EXPECT(bins[1][2] == 50 && bins[2][2] == 50 && bins[2][3] == 0 && heap[1] == 0 && heap[5] == 25 && varying[7] == 19);
#pragma acc parallel loop copy(pair) reduction(+:pair[0]) reduction(max:pair[1])
  for (int i = 0; i < n; i++) pair[0] += i, pair[1] = i > pair[1] ? i : pair[1];
  EXPECT(pair[0] == 28 && pair[1] == 7);
  free(heap);
}

static void copies(int n) {
  struct totals t = {1, {2, 3}};
  int *p = calloc(n, sizeof *p), *rows[2] = {calloc(n, sizeof(int)), calloc(n, sizeof(int))}, **pp = rows, results[4];
  double varying[2][n];
  p[5] = 5, rows[1][3] = 30, varying[1][n - 1] = 400, large[99999] = 6000;
#pragma acc parallel num_gangs(4) firstprivate(t, p[4:n - 4], pp[0:2][2:3], varying, large) copyout(results)
  {
    int sum = t.sums[1] + p[5] + pp[1][3] + varying[1][n - 1] + large[99999];
#pragma acc loop gang
    for (int i = 0; i < 4; i++) results[i] = sum;
    t.sums[1] = p[5] = pp[1][3] = varying[1][n - 1] = large[99999] = 0;
  }
  EXPECT(results[0] == 6438 && results[3] == 6438);
  EXPECT(t.sums[1] == 3 && p[5] == 5 && rows[1][3] == 30 && varying[1][n - 1] == 400 && large[99999] == 6000);
#pragma acc parallel loop private(p[0:6], t, varying) copyout(results)
  for (int i = 0; i < 4; i++) {
    p[5] = t.count = varying[1][n - 1] = i;
    results[i] = p[5] + t.count + varying[1][n - 1];
  }
  EXPECT(results[3] == 9 && p[5] == 5 && t.count == 1);
  free(p), free(rows[0]), free(rows[1]);
}

static void atomics(void) {
  short small = 0;
  _Bool seen = 0;
  int next = 0;
  double tickets[50], total = 0;
#pragma acc parallel loop copy(small, seen, next)
  for (int i = 0; i < 50; i++) {
#pragma acc atomic
    small += 2.5;
#pragma acc atomic update
    seen |= i & 2;
#pragma acc atomic capture
    tickets[i] = ++next;
  }
  for (int i = 0; i < 50; i++) total += tickets[i];
  EXPECT(small == 100 && seen == 1 && next == 50 && total == 1275);
}

static int declared(int *values, int n) {
#pragma acc declare copy(values[0:n])
#pragma acc parallel loop present(values[0:n])
  for (int i = 0; i < n; i++) values[i]++;
  if (n == 1) return 1;
  for (;;) switch (n) { case 2: return 2; default: goto end; }
end:
  return 3;
}

int main(void) {
  reductions(8);
  copies(8);
  atomics();
  int values[3] = {0};
  EXPECT(declared(values, 1) + declared(values, 2) + declared(values, 3) == 6);
  EXPECT(values[0] == 3 && values[1] == 2 && values[2] == 1);
  return verdict();
}
