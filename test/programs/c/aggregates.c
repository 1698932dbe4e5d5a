/* Records, unions, bit-fields, variable-length arrays, and their initializers. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>
#include "expect.h"

struct point { int x, y; };
struct node { struct node *next; struct list *owner; double weight; };
struct list { struct node head; char name[6]; };
union word { unsigned char bytes[8]; double real; struct { short low; int high; }; const char *text; };
struct flags { unsigned a : 3; int b : 7; unsigned : 0; _Bool c : 1; long long d : 45; char tail; };
struct __attribute__((packed)) wire { char tag; int length; double values[2]; unsigned long wide : 61; };
struct wide { _Alignas(64) char first; long second; };
struct flexible { int count; short items[]; };
struct big { long values[40]; };

static struct list ring = {{&ring.head, &ring, 1.5}, "ring"};
static union word words[] = {{{1, 2}}, {.real = 2.0}, {.high = -3}, {.text = "text" + 2}};
static struct flags preset = {5, -9, 1, -(1LL << 44), 't'};
static struct wire message = {'w', 7, {0.5, -0.0}, 123456789012345};
static struct flexible stretched = {3, {10, 20, 30}};
static int sparse[100000] = {1, [50000] = 2, 3, [99999] = 4};
static double grid[3][4] = {{1, 2}, [2] = {[3] = -1.0 / 0.0}};
static const char *names[] = {"zero", "one", 0, ring.name + 1};
static char table[3][4] = {"ab", "abcd"};
static wchar_t wide_text[] = L"a\x1234";
static uintptr_t where = (uintptr_t)&sparse[2];
static long double precise[] = {0.1L, -2};
static _Complex float turn = 1.0f - 2.0fi;
static _Bool truths[] = {0, 7, 0};
static _Thread_local int per_thread = 11;
#define P4(n) {n, -(n)}, {n + 1, 0}, {n + 2, 2}, {n + 3, 3}
#define N4(n) {0, &ring, n}, {&ring.head, 0, n + 1}, {0, 0, n + 2}, {0, &ring, n + 3}
#define X4(m, n) m(n), m(n + 4), m(n + 8), m(n + 12)
static struct node many[] = {X4(N4, 0), X4(N4, 16), X4(N4, 32), X4(N4, 48)};

static struct point swapped(struct point p) { return (struct point){p.y, p.x}; }
static struct big doubled(struct big b) {
  for (int i = 0; i < 40; i++) b.values[i] *= 2;
  return b;
}
static struct point shared = {1, 2};
static int bump(void) { return ++shared.y, 0; }
static int first_of(struct point p, int ignored) { return p.x + ignored; }

static double trace(int n, double m[n][n]) {
  double sum = 0;
  for (double (*row)[n] = m; row < m + n; row++) sum += (*row)[row - m];
  return sum;
}

static void variable_arrays(int n) {
  double m[n][n];
  int cube[2][n][3];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) m[i][j] = 10 * i + j, cube[1][i][j % 3] = i;
  typedef char row[n++];
  EXPECT(trace(4, m) == 66 && sizeof m == 128 && sizeof cube[0] == 48 && sizeof(row) == 4 && n == 5);
  EXPECT(((int *)cube)[12 + 9 + 2] == 3 && &cube[1] - &cube[0] == 1);
  /* The stack would overflow if a turn did not free its array. */
  for (int turn = 0; turn < 4000; turn++) {
    volatile char scratch[n * 4000];
    scratch[turn] = 1;
    if (turn % 2) continue;
  }
}

int main(void) {
  EXPECT(ring.head.next->owner == &ring && ring.head.weight == 1.5 && !strcmp(names[3], "ing") && !names[2]);
  EXPECT(words[0].bytes[1] == 2 && words[1].bytes[7] == 0x40 && words[2].high == -3 && *words[3].text == 'x');
  EXPECT(preset.a == 5 && preset.b == -9 && preset.c && preset.d == -(1LL << 44) && preset.tail == 't');
  EXPECT(message.length == 7 && 1 / message.values[1] < 0 && message.wide == 123456789012345);
  EXPECT(stretched.items[2] == 30 && sparse[50001] == 3 && sparse[99999] == 4 && sparse[1] == 0);
  EXPECT(grid[0][1] == 2 && grid[1][0] == 0 && grid[2][3] < -1e308 && !memcmp(table, "ab\0\0abcd\0\0\0", 12));
  EXPECT(wide_text[1] == 0x1234 && where == (uintptr_t)(sparse + 2) && precise[0] * 10 == 1 && precise[0] != 0.1);
  EXPECT(__imag__ turn == -2 && truths[1] == 1 && ++per_thread == 12);
  EXPECT(many[63].weight == 63 && many[63].owner == &ring && many[37].next == &ring.head && !many[38].next);

  struct flags f = {.b = 63, .d = 1};
  EXPECT((f.a = 13) == 5 && ++f.b == -64 && f.b-- == -64 && f.b == 63 && (f.c = 2) == 1 && (f.d <<= 44) < 0);
  EXPECT(f.a == 5 && f.tail == 0 && (f.a -= 6) == 7 && f.a - 8 < 0);
  struct wire w[2] = {message, {.values = {3, 4}}};
  w[1].wide = -1;
  w[1].values[1] += w[0].values[0];
  EXPECT(w[1].wide == (1UL << 61) - 1 && w[1].values[1] == 4.5 && w[0].tag == 'w' && sizeof w == 58);
  struct wide aligned[2];
  EXPECT((uintptr_t)&aligned[1] % 64 == 0 && (char *)&aligned[1].second - (char *)aligned == 72);

  union word u = {.real = 1.0}, v;
  v = u;
  v.bytes[7] |= 0x80;
  EXPECT(v.real == -1.0 && u.real == 1.0);
  struct point p = {3, 4}, q, r;
  p = swapped(p);
  q = r = (struct point){p.y, p.x};
  EXPECT(p.x == 4 && q.x == 3 && r.y == 4 && swapped(swapped(q)).y == 4 && (p.x ? q : p).x == 3 && (q = p).y == 3);
  EXPECT(first_of(shared, bump()) == 1 && shared.y == 3);
  struct big b = {{[39] = 21}};
  EXPECT(doubled(b).values[39] == 42 && b.values[39] == 21 && (b = doubled(doubled(b))).values[39] == 84);
  for (int turn = 0; turn < 2; turn++) {
    struct point points[20] = {X4(P4, 0)};
    char text[8] = "hi";
    int *literal = (int[]){turn, 0, 5};
    EXPECT(points[12].y == -12 && points[19].x == 0 && text[7] == 0 && literal[0] == turn && literal[1] == 0);
    points[19].x = text[7] = literal[1] = 1;
  }
  variable_arrays(4);
  return verdict();
}
