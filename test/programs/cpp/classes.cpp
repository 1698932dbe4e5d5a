// Constructors, destructors, copies, inheritance and conversions, with the order in which they run.
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <new>

static int failures;
#define EXPECT(...) ((__VA_ARGS__) ? (void)0 : (void)(failures++, std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__)))

static char trace[256];
static void note(char what, int id) { std::sprintf(trace + std::strlen(trace), "%c%d", what, id); }
static bool traced(const char *expected) {
  bool same = std::strcmp(trace, expected) == 0;
  if (!same) std::printf("traced %s\n", trace);
  trace[0] = 0;
  return same;
}

struct Noisy {
  int id;
  Noisy(int id = 0) : id(id) { note('+', id); }
  Noisy(const Noisy &other) : id(other.id) { note('c', id); }
  Noisy(Noisy &&other) noexcept : id(other.id) { note('m', id), other.id = 9; }
  Noisy &operator=(const Noisy &other) { return note('=', id = other.id), *this; }
  ~Noisy() { note('-', id); }
};

Noisy make(int id) { return Noisy(id); }
Noisy pass(Noisy given) { return given; }
Noisy named(int id) {
  if (id == 0) return Noisy(0);
  Noisy result(id);
  return result;
}
struct Holder {
  Noisy own;
  const Noisy &other;
};
int idOf(const Noisy &noisy) { return noisy.id; }

struct Pair {
  Noisy first{1}, second = 2;
};

struct Derived : Noisy {
  Noisy member;
  Derived() : Derived(4) {}
  explicit Derived(int id) : Noisy(id), member(id + 1) {}
  ~Derived() {
    if (id) return;
    note('?', 0);
  }
};

void lifetimes() {
  { Noisy a(1), b = a, c = make(3); }
  EXPECT(traced("+1c1+3-3-1-1"));
  idOf(make(1)), note('.', 0);
  EXPECT(traced("+1.0-1"));
  { const Noisy &kept = make(2); note('.', kept.id); }
  EXPECT(traced("+2.2-2"));
  { const int &inner = make(5).id; note('.', inner); }
  EXPECT(traced("+5.5-5"));
  { Noisy moved = pass(make(1)); }
  EXPECT(traced("+1m1-9-1"));
  { Noisy inPlace = named(1), early = named(0); }
  EXPECT(traced("+1+0-0-1"));
  { Holder holder{Noisy(1), Noisy(2)}; note('.', 0); }
  EXPECT(traced("+1+2.0-1-2"));
  for (const Noisy &each : {Noisy(1), Noisy(2)}) note('.', each.id);
  EXPECT(traced("+1+2.1.2-2-1"));
  for (int i = 0; i < 3; i++) {
    Noisy each(i);
    if (i == 0) continue;
    if (i == 1) break;
  }
  EXPECT(traced("+0-0+1-1"));
  { Pair p, q = p; q = p; }
  EXPECT(traced("+1+2c1c2=1=2-2-1-2-1"));
  { Pair partly{7}; Noisy row[3] = {1}; }
  EXPECT(traced("+7+2+1+0+0-0-0-1-2-7"));
  { Derived d; }
  EXPECT(traced("+4+5-5-4"));
  for (int i = 0; i < 2; i++) i ? idOf(Noisy(1)) : 0;
  EXPECT(traced("+1-1"));
  { bool no = false; Noisy chosen = no ? Noisy(1) : Noisy(2); }
  EXPECT(traced("+2-2"));
  delete[] new Noisy[2]{3};
  EXPECT(traced("+3+0-0-3"));
  alignas(Noisy) char room[sizeof(Noisy)];
  (new (room) Noisy(6))->~Noisy();
  EXPECT(traced("+6-6"));
  for (int i = 0; i < 2; i++) static Noisy once(8);
  EXPECT(traced("+8"));
  { int n = 2; while (Noisy *p = n-- ? new Noisy(n) : nullptr) delete p; }
  EXPECT(traced("+1-1+0-0"));
  for (int n = 0; int left = 3 - n; note('.', left), n++) {
    if (n == 0) continue;
    if (n == 2) break;
  }
  EXPECT(traced(".3.2"));
}

struct Shape {
  virtual ~Shape() { note('~', 0); }
  virtual double area() const = 0;
  virtual Shape *self() { return this; }
  double twice() const { return 2 * area(); }
};
struct Named {
  const char *name = "none";
  virtual ~Named() {}
  virtual int letters() const { return std::strlen(name); }
};
class Square final : public Shape, public Named {
  double side;

public:
  Square(double side) : side(side) { name = "square"; }
  ~Square() override { note('~', 1); }
  double area() const override { return side * side; }
  Square *self() override { return this; }
  int letters() const override { return Named::letters() + int(side); }
};

void inheritance() {
  Shape *shape = new Square(3);
  Named *named = dynamic_cast<Named *>(shape);
  EXPECT(shape->twice() == 18 && named->letters() == 9 && shape->self() == shape);
  EXPECT(static_cast<Square *>(named) == shape && (void *)named != (void *)shape);
  Square *none = nullptr;
  Named *still = none, plain;
  EXPECT(!still && !dynamic_cast<Square *>(&plain));
  delete named;
  EXPECT(traced("~1~0"));

  struct Empty {};
  struct Padded { Padded() {} int a = 1; char b = 2; };
  struct Tail : Empty, Padded { char c = 3; } tail;
  static_cast<Padded &>(tail) = Padded();
  static_cast<Empty &>(tail) = Empty();
  EXPECT(sizeof(Tail) == 8 && tail.a == 1 && tail.c == 3);

  struct Base { int x; Base(int a, int b) : x(a + b) {} int f(int) { return 1; } };
  struct Heir : Base { using Base::Base; using Base::f; int y = 5; int f(double) { return 2; } } heir(1, 2);
  EXPECT(heir.x + heir.y == 8 && heir.f(1) == 1 && heir.f(1.0) == 2);
}

namespace geometry {
enum class Axis : unsigned char { x, y = 4, z };
enum Flags { low = 1, high = 2 };
constexpr Flags operator|(Flags a, Flags b) { return Flags(int(a) | int(b)); }

struct Vec {
  double x, y;
  static int made;
  static constexpr int rank = 2;
  constexpr Vec(double x = 0, double y = 0) : x(x), y(y) {}
  Vec &operator+=(const Vec &o) { return x += o.x, y += o.y, *this; }
  friend Vec operator+(Vec a, const Vec &b) { return a += b; }
  Vec operator-() const { return {-x, -y}; }
  Vec operator++(int) { Vec old = *this; ++x; return old; }
  double &operator[](Axis axis) { return axis == Axis::x ? x : y; }
  double operator()(int scale = rank) const { return scale * (x + y); }
  explicit operator bool() const { return x != 0; }
  int kind() & { return 1; }
  int kind() && { return 2; }
};
int Vec::made = rank * 2;
bool operator==(const Vec &a, const Vec &b) { return a.x == b.x && a.y == b.y; }
double length(const Vec &v) { return v.x + v.y; }
} // namespace geometry

struct Meters {
  double value;
  operator double() const { return value; }
};
struct Handle {
  geometry::Vec *target;
  geometry::Vec *operator->() const { return target; }
};
struct Variant {
  int &counter;
  mutable int reads = 0;
  union { int whole; float real; };
  unsigned bits : 3;
  Variant(int &counter) : counter(counter), real(1.5f), bits(9) {}
  float get() const { return reads++, counter++, real; }
};

int which(int) { return 1; }
int which(long) { return 2; }
int which(double) { return 3; }
int which(const char *) { return 4; }
int which(bool) { return 5; }
int which(const void *) { return 6; }
int bound(int &) { return 1; }
int bound(const int &) { return 2; }
int bound(int &&) { return 3; }

int later(int a, int b = 2);
int later(int a = 1, int b);
int later(int a, int b) { return 10 * a + b; }

int start = later();
int &alias = start;
Noisy early(start);
extern "C" int abs(int);

void operators() {
  using geometry::Vec;
  Vec a(1, 2), b = a + 3;
  EXPECT(b == Vec(4, 2) && -b == Vec{-4, -2} && b++ == Vec(4, 2) && b.x == 5 && length(b) == 7);
  b[geometry::Axis::z] = 1;
  EXPECT(b() == 12 && b(1) == 6 && b && !Vec() && a.kind() == 1 && Vec().kind() == 2 && Vec::made == 4);
  EXPECT((geometry::low | geometry::high) == 3 && sizeof(geometry::Axis) == 1 && int(geometry::Axis::z) == 5);
  auto grid = new double[2][3]();
  EXPECT(geometry::low - 2 < 0 && sizeof *grid == 24 && grid[1][2] == 0);
  delete[] grid;
  Meters m{2.5};
  EXPECT(m * 2 == 5 && (m > 2 ? m : 0.0) == 2.5 && Handle{&a}->y == 2);
  int count = 0;
  const Variant variant(count), copy = variant;
  EXPECT(copy.get() == 1.5f && count == 1 && copy.reads == 1 && copy.bits == 1);
  EXPECT(which('a') == 1 && which(1L) == 2 && which(1.f) == 3 && which("") == 4 && which(!1) == 5 && which(&a) == 6);
  const int fixed = 1;
  EXPECT(bound(count) == 1 && bound(fixed) == 2 && bound(1) == 3 && bound(1.5) == 3);
  int (*chosen)(double) = which;
  EXPECT(chosen(0) == 3 && ++alias == 13 && start == 13 && abs(-2) == 2);
  (count > 0 ? count : start) = 7;
  EXPECT(count == 7);
}

struct Particle {
  double x, y;
  double moved(int by) const { return x + by; }
  double moved(double) { return -1; }
  void flip() { x = -x; }
};
template <double Particle::*Member> double fixedPart(const Particle &p) { return p.*Member; }
template <class C, class R, class... As> R apply(const C &c, R (C::*method)(As...) const, As... as) { return (c.*method)(as...); }
template <class C, class T> T part(const C *c, T C::*member) { return c->*member; }
double Particle::*unset;

void memberPointers() {
  Particle p{1, 2}, *q = &p;
  double Particle::*axes[3] = {&Particle::x, &Particle::y};
  q->*axes[1] += 3 * p.*axes[0];
  EXPECT(p.y == 5 && axes[0] && !axes[2] && unset == nullptr && axes[0] != axes[1] && (unset = axes[1]) == &Particle::y);
  double (Particle::*moved)(int) const = &Particle::moved;
  auto flip = &Particle::flip;
  (q->*flip)();
  EXPECT((p.*moved)(3) == 2 && apply(p, moved, 1) == 0 && fixedPart<&Particle::y>(p) == 5 && part(q, unset) == 5);
  int (Named::*letters)() const = &Named::letters;
  EXPECT((Square(2).*letters)() == 8 && sizeof letters == 16);
}

int main() {
  EXPECT(traced("+12"));
  lifetimes();
  inheritance();
  operators();
  memberPointers();
  if (failures == 0) std::puts("PASS");
  return failures;
}
