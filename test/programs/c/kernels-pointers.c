// A pointer that kernels assigns is a scalar, so the host sees its new value, as an address of its own.
#include <openacc.h>
#include <stdlib.h>

#include "expect.h"

enum { N = 4096 };

static double *cursor;

static void swaps(int on_device) {
  double *first = calloc(N, sizeof *first), *second = calloc(N, sizeof *second), *a = first, *b = second;
#pragma acc kernels copy(a[0:N], b[0:N]) if(on_device)
  for (int t = 0; t < 3; t++) {
#pragma acc loop independent
    for (int i = 0; i < N; i++) b[i] = a[i] + 1;
    double *old = a;
    a = b;
    b = old;
  }
  EXPECT(a == second && b == first && a[N - 1] == 3 && b[0] == 2);

#pragma acc data copy(a[0:N], b[0:N])
  for (int t = 0; t < 3; t++) {
#pragma acc kernels async(1)
    {
#pragma acc loop independent
      for (int i = 0; i < N; i++) b[i] = a[i] + 1;
      double *old = a;
      a = b;
      b = old;
    }
#pragma acc wait(1)
  }
  EXPECT(a == first && a[0] == 6 && b[0] == 5);
}

static void walks(void) {
  double *all = calloc(N, sizeof *all), *p = all, *best = NULL, *gone = all, *row, *part = NULL;
  all[7] = 9;
  cursor = all;
#pragma acc kernels copy(all[0:N])
  {
    for (int i = 0; i < N; i++)
      if (!best || all[i] > *best) best = &all[i];
    for (int i = 0; i < N; i++) *p++ = i;
    cursor += 2;
    gone = NULL;
  }
  EXPECT(p == all + N && best == all + 7 && !gone && cursor == all + 2 && all[9] == 9);

#pragma acc kernels loop independent copy(all[0:N])
  for (int j = 0; j < N / 4; j++) {
    row = all + 4 * j;
    row[1] = -j;
  }
  EXPECT(row == all + N - 4 && all[5] == -1 && row[1] == 1 - N / 4);

  // The start of the array lies outside the section.
#pragma acc kernels copy(all[100:8])
  part = all;
  EXPECT(part == all);

  // Its target need not be present.
  p = all;
#pragma acc kernels
  p += 3;
  EXPECT(p == all + 3);

#pragma acc parallel copy(all[0:N])
  p = all + 5;
  EXPECT(p == all + 3);
}

static double *here, *there;

static void swap_present(void) {
#pragma acc kernels present(here, there)
  for (int t = 0; t < 3; t++) {
#pragma acc loop independent
    for (int i = 0; i < N; i++) there[i] = here[i] + 1;
    double *old = here;
    here = there;
    there = old;
  }
}

static void in_present(void) {
  double *first = here = calloc(N, sizeof *first), *second = there = calloc(N, sizeof *second);
#pragma acc data copy(first[0:N], second[0:N])
  swap_present();
  EXPECT(here == second && there == first && here[0] == 3 && there[N - 1] == 2);

  double *walker = first;
#pragma acc data copy(walker[0:N])
#pragma acc kernels present(walker)
  *walker++ = 5;
  EXPECT(walker == first + 1 && first[0] == 5);

  // A pointer that has a device copy changes there.
  double *p = first, seen = 0;
#pragma acc data copyin(p) copy(first[0:N])
  {
#pragma acc kernels present(p)
    p = first + 1;
#pragma acc kernels present(p)
    *++p = 8, seen = p[-1];
  }
  EXPECT(first[2] == 8 && seen == 2);
}

static void device_addresses(void) {
  double all[8] = {0}, *start = acc_copyin(all, sizeof all), *named = start, *unnamed = start;
#pragma acc kernels deviceptr(named)
  {
    named += 4;
#pragma acc loop independent
    for (int i = 0; i < 4; i++) named[i] = 1;
    unnamed++;
  }
  acc_copyout(all, sizeof all);
  EXPECT(named == start + 4 && unnamed == start + 1 && all[3] == 0 && all[4] == 1);
}

int main(void) {
  swaps(1);
  swaps(0);
  walks();
  in_present();
  device_addresses();
  return verdict();
}
