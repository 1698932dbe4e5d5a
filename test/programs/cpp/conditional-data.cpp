// Under a data construct whose `if` is false, a compute construct copies the members and references that it uses.
// devices: host multicore emulator
#include <cstdio>

struct Line {
  int n, *cells;
  void add(bool on, int (&steps)[3], int &last) {
#pragma acc data copy(cells[0:n], last) copyin(steps) if(on)
#pragma acc serial
    for (int i = 0; i < n; i++) last = cells[i] += steps[i];
  }
};

int main() {
  int cells[3] = {}, steps[3] = {1, 2, 3}, first = 0, second = 0;
  Line line{3, cells};
  line.add(false, steps, first);
  line.add(true, steps, second);
  std::puts(first == 3 && second == 6 && cells[1] == 4 ? "PASS" : "FAIL");
}
