// Templates, constant expressions and lambdas, and the readings that only scope can tell apart.
#include <cstdio>
#include <initializer_list>
#include <type_traits>
#include <utility>

static int failures;
#define EXPECT(...) ((__VA_ARGS__) ? (void)0 : (void)(failures++, std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__)))

template <class T> int rank(T) { return 0; }
template <class T> int rank(T *) { return 1; }
template <class T> int rank(const T *) { return 2; }
template <> int rank(char) { return 3; }
int rank(long) { return 4; }
template <class T, int N> constexpr int lengthOf(T (&)[N]) { return N; }
template <class R, class T> R narrow(T value) { return static_cast<R>(value); }
template <class T> int forwarded(T &&) { return std::is_lvalue_reference<T>::value; }
template <class T> auto sized(const T &c, int) -> decltype(c.size()) { return c.size(); }
template <class T> int sized(const T &, ...) { return -1; }
template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> int half(T x) { return x / 2; }
template <class T, std::enable_if_t<!std::is_integral_v<T>> * = nullptr> int half(T) { return -1; }
template <double (*F)(double)> double twice(double x) { return F(F(x)); }
double square(double x) { return x * x; }

int visible(long) { return 1; }
template <class T> int early(T x) { return visible(x); }
int visible(int) { return 2; }

template <class T> struct Outer { struct Inner; };
template <class T> struct Outer<T>::Inner { T value = 4; };
#pragma pack(push, 1)
template <class T> struct Tight { char c; T value; };
#pragma pack(pop)

template <class T, int N = 2> class Stack {
  T items[N];
  int count = 0;

public:
  using value_type = T;
  static int made;
  struct Cursor { const T *at; T operator*() const { return *at; } };
  Stack() { made++; }
  void push(const T &item);
  template <class U> U topAs() const;
  int size() const { return count; }
  Cursor bottom() const { return {items}; }
  void neverUsed() { T::missing(); }
  friend bool operator==(const Stack &a, const Stack &b) { return a.count == b.count; }
};
template <class T, int N> int Stack<T, N>::made = 10;
template <class E, int M> void Stack<E, M>::push(const value_type &item) { items[count++] = item; }
template <class T, int N> template <class U> U Stack<T, N>::topAs() const { return U(items[count - 1]); }

template <class T> struct Depth { static constexpr int value = 0; };
template <class T> struct Depth<T *> { static constexpr int value = 1 + Depth<T>::value; };
template <class T, int N> struct Depth<Stack<T, N>> { enum { value = 100 * N }; };
template <> struct Depth<void> { static const int value = -10; };
template <class, class = void> struct HasValueType : std::false_type {};
template <class T> struct HasValueType<T, std::void_t<typename T::value_type>> : std::true_type {};
template <template <class, int> class C> struct Apply { C<char, 1> held; };
template <class T> constexpr T pi = T(3.25);
template <> constexpr int pi<int> = 4;
template <unsigned N> struct Factorial { static const unsigned long value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const unsigned long value = 1; };
template <auto V> struct Constant { static constexpr auto value = V; };

template <class D> struct Counter { int next() { return static_cast<D *>(this)->step() + 1; } int shadow() { return 1; } };
int shadow() { return 2; }
template <class T> struct Stepper : Counter<Stepper<T>> { T step() { return shadow() + this->shadow(); } };

template <class... Ts> int sum(Ts... xs) { return (xs + ... + 0); }
template <class... Ts> int digits(Ts... xs) { int n = 0; ((n = 10 * n + xs), ...); return n; }
template <class... Ts> int leftwards(Ts... xs) { return (... - xs); }
template <class T> T largest(T x) { return x; }
template <class T, class... Ts> T largest(T x, Ts... rest) { T other = largest(rest...); return x > other ? x : other; }
template <class F, class... As> decltype(auto) call(F &&f, As &&...as) { return f(std::forward<As>(as)...); }
template <std::size_t... Is> int weigh(const int *a, std::index_sequence<Is...>) { return sum((a[Is] * int(Is))...); }
template <class... Fs> struct Overloaded : Fs... { using Fs::operator()...; };
template <class... Fs> Overloaded(Fs...) -> Overloaded<Fs...>;
template <class T> struct Box { T value; Box(T value) : value(value) {} };

template <class T> constexpr int describe(T x) {
  if constexpr (std::is_pointer_v<T>) return 1 + describe(*x);
  else return 0;
}

constexpr int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
struct Table {
  int squares[5] = {};
  constexpr Table() { for (int i = 0; i < 5; ++i) squares[i] = i * i; }
  constexpr const int &operator[](int i) const { return squares[i]; }
};
constexpr Table table;
constexpr int lengthOfText(const char *s) { int n = 0; while (*s++) n++; return n; }
static_assert(fibonacci(10) == 55 && table[3] == 9 && lengthOfText("four") == 4 && Factorial<10>::value == 3628800);
static_assert(Depth<int **>::value == 2 && Depth<void *>::value == -9 && Depth<Stack<int, 3> *>::value == 301);
static_assert(HasValueType<Stack<int>>::value && !HasValueType<int>() && Constant<'a'>::value == 97);
class Sealed { Sealed(int); };
static_assert(!std::is_constructible_v<Sealed, int> && std::is_same_v<decltype(table.squares), int[5]>);
constexpr unsigned limit = 7;
template <auto &Object> constexpr auto addressOf() { return &Object; }
static_assert(addressOf<limit>() == &limit);
constexpr long double operator""_km(long double x) { return 1000 * x; }

void templates() {
  int numbers[3] = {5, 6, 7};
  const int *fixed = numbers;
  EXPECT(rank(1) == 0 && rank(numbers) == 1 && rank(fixed) == 2 && rank('a') == 3 && rank(1L) == 4 && rank<>(1L) == 0);
  EXPECT(lengthOf(numbers) == 3 && narrow<int>(2.5) == 2 && forwarded(numbers[0]) && !forwarded(1));
  EXPECT(early(1) == 1 && Outer<int>::Inner().value == 4 && sizeof(Tight<int>) == 5);
  Stack<double> stack, other;
  stack.push(2.5);
  EXPECT(stack.topAs<int>() == 2 && *stack.bottom() == 2.5 && Stack<double>::made == 12 && !(stack == other));
  EXPECT(sized(stack, 0) == 1 && sized(3, 0) == -1 && half(9) == 4 && half(9.0) == -1 && twice<square>(2) == 16);
  EXPECT(Apply<Stack>().held.size() == 0 && pi<double> == 3.25 && pi<int> == 4 && Stepper<int>().next() == 4);
  EXPECT(sum() == 0 && sum(1, 2, 3) == 6 && digits(1, 2, 3) == 123 && leftwards(9, 2, 3) == 4 && largest(2, 8, 3) == 8);
  EXPECT(weigh(numbers, std::make_index_sequence<3>()) == 20 && describe(&fixed) == 2 && Box(2.5).value == 2.5);
  EXPECT(sizeof(char[fibonacci(6)]) == 8 && 1.5_km == 1500);
}

struct Scaler {
  int factor = 3;
  auto byPointer() { return [this](int x) { return factor * x; }; }
  auto byCopy() { return [*this](auto x) { return factor * x; }; }
};

void lambdas() {
  int a = 1, b = 2, row[2] = {3, 4};
  const int fixed = 5;
  auto copies = [=] { return a + row[1] + fixed; };
  auto refers = [&, b](int by) { a += by * b; };
  auto counts = [n = a + 1]() mutable { return n++; };
  auto nested = [&](int x) { return [=, &b] { return b += x + a; }; };
  auto generic = [&a](const auto &x, auto... rest) -> int { return a + x + sum(rest...); };
  refers(2), row[1] = 0;
  EXPECT(copies() == 10 && a == 5 && counts() == 2 && counts() == 3 && nested(1)() == 8 && generic(1.0, 2, 3) == 11);
  int (*plain)(int) = [](int x) { return x + fixed; };
  call([](int &x) -> int & { return x; }, a) = 0;
  EXPECT(plain(1) == 6 && a == 0);
  Scaler scaler;
  auto pointing = scaler.byPointer();
  auto copied = scaler.byCopy();
  scaler.factor = 4;
  EXPECT(pointing(2) == 8 && copied(0.5) == 1.5);
  Overloaded visit{[](int) { return 1; }, [b](const char *) { return b; }};
  auto recursive = [](auto &self, int n) -> int { return n ? n * self(self, n - 1) : 1; };
  EXPECT(visit(0) == 1 && visit("") == 8 && recursive(recursive, 4) == 24);

  struct Point { int x; double y; } points[] = {{1, 2}, {3, 4}};
  for (auto &[x, y] : points) y += x;
  auto [first, second] = std::make_pair(points[1].y, 'c');
  for (int k : {1, 2}) a += k;
  if (auto [p, q] = row; p > q) a += p;
  EXPECT(first == 7 && second == 'c' && a == 6);
}

namespace asTemplate {
template <int N> int a(int x) { return N + x; }
constexpr int b = 10;
typedef int T;
int run(int c) {
  T *p = &c, (q) = 1;
  T(r) = (T)-c;
  return a < b > (c) + *p + q + r + (T)(2.5) * 2;
}
} // namespace asTemplate

namespace asValues {
int a = 1, b = 10, T = 3;
struct Holder { int n; Holder(int n) : n(n) {} };
int run(int c) {
  Holder h(T), g(T * c);
  T *c;
  return (a < b == b > (c)) + (T)-c + h.n + g.n + (h.n < b && b > (c));
}
} // namespace asValues

int main() {
  templates();
  lambdas();
  EXPECT(asTemplate::run(2) == 17 && asValues::run(2) == 12);
  if (failures == 0) std::puts("PASS");
  return failures;
}
