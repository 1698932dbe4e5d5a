// Each case but the first and the last has one mistake in its directives. On the host, each of those prints 2.
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1000 };
static double factor = 1;
#pragma acc declare create(factor)

#pragma acc routine seq
static double scaled(double x) { return factor * x; }

#define CASE(name) if (!strcmp(which, name))

int main(int count, char **arguments) {
  const char *which = arguments[count - 1];
  double *a = malloc(N * sizeof *a);
  for (int i = 0; i < N; i++) a[i] = 1;

  CASE("correct") {
#pragma acc parallel loop copy(a[0:N])
    for (int i = 0; i < N; i++) a[i] *= 2;
  }
  CASE("no-copyout") {
#pragma acc parallel loop copyin(a[0:N])
    for (int i = 0; i < N; i++) a[i] *= 2;
  }
  CASE("no-copyin") {
#pragma acc parallel loop copyout(a[0:N])
    for (int i = 0; i < N; i++) a[i] *= 2;
  }
  CASE("no-update") {
#pragma acc data copy(a[0:N])
    {
      a[N - 1] = 0;
#pragma acc parallel loop
      for (int i = 0; i < N; i++) a[i] += 2;
    }
  }
  CASE("no-update-of-declared") {
    factor = 2;
#pragma acc parallel loop copy(a[0:N])
    for (int i = 0; i < N; i++) a[i] = scaled(a[i]);
  }
  CASE("no-wait") {
#pragma acc parallel loop copy(a[0:N]) async
    for (int i = 0; i < N; i++) a[i] *= 2;
  }
  CASE("short-section") {
#pragma acc parallel loop copy(a[0:N / 2])
    for (int i = 0; i < N; i++) a[i] *= 2;
  }
  CASE("one-short") {
#pragma acc parallel loop copy(a[0:N - 1])
    for (int i = 0; i < N; i++) a[i] = 2;
  }
  CASE("undeclared-copy") {
    /* No section follows from the loop's bounds. */
#pragma acc parallel loop
    for (int i = 0; i < N; i++) a[abs(i)] *= 2;
  }
  CASE("not-present") {
#pragma acc parallel loop present(a[0:N])
    for (int i = 0; i < N; i++) a[i] *= 2;
  }
  CASE("partly-present") {
#pragma acc data copy(a[0:N / 2])
#pragma acc parallel loop copy(a[0:N])
    for (int i = 0; i < N; i++) a[i] *= 2;
  }
  CASE("not-attached") {
    struct { double *values; } field = {a};
#pragma acc parallel loop copy(field)
    for (int i = 0; i < N; i++) {
      double *values = field.values;
      values[i] *= 2;
    }
  }
  CASE("rows-not-copied") {
    double *rows[] = {a, a + N / 2};
#pragma acc parallel loop collapse(2) copy(rows, a[0:N])
    for (int row = 0; row < 2; row++)
      for (int i = 0; i < N / 2; i++) rows[row][i] *= 2;
  }
  CASE("not-independent") {
    a[0] = 2;
#pragma acc parallel loop copy(a[0:N])
    for (int i = 1; i < N; i++) a[i] = a[i - 1];
  }
  CASE("where") {
    int on_host;
#pragma acc serial copyout(on_host)
    on_host = acc_on_device(acc_device_host);
    a[N - 1] = on_host;
  }
  printf("%g\n", a[N - 1]);
}
