// Rules of C++ that libraries lean on, and that choose one function or value over another.
// flags: -std=c++20
#include <new>
#include <ostream>
#include <stdlib.h>
#include <tuple>
#include <type_traits>
#include <vector>
#include "../c/expect.h"

// A template sees only the names that come before it.
int level = 1;
int pick(int) { return 1; }
template <class T> using Twice = T[2];
namespace inner {
template <class T> int levelAnd(T t) { return level + 10 * pick(t); }
template <class T> auto call(T t) -> decltype(probe(t)) { return probe(t); }
template <class T> using Twice = Twice<T> *;
int level = 2;
int pick(int) { return 2; }
constexpr struct {} probe{};
}
struct Probed { friend int probe(Probed) { return 7; } };

// Substitution fails for a member that is private, or that two bases have.
template <class T, class = void> constexpr bool hasAddress = false;
template <class T> constexpr bool hasAddress<T, std::void_t<decltype(&T::member)>> = true;
struct Open { int member; };
struct Other { void member() {} };
class Closed { void member() {} };
struct Both : Open, Other {};

template <class T> int overloaded(T) { return 1; }
template <class T> int overloaded(T *) { return 2; }
void quiet() noexcept {}
void loud() {}
template <bool isQuiet> bool promises(void (*)() noexcept(isQuiet)) { return isQuiet; }
struct Throwing { ~Throwing() noexcept(false) { throw 1; } };
struct Holder { Throwing part; ~Holder() {} };

struct Counted {
  int moves = 0;
  Counted() {}
  Counted(const Counted &) {}
  Counted(Counted &&) : moves(1) {}
};
Counted passedOn(Counted &&given) { return given; }

int freedWith = 0;
struct Pooled {
  static void *operator new(size_t size, int) { return malloc(size); }
  static void operator delete(void *memory, int pool) { freedWith = pool, free(memory); }
  Pooled() { throw 1; }
};
struct Sized {
  static void operator delete[](void *memory, size_t size) { freedWith = size, ::operator delete[](memory); }
  long value;
};

struct First { long a = 1; virtual ~First() {} };
struct Second { long b = 2; virtual Second *self() { return this; } long twice() { return 2 * b; } };
struct Joined : First, Second { Joined *self() override { return this; } };
struct Shared : virtual Joined { Shared *self() override { return this; } };

struct Statics { static int get() { return 1; } enum { four = 4 }; };
struct Pair { int a, b; };
struct Bits { int low : 3; unsigned high : 5; };
auto [left, right] = Pair{1, 2};
struct Reflected { int x, y; static constexpr auto second = &Reflected::y; };

struct Callable {
  using Whole = int (*)(int);
  using Real = int (*)(double);
  operator Whole() const { return [](int) { return 1; }; }
  operator Real() const { return [](double) { return 2; }; }
  Real named() const { return operator Real(); }
};
template <Pair pair> int sum() { return pair.a + pair.b; }
template <int N> struct Text { char bytes[N]; constexpr Text(const char (&given)[N]) : bytes{given[0]} {} };
template <Text text> char operator""_first() { return text.bytes[0]; }

// These declare functions.
char (&sized(long))[2];
int (*handler(int))(int);
template <class T, unsigned N> unsigned lengthOf(T (&array)[N]);
template <class T, unsigned N> unsigned lengthOf(T (&array)[N]) { return N; }
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};
template <> struct Rank<0>;
int last(int &given...) { return given; }

template <class T> struct Tree { struct Node; using Key = T; };
template <class T> struct Tree<T>::Node : std::vector<Key> {};

// The first parameter rules the template out of a copy, where its default argument would be an error.
struct Named {
  template <class... I, class = std::tuple_element_t<0, std::tuple<I...>>> Named(const char *, I...) {}
  Named() {}
  Named(const Named &) {}
};

std::ostream nowhere(nullptr);

int main() {
  EXPECT(inner::levelAnd(0) == 11 && inner::call(Probed()) == 7 && std::is_pointer_v<inner::Twice<int>>);
  EXPECT(hasAddress<Open> && hasAddress<Other> && !hasAddress<Closed> && !hasAddress<Both>);
  int (*chosen)(int *) = overloaded;
  EXPECT(chosen(nullptr) == 2 && promises(quiet) && !promises(loud) && passedOn(Counted()).moves == 1);
  int caught = 0;
  try { Holder holder; } catch (int) { caught++; }
  try { new (5) Pooled; } catch (int) { caught++; }
  EXPECT(caught == 2 && freedWith == 5);
  delete[] new Sized[3];
  EXPECT(freedWith == 4 * sizeof(long));

  Shared shared;
  Second *second = &shared;
  Joined *joined = &shared;
  EXPECT(second->self() == second && joined->self() == joined && shared.self() == &shared);
  long (Joined::*method)() = &Second::twice;
  long Joined::*field = &Second::b;
  long Second::*none = nullptr;
  EXPECT((joined->*method)() == 4 && joined->*field == 2 && second->*static_cast<long Second::*>(field) == 2);
  EXPECT((field = none) == nullptr);

  Statics statics[3];
  int at = 0;
  EXPECT(statics[at++].get() == 1 && statics[at++].four == 4 && at == 2);
  Bits bits{1, 7};
  auto &[low, high] = bits;
  high = 9;
  EXPECT(bits.high == 9 && low == 1 && left + right == 3 && (Reflected{1, 2}.*Reflected::second) == 2);
  Callable callable;
  EXPECT(callable(1) == 1 && callable(1.0) == 2 && callable.named()(0) == 2);
  EXPECT((sum<{3, 4}>() == 7) && "xy"_first == 'x');

  int listed[](1, 2, 3);
  int *made = new int[]{4, 5};
  if (int length __attribute__((unused)) = lengthOf(listed)) [[vendor::hint(1)]] made[0] = length;
  EXPECT(made[0] == 3 && made[1] == 5 && sizeof sized(0) == 2 && last(at, 1) == 2);
  delete[] made;
  Named named("a", 1), copied(named), plain;
  int periods[at + 1] = {4, 5};
  double table[at][at] = {{0}};
  EXPECT(periods[1] == 5 && periods[2] == 0 && table[1][1] == 0);
  nowhere << std::endl
              << 1;
  std::vector<bool> flags;
  flags.resize(2);
  EXPECT(!flags[1] && Tree<int>::Node().empty());
  return verdict();
}
