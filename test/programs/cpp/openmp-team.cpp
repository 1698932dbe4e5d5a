// With -fopenmp, the private copy of an object is constructed and destroyed.
// flags: -fopenmp
#include <vector>

#include "../c/expect.h"

int alive;
struct Counted {
  int value = 7;
  Counted() { alive++; }
  Counted(const Counted &other) : value(other.value) { alive++; }
  ~Counted() { alive--; }
};

template <class T> T total(const std::vector<T> &values, T &scratch) {
  T sum = 0;
#pragma omp parallel for private(scratch) reduction(+ : sum)
  for (auto at = values.begin(); at < values.end(); ++at) {
    scratch = *at;
    sum += [&] { return scratch; }();
  }
  return sum;
}

struct Solver {
  int member = 1;
  int step() {
    int seen = 0;
#pragma omp parallel firstprivate(member)
    seen = ++member;
    return seen;
  }
};

int main() {
  std::vector<double> values = {1, 2, 3};
  Counted fresh, copied, several[2];
  fresh.value = copied.value = 1;
#pragma omp parallel private(fresh, several) firstprivate(copied, values)
  {
    EXPECT(alive == 8 && fresh.value == 7 && copied.value++ == 1);
    values.clear();
  }
#pragma omp task
  values.push_back(copied.value++);
#pragma omp taskwait
  double scratch = -1;
  EXPECT(alive == 4 && copied.value == 1 && total(values, scratch) == 6 && scratch == -1);
  Solver solver;
  EXPECT(solver.step() == 2 && solver.member == 1);
  return verdict();
}
