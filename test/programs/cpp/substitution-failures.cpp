// Access, ambiguous bases and narrowing decide a substitution as they do for g++.
// devices: host
#include <cstdio>
#include <type_traits>
#include <utility>

#define DETECT(name, ...) \
  template <class T, class U = T> auto name(int) -> decltype((void)(__VA_ARGS__), std::true_type()); \
  template <class T, class U = T> std::false_type name(...)
#define HOLDS(...) decltype(__VA_ARGS__(0))::value
DETECT(destroys, std::declval<T &>().~T());
DETECT(hasType, sizeof(typename T::type));
DETECT(calls, std::declval<T &>().run());
DETECT(braces, T{std::declval<U>()});
DETECT(takes300, T{300});

struct Open { typedef int type; void run(); };
class Closed { typedef int type; void run(); ~Closed(); };
struct Kept { ~Kept() = delete; };
struct Heir : Closed {};
class Friendly {
  using type = int;
  Friendly(int);
  void run();
  friend void other();
  template <class T> friend auto peek(T &t) -> decltype(t.run(), typename T::type());
};
template <class T> auto peek(T &t) -> decltype(t.run(), typename T::type());
template <class T, class = void> struct Typed : std::false_type {};
template <class T> struct Typed<T, std::void_t<typename T::type>> : std::true_type {};

static_assert(HOLDS(destroys<Open>) && !HOLDS(destroys<Closed>) && !HOLDS(destroys<Kept>));
static_assert(HOLDS(hasType<Open>) && !HOLDS(hasType<Closed>) && !HOLDS(hasType<Heir>) && !HOLDS(hasType<Friendly>));
static_assert(Typed<Open>::value && !Typed<Closed>::value);
static_assert(HOLDS(calls<Open>) && !HOLDS(calls<Friendly>));
static_assert(!std::is_constructible<Friendly, int>::value && !std::is_constructible<Kept>::value);
static_assert(std::is_same<decltype(peek(std::declval<Friendly &>())), int>::value);

struct Left : Open {};
struct Right : Open {};
struct Twice : Left, Right {};
struct Up : virtual Open {};
struct Down : virtual Open {};
struct Once : Up, Down {};
static_assert(!std::is_convertible<Twice *, Open *>::value && std::is_convertible<Once *, Open *>::value);

static_assert(HOLDS(braces<long, int>) && HOLDS(braces<double, float>) && HOLDS(braces<int, bool>));
static_assert(!HOLDS(braces<int, long>) && !HOLDS(braces<unsigned, int>) && !HOLDS(braces<bool, unsigned char>));
static_assert(!HOLDS(braces<float, double>) && !HOLDS(braces<double, int>) && !HOLDS(braces<int, float>));
static_assert(HOLDS(takes300<short>) && HOLDS(takes300<float>) && !HOLDS(takes300<char>));

int main() { std::puts("PASS"); }
