// Mistakes that happen within the library's headers, or in a class, in the form of mistakes.c.
#include <cstdio>
#include <cstdlib>
#include <vector>

static bool right;

static void copied_vector() {
  std::vector<double> values(8, 1.);
  double *data = values.data();
#pragma acc data copyin(data[0:8])
  {
#pragma acc parallel loop
    for (int i = 0; i < 8; i++) data[i] = 2;
#pragma acc update self(data[0:8]) if(right)
    std::vector<double> copy = values; // stale-read: the host reads 'data', but the device has a newer value
  }
}

static void grown_vector() {
  std::vector<int> values(8, 1);
  int *data = values.data();
#pragma acc enter data copyin(data[0:8])
#pragma acc exit data delete(data[0:8]) if(right)
  values.resize(1000); // dangling-data: 'data' is freed while it is on the device
}

struct Squares {
  double side, areas[8];

  void fill(int count) {
#pragma acc parallel loop copy(this[0:1])
    for (int i = 0; i < count; i++) {
      side = i; // race: one gang writes 'side' = use a variable that is private to the loop
      areas[i] = side * side;
    }
  }
};

static void shared_member() {
  Squares squares{};
  squares.fill(right ? 1 : 8);
}

static void host_vector() {
  std::vector<std::vector<int>> rows(2, std::vector<int>(2));
  int first;
#pragma acc serial copyout(first) if(!right)
  first = rows[1][0]; // host-memory: device code reads 'rows[1][0]' in the host's memory
}

int main(int argc, char **argv) {
  void (*cases[])() = {copied_vector, grown_vector, shared_member, host_vector};
  right = argc > 2;
  cases[std::atoi(argv[1])]();
  std::puts("finished");
}
