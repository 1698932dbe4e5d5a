/*
 * A block's threads, each as a fibre. One runs until it must wait for others, so a missing barrier shows as a wrong result, and
 * one that not all threads reach stops the program. The functions named `gpu.*` stand for the intrinsics of the same names.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fenv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "stand-in.h"

#define INTRINSIC(type, name, symbol, ...) type name(__VA_ARGS__) __asm__("gpu." symbol); type name(__VA_ARGS__)

enum { STACK = 2 << 20, POISON = 0xa5, GUARD = 256 };

typedef struct {
  void *stack_pointer;
  enum { READY, AT_BLOCK_BARRIER, AT_WARP_BARRIER, ENDED } state;
  unsigned mask, source;
  int offered, received;
} Thread;

_Alignas(16) char __acc_block_memory[SHARED_BYTES + GUARD];
static Thread threads[MOST_THREADS];
static const Grid *grid;
static unsigned running, count, arrived, block[3];
static char *stacks;
static void *scheduler;
static bool has_trapped;

/* Saves the registers that a call must keep, and goes on with those on another stack. */
void switch_stack(void **from, void *to);
#ifdef __aarch64__
#define KEPT(pair) \
  pair " x19, x20, [sp]; " pair " x21, x22, [sp, 16]; " pair " x23, x24, [sp, 32]; " pair " x25, x26, [sp, 48]; " pair " x27, x28, [sp, 64]; " \
  pair " x29, x30, [sp, 80]; " pair " d8, d9, [sp, 96]; " pair " d10, d11, [sp, 112]; " pair " d12, d13, [sp, 128]; " pair " d14, d15, [sp, 144]; "
__asm__(".text\nswitch_stack: sub sp, sp, 160; " KEPT("stp") "mov x9, sp; str x9, [x0]; mov sp, x1; " KEPT("ldp") "add sp, sp, 160; ret");
enum { FRAME_WORDS = 20, RETURN_WORD = 11 };
#else
__asm__(".text\nswitch_stack: push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15; mov %rsp, (%rdi)\n"
        "mov %rsi, %rsp; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
enum { FRAME_WORDS = 8, RETURN_WORD = 6 };
#endif

static void yield(void) { switch_stack(&threads[running].stack_pointer, scheduler); }

static _Noreturn void fail(const char *why) {
  fprintf(stderr, "stand-in GPU: %s\n", why);
  _Exit(99);
}

#ifdef __aarch64__
/* Every parameter is a word. The first eight go in registers, and the stack starts at the rest. */
void call_with_words(const void *function, uint64_t *words);
__asm__(".text\ncall_with_words: stp x29, x30, [sp, -16]!; mov x29, sp; mov x16, x0; mov sp, x1\n"
        "ldp x0, x1, [sp], 16; ldp x2, x3, [sp], 16; ldp x4, x5, [sp], 16; ldp x6, x7, [sp], 16; blr x16\n"
        "mov sp, x29; ldp x29, x30, [sp], 16; ret");

static void call_kernel(void) {
  /* The kernel's frames go below the words, so those lie well below this frame. */
  uint64_t *words = (uint64_t *)__builtin_frame_address(0) - (grid->argument_bytes / 16 + 256) * 2;
  memcpy(words, grid->arguments, grid->argument_bytes);
  call_with_words(grid->function, words);
}
#else
/* Every parameter is a word, so those after the sixth lie on the stack as a structure does. */
#define CALL_WITH(words)                                                                       \
  if (grid->argument_bytes <= 8 * (6 + words)) {                                               \
    typedef struct { uint64_t word[words]; } Rest;                                             \
    struct { uint64_t r[6]; Rest rest; } all;                                                  \
    memcpy(&all, grid->arguments, grid->argument_bytes);                                       \
    void (*kernel)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, Rest) = (void *)grid->function; \
    return kernel(all.r[0], all.r[1], all.r[2], all.r[3], all.r[4], all.r[5], all.rest);       \
  }

static void call_kernel(void) {
  CALL_WITH(64)
  CALL_WITH(4096)
}
#endif

/* Lets the running warp's lanes in the mask go on, if all are there that have not ended. */
static void release(unsigned mask) {
  Thread *warp = &threads[running / WARP * WARP];
  unsigned present = 0;
  for (unsigned lane = 0; lane < WARP && warp + lane < threads + count; lane++) {
    if (!(mask >> lane & 1) || warp[lane].state == ENDED) continue;
    if (warp[lane].state != AT_WARP_BARRIER || warp[lane].mask != mask) return;
    present |= 1u << lane;
  }
  for (unsigned lane = 0; lane < WARP; lane++) {
    if (!(present >> lane & 1)) continue;
    if (!(present >> warp[lane].source & 1)) fail("a shuffle reads from a lane that has ended");
    warp[lane].received = warp[warp[lane].source].offered;
    warp[lane].state = READY;
  }
}

static void run_thread(void) {
  call_kernel();
  threads[running].state = ENDED;
  release(~0u);
  yield();
}

static void run_block(void) {
  memset(__acc_block_memory, POISON, grid->shared_bytes + GUARD);
  arrived = 0;
  for (unsigned t = 0; t < count; t++) {
    void **top = (void **)(stacks + (t + 1ul) * STACK) - FRAME_WORDS;
    top[RETURN_WORD] = run_thread;
    threads[t] = (Thread){top, READY};
  }
  /* Blocks take turns in which of their threads goes first. */
  for (bool any = true; any && !has_trapped;) {
    any = false;
    for (unsigned turn = 0; turn < count && !has_trapped; turn++) {
      running = block[0] % 2 ? turn : count - 1 - turn;
      if (threads[running].state != READY) continue;
      any = true;
      switch_stack(&scheduler, threads[running].stack_pointer);
    }
  }
  for (unsigned t = 0; t < count && !has_trapped; t++) {
    if (threads[t].state != ENDED) fail("some threads wait at a barrier that others never reach");
  }
  for (int at = 0; at < GUARD; at++) {
    if ((unsigned char)__acc_block_memory[grid->shared_bytes + at] != POISON) fail("a block wrote past its shared memory");
  }
}

bool run_grid(const Grid *given) {
  if (!stacks) stacks = mmap(NULL, (size_t)MOST_THREADS * STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  grid = given;
  count = grid->block[0] * grid->block[1] * grid->block[2];
  has_trapped = false;
  fenv_t hosts;
  fegetenv(&hosts);
  for (block[2] = grid->grid[2]; block[2]-- > 0;)
    for (block[1] = grid->grid[1]; block[1]-- > 0;)
      for (block[0] = grid->grid[0]; block[0]-- > 0 && !has_trapped;) run_block();
  fesetenv(&hosts);
  return !has_trapped;
}

#define REGISTERS(name, x_value, y_value, z_value)                                \
  INTRINSIC(unsigned, name##_x, "read.ptx.sreg." #name ".x", void) { return x_value; } \
  INTRINSIC(unsigned, name##_y, "read.ptx.sreg." #name ".y", void) { return y_value; } \
  INTRINSIC(unsigned, name##_z, "read.ptx.sreg." #name ".z", void) { return z_value; }

REGISTERS(tid, running % grid->block[0], running / grid->block[0] % grid->block[1], running / grid->block[0] / grid->block[1])
REGISTERS(ntid, grid->block[0], grid->block[1], grid->block[2])
REGISTERS(ctaid, block[0], block[1], block[2])
REGISTERS(nctaid, grid->grid[0], grid->grid[1], grid->grid[2])

INTRINSIC(void, block_barrier, "barrier.cta.sync.aligned.all", int number) {
  threads[running].state = AT_BLOCK_BARRIER;
  if (++arrived == count) {
    for (unsigned t = 0; t < count; t++) threads[t].state = READY;
    arrived = 0;
  }
  yield();
}

/* Waits for the lanes in the mask, and gives what the `source` lane offered. */
static int meet(unsigned mask, int offered, unsigned source) {
  Thread *own = &threads[running];
  if (!(mask >> running % WARP & 1) || !(mask >> source & 1)) fail("a lane is not in the mask of its shuffle or barrier");
  *own = (Thread){NULL, AT_WARP_BARRIER, mask, source, offered};
  release(mask);
  yield();
  return own->received;
}

INTRINSIC(void, warp_barrier, "bar.warp.sync", unsigned mask) { meet(mask, 0, running % WARP); }
INTRINSIC(int, shuffle, "shfl.sync.idx.i32", unsigned mask, int value, unsigned lane, int last) { return meet(mask, value, lane % WARP); }
INTRINSIC(int, butterfly, "shfl.sync.bfly.i32", unsigned mask, int value, unsigned bits, int last) { return meet(mask, value, running % WARP ^ bits); }
/* A GPU need never run two lanes together, so no vote follows. */
INTRINSIC(unsigned, active_mask, "activemask", void) { return 1u << running % WARP; }
INTRINSIC(bool, vote, "vote.all.sync", unsigned mask, bool value) { fail("a vote among lanes that are not together"); }
INTRINSIC(float, reciprocal, "rcp.approx.ftz.f", float x) { return 1 / x; }
INTRINSIC(double, square_root, "sqrt", double x) { return __builtin_sqrt(x); }
INTRINSIC(unsigned, high_half, "mulhi.ui", unsigned x, unsigned y) { return (uint64_t)x * y >> 32; }
INTRINSIC(void, fence, "membar.gl", void) {}
INTRINSIC(void, system_fence, "membar.sys", void) {}
INTRINSIC(void, sleep_for, "nanosleep", unsigned nanoseconds) { yield(); }
INTRINSIC(bool, is_local, "isspacep.local", char *address) { return (size_t)(address - stacks) < (size_t)MOST_THREADS * STACK; }
INTRINSIC(bool, is_global, "isspacep.global", char *address) { return !is_local(address) && (size_t)(address - __acc_block_memory) >= SHARED_BYTES; }

INTRINSIC(void, trap, "trap", void) {
  has_trapped = true;
  yield();
}

INTRINSIC(void, assertion_failed, "__assertfail", const char *message, const char *file, unsigned line) {
  fprintf(stderr, "%s:%u: Assertion `%s` failed.\n", file, line, message);
  trap();
}

/* What libdevice.c passes for a call of the host's math library. The result replaces the first argument of its class. */
typedef struct {
  double reals[2];
  uint64_t word;
} MathCall;

static int call_math(const char *name, MathCall *call) {
  void *function = dlsym(RTLD_DEFAULT, name + 1);
  if (!function) fail(name + 1);
  if (*name == 'i') call->word = ((uint64_t (*)(double))function)(call->reals[0]);
  else call->reals[0] = ((double (*)(double, double, uint64_t))function)(call->reals[0], call->reals[1], call->word);
  return 0;
}

/* Each argument follows the last, at its own alignment. */
INTRINSIC(int, print, "vprintf", const char *format, char *arguments) {
  if (*format == '\1') return call_math(format + 1, (MathCall *)arguments);
#define NEXT(type) (arguments = (char *)(((uintptr_t)arguments + sizeof(type) - 1) & -sizeof(type)) + sizeof(type), ((type *)arguments)[-1])
  while (*format) {
    char one[64] = "", *end = one;
    if (*format != '%') {
      putchar(*format++);
      continue;
    }
    do end += *format == '*' ? sprintf(end, "%d", NEXT(int)) : (*end = *format, 1);
    while (!strchr("diouxXcfFeEgGaAsp%", *++format));
    *end = *format++;
    if (*end == '%') putchar('%');
    else if (strchr("fFeEgGaA", *end)) printf(one, NEXT(double));
    else if (strpbrk(one, "lzjtsp")) printf(one, NEXT(uint64_t));
    else printf(one, NEXT(int));
  }
  return 0;
}
