// Forms that have two readings, or that name things in unusual ways.
#include <chrono>
#include <functional>
#include <map>
#include "../c/expect.h"

template <class T, int N> struct Array { static constexpr int size = N; typedef T Item; };
template <class A, class B> struct Two { typedef B Second; };
template <class T> constexpr int width = sizeof(T);
constexpr int few = 1, many = 2;

static union { int counted; float measured; };

struct Widget {
  int value = 3;
  std::function<int()> twice = [this] { return 2 * value; };
};

struct Real {
  double value = 0;
  operator double &() { return value; }
};
struct Boxed {
  Boxed(double) {}
};
static bool operator==(Boxed, Boxed) { return false; }

struct Base { int operator<<(int) { return 1; } };
struct Derived : Base {};
template <class T> int operator<<(Derived &, T) { return 2; }

int main() {
  Two<int, Array<Array<Two<int, char>, few < many>, width<Array<long, (many > few)>> + 1>>::Second nested;
  EXPECT(nested.size == 2 && decltype(nested)::Item::size == 1);

  double (*rows)[3] = new double[2][3]();
  EXPECT(rows[1][2] == 0);
  delete[] rows;

  union { unsigned bits; float real; };
  real = 1, counted = 6;
  counted and_eq 3, counted or_eq 8, counted xor_eq 1;
  EXPECT(bits == 0x3f800000 && counted == 11 && Widget().twice() == 6);

  int length = counted, squares[length];
  auto fill = [&](int at) { squares[at] = at * at; };
  fill(4);
  EXPECT(squares[4] == 16);

  int found = 0;
  [&](auto wanted) {
    found = [](int found) { return found + 1; }(wanted);
    for (int found : {found}) wanted += found;
    found += wanted;
  }(1);
  EXPECT(found == 5);

  Real number;
  number += 2, number++;
  Derived derived;
  EXPECT(number == 3.0 && (derived << 1) == 2);

  std::map<int, std::pair<int, int>> table;
  table.emplace(std::piecewise_construct, std::forward_as_tuple(1), std::forward_as_tuple(2, 3));
  using namespace std::chrono;
  EXPECT(table[1].second == 3 && floor<seconds>(-1ms) == -1s && ceil<seconds>(1ms) == 1s && round<seconds>(2500ms) == 2s);
  return verdict();
}
