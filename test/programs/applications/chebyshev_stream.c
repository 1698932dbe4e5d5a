/* Chebyshev polynomial T_k(x) evaluated in chunks streamed through three queues. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define NQUEUE 3

static double device_sum(const double *d_y, int n)
{
  double s = 0.0;
#pragma acc parallel loop deviceptr(d_y) reduction(+:s)
  for (int i = 0; i < n; i++)
    s += d_y[i];
  return s;
}

int main(void)
{
  int n = 10007, chunk = 1024, degree = 17, wrong = 0;
  double *x = (double *) malloc(n * sizeof(double));
  double *y = (double *) malloc(n * sizeof(double));
  double total = 0.0, expect = 0.0;

#pragma acc enter data create(x[0:n], y[0:n])
  for (int lo = 0, c = 0; lo < n; lo += chunk, c++) {
    int len = n - lo < chunk ? n - lo : chunk;
    int q = 1 + c % NQUEUE;
    for (int i = lo; i < lo + len; i++)
      x[i] = -0.3 + 1.25 * i / n;
#pragma acc update device(x[lo:len]) async(q)
#pragma acc parallel loop present(x[0:n], y[0:n]) firstprivate(lo, len, degree) async(q)
    for (int i = lo; i < lo + len; i++) {
      double older = 1.0, old = x[i];
#pragma acc loop seq
      for (int k = 2; k <= degree; k++) {
        double t = 2.0 * x[i] * old - older;
        older = old;
        old = t;
      }
      y[i] = old;
    }
#pragma acc update self(y[lo:len]) async(q)
  }
#pragma acc wait

#pragma acc host_data use_device(y)
  total = device_sum(y, n);
#pragma acc exit data delete(x[0:n], y[0:n])

  for (int i = 0; i < n; i++) {
    double t = cos(degree * acos(x[i]));
    expect += t;
    if (!(fabs(y[i] - t) < 1e-12)) wrong++;
  }
  if (!(fabs(total - expect) < 1e-8)) wrong++;
  free(x);
  free(y);
  if (wrong) {
    fprintf(stderr, "%d wrong values\n", wrong);
    return 1;
  }
  printf("PASS\n");
  return 0;
}

// devices: host multicore emulator
