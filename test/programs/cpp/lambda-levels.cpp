// A lambda has the highest level of the loops and calls in it, so the gangs share a gang loop there.
// devices: multicore emulator
#include <cstdio>

int main() {
  int counts[8] = {};
  auto count = [](int *p) {
#pragma acc loop gang
    for (int i = 0; i < 8; i++) {
#pragma acc atomic
      p[i] += 1;
    }
  };
  auto twice = [count](int *p) {
    count(p);
    count(p);
  };
  auto along = [](int *p) {
#pragma acc loop gang(dim : 2)
    for (int i = 0; i < 8; i++) {
#pragma acc atomic
      p[i] += 10;
    }
  };
#pragma acc parallel num_gangs(4) copy(counts)
  twice(counts);
#pragma acc parallel num_gangs(1, 3) copy(counts)
  along(counts);

  for (int each : counts) {
    if (each != 12) return std::printf("%d, not 12\n", each);
  }
  std::puts("PASS");
}
