// `device_type(*)` gives nothing to a device that its directive names, even a clause that the device's own group lacks.
// devices: emulator
#include <stdio.h>

#pragma acc routine seq
int other(void) { return 2; }
#pragma acc routine device_type(nvidia) seq device_type(*) seq bind(other)
int named(void) { return 1; }
#pragma acc routine seq device_type(nvidia) device_type(*) bind(other)
int named_alone(void) { return 1; }
#pragma acc routine device_type(host) seq device_type(*) seq bind(other)
int unnamed(void) { return 1; }

static int failures;

static void expect(const char *what, int actual, int wanted) {
  if (actual != wanted) printf("%s: %d, not %d\n", what, actual, wanted), failures++;
}

int main(void) {
  int n = 0;
#pragma acc serial copyout(n)
  n = 100 * named() + 10 * named_alone() + unnamed();
  expect("bind", n, 112);

  n = 0;
#pragma acc parallel reduction(+:n) num_gangs(2) device_type(nvidia) vector_length(32) device_type(*) num_gangs(5)
  n += 1;
  expect("a default", n, 2);

  n = 0;
#pragma acc parallel reduction(+:n) num_gangs(2) device_type(nvidia) device_type(*) num_gangs(5)
  n += 1;
  expect("an empty group", n, 2);

  n = 0;
#pragma acc parallel reduction(+:n) num_gangs(2) device_type(radeon) device_type(*) num_gangs(5)
  n += 1;
  expect("another device's empty group", n, 5);

  // Every gang runs the whole of a loop that is not shared among them.
  n = 0;
#pragma acc parallel reduction(+:n) num_gangs(3)
#pragma acc loop device_type(nvidia) gang device_type(*) seq
  for (int i = 0; i < 6; i++) n += 1;
  expect("a level", n, 6);

  n = 0;
#pragma acc parallel loop reduction(+:n) num_gangs(3) device_type(nvidia) num_workers(1) device_type(*) seq
  for (int i = 0; i < 6; i++) n += 1;
  expect("a name on the construct", n, 6);

  n = 0;
#pragma acc parallel loop reduction(+:n) num_gangs(3) device_type(nvidia) seq device_type(*) num_gangs(5)
  for (int i = 0; i < 6; i++) n += 1;
  expect("a name on the loop", n, 18);

  if (failures == 0) puts("PASS");
  return failures;
}
