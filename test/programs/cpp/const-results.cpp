// A class returned as const stays const for overloading, and is still built in place.
#include <string>
#include <type_traits>
#include <vector>
#include "../c/expect.h"

static int copies, moves, alive;
struct Probe {
  int value;
  Probe(int value) : value(value) { alive++; }
  Probe(const Probe &other) : value(other.value) { copies++, alive++; }
  Probe(Probe &&other) : value(other.value) { moves++, alive++; }
  Probe &operator=(const Probe &other) { return value = other.value, copies++, *this; }
  Probe &operator=(Probe &&other) { return value = other.value, moves++, *this; }
  ~Probe() { alive--; }
  bool is_const() { return false; }
  bool is_const() const { return true; }
  const Probe operator+(int more) const { return value + more; }
};
struct Plain {
  int value;
  bool is_const() { return false; }
  bool is_const() const { return true; }
};

static const Probe made(int value) { return Probe(value); }
static const Probe named(int value) {
  Probe local(value);
  return local;
}
static Probe passed_on() { return made(4); }
static const auto deduced() { return Probe(5); }
static auto decayed() { return made(6); }
static const Plain plain() { return {7}; }
static const std::string word() { return "word"; }
static bool binds_const(Probe &&) { return false; }
static bool binds_const(const Probe &) { return true; }
static int by_value(Probe given) { return given.value; }
template <class T> static bool forwards_const(T &&given) { return given.is_const(); }

int main(int count, char **) {
  EXPECT(made(1).is_const() && (Probe(1) + 1).is_const() && deduced().is_const() && plain().is_const());
  EXPECT(!passed_on().is_const() && !decayed().is_const());
  EXPECT(binds_const(made(1)) && forwards_const(made(1)) && forwards_const(plain()));
  EXPECT((std::is_same<decltype(made(1)), const Probe>::value));
  {
    auto first = made(1);
    Probe second = named(2), third{made(3)}, fourth(made(4)), fifth = count ? made(5) : made(0);
    const Probe &kept = made(6);
    EXPECT(!first.is_const() && by_value(made(7)) == 7);
    EXPECT(alive == 6);
    EXPECT(first.value + second.value + third.value + fourth.value + fifth.value + kept.value == 21);
    EXPECT(copies == 0 && moves == 0);
    first = made(8);
    EXPECT(first.value == 8 && copies == 1 && moves == 0);
  }
  EXPECT((count ? made(1) : made(2)).is_const() && (count ? made(1) : Probe(2)).value == 1);
  Plain copy = plain();
  copy = count ? plain() : copy;
  const Probe (*pointer)(int) = made;
  std::vector<std::string> words{word()};
  words.push_back(word() + word());
  EXPECT(copy.value == 7 && pointer(9).value == 9 && words[1].size() == 8);
  EXPECT(alive == 0);
  return verdict();
}
