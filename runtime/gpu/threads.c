/*
 * How the threads of a GPU work together; compiled for NVPTX and inlined into kernels.
 * A gang is a block. With several workers, a worker is a warp or one thread; with one, it is the whole block.
 */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../include/openacc.h"
#include "launch.h"

#define INLINE __attribute__((always_inline))
#define SHARED __attribute__((address_space(3), loader_uninitialized))
#define REGISTER(name) ((unsigned)__nvvm_read_ptx_sreg_##name())

/* Who runs a piece of code together: a gang's threads, a worker's lanes, or one thread. */
enum { GANG, WORKER, THREAD };
enum { EVERY_LANE = -1, LAST_LANE = GPU_WARP - 1, BUTTERFLY_STEPS = 5, MOST_WARPS = 32, WORD = 4 };

void *malloc(size_t size);
void free(void *memory);
int vprintf(const char *format, __builtin_va_list arguments);

static SHARED _Alignas(16) char mailboxes[MOST_WARPS][GPU_MOST_EXCHANGED];
static Scratch *SHARED scratch;
/* The files of a program share these weak variables, which src/toolchain/gpu.ts names. */
__attribute__((weak)) int __acc_device_lock;

static INLINE unsigned thread(void) { return REGISTER(tid_y) * REGISTER(ntid_x) + REGISTER(tid_x); }
static INLINE unsigned threads(void) { return REGISTER(ntid_x) * REGISTER(ntid_y); }
static INLINE bool is_block(int64_t scope) { return scope == GANG || REGISTER(ntid_y) == 1; }
static INLINE void *mailbox(unsigned warp) { return (void *)mailboxes[warp]; }

INLINE void __acc_start_kernel(Scratch *given) { scratch = given; }

INLINE int64_t __acc_gang_index(int64_t dimension) {
  return dimension == 0 ? REGISTER(ctaid_x) : dimension == 1 ? REGISTER(ctaid_y) : REGISTER(ctaid_z);
}

INLINE int64_t __acc_gang_count(int64_t dimension) {
  return dimension == 0 ? REGISTER(nctaid_x) : dimension == 1 ? REGISTER(nctaid_y) : REGISTER(nctaid_z);
}

/* The running thread's part, and how many parts there are, when `outer` is divided into `inner`s. */
INLINE int64_t __acc_thread_index(int64_t outer, int64_t inner) {
  return outer == inner ? 0 : outer == WORKER ? REGISTER(tid_x) : inner == WORKER ? REGISTER(tid_y) : thread();
}

INLINE int64_t __acc_thread_count(int64_t outer, int64_t inner) {
  return outer == inner ? 1 : outer == WORKER ? REGISTER(ntid_x) : inner == WORKER ? REGISTER(ntid_y) : threads();
}

INLINE void __acc_barrier(int64_t scope) {
  if (scope == THREAD) return;
  if (is_block(scope)) __syncthreads();
  else if (REGISTER(ntid_x) > 1) __nvvm_bar_warp_sync(EVERY_LANE);
}

static INLINE void shuffle(char *to, const char *from, int64_t size, bool butterfly, int lane) {
  for (int64_t at = 0; at < size; at += WORD) {
    int word = 0, length = size - at < WORD ? size - at : WORD;
    __builtin_memcpy(&word, from + at, length);
    word = butterfly ? __nvvm_shfl_sync_bfly_i32(EVERY_LANE, word, lane, LAST_LANE)
                     : __nvvm_shfl_sync_idx_i32(EVERY_LANE, word, lane, LAST_LANE);
    __builtin_memcpy(to + at, &word, length);
  }
}

/* Gives each thread of the scope the first one's value. */
INLINE void __acc_broadcast(int64_t scope, char *value, int64_t size) {
  if (__acc_thread_count(scope, THREAD) == 1) return;
  if (!is_block(scope)) return shuffle(value, value, size, false, 0);
  __syncthreads();
  if (thread() == 0) __builtin_memcpy(__builtin_assume_aligned(mailbox(0), 16), value, size);
  __syncthreads();
  __builtin_memcpy(value, __builtin_assume_aligned(mailbox(0), 16), size);
}

/* Lanes that make up one worker hold one value between them, so only its warp takes part. */
static INLINE unsigned butterfly_steps(int64_t outer, int64_t inner) {
  return __acc_thread_count(outer, inner) > 1 && (inner == THREAD || REGISTER(ntid_x) == 1) ? BUTTERFLY_STEPS : 0;
}

static INLINE unsigned warps(int64_t outer, int64_t inner) {
  return __acc_thread_count(outer, inner) > 1 && is_block(outer) ? threads() / GPU_WARP : 1;
}

/* A reduction is this many exchanges, after each of which a thread combines what it got into its own value. */
INLINE int64_t __acc_exchange_count(int64_t outer, int64_t inner) {
  return butterfly_steps(outer, inner) + warps(outer, inner) - 1;
}

INLINE void __acc_exchange(int64_t outer, int64_t inner, int64_t step, char *got, const char *own, int64_t size) {
  unsigned within_warp = butterfly_steps(outer, inner), warp = thread() / GPU_WARP, count = warps(outer, inner);
  if (step < within_warp) return shuffle(got, own, size, true, 1 << step);
  if (step == within_warp) {
    __syncthreads();
    if (thread() % GPU_WARP == 0) __builtin_memcpy(__builtin_assume_aligned(mailbox(warp), 16), own, size);
    __syncthreads();
  }
  unsigned other = warp + 1 + (step - within_warp);
  __builtin_memcpy(got, __builtin_assume_aligned(mailbox(other < count ? other : other - count), 16), size);
}

INLINE void *__acc_published(int64_t slot, int64_t gang, int64_t size) {
  return __builtin_assume_aligned(scratch->parts[slot] + gang * ((size + 15) & -16), 16);
}

/* Leaves this gang's value for the last gang to finish. Gives that one the number of gangs, and the others zero. */
INLINE int64_t __acc_publish(int64_t slot, const char *value, int64_t size) {
  unsigned gangs = REGISTER(nctaid_x) * REGISTER(nctaid_y) * REGISTER(nctaid_z), is_last = false;
  if (thread() == 0) {
    unsigned gang = (REGISTER(ctaid_z) * REGISTER(nctaid_y) + REGISTER(ctaid_y)) * REGISTER(nctaid_x) + REGISTER(ctaid_x);
    __builtin_memcpy(__acc_published(slot, gang, size), value, size);
    __nvvm_membar_gl();
    is_last = __atomic_fetch_add(&scratch->arrived[slot], 1, __ATOMIC_RELAXED) == gangs - 1;
    if (is_last) scratch->arrived[slot] = 0;
    __nvvm_membar_gl();
  }
  __acc_broadcast(GANG, (char *)&is_last, sizeof is_last);
  return is_last ? gangs : 0;
}

INLINE int64_t __acc_is_local(const void *address) { return __nvvm_isspacep_local(address); }

void __acc_lock(void) {
  enum { FIRST_PAUSE = 32, LONGEST_PAUSE = 16384 };
  for (unsigned pause = FIRST_PAUSE; __nvvm_atom_cas_gen_i(&__acc_device_lock, 0, 1) != 0; pause += pause < LONGEST_PAUSE ? pause : 0) {
    __asm__ volatile("nanosleep.u32 %0;" ::"r"(pause));
  }
  __nvvm_membar_gl();
}

void __acc_unlock(void) {
  __nvvm_membar_gl();
  __nvvm_atom_xchg_gen_i(&__acc_device_lock, 0);
}

/* The stretch of the heap that may hold descriptors. If it took in mapped data, a fault there would only go unreported. */
__attribute__((weak)) uint64_t __acc_own_begin = UINT64_MAX, __acc_own_end;

INLINE void __acc_note_own(void *memory, int64_t size) {
  if (!memory) return;
  __atomic_fetch_min(&__acc_own_begin, (uint64_t)memory, __ATOMIC_RELAXED);
  __atomic_fetch_max(&__acc_own_end, (uint64_t)memory + size, __ATOMIC_RELAXED);
}

/* Whether it is memory that the runtime has put on the device, and not device code's own. */
INLINE int64_t __acc_is_mapped(const void *address) {
  uint64_t at = (uint64_t)address;
  if (!__nvvm_isspacep_global(address)) return false;
  return at < *(volatile uint64_t *)&__acc_own_begin || at >= *(volatile uint64_t *)&__acc_own_end;
}

/* For what a gang or worker shares, where that is too large for shared memory, or its size varies. */
INLINE void *__acc_allocate_shared(int64_t scope, int64_t size) {
  bool is_first = __acc_thread_index(scope, THREAD) == 0;
  void *memory = is_first ? malloc(size > 0 ? size : 1) : NULL;
  if (is_first && !memory) {
    vprintf("acclower: error: the GPU's heap is full; ACCLOWER_GPU_HEAP_MB sets its size\n", NULL);
    __builtin_trap();
  }
  __acc_note_own(memory, size);
  __acc_broadcast(scope, (char *)&memory, sizeof memory);
  return memory;
}

INLINE void __acc_free_shared(int64_t scope, void *memory) {
  __acc_barrier(scope);
  if (__acc_thread_index(scope, THREAD) == 0) free(memory);
}

INLINE int acc_on_device(acc_device_t type) {
  return type == acc_device_nvidia || type == acc_device_not_host || type == acc_device_default || type == acc_device_current;
}
