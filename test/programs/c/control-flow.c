/* Every statement, and the cleanups that jumps must run. */
#include <setjmp.h>
#include <string.h>
#include "expect.h"

static char trace[64];
static void note(char *mark) { strncat(trace, mark, 1); }
#define GUARD(name) __attribute__((cleanup(note))) char name = #name[0]

static int traced(const char *wanted) {
  int same = strcmp(trace, wanted) == 0;
  trace[0] = 0;
  return same;
}

static void unrolled_copy(char *to, const char *from, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
  case 0: do { *to++ = *from++;
  case 3:      *to++ = *from++;
  case 2:      *to++ = *from++;
  case 1:      *to++ = *from++;
          } while (--rounds > 0);
  }
}

static int classify(long value) {
  int result = 0;
  switch (value) {
    int hidden;
  default: result += 1;
  case -5: result += 10; break;
  case 'a' ... 'f': return 2;
  case 1000 ... 4000000000: hidden = 3; return hidden;
  case 7: if (result) { case 8: result = 80; } else result = 70;
  }
  return result;
}

static int unsigned_cases(unsigned value) {
  switch (value) { case 0xffffffffu: return 1; case 0x80000000u ... 0xfffffff0u: return 2; }
  switch (value) {}
  return 0;
}

static int leave(int how) {
  GUARD(a);
  for (GUARD(b); how < 10; how += 10) {
    GUARD(c);
    switch (how) {
    case 0: { GUARD(d); break; }
    case 1: { GUARD(e); continue; }
    case 2: return (int)strlen(trace);
    case 3: goto out;
    }
    if (how == 4) break;
    note("-");
  }
  note("+");
out:
  return -1;
}

static void repeat(void) {
  int turns = 0;
  GUARD(x);
again:;
  GUARD(y);
  if (++turns < 3) goto again;
}

static int into_blocks(int n) {
  int sum = 0, i = 5;
  if (n) goto inside;
  for (i = 0; i < 8; i++) {
    sum += 100;
    if (0) { inside: sum += 1; }
  }
  return sum;
}

static int interpret(const unsigned char *code) {
  static void *const table[] = {&&stop, &&add, &&twice};
  int value = 0;
  goto *table[*code++];
add: value += 3; goto *table[*code++];
twice: value *= 2; goto *(*code++ ? &&add : &&stop);
stop: return value;
}

#define E1(n) else if (x == (n)) r = (n) + 1;
#define E4(n) E1(n) E1(n + 1) E1(n + 2) E1(n + 3)
#define E16(n) E4(n) E4(n + 4) E4(n + 8) E4(n + 12)
static int long_chain(int x) {
  int r;
  if (x < 0) r = 0;
  E16(0) E16(16) E16(32) E16(48)
  else r = -1;
  return r;
}

static jmp_buf target;
static _Noreturn void bail(int code) { longjmp(target, code); }
static int started;
__attribute__((constructor(200))) static void second(void) { started = started * 10 + 2; }
__attribute__((constructor(150))) static void first(void) { started = started * 10 + 1; }

int main(void) {
  for (int count = 1; count < 10; count++) {
    char buffer[12] = {0};
    unrolled_copy(buffer, "abcdefghijk", count);
    EXPECT(strlen(buffer) == count && buffer[count - 1] == 'a' + count - 1);
  }
  EXPECT(classify(0) == 11 && classify(-5) == 10 && classify('c') == 2 && classify(3999999999) == 3);
  EXPECT(classify(4000000001) == 11 && classify(7) == 70 && classify(8) == 80);
  EXPECT(unsigned_cases(-1) == 1 && unsigned_cases(-16) == 2 && unsigned_cases(-15) == 0 && unsigned_cases(4) == 0);
  EXPECT(leave(0) == -1 && traced("d-cb+a"));
  EXPECT(leave(1) == -1 && traced("ecb+a"));
  EXPECT(leave(2) == 0 && traced("cba"));
  EXPECT(leave(3) == -1 && traced("cba"));
  EXPECT(leave(4) == -1 && traced("cb+a"));
  repeat();
  EXPECT(traced("yyyx"));
  EXPECT(into_blocks(0) == 800 && into_blocks(1) == 201);
  EXPECT(interpret((const unsigned char[]){1, 1, 2, 1, 0}) == 15);
  EXPECT(long_chain(3) == 4 && long_chain(50) == 51 && long_chain(64) == -1);

  int calls = 0, i = 0;
  EXPECT((calls++ && calls++) == 0 && (calls++ || calls++) == 1 && calls == 2);
  do { if (i++ < 2) continue; break; } while (1);
  EXPECT(i == 3);
  for (i = 0;; i++) calls += ({ if (i == 4) break; i; });
  EXPECT(calls == 8 && (i ?: 9) == 4);

  volatile int tries = 0;
  if (setjmp(target) < 3) bail(++tries);
  EXPECT(tries == 3 && started == 12);
  return verdict();
}
