// Directives that the standard forbids, and that have one clear meaning to NVIDIA's compilers.
#include <openacc.h>
#include "expect.h"

enum { ROWS = 2, COLUMNS = 3, N = ROWS * COLUMNS };

// The construct ends before the function returns, so its data comes back.
static int fill(int *a) {
#pragma acc data copyout(a[:ROWS][:COLUMNS])
  {
#pragma acc parallel loop present(a[0:N])
    for (int i = 0; i < N; i = i++) a[i] = i;
    return N;
  }
}

int main(void) {
  int a[N] = {0}, seen = 0;
  EXPECT(fill(a) == N && a[5] == 5 && !acc_is_present(a, sizeof a));
#pragma acc data copy(a)
#pragma acc loop seq
  for (int round = 0; round < 2; round++) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) a[i]++;
#pragma acc update self(a[0:1])
#pragma acc host_data use_device(a)
    seen += acc_hostptr(a) != 0;
    seen += a[0];
  }
  EXPECT(a[5] == 7 && seen == 5);
  return verdict();
}
