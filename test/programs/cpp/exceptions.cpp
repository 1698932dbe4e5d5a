// Exceptions and typeid. devices: host multicore emulator
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <vector>
#include <csetjmp>
#include <cstdlib>
#include "../c/expect.h"

static std::string trail;
static int fuse;

// A capital notes a construction, and a small letter a destruction.
struct Noisy {
  char name;
  Noisy(char given = 'n') : name(given) {
    if (--fuse == 0) throw given;
    trail += char(name - 32);
  }
  Noisy(const Noisy &other) : Noisy(other.name) {}
  ~Noisy() { trail += name; }
};

#define LEAVES(count, expected, ...) \
  do { \
    trail = "", fuse = count; \
    try { __VA_ARGS__; } catch (char) { trail += '!'; } \
    EXPECT(trail == expected); \
  } while (0)

struct Whole : Noisy {
  Noisy first{'f'}, more[2];
  Whole() : Noisy('b') { Noisy local('l'); }
  Whole(int) : Whole() { Noisy late('d'); }
  ~Whole() { trail += '~'; }
  static void *operator new(size_t size) { return trail += '+', malloc(size); }
  static void operator delete(void *memory) { trail += '-', free(memory); }
};
struct Reporting { Noisy part; Reporting() try : part('p') {} catch (char) { trail += '?'; } };
struct Pair { Noisy a, b; };
static Noisy made() { Noisy result('r'); Noisy other('o'); return result; }
static void take(Noisy, const Noisy &) {}
static void once() { static Noisy *kept = new Noisy('s'); (void)kept; }

static void unwinding() {
  LEAVES(3, "ABba!", Noisy a('a'); { Noisy b('b'); Noisy c('c'); });
  LEAVES(4, "BFNnfb!", Whole whole);
  LEAVES(5, "+BFNNnnfb-!", new Whole);
  LEAVES(6, "BFNNLl~nnfb!", Whole whole(1));
  LEAVES(3, "NNnn!", new Noisy[4]);
  LEAVES(3, "ABba!", new Noisy[3]{'a', 'b'});
  LEAVES(2, "Aa!", Pair pair{'a', 'b'});
  LEAVES(2, "Aa!", take('a', 'b'));
  LEAVES(1, "!", const Noisy &bound = Noisy('a'); (void)bound);
  LEAVES(2, "Rr!", made());
  LEAVES(1, "?!", Reporting reporting);
  LEAVES(3, "AAaa!", Noisy a('a'); [a, copy = a] {}());
  LEAVES(1, "!", once());
  LEAVES(0, "S", once(); once());
  LEAVES(2, "Aa!", fuse > 0 && Noisy('a').name == Noisy('b').name);
}

struct Left { int l = 1; virtual ~Left() {} };
struct Right { int r = 2; virtual ~Right() {} };
struct Both : Left, Right {};
struct Secret : private Right {};
struct Failure : std::runtime_error { int code; Failure(int given) : runtime_error("code " + std::to_string(given)), code(given) {} };
enum Colour { red, green };

template <class F> static std::string caught(F work) {
  try {
    try {
      work();
    } catch (const Failure &failure) {
      if (failure.code == 2) throw;
      if (failure.code == 3) throw 3.5;
      return failure.what();
    } catch (Right right) {
      return "right " + std::to_string(right.r);
    } catch (const Right *right) {
      return "pointer " + std::to_string(right->r);
    }
  } catch (const std::out_of_range &) {
    return "range";
  } catch (std::exception &error) {
    return std::string("outer ") + error.what();
  } catch (const char *text) {
    return text;
  } catch (double) {
    return "double";
  } catch (Colour colour) {
    return colour == green ? "green" : "red";
  } catch (...) {
    return "other";
  }
  return "none";
}

static void matching() {
  static Both both;
  EXPECT(caught([] {}) == "none" && caught([] { throw Failure(1); }) == "code 1");
  EXPECT(caught([] { throw Failure(2); }) == "outer code 2" && caught([] { throw Failure(3); }) == "double");
  EXPECT(caught([] { throw both; }) == "right 2" && caught([] { throw &both; }) == "pointer 2");
  EXPECT(caught([] { throw "text"; }) == "text" && caught([] { throw green; }) == "green");
  EXPECT(caught([] { throw 1; }) == "other" && caught([] { throw Secret(); }) == "other");
  EXPECT(caught([] { std::vector<int>(2).at(2); }) == "range" && caught([] { std::stoi("x"); }) == "outer stoi");
  EXPECT(caught([] { std::function<void()>()(); }) == "outer bad_function_call");
  EXPECT(caught([] { Left left; (void)dynamic_cast<Both &>(left); }) == "outer std::bad_cast");
  EXPECT(caught([] { auto owner = std::make_unique<int>(1); throw owner; }) == "other");

  std::exception_ptr kept;
  try { throw Failure(4); } catch (...) { kept = std::current_exception(); }
  EXPECT(caught([=] { std::rethrow_exception(kept); }) == "code 4");

  int rounds = 0;
  for (int i = 0; i < 9; i++) {
    try {
      rounds += i < 2 ? 10 : throw i;
    } catch (int at) {
      if (at == 2) continue;
      if (at == 4) break;
    }
    rounds++;
  }
  EXPECT(rounds == 23 && std::uncaught_exceptions() == 0);
}

static int checked(int value) { return value >= 0 ? value : throw std::domain_error("negative"); }
struct Doubler { int *total; ~Doubler() { *total *= 2; } };
#pragma acc routine seq
int successor(int value);
static int onDevice(int value) {
  int total = value;
  { Doubler doubler{&total}; total = successor(total); }
  return total;
}
int successor(int value) { return value + 1; }

static void aroundConstructs() {
  int values[4] = {};
  try {
    Noisy outer('o');
#pragma acc data copy(values)
    {
      Noisy inner('i');
#pragma acc parallel loop
      for (int i = 0; i < 4; i++) values[i] = onDevice(i);
      checked(-1);
    }
    values[3] = 0;
  } catch (const std::logic_error &) {
    trail += '!';
  }
  EXPECT(trail == "OIio!" && values[3] == 8);
}

template <class T> static void promise() noexcept(sizeof(T) == 1) {}
static jmp_buf afterTerminate;
static void breaksPromise() noexcept { checked(-1); }

static void types() {
  Both both;
  Right &right = both, *none = nullptr;
  EXPECT(typeid(right) == typeid(Both) && typeid(&right) == typeid(Right *) && typeid(const int &) == typeid(1));
  EXPECT(typeid(double).name() == std::string("d") && typeid(Colour[2]).name() == std::string("A2_6Colour"));
  EXPECT(caught([&] { (void)typeid(*none); }) == "outer std::bad_typeid" && dynamic_cast<void *>(&right) == &both);
  EXPECT(noexcept(promise<char>()) && !noexcept(promise<int>()) && noexcept(Both()) && !noexcept(Pair()));
}

int main() {
  unwinding();
  matching();
  trail = "", fuse = 0;
  aroundConstructs();
  types();
  std::set_terminate([] { longjmp(afterTerminate, 1); });
  if (!setjmp(afterTerminate)) EXPECT(caught(breaksPromise) == "not reached");
  return verdict();
}
