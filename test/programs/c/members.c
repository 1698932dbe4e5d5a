// Pointers that device code loads from data: attached without a clause, only carried along, or made by the device itself.
// devices: multicore emulator
#include <openacc.h>
#include <stdlib.h>

#include "expect.h"

enum { N = 50, FAR = 1 << 20 };
typedef struct {
  int *data, *spare;
  const char *label;
} Field;

static int first(const int *values) { return values[0]; }

int main(void) {
  int *a = calloc(FAR + N, sizeof *a), *b = calloc(N, sizeof *b), total = 0;
  Field f = {a, b, "x"}, g = {0};

#pragma acc enter data copyin(a[FAR:N])
#pragma acc parallel loop
  for (int i = FAR; i < FAR + N; i++) f.data[i] = i - FAR;
#pragma acc exit data copyout(a[FAR:N])
  EXPECT(a[FAR + N - 1] == N - 1 && f.data == a);

#pragma acc serial copy(total)
  {
    int *carried = f.spare;
    g.spare = carried;
    total = carried != f.data;
  }
  EXPECT(g.spare == b && total == 1);

#pragma acc serial
  {
    g.data = malloc(2 * sizeof(int));
    g.data[1] = 7;
    g.label = "seven";
  }
#pragma acc serial copy(total)
  {
    int own = 3;
    g.spare = &own;
    total = first(g.data + 1) + g.spare[0] + (g.label[0] == 's');
    free(g.data);
  }
  EXPECT(total == 11);

  // Of two sections that are present, the enclosing clause says which is meant.
#pragma acc enter data copyin(a[0:N])
#pragma acc data copy(a[FAR:N])
#pragma acc parallel loop
  for (int i = FAR; i < FAR + N; i++) a[i] = -1;
#pragma acc exit data delete(a[0:N])
  EXPECT(a[FAR + 1] == -1);

  g.data = acc_malloc(N * sizeof(int));
#pragma acc parallel loop gang reduction(+ : total)
  for (int n = 1; n <= N; n++) {
    int work[n];
#pragma acc loop vector
    for (int i = 0; i < n; i++) work[i] = i;
    g.data[n - 1] = work[n - 1];
    total += g.data[n - 1];
  }
  EXPECT(total == 11 + N * (N - 1) / 2);
  return verdict();
}
