// Constructs and variables in places where a lowering could lose track of them.
// devices: host multicore emulator
// flags: -O0
// flags: -O3
#include "expect.h"

enum { N = 3000 };
static int a[N];

static int after_return(void) {
  return 1;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) a[i] = -1;
}

static void jumped_over(void) {
  goto end;
#pragma acc kernels copy(a)
  for (int i = 0; i < N; i++) a[i] = -1;
end:;
}

// The array has the type of one element, and is no scalar.
static int varying_array(int n) {
  int row[n];
#pragma acc parallel loop
  for (int i = 0; i < n; i++) row[i] = i;
  return row[n - 1] + row[1];
}

static void cache_in_kernels(void) {
#pragma acc kernels copy(a)
  {
#pragma acc cache(a[0:8])
    for (int i = 0; i < N; i++) a[i] += 2;
  }
}

// The array's scope holds a loop that is a kernel of its own.
static void scope_over_kernels(int n) {
#pragma acc kernels copy(a)
  for (int step = 1; step < 4; step++) {
    {
      int scratch[n];
      for (int i = 0; i < n; i++) scratch[i] = step;
    }
    a[step] = a[step - 1] + 1;
  }
}

// The queue runs after this call has returned, so the scalars must go with the launch.
static void queued(int *cells, int count, int amount) {
#pragma acc kernels present(cells[0:count]) async(1)
  for (int i = 0; i < count; i++) cells[i] = 2 * cells[i] + amount;
}

static int misalignment(void) {
  _Alignas(512) double row[8] = {0};
  double cells[4] __attribute__((aligned(256)));
  int bits = 0;
#pragma acc parallel loop gang firstprivate(row) reduction(|:bits)
  for (int i = 0; i < 8; i++) {
#pragma acc loop vector private(cells) reduction(|:bits)
    for (int j = 0; j < 8; j++) row[j] = j, bits |= (size_t)row % 512 | (size_t)cells % 256;
  }
  return bits;
}

// The scalar has its value only once the construct has waited.
static int after_waiting(void) {
  int first = 1, second = 0;
#pragma acc kernels copy(first) async(2)
  first += 4;
#pragma acc kernels copy(second) wait(2)
  second = first;
  return second;
}

#pragma acc routine vector
static int construct_in_routine(int *row) {
  int first = 1, own = 2, sum = 3, pair[2] = {4, 5};
#pragma acc parallel private(own) firstprivate(pair) reduction(+ : sum) copyout(row[0 : 64]) num_gangs(1)
  {
    first += 10;
    own = 20;
    pair[0] += pair[1];
    sum += first + own + pair[0];
#pragma acc loop vector
    for (int i = 0; i < 64; i++) row[i] = i + first;
  }
  return first == 1 && own == 2 && pair[0] == 4 && sum == 43 && row[5] == 16;
}

int main(void) {
  int kept_copies = 0, row[64];
#pragma acc parallel num_gangs(1) create(row) copyout(kept_copies)
  kept_copies = construct_in_routine(row);
  EXPECT(kept_copies);
  EXPECT(after_waiting() == 5);
  EXPECT(misalignment() == 0);
  EXPECT(after_return() == 1);
  jumped_over();
  EXPECT(a[5] == 0);
  EXPECT(varying_array(N) == N);
  cache_in_kernels();
  EXPECT(a[0] == 2 && a[N - 1] == 2);
  scope_over_kernels(N);
  EXPECT(a[3] == 5);
#pragma acc data copy(a)
  {
    for (int amount = 0; amount < 4; amount++) queued(a, 30, amount);
#pragma acc wait
  }
  EXPECT(a[20] == 43);
  return verdict();
}
