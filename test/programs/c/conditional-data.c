// Under a data construct whose `if` is false, a compute construct copies what it uses. If it is true, nothing moves.
// devices: host multicore emulator
#include <openacc.h>

#include "expect.h"

struct row { int length, *cells, extra; };
static const int weights[4] = {1, 2, 3, 4};

static void run(int on, int n, const int *in, int *out, struct row row) {
  int whole[4] = {1, 1, 1, 1}, part[8] = {0}, scratch[4], scale = 2, last = 0;
  int separate = acc_get_device_type() == acc_device_nvidia;
#pragma acc data copy(whole, part[2:n], last) copyin(in[0:n], scale, weights) copyout(out[1:n - 1]) create(scratch) if(on)
#pragma acc data copy(row.cells[0:n]) if(on)
  {
    if (on && separate) scale = 100, whole[0] = 100;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) scratch[i] = scale * in[i] + weights[i];
#pragma acc kernels
    for (int i = 0; i < n; i++) whole[i] += part[i + 2] = scratch[i];
#pragma acc serial
    {
      for (int i = 1; i < n; i++) out[i] = whole[i], row.cells[i] += whole[i];
      last = whole[n - 1];
    }
    EXPECT(acc_is_present(whole, sizeof whole) == (on || !separate));
    EXPECT(last == (on && separate ? 0 : 13));
  }
  EXPECT(whole[0] == 4 && part[5] == 12 && part[6] == 0 && last == 13);
  EXPECT(out[0] == -1 && out[3] == 13 && row.cells[3] == 18);
}

int main(void) {
  for (int on = 0; on < 2; on++) {
    int out[4] = {-1}, cells[4] = {5, 5, 5, 5};
    run(on, 4, weights, out, (struct row){4, cells});
  }
  int a[2] = {1, 2}, *p = a, sum = 0;
#pragma acc data copy(p[0:2], sum) if(0)
#pragma acc parallel loop
  for (int i = 0; i < 2; i++) sum += p[i] *= 2;
  EXPECT(a[1] == 4 && sum == 6);
  for (int on = 0; on < 2; on++) {
    int one[2] = {1, 1}, two[2] = {0}, *from = one, *to = two, *spare;
#pragma acc data copy(from[0:2], to[0:2]) if(on)
    for (int step = 0; step < 3; step++, spare = from, from = to, to = spare) {
#pragma acc parallel loop
      for (int i = 0; i < 2; i++) to[i] = 2 * from[i];
    }
    EXPECT(one[1] == 4 && two[1] == 8);
  }
  return verdict();
}
