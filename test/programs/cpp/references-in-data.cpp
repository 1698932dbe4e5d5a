// A scalar behind a reference or in a closure follows the clause of a data region around the compute construct.
// devices: host multicore emulator
#include <cstdio>

struct Holder {
  int &held;
  void set() {
#pragma acc data copy(held)
#pragma acc serial
    held = 4;
  }
};

static void inData(int &named, int &other, bool leaves) {
#pragma acc data copy(named)
  {
#pragma acc data present(named)
#pragma acc parallel num_gangs(1)
    named = other = 1;
#pragma acc serial firstprivate(named)
    named = 9;
    if (leaves) throw 0;
  }
#pragma acc serial
  named = 9;
}

static void declared(double &named) {
#pragma acc declare copy(named)
#pragma acc serial
  named = 2;
}

int main() {
  int a = 0, other = 0, c = 0, d = 0, e = 0, thrown = 0;
  double b = 0;
  inData(a, other, false);
  try {
    inData(thrown, other, true);
  } catch (int) {
  }
  declared(b);
  [&] {
#pragma acc data copy(c)
#pragma acc serial
    c = 3;
  }();
  Holder{d}.set();
  e = [e]() mutable {
#pragma acc data copy(e)
#pragma acc serial
    e = 5;
    return e;
  }();
  std::puts(a == 1 && thrown == 1 && other == 0 && b == 2 && c == 3 && d == 4 && e == 5 ? "PASS" : "FAIL");
}
