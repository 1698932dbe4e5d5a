/* A sparse matrix in compressed rows, held in a structure, times a vector. Rows have from 8 to 71 entries. */
#include "sparse.h"

static void multiply(const Matrix *a, const double *x, double *y) {
#pragma acc parallel loop gang present(a, x, y)
  for (int row = 0; row < a->rows; row++) {
    double sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int at = a->start[row]; at < a->start[row + 1]; at++) sum += a->value[at] * x[a->column[at]];
    y[row] = sum;
  }
}

int main(int argc, char **argv) {
  int n = 1999999 + argc;
  Matrix a = banded(n);
  double *x = doubles(n, 1), *y = doubles(n, 2);
#pragma acc data copyin(a, a.start[0 : n + 1], a.column[0 : a.entries], a.value[0 : a.entries], x[0 : n]) copyout(y[0 : n])
  while (bench_more()) multiply(&a, x, y);
  bench_report("sparse", digest(y, n));
}
