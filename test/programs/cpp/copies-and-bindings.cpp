// Which objects are copied, moved or kept alive, and which overload a bound or captured name selects.
// flags: -std=c++20
#include <stddef.h>
#include <tuple>
#include <type_traits>
#include <utility>
#include "../c/expect.h"

int copies, moves, alive;
struct Tracked {
  int value;
  Tracked(int value) : value(value) { alive++; }
  Tracked(const Tracked &other) : value(other.value) { alive++, copies++; }
  Tracked(Tracked &&other) : value(other.value) { other.value = -1, alive++, moves++; }
  ~Tracked() { alive--; }
  int which() { return 1; }
  int which() const { return 2; }
};

Tracked fromStatic() {
  static Tracked kept(4);
  return kept;
}

struct Getter {
  template <size_t> int get() & { return 1; }
  template <size_t> int get() && { return 2; }
};
template <> struct std::tuple_size<Getter> { static const size_t value = 1; };
template <> struct std::tuple_element<0, Getter> { using type = int; };

struct Derived;
struct Base {
  int made = 1;
  Base() = default;
  Base(const Derived &) : made(2) {}
};
struct Derived : Base {};

int isPointer(const char *) { return 1; }
int isPointer(...) { return 0; }
template <int zero, class... None> int pointers() { return isPointer(zero) + isPointer(sizeof...(None)); }

int order;
template <class T> T &step(int digit, T &&object) { return order = 10 * order + digit, object; }
struct Sum { void operator+=(Tracked) {} };
void operator-=(Sum &, int) {}

struct Row { Tracked items[2]; };
struct Numbers { int items[1]; Tracked tracked; };
struct View { const int *first; };

template <class... Calls> struct Overloaded : Calls... { using Calls::operator()...; };
template <class First, class T> struct Extended : First { T extra; };

struct Reader {
  int made = 0;
  Reader() = default;
  Reader(Reader &) : made(1) {}
  Reader(const Reader &) : made(2) {}
};
struct Cache { mutable Reader reader; };
struct Boxed { Tracked inside; };
int lengthOf(int (&&)[2]) { return 2; }
int lengthOf(int (&&)[3]) { return 3; }

int freed;
struct Failing {
  ~Failing() noexcept(false) { throw 1; }
  static void operator delete(void *memory) { freed++, ::operator delete(memory); }
};
struct FailingVirtually {
  virtual ~FailingVirtually() noexcept(false) { throw 1; }
  static void operator delete(void *memory) { freed++, ::operator delete(memory); }
};

int main() {
  EXPECT(fromStatic().value == 4 && fromStatic().value == 4 && copies == 2);

  Tracked local(2);
  auto [referred, owned] = std::tuple<Tracked &, int>(local, 1);
  static_assert(std::is_same_v<decltype(referred), Tracked &> && std::is_same_v<decltype(owned), int>);
  Tracked forwarded = std::forward<decltype(referred)>(referred);
  EXPECT(local.value == 2 && forwarded.value == 2);
  Getter getter;
  auto [byValue] = getter;
  auto &[byReference] = getter;
  EXPECT(byValue == 2 && byReference == 1);

  Derived derived;
  Base sliced = derived;
  EXPECT(sliced.made == 2);
  EXPECT(pointers<0>() == 0 && !isPointer('\0') && !isPointer(1 - 1) && isPointer((0)) && isPointer(NULL));

  copies = moves = 0;
  try {
    Tracked inner(3);
    throw inner;
  } catch (Tracked &) {
  }
  try {
    throw local;
  } catch (Tracked &) {
  }
  EXPECT(moves == 1 && copies == 1 && local.value == 2);

  Sum sum;
  step(2, sum) += step(1, local);
  step(4, sum) -= step(3, 0);
  EXPECT(order == 1234);

  int before = alive;
  const Tracked &element = Row{{5, 6}}.items[1];
  View view{Numbers{{1}, 2}.items};
  EXPECT(alive == before + 2 && element.value == 6 && view.first);

  const Tracked &constant = local;
  EXPECT([=]() mutable { return 10 * local.which() + constant.which(); }() == 12);
  int scale = 3, total = 0, terms[] = {1, 2};
  [&](auto extra) { for (int factor = scale; int term : terms) total += factor * term + extra; }(1);
  EXPECT(total == 11);

  Overloaded overloaded{[](int) { return 1; }, [](double) { return 2; }};
  Extended extended{Base(), 2.5};
  EXPECT(overloaded(1) == 1 && overloaded(1.0) == 2 && extended.extra == 2.5);

  Cache cache, copy = cache;
  const auto &[reader] = cache;
  static auto [lasting] = std::tuple<int &>(freed);
  static_assert(std::is_same_v<decltype(reader), Reader> && std::is_same_v<decltype(lasting), int &>);
  static_assert(std::is_same_v<decltype(std::move(terms)[0]), int &&>);
  EXPECT(copy.reader.made == 1 && lengthOf({1, 2}) == 2 && lengthOf({1, 2, 3}) == 3);
  before = alive;
  {
    Tracked &&chosen = scale ? Boxed{7}.inside : Boxed{8}.inside;
    EXPECT(alive == before + 1 && chosen.value == 7);
  }
  EXPECT(alive == before);
  try { delete new Failing; } catch (int) {}
  try { delete new FailingVirtually; } catch (int) {}
  EXPECT(freed == 2);
  return verdict();
}
