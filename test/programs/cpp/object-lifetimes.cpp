// Each object is built in place once, and destroyed once on every way out.
#include <cstring>
#include "../c/expect.h"

static char trace[64];
static void note(char mark) { std::strncat(trace, &mark, 1); }
static bool traced(const char *wanted) {
  bool same = std::strcmp(trace, wanted) == 0;
  if (!same) puts(trace);
  trace[0] = 0;
  return same;
}

// Its name is noted in lower case when it is made, and in upper case when it is destroyed.
struct Noisy {
  Noisy *self = this;
  char name;
  Noisy(char n) : name(n) { note(name); }
  Noisy(const Noisy &other) : name(other.name + 1) { note(name); }
  ~Noisy() { note(self == this ? name - 'a' + 'A' : '?'); }
  explicit operator bool() const { return name != 'z'; }
};

static Noisy make(char name) { return Noisy(name); }
static Noisy choose(bool first) { return first ? make('a') : Noisy('b'); }
static char take(Noisy n, const Noisy &m) { return n.name == m.name ? '=' : '!'; }

static int leave(int how) {
  Noisy a('a');
  int turn = 0;
  while (Noisy b = turn++ < 2 ? 'b' : 'z') {
    Noisy c('c');
    if (how == 0) continue;
    if (how == 1) break;
    if (how == 2) goto out;
    return Noisy('d').name;
  }
out:
  return 0;
}

struct Empty {};
struct Base {
  Base() {}
  long wide = 1;
  char narrow = 2;
};
struct Packed : Empty, Base { char in_padding = 3; };
struct Holder { Noisy items[2]; int count; };

int main() {
  { Noisy kept = choose(false); const Noisy &extended = make('c'); note('-'); }
  EXPECT(traced("bc-CB"));
  for (int i = 0; i < 2; i++) (void)(i && make('a') ? Noisy('b').name : Noisy('c').name);
  EXPECT(traced("cCabBA"));
  { Noisy a('a'); note(take(a, a)); }
  EXPECT(traced("ab!BA"));
  EXPECT(leave(0) == 0 && traced("abcCBbcCBzZA") && leave(1) == 0 && traced("abcCBA"));
  EXPECT(leave(2) == 0 && traced("abcCBA") && leave(3) == 'd' && traced("abcdDCBA"));
  { Holder h{{'a', make('c')}}; Holder copy = h; EXPECT(copy.count == 0); }
  EXPECT(traced("acbdDBCA"));

  Packed p;
  Base b;
  b.narrow = 9;
  static_cast<Base &>(p) = b;
  static_cast<Empty &>(p) = Empty();
  EXPECT(sizeof p == 16 && p.wide == 1 && p.narrow == 9 && p.in_padding == 3);
  int x = 1, y = 2;
  (x < y ? x : y) += 10;
  ++(y = 5);
  EXPECT(x == 11 && y == 6);
  return verdict();
}
