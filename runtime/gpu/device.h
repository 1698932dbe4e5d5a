/*
 * What the device library's files share. They are compiled for NVPTX, and inlined into kernels.
 * A block's dimensions are lanes, workers and gangs; cuda/geometry.c says which sizes they can have.
 */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "launch.h"

#define INLINE __attribute__((always_inline))
#define SHARED __attribute__((address_space(3)))
#define REGISTER(name) ((unsigned)__nvvm_read_ptx_sreg_##name())
/* Leaves a comment in the PTX, from which src/toolchain/gpu/ptx.ts learns what the code needs. */
#define MARK(text) __asm__ volatile("// acclower: " text)

/* Who runs a piece of code together: a block's threads, a gang's, a worker's lanes, or one thread. */
enum { BLOCK = -1, GANG, WORKER, THREAD };

/* The shared memory that the launch has sized. */
extern SHARED _Alignas(16) char __acc_block_memory[];

static inline INLINE unsigned size_of(int64_t scope) {
  if (scope == THREAD) return 1;
  return REGISTER(ntid_x) * (scope <= GANG ? REGISTER(ntid_y) : 1) * (scope == BLOCK ? REGISTER(ntid_z) : 1);
}

/* The running thread's number within a scope. */
static inline INLINE unsigned thread_in(int64_t scope) {
  if (scope == THREAD) return 0;
  unsigned worker = scope == WORKER ? 0 : REGISTER(tid_y) + (scope == BLOCK ? REGISTER(tid_z) * REGISTER(ntid_y) : 0);
  return worker * REGISTER(ntid_x) + REGISTER(tid_x);
}

static inline INLINE uint64_t block_number(void) {
  return ((uint64_t)REGISTER(ctaid_z) * REGISTER(nctaid_y) + REGISTER(ctaid_y)) * REGISTER(nctaid_x) + REGISTER(ctaid_x);
}

static inline INLINE uint64_t block_count(void) { return (uint64_t)REGISTER(nctaid_x) * REGISTER(nctaid_y) * REGISTER(nctaid_z); }

static inline INLINE void pause_for(unsigned nanoseconds) { __asm__ volatile("nanosleep.u32 %0;" ::"r"(nanoseconds)); }

void __acc_barrier(int64_t scope, int64_t in_step);
void __acc_broadcast(int64_t scope, char *value, int64_t size, int64_t in_step);
