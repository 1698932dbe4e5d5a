/*
 * Memory for private variables and automatic arrays.
 *
 * What a kernel's gangs and workers share is in shared memory, or in a workspace if that is too small; the launch sizes both.
 * Other arrays whose size varies come from an arena: a thread's is on its stack, where a warp's accesses coalesce, and a worker's
 * is in its room. What does not fit comes from the heap, and the host is told, so that the next launch has larger arenas.
 */
#include "device.h"

void *malloc(size_t size);
void free(void *memory);

/* variables.c defines these, and the host sets the first. */
extern Status *__acc_status;
extern unsigned __acc_frees;
/* The stretch of memory that may hold descriptors of device code's own. If it took in mapped data, a fault there would only go unreported. */
extern uint64_t __acc_own_begin, __acc_own_end;
/* Whether a routine of another file may use an arena. The link makes it a constant. */
extern const int __acc_routines_use_arenas;

static INLINE uint64_t aligned(int64_t size) { return size > 0 ? ((uint64_t)size + 15) & -16 : 16; }

INLINE void __acc_note_own(void *memory, int64_t size) {
  __atomic_fetch_min(&__acc_own_begin, (uint64_t)memory, __ATOMIC_RELAXED);
  __atomic_fetch_max(&__acc_own_end, (uint64_t)memory + size, __ATOMIC_RELAXED);
}

/* Whether it is memory that the runtime has put on the device, and not device code's own. */
INLINE int64_t __acc_is_mapped(const void *address) {
  uint64_t at = (uint64_t)address;
  if (!__nvvm_isspacep_global(address)) return false;
  return at < *(volatile uint64_t *)&__acc_own_begin || at >= *(volatile uint64_t *)&__acc_own_end;
}

/*
 * Other threads free memory as they end, so this waits for as long as any do. It never gives null. What it and `overflow` keep
 * across a call is volatile, since on the stack it does not add to the registers of every kernel that may come here.
 */
__attribute__((noinline, malloc)) void *__acc_allocate(int64_t wanted) {
  enum { PAUSE = 500000, PATIENCE = 10000, PAUSES_A_TRY = 1000 };
  volatile uint64_t size = aligned(wanted);
  volatile unsigned *frees = &__acc_frees;
  volatile unsigned idle = 0, seen = *frees;
  void *memory;
  /* A search of a full heap is slow, so it is seldom repeated unless something has been freed. */
  while (!(memory = idle % PAUSES_A_TRY == 0 ? malloc(size) : NULL)) {
    pause_for(PAUSE);
    unsigned now = *frees;
    idle = now == seen ? idle + 1 : 0;
    seen = now;
    if (idle < PATIENCE && size / GPU_HEAP_UNIT < __acc_status->heap->units) continue;
    __acc_status->refused = size;
    __nvvm_membar_sys();
    __builtin_trap();
  }
  __acc_note_own(memory, size);
  return memory;
}

__attribute__((noinline)) void __acc_free(void *memory) {
  free(memory);
  __atomic_fetch_add(&__acc_frees, 1, __ATOMIC_RELAXED);
}

/* The start of a gang's or a worker's part of some memory, in which each gang's part comes before its workers'. */
static INLINE uint64_t part_offset(int64_t scope, uint64_t per_gang, uint64_t per_worker) {
  return REGISTER(tid_z) * (per_gang + REGISTER(ntid_y) * per_worker) + (scope == WORKER ? per_gang + REGISTER(tid_y) * per_worker : 0);
}

INLINE void *__acc_shared(const LaunchState *state, int64_t scope, int64_t per_gang, int64_t per_worker) {
  return __builtin_assume_aligned((void *)(__acc_block_memory + state->shared_offset + (uint32_t)part_offset(scope, per_gang, per_worker)), 16);
}

/* A workspace starts with a flag for each of its slots. A block that has no slot of its own waits for a free one. */
INLINE int64_t __acc_claim_room(const LaunchState *state) {
  uint64_t slot = block_number();
  if (!state->workspace) return 0;
  if (block_count() > state->slots && thread_in(BLOCK) == 0) {
    for (slot %= state->slots; __nvvm_atom_cas_gen_i((int *)state->workspace + slot, 0, 1) != 0; slot = (slot + 1) % state->slots) pause_for(100);
    __nvvm_membar_gl();
  }
  if (block_count() > state->slots) __acc_broadcast(BLOCK, (char *)&slot, sizeof slot, false), __acc_barrier(BLOCK, false);
  return slot;
}

INLINE void __acc_release_room(const LaunchState *state, int64_t slot) {
  if (!state->workspace || block_count() <= state->slots) return;
  __acc_barrier(BLOCK, false);
  if (thread_in(BLOCK) == 0) __nvvm_membar_gl(), __nvvm_atom_xchg_gen_i((int *)state->workspace + slot, 0);
}

/* A worker's arena follows the rest of its room. */
INLINE void *__acc_room(const LaunchState *state, int64_t slot, int64_t scope, int64_t per_gang, int64_t per_worker) {
  per_worker += state->worker_arena;
  uint64_t per_block = REGISTER(ntid_z) * (per_gang + REGISTER(ntid_y) * per_worker);
  char *block = state->workspace ? state->workspace + workspace_header(state->slots) + slot * per_block : (char *)(__acc_block_memory + state->room_offset);
  return __builtin_assume_aligned(block + part_offset(scope, per_gang, per_worker), 16);
}

/* It starts a block of the heap that stands in for the bytes of an arena from `start` on. */
typedef struct Overflow {
  _Alignas(16) struct Overflow *earlier;
  uint64_t start;
} Overflow;

/* `used` goes on counting past `size`, so that it tells how large the arena should be. */
typedef struct {
  char *begin;
  uint64_t size, used;
  Overflow *last;
} Arena;

/* It lies at the start of the thread's arena. Each of a worker's lanes keeps its own count of the worker's. */
typedef struct {
  _Alignas(16) Arena own;
  Arena workers;
} Arenas;

_Static_assert(sizeof(Arenas) <= GPU_ARENAS_BYTES, "the launch leaves room for it");

/* A function cannot be given a thread's own variable but through shared memory. */
static INLINE Arenas *SHARED *arenas(void) { return (Arenas *SHARED *)__acc_block_memory + thread_in(BLOCK); }
static INLINE Arena *arena_of(int64_t scope) { return scope == THREAD ? &(*arenas())->own : &(*arenas())->workers; }
static INLINE bool has_arenas(const LaunchState *state, int64_t is_sure) { return is_sure || (__acc_routines_use_arenas && state->stack_room); }

INLINE int64_t __acc_stack_room(const LaunchState *state, int64_t is_sure) { return has_arenas(state, is_sure) ? state->stack_room : 0; }

INLINE void __acc_start_arenas(const LaunchState *state, int64_t is_sure, char *stack) {
  if (!has_arenas(state, is_sure)) return;
  *(Arenas *)stack = (Arenas){.own = {stack + GPU_ARENAS_BYTES, state->stack_room - GPU_ARENAS_BYTES}};
  *arenas() = (Arenas *)stack;
}

INLINE void __acc_start_worker_arena(const LaunchState *state, char *begin) {
  if (state->worker_arena) *arena_of(WORKER) = (Arena){begin, state->worker_arena};
}

static __attribute__((noinline)) Overflow *overflow(int64_t scope, Overflow *volatile earlier, volatile uint64_t start, uint64_t end) {
  volatile uint64_t *need = scope == THREAD ? &__acc_status->stack_need : &__acc_status->worker_need;
  if (*need < end) *need = end;
  Overflow *block = __acc_allocate(sizeof *block + end - start);
  *block = (Overflow){earlier, start};
  return block;
}

/* These three are `alloca`, and saving and restoring the stack. All the threads of the scope call them, and get the same memory. */
INLINE void *__acc_take(int64_t scope, int64_t size) {
  MARK("arena");
  Arena *arena = arena_of(scope);
  uint64_t start = arena->used, end = arena->used = start + aligned(size);
  /* A gang of several workers has no arena. */
  bool has_arena = scope != GANG || REGISTER(ntid_y) == 1;
  if (__builtin_expect(has_arena && end <= arena->size, true)) return __builtin_assume_aligned(arena->begin + start, 16);
  Overflow *block = thread_in(scope) == 0 ? overflow(scope, arena->last, start, end) : NULL;
  __acc_broadcast(scope, (char *)&block, sizeof block, false);
  __acc_barrier(scope, false);
  arena->last = block;
  return __builtin_assume_aligned(block + 1, 16);
}

INLINE int64_t __acc_mark(int64_t scope) { return arena_of(scope)->used; }

INLINE void __acc_reset(int64_t scope, uint64_t mark) {
  Arena *arena = arena_of(scope);
  arena->used = mark;
  __acc_barrier(scope, false);
  for (Overflow *block; __builtin_expect((block = arena->last) != NULL, false) && block->start >= mark;) {
    arena->last = block->earlier;
    __acc_barrier(scope, false);
    if (thread_in(scope) == 0) __acc_free(block);
  }
}

/* For a kernel's own variable whose size the host has guessed wrongly. It takes the place of `*held`, which may be null. */
INLINE void *__acc_replace_on_heap(int64_t scope, void **held, int64_t size) {
  __acc_barrier(scope, false);
  if (thread_in(scope) == 0 && *held) __acc_free(*held);
  if (thread_in(scope) == 0) *held = size < 0 ? NULL : __acc_allocate(size);
  __acc_broadcast(scope, (char *)held, sizeof *held, false);
  return *held;
}
