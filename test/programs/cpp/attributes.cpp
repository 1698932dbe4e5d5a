// Attributes that bear on layout, and on when constructors and cleanups run.
#include <cstddef>
#include <cstring>
#include <string>
#include <type_traits>

#include "../c/expect.h"

struct Empty {};
struct Other {};
struct Before {
  [[no_unique_address]] Empty e;
  int x;
};
struct After {
  char c;
  [[no_unique_address]] Empty e;
  After(char c, Empty e) : c(c), e(e) {}
};
struct Twice {
  [[no_unique_address]] Empty a, b;
  [[no_unique_address]] Other o;
  char c;
};
struct AllEmpty {
  [[no_unique_address]] Empty a;
  [[no_unique_address]] Other o;
};
struct Derived : Empty {
  int x;
  [[no_unique_address]] Empty e;
};
struct Padded {
  Padded(int i) : i(i), c('p') {}
  int i;
  char c;
};
struct InPadding {
  [[no_unique_address]] Padded p;
  char d;
};
struct Last {
  int x;
  [[no_unique_address]] Empty e;
};
template <class Function> struct Holder {
  long value;
  [[no_unique_address]] Function function;
};
static_assert(sizeof(Before) == 4 && sizeof(After) == 1 && sizeof(Twice) == 2 && sizeof(Derived) == 8);
static_assert(std::is_empty<AllEmpty>::value && sizeof(InPadding) == 8 && offsetof(Twice, b) == 1);

Last constant = {-1, {}};
constexpr Last folded = {5, {}};
static_assert(folded.x == 5);
[[gnu::noinline]] Last passed(Last last) { return {last.x + 1, last.e}; }

char order[8];
struct Note {
  Note(const char *letter) { std::strcat(order, letter); }
};
Note last("d");
Note late __attribute__((init_priority(300)))("c");
[[gnu::init_priority(200)]] Note early("a");
__attribute__((constructor(250))) static void between() { std::strcat(order, "b"); }

#pragma pack(push, 1)
template <class T> struct Packed {
  char c;
  T t;
};
struct PackedBases : After, Last {
  virtual void f() {}
};
#pragma pack(pop)
struct __attribute__((packed)) Spared {
  char c;
  Padded p;
};
static_assert(sizeof(PackedBases) == 13 && sizeof(Spared) == 12);
void absent() __attribute__((weak));
const char *text = R"(
#pragma pack(1)
)";

using Wide [[gnu::aligned(32)]] = int;
enum __attribute__((mode(QI))) Small { small };
struct Statics {
  alignas(256) static inline char c;
  static inline char d;
  alignas(256) static inline char e;
};
static void clear(std::string *s) { std::strcpy(order, s->c_str()); }

int main() {
  EXPECT(std::strcmp(order, "abcd") == 0 && !absent);
  {
    std::string s __attribute__((cleanup(clear))) = "gone";
  }
  EXPECT(std::strcmp(order, "gone") == 0);

  Empty filled;
  std::memset(static_cast<void *>(&filled), 0x55, 1);
  After after('a', filled);
  after.e = filled;
  Twice twice = {{}, {}, {}};
  InPadding in = {Padded(1), 'd'};
  in.p = Padded(2);
  EXPECT(after.c == 'a' && twice.c == 0 && &twice.a != &twice.b && in.d == 'd' && in.p.i == 2);
  EXPECT(constant.x == -1 && passed({6, filled}).x == 7);

  auto square = [](long x) { return x * x; };
  Holder<decltype(square)> holder{9, square};
  static_assert(sizeof holder == 8);
#pragma acc serial copy(holder)
  holder.value = holder.function(holder.value);
  EXPECT(holder.value == 81);

  EXPECT(sizeof(Packed<int>) == 5 && alignof(Wide) == 32 && sizeof(Small) == 1);
  char *volatile addresses[] = {&Statics::c, &Statics::d, &Statics::e};
  EXPECT(std::size_t(addresses[0]) % 256 == 0 && std::size_t(addresses[2]) % 256 == 0);
  return verdict();
}
