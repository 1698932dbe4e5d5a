// Right uses of structures, whose padding, unused members and other bit-fields nothing has written.
#include <stdio.h>
#include <string.h>

typedef struct { char tag; double value; } Padded;
typedef struct { int hit; float distance; } Hit;
typedef struct { char red, green, blue; } Colour;
typedef struct { int count; double items[6]; } List;
typedef struct { unsigned low : 4, high : 4; } Nibbles;

static Padded tagged(int i) {
  Padded made;
  made.tag = i % 2;
  if (made.tag) made.value = i;
  return made;
}

static double value_of(Padded given) { return given.tag ? given.value : 0; }

static Hit traced(int i) {
  Hit made;
  made.hit = i % 2;
  if (made.hit) made.distance = i;
  return made;
}

static Colour reddened(Colour given) {
  given.red = -1;
  return given;
}

static List listed(int i) {
  List made;
  made.count = 1;
  made.items[0] = i;
  return made;
}

int main(void) {
  enum { N = 8 };
  Padded padded[N], copies[N];
  List lists[N];
  Nibbles nibbles[N];
  double sums[N];
#pragma acc parallel loop copyout(padded, lists, nibbles, sums)
  for (int i = 0; i < N; i++) {
    _Alignas(256) char aligned[8] = {0};
    Hit hit = traced(i);
    Colour colour;
    Nibbles own;
    padded[i] = tagged(i);
    lists[i] = listed(i);
    nibbles[i].low = 1;
    own.high = 2;
    nibbles[i].high = own.high;
    sums[i] = value_of(padded[i]) + (hit.hit ? hit.distance : 0) + reddened(colour).red + (unsigned long)aligned % 256;
  }
  memcpy(copies, padded, sizeof padded);
  fwrite(lists, sizeof lists, 1, tmpfile());
  List last = lists[N - 1];
  printf("%g %g %g %d\n", value_of(copies[3]), last.items[0], sums[5], nibbles[2].low + nibbles[2].high);
}
