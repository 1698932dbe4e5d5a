// A `bind` may name a function that is declared later, and a `declare` keeps its modifier.
// devices: emulator
#include <cstdio>

int cleared[2] = {5, 5};
#pragma acc declare create(zero : cleared)

namespace side {
#pragma acc routine seq bind(on_device)
int which(int) { return 1; }
#pragma acc routine seq
int on_device(int) { return 2; }
#pragma acc routine seq
int on_device(float) { return 3; }
}

int main() {
  int found = 0;
#pragma acc serial copyout(found)
  found = side::which(0) + cleared[1];
  std::puts(found == 2 && side::which(0) == 1 ? "PASS" : "FAIL");
}
