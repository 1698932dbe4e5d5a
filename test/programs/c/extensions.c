// Each form that gets only a portability warning has the meaning that docs/openacc.md gives it.
// devices: host emulator
#include "expect.h"

enum { N = 64 };
struct totals { int sum; int *data; };
int global[N];

#pragma acc routine
static int third(int i) {
  static int table[] = {0, 1, 2};
#pragma acc cache(table)
  return table[i % 3];
}

#pragma acc routine gang
static void gang_sum(const int *a, int *sum) {
  int s = 0;
#pragma acc loop gang reduction(+ : s)
  for (int i = 0; i < N; i++) s += a[i];
  *sum = s;
}

static int sum_of(const int *a) {
  int sum = 0;
  for (int i = 0; i < N; i++) sum += a[i];
  return sum;
}

static void fill_global(void) {
#pragma acc declare copyout(global)
#pragma acc parallel loop present(global)
  for (int i = 0; i < N; i++) global[i] = 2;
}

static int first_global(void) {
  int first;
#pragma acc declare copyin(global)
#pragma acc serial present(global) copyout(first)
  first = global[0];
  return first;
}

static void fill_member(struct totals t, int *first) {
#pragma acc declare copy(t.data[0 : N], first[0])
#pragma acc serial present(t.data[0 : N], first[0 : 1])
  t.data[1] = first[0] = 7;
}

int main(void) {
  int a[N] = {0}, b[8][8], left = 0, found = -1;
#pragma acc data
#pragma acc parallel loop, copyin(a) pcopyout(a) gang(4) vector(32) shortloop __unroll(2),
  for (int i = 0; i < N; i++) a[i] += third(i);
  EXPECT(sum_of(a) == 63);

#pragma acc parallel loop reduction(- : left) private(found, found) device_type(*, host) gang
  for (int i = 0; i < N; i++) left -= a[i];
  EXPECT(left == -63);

  struct totals t = {1, a};
#pragma acc parallel loop reduction(+ : t.sum)
  for (int i = 0; i < N; i++) t.sum += i;
  EXPECT(t.sum == 1 + N * (N - 1) / 2);

#pragma acc kernels loop vector
  for (int i = 0; i < 8; i++)
#pragma acc loop gang vector
    for (int j = 0; j < 8; j++) b[i][j] = 1;
  EXPECT(sum_of(b[0]) == N);

#pragma acc kernels loop
  for (int i = 0; i < N; i++)
    if (a[i] == 2) {
      found = i;
      break;
    }
  EXPECT(found == 2);

  left = 0;
#pragma acc parallel loop gang(dim : 2) num_gangs(2, 2) reduction(+ : left)
  for (int i = 0; i < 8; i++)
#pragma acc loop gang reduction(+ : left)
    for (int j = 0; j < 8; j++) left += b[i][j];
  EXPECT(left == N);

#pragma acc parallel num_gangs(1) copyout(left)
  gang_sum(a, &left);
  EXPECT(left == 63);

#pragma acc parallel num_gangs(1)
#pragma acc parallel loop
  for (int i = 0; i < N; i++) a[i] = 3;
  EXPECT(sum_of(a) == 3 * N);

  static const int fixed[2] = {3, 4};
#pragma acc enter data copyin(fixed)
#pragma acc update self(fixed[0 : 1])
#pragma acc exit data copyout(fixed)
#pragma acc serial copy(fixed, left)
  left = fixed[left & 1];
  EXPECT(left == 4);

  fill_global();
  EXPECT(sum_of(global) == 2 * N);
  global[0] = 5;
  EXPECT(first_global() == 5);
  fill_member(t, &left);
  EXPECT(a[1] == 7 && left == 7);
  return verdict();
}
