/* How the threads of a GPU find their iterations, wait for each other, and pass values. */
#include "../include/openacc.h"
#include "device.h"

enum { LAST_LANE = GPU_WARP - 1, WORD = 4 };

static SHARED __attribute__((loader_uninitialized)) _Alignas(16) char mailboxes[GPU_MOST_THREADS / GPU_WARP][GPU_MOST_EXCHANGED];
/* All the files of a program share it. */
extern int __acc_device_lock;

/* Tells LLVM which dimensions of the block are one, and how many lanes there are, or at least are if that is negative. */
INLINE void __acc_assume_block(int64_t lanes, int64_t has_workers, int64_t has_gangs) {
  /* LLVM would drop an assumption that stood under a condition. */
  unsigned block[] = {REGISTER(ntid_x), REGISTER(ntid_y), REGISTER(ntid_z)}, own[] = {REGISTER(tid_x), REGISTER(tid_y), REGISTER(tid_z)};
  __builtin_assume((lanes <= 0) | (block[0] == lanes));
  __builtin_assume((lanes <= 0) | (own[0] < lanes));
  __builtin_assume((lanes >= 0) | (block[0] >= -lanes));
  __builtin_assume(has_workers | (block[1] == 1));
  __builtin_assume(has_workers | (own[1] == 0));
  __builtin_assume(has_gangs | (block[2] == 1));
  __builtin_assume(has_gangs | (own[2] == 0));
}

INLINE int64_t __acc_gang_index(int64_t dimension) {
  return dimension == 0 ? REGISTER(ctaid_x) * REGISTER(ntid_z) + REGISTER(tid_z) : dimension == 1 ? REGISTER(ctaid_y) : REGISTER(ctaid_z);
}

INLINE int64_t __acc_gang_count(int64_t dimension) {
  return dimension == 0 ? REGISTER(nctaid_x) * REGISTER(ntid_z) : dimension == 1 ? REGISTER(nctaid_y) : REGISTER(nctaid_z);
}

/* The running thread's part, and how many parts there are, when `outer` is divided into `inner`s. */
INLINE int64_t __acc_thread_index(int64_t outer, int64_t inner) {
  if (outer == inner || inner == THREAD) return outer == inner ? 0 : thread_in(outer);
  return (inner == WORKER ? REGISTER(tid_y) : 0) + (outer == BLOCK ? REGISTER(tid_z) * (inner == WORKER ? REGISTER(ntid_y) : 1) : 0);
}

INLINE int64_t __acc_thread_count(int64_t outer, int64_t inner) {
  if (outer == inner || inner == THREAD) return outer == inner ? 1 : size_of(outer);
  return (inner == WORKER ? REGISTER(ntid_y) : 1) * (outer == BLOCK ? REGISTER(ntid_z) : 1);
}

INLINE int64_t __acc_first_iteration(const LaunchState *state) { return state->first_iteration; }

INLINE int64_t __acc_has_patches(const LaunchState *state) { return state->has_patches; }

/* Where the running thread is, along all the rows of patches. */
INLINE int64_t __acc_patch_column(const LaunchState *state) {
  unsigned width = 1u << state->patch_width;
  return state->first_iteration + (uint64_t)REGISTER(ctaid_x) * width + (REGISTER(tid_x) & (width - 1));
}

INLINE int64_t __acc_patch_row(const LaunchState *state, uint64_t patch) {
  return patch * (1u << state->patch_height) + (REGISTER(tid_x) >> state->patch_width);
}

/* Division of 64 bits is a call, which would cost every kernel registers. Each round here gets about 20 bits of the quotient. */
INLINE int64_t __acc_quotient(uint64_t number, uint64_t divisor) {
  /* This is often a rare case's code, so none of it may be moved out of that. */
  __asm__ volatile("" : "+l"(divisor));
  float reciprocal = __nvvm_rcp_approx_ftz_f(divisor) * (1 - 0x1p-20f);
  uint64_t quotient = 0;
#pragma nounroll
  while (number >= divisor) {
    uint64_t part = number * reciprocal;
    part += part == 0;
    quotient += part;
    number -= part * divisor;
  }
  return quotient;
}

/* How many of `total` iterations fall to one of `count` takers in turn. A count of threads is a power of two. */
INLINE int64_t __acc_share(uint64_t total, uint64_t index, uint64_t count, int64_t is_of_threads) {
  uint64_t left = total + count - 1 - index;
  return is_of_threads ? left >> (31 - __builtin_clz(count)) : __acc_quotient(left, count);
}

/* Divides a number below 2^31, given 2^63 over the divisor, rounded up. */
INLINE int64_t __acc_divide(uint64_t number, uint64_t reciprocal) {
  uint32_t twice = (uint32_t)number * 2;
  return ((uint64_t)twice * (uint32_t)(reciprocal >> 32) + __nvvm_mulhi_ui(twice, reciprocal)) >> 32;
}

/*
 * For the counter of a loop that seldom has a second iteration. It keeps LLVM from preparing for more, with registers
 * that hold pointers and invariant loads through all of the body.
 */
INLINE int64_t __acc_opaque(int64_t counter) {
  __asm__ volatile("" : "+l"(counter)::"memory");
  return counter;
}

/* The lanes of this warp that are in the running thread's scope, if that is smaller than a warp. */
static INLINE unsigned mask_of(int64_t scope) { return ((1u << size_of(scope)) - 1) << (thread_in(BLOCK) & LAST_LANE & -size_of(scope)); }

/* `in_step` says that all of the warp's threads that have not ended come here together. A constant mask is much cheaper. */
INLINE void __acc_barrier(int64_t scope, int64_t in_step) {
  if (size_of(scope) == 1) return;
  if (size_of(scope) > GPU_WARP) __syncthreads();
  else if (in_step || size_of(scope) == GPU_WARP) __nvvm_bar_warp_sync(~0u);
  else __nvvm_bar_warp_sync(mask_of(scope));
}

static INLINE void shuffle(unsigned mask, char *to, const char *from, int64_t size, bool is_butterfly, int lane) {
  for (int64_t at = 0; at < size; at += WORD) {
    int word = 0, length = size - at < WORD ? size - at : WORD;
    __builtin_memcpy(&word, from + at, length);
    word = is_butterfly ? __nvvm_shfl_sync_bfly_i32(mask, word, lane, LAST_LANE) : __nvvm_shfl_sync_idx_i32(mask, word, lane, LAST_LANE);
    __builtin_memcpy(to + at, &word, length);
  }
}

static INLINE void shuffle_in(int64_t scope, bool in_step, char *to, const char *from, int64_t size, bool is_butterfly, int lane) {
  if (in_step || size_of(scope) >= GPU_WARP) shuffle(~0u, to, from, size, is_butterfly, lane);
  else shuffle(mask_of(scope), to, from, size, is_butterfly, lane);
}

static INLINE int first_lane(int64_t scope) { return thread_in(BLOCK) & LAST_LANE & -size_of(scope); }

static INLINE void *mailbox(int64_t warp) { return __builtin_assume_aligned((void *)mailboxes[warp], 16); }

/* Gives each thread of the scope the first one's value. */
INLINE void __acc_broadcast(int64_t scope, char *value, int64_t size, int64_t in_step) {
  if (size_of(scope) == 1) return;
  if (size_of(scope) <= GPU_WARP) return shuffle_in(scope, in_step, value, value, size, false, first_lane(scope));
  __syncthreads();
  if (thread_in(BLOCK) == 0) __builtin_memcpy(mailbox(0), value, size);
  __syncthreads();
  __builtin_memcpy(value, mailbox(0), size);
}

/* One of the five steps of a reduction within a warp. Says whether it has got a value, for the thread to combine into its own. */
INLINE int64_t __acc_exchange(int64_t outer, int64_t inner, int64_t step, char *got, const char *own, int64_t size, int64_t in_step) {
  unsigned distance = 1 << step;
  if (distance < size_of(inner) || distance >= size_of(outer)) return false;
  shuffle_in(outer, in_step, got, own, size, true, distance);
  return true;
}

/* After those steps, gives each lane one warp's value in turn, if there are several. Says how many warps there are. */
INLINE int64_t __acc_post(int64_t outer, int64_t inner, char *own, int64_t size) {
  if (size_of(outer) <= GPU_WARP || size_of(outer) == size_of(inner)) return 1;
  unsigned warps = size_of(outer) / GPU_WARP;
  __syncthreads();
  if (thread_in(BLOCK) % GPU_WARP == 0) __builtin_memcpy(mailbox(thread_in(BLOCK) / GPU_WARP), own, size);
  __syncthreads();
  __builtin_memcpy(own, mailbox(thread_in(BLOCK) & (warps - 1)), size);
  return warps;
}

/* One of the steps in which every warp then combines those values. */
INLINE void __acc_exchange_posted(int64_t distance, char *got, const char *own, int64_t size) { shuffle(~0u, got, own, size, true, distance); }

/* At the end, gives every thread the same bits, whatever the order of the operands has done. */
INLINE void __acc_agree(int64_t outer, int64_t inner, char *own, int64_t size, int64_t in_step) {
  if (size_of(outer) != size_of(inner)) shuffle_in(outer, in_step, own, own, size, false, first_lane(outer));
}

/* Where a block's value is, for a reduction whose values follow `before` bytes of others' for each block. */
INLINE void *__acc_published(const LaunchState *state, int64_t before, int64_t block, int64_t size) {
  char *values = (char *)(state->scratch + GPU_MOST_GATHERS) + before * block_count();
  return __builtin_assume_aligned(values + block * ((size + 15) & -16), 16);
}

/* Leaves this block's value for the last block to finish. Gives that one the number of blocks, and the others zero. */
INLINE int64_t __acc_publish(const LaunchState *state, int64_t slot, int64_t before, const char *value, int64_t size) {
  unsigned is_last = false;
  if (thread_in(BLOCK) == 0) {
    __builtin_memcpy(__acc_published(state, before, block_number(), size), value, size);
    __nvvm_membar_gl();
    is_last = __atomic_fetch_add(&state->scratch[slot], 1, __ATOMIC_RELAXED) == block_count() - 1;
    if (is_last) state->scratch[slot] = 0, __nvvm_membar_gl();
  }
  __acc_broadcast(BLOCK, (char *)&is_last, sizeof is_last, true);
  if (size_of(BLOCK) <= GPU_WARP) __acc_barrier(BLOCK, true);
  return is_last ? block_count() : 0;
}

INLINE int64_t __acc_is_local(const void *address) { return __nvvm_isspacep_local(address); }

void __acc_lock(void) {
  enum { FIRST_PAUSE = 32, LONGEST_PAUSE = 16384 };
  for (unsigned pause = FIRST_PAUSE; __nvvm_atom_cas_gen_i(&__acc_device_lock, 0, 1) != 0; pause += pause < LONGEST_PAUSE ? pause : 0) {
    pause_for(pause);
  }
  __nvvm_membar_gl();
}

void __acc_unlock(void) {
  __nvvm_membar_gl();
  __nvvm_atom_xchg_gen_i(&__acc_device_lock, 0);
}

INLINE int acc_on_device(acc_device_t type) {
  return type == acc_device_nvidia || type == acc_device_not_host || type == acc_device_default || type == acc_device_current;
}
