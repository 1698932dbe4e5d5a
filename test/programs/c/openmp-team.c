// With -fopenmp, a team of one thread still has private copies.
// flags: -fopenmp
#include <omp.h>

#include "expect.h"

int own = 1, global = 1;
#pragma omp threadprivate(own)
#pragma omp declare target
int onDevice = 1;
#pragma omp end declare target

static int orphan(int n) {
  int lost = 0, kept = 0;
#pragma omp task shared(kept)
  lost = kept = n;
#pragma omp taskwait
  return 10 * lost + kept;
}

static void copies(int n) {
  int x = 1, y = 2, z = 3, i = -1, j = -1, *original = &x, fixed[2] = {4, 5}, variable[n];
  struct { int a, b; } pair = {6, 7};
  variable[1] = 8;
#pragma omp parallel private(x) firstprivate(y, fixed, variable, pair) shared(z) num_threads(1)
  {
    x = 10;
    z = *original + y++ + fixed[1]++ + variable[1]++ + pair.b++;
    own = omp_get_level() + 1;
  }
  EXPECT(x == 1 && y == 2 && z == 23 && fixed[1] == 5 && variable[1] == 8 && pair.b == 7);
  EXPECT(own == 2 && omp_get_level() == 0);

#pragma omp parallel for collapse(2) firstprivate(y) lastprivate(y, z) schedule(static, 2)
  for (i = 0; i < 3; i++)
    for (j = 0; j < 2; j++) z = y++ + i;
  EXPECT(i == -1 && j == -1 && y == 8 && z == 9);
#pragma omp simd
  for (i = 0; i < 3; i++) fixed[0] += i;
#pragma omp parallel for lastprivate(j) ordered
  for (j = 0; j < 4; j++) {
#pragma omp ordered
    fixed[0]++;
  }
  EXPECT(i == 3 && j == 4 && fixed[0] == 11);
#pragma omp parallel sections private(x)
  {
#pragma omp section
    x = 5;
#pragma omp section
#pragma omp critical(name)
    y = 6;
  }
  EXPECT(x == 1 && y == 6);
}

static void reductions(void) {
  int count = 5, bits = 12, least = 3, all = 2, table[2][2] = {{1, 2}, {3, 4}}, *row = table[1];
  unsigned char most = 0;
  float large = 1e8f;
  double product = 2, peak = -5;
#pragma omp parallel reduction(+ : count, table) reduction(* : product) reduction(& : bits) reduction(min : least) \
    reduction(max : peak, most) reduction(&& : all)
  {
    EXPECT(count == 0 && product == 1 && bits == -1 && least > 1 << 30 && peak < -1e300 && table[1][1] == 0);
    count = 1, product = 3, bits = 6, least = 7, peak = -2, most = 200, table[0][1] = 10;
  }
  EXPECT(count == 6 && product == 6 && bits == 4 && least == 3 && peak == -2 && most == 200 && all == 1);
#pragma omp parallel for reduction(+ : large) reduction(* : row[1 : 1])
  for (int i = 0; i < 16; i++) large += 1, row[1] = 2;
  EXPECT(large == 1e8f + 16 && table[0][1] == 12 && row[0] == 3 && row[1] == 8);
}

static void tasksAndTargets(void) {
  int outer = 0, scalar = 1, mapped = 1, array[2] = {0}, *pointer = array, sum = 1;
#pragma omp parallel
#pragma omp single
  {
    int inner = 0;
#pragma omp task
    outer = inner = 1;
#pragma omp taskwait
    EXPECT(inner == 0);
  }
  EXPECT(outer == 1 && orphan(3) == 3);
#pragma omp target map(tofrom : mapped, pointer[0 : 2])
  scalar = mapped = global = onDevice = *++pointer = 2;
  EXPECT(scalar == 1 && mapped == 2 && global == 1 && onDevice == 2 && pointer == array && array[1] == 2);
#pragma omp target data map(to : array)
#pragma omp target teams distribute parallel for defaultmap(tofrom : scalar) reduction(+ : sum)
  for (int i = 0; i < 4; i++) sum += scalar = i;
  EXPECT(scalar == 3 && sum == 7);
  int *memory = omp_target_alloc(sizeof(int), omp_get_default_device());
  EXPECT(omp_target_memcpy(memory, array, sizeof(int), 0, sizeof(int), 0, omp_get_initial_device()) == 0);
#pragma omp target parallel map(tofrom : sum) shared(sum, scalar) is_device_ptr(memory)
  sum += scalar = *memory;
  omp_target_free(memory, 0);
#pragma acc serial copy(sum)
#pragma omp parallel firstprivate(scalar)
  sum += ++scalar;
  EXPECT(scalar == 3 && sum == 13);
}

int main(void) {
  EXPECT(_OPENMP >= 201511);
  copies(2);
  reductions();
  tasksAndTargets();
  return verdict();
}
