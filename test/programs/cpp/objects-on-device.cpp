// Members, references, lambdas and classes in compute constructs.
#include <algorithm>
#include <array>
#include <complex>
#include <vector>
#include "../c/expect.h"

class Field {
  double *cells;
  int size;
  double scale = 2;

public:
  explicit Field(int n) : cells(new double[n]()), size(n) {
#pragma acc enter data copyin(this, cells[0:size])
  }
  ~Field() {
#pragma acc exit data delete(cells[0:size], this)
    delete[] cells;
  }
#pragma acc routine seq
  double &operator[](int i) { return cells[i]; }
  void fill() {
#pragma acc parallel loop present(this)
    for (int i = 0; i < size; i++) (*this)[i] = scale * i;
  }
  double sum() const {
    double total = 0;
#pragma acc parallel loop reduction(+:total) present(cells[0:size])
    for (int i = 0; i < size; i++) total += cells[i];
    return total;
  }
  double scaled_by_lambda() {
    [this] {
#pragma acc parallel loop
      for (int i = 0; i < size; i++) cells[i] *= scale;
    }();
    return sum();
  }
};

// Nothing has put the object itself on the device.
struct View {
  int *items, count;
  void negate() {
#pragma acc parallel loop copy(items[0:count])
    for (int i = 0; i < count; i++) items[i] = -items[i];
  }
};

struct Settings { int offset, factor; };

static void through_references(int (&values)[8], const Settings &settings, const int &extra, long &total, int &scratch) {
#pragma acc parallel loop reduction(+:total) private(scratch)
  for (int i = 0; i < 8; i++) {
    scratch = settings.factor * i + extra;
    values[i] = scratch + settings.offset;
    total += scratch;
  }
}

template <class Body> static void for_all(int n, Body body) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) body(i);
}

// A private one starts at 100, and a firstprivate one is marked as a copy.
struct Counter {
  int value = 100;
  bool copied = false;
  Counter() {}
  Counter(const Counter &other) : value(other.value), copied(true) {}
  ~Counter() { value = -1; }
};

int main() {
  Field field(10);
  field.fill();
  EXPECT(field.sum() == 90);

  int values[8], scratch = 0;
  long total = 1;
  through_references(values, {10, 3}, 1, total, scratch);
  EXPECT(values[7] == 32 && total == 93 && scratch == 0);

  std::vector<float> numbers(16, 1);
  float *data = numbers.data(), step = 0.5;
#pragma acc data copy(data[0:16])
  {
    int visits = 0;
    auto bump = [=](int i) { data[i] += step * i; };
    for_all(16, bump);
    for_all(16, [&](int i) {
      bump(i);
      data[i] -= 1;
#pragma acc atomic
      visits++;
    });
    [=] {
#pragma acc parallel loop
      for (int i = 0; i < 16; i++) data[i] *= step;
    }();
    EXPECT(visits == 16);
  }
  EXPECT(numbers[15] == 7.5);

  int source[4] = {1, 2, 3, 4};
  View{source, 4}.negate();
  EXPECT(source[3] == -4 && field.scaled_by_lambda() == 180);

  int most = 0;
  [&] {
#pragma acc parallel loop reduction(max:most)
    for (int i = 0; i < 8; i++) most = std::max(most, values[i] + scratch);
  }();
  EXPECT(most == 32);

  std::array<int, 8> squares;
#pragma acc parallel loop copyout(squares)
  for (int i = 0; i < 8; i++) squares[i] = i * i;
#pragma acc parallel loop copy(values)
  for (int &each : values) each = -each;
  EXPECT(squares[7] == 49 && values[7] == -32);

  Counter fresh, given[2];
  fresh.value = given[1].value = 5;
#pragma acc parallel num_gangs(2) private(fresh) firstprivate(given) copyout(values)
#pragma acc loop gang
  for (int i = 0; i < 8; i++) values[i] = fresh.value + given[1].value + given[1].copied;
  EXPECT(values[0] == 106 && values[7] == 106 && fresh.value == 5);

  std::complex<double> product = 1;
#pragma acc parallel loop reduction(*:product)
  for (int i = 0; i < 6; i++) product *= std::complex<double>(1, 1);
  EXPECT(product == std::complex<double>(0, -8));
  return verdict();
}
