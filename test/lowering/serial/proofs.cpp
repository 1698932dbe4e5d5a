// What the compiler may do to a loop only with a proof, where references and classes hide what it touches.
// Each case prints what a serial build does.
#include <algorithm>
#include <cmath>
#include <cstdio>

constexpr int N = 64;
static int data[N];
static double reals[N];

static void reset() {
  for (int i = 0; i < N; i++) data[i] = i * 37 % 101 - 20, reals[i] = i * 5 % 16 - 7.25;
}

static void show(const char *name, double scalar = 0) {
  long sum = 0;
  for (int i = 0; i < N; i++) sum += long(data[i]) * (i + 1);
  std::printf("%s %ld %g\n", name, sum, scalar);
  reset();
}

static void addElement(int (&a)[N], const int &element) {
#pragma acc kernels copy(a)
  for (int i = 0; i < N; i++) a[i] += element;
}

static void sumInto(int (&a)[N], int &total) {
#pragma acc kernels copy(a)
  for (int i = 0; i < N; i++) total += a[i];
}

static void scratch(int (&a)[N], int &temporary) {
#pragma acc kernels copy(a)
  for (int i = 0; i < N; i++) {
    temporary = a[i] + i;
    a[i] = 2 * temporary;
  }
}

static void fillUpTo(int (&a)[N], const int &count) {
#pragma acc kernels copy(a)
  for (int i = 0; i < count; i++) a[i] = 7;
}

struct Window {
  int length, values[N];
  int size() const { return length; }
  void shrink() {
#pragma acc kernels
    for (int i = 0; i < size(); i++) values[i] = length--;
  }
};

struct Money {
  int cents;
  Money operator+(int more) const { return {(cents + more) % 1000}; }
};

static int max(int x, int y) { return y - x % 7; }

int main() {
  reset();
  addElement(data, data[7]), show("element");
  sumInto(data, data[40]), show("sum");
  scratch(data, data[9]), show("scratch");
  data[3] = 50, fillUpTo(data, data[3]), show("limit");

  Window window{40, {}};
  window.shrink(), show("window", window.length + window.values[19] + window.values[21]);

  Money money{0};
#pragma acc kernels
  for (int i = 0; i < N; i++) money = money + data[i] + 500;
  show("money", money.cents);

  double greatest = 0, least = 0, magnitude = 0;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    greatest = std::max(greatest, reals[i] * 2);
    least = std::min(reals[i], least);
    magnitude = std::fmax(magnitude, std::abs(reals[i]));
  }
  show("extrema", greatest * 10000 + least * 100 + magnitude);

  int impostor = 0;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) impostor = max(impostor, data[i]);
  show("impostor", impostor);

  int total = 0;
#pragma acc parallel loop
  for (int value : data) total += value;
  show("range", total);

#pragma acc parallel loop collapse(2) reduction(+ : total)
  for (int i = 0; i < std::min(N, impostor + 50); i++)
    for (int j = std::max(2, N - 60); j < std::min(N / 4, 9); j++) {
      if (j == 6) continue;
      total += i * j;
    }
  show("collapsed", total);

  int captured = 28, *alias = &captured;
  [&] {
#pragma acc kernels
    *alias = captured + 1;
  }();
  show("captured", captured);
}
