/*
 * `malloc` and `free` for device code. CUDA's own are not used: when thousands of warps call both at once, they now and then give
 * one block to two owners or trap, and they take milliseconds a launch.
 *
 * The heap is a row of units with a bit each. A block is a run of units, which a thread claims a word of bits at a time, from
 * the lowest up. If it meets a bit that is set it gives back what it has claimed, so of two rivals the higher always succeeds.
 *
 * Every kernel that may come here is given the registers that this code needs, so it has 32-bit numbers and no unrolled loops.
 */
#include "device.h"

extern Status *__acc_status;

enum { BITS = 32, GUESSES = 24 };
static const uint32_t NO_ROOM = UINT32_MAX;

typedef struct {
  _Alignas(16) uint32_t units;
} Header;

/* The bits of one word that lie in a run of units. */
static uint32_t mask_in(uint32_t word, uint32_t first, uint32_t end) {
  uint32_t from = first > word * BITS ? ~0u << (first % BITS) : ~0u;
  return end < (word + 1) * BITS ? from & ~(~0u << (end % BITS)) : from;
}

static void clear(Heap *heap, uint32_t first, uint32_t end) {
#pragma nounroll
  for (uint32_t word = first / BITS; word * BITS < end; word++) __atomic_fetch_and(&heap->taken[word], ~mask_in(word, first, end), __ATOMIC_RELAXED);
}

static bool claim(Heap *heap, uint32_t first, uint32_t end) {
#pragma nounroll
  for (uint32_t word = first / BITS; word * BITS < end; word++) {
    uint32_t mask = mask_in(word, first, end), before = __atomic_fetch_or(&heap->taken[word], mask, __ATOMIC_RELAXED);
    if (!(before & mask)) continue;
    __atomic_fetch_and(&heap->taken[word], ~(mask & ~before), __ATOMIC_RELAXED);
    if (word * BITS > first) clear(heap, first, word * BITS);
    return false;
  }
  return true;
}

/* Threads take their turns from one counter, so they seldom meet. One that finds its place taken skips further each time. */
static uint32_t claim_next(Heap *heap, uint32_t units) {
#pragma nounroll
  for (uint32_t guess = 0, skip = units; guess < GUESSES; guess++, skip += skip < heap->units / 16 ? skip : 0) {
    uint32_t first = __atomic_fetch_add(&heap->next, skip, __ATOMIC_RELAXED) % heap->units;
    if (first + units <= heap->units && claim(heap, first, first + units)) return first;
  }
  return NO_ROOM;
}

/* The heap is nearly full, or the block is a large part of it. */
static uint32_t claim_lowest(Heap *heap, uint32_t units) {
  uint32_t first = 0;
#pragma nounroll
  for (uint32_t at = 0; first + units <= heap->units;) {
    uint32_t ahead = ((volatile uint32_t *)heap->taken)[at / BITS] >> (at % BITS);
    bool is_taken = ahead & 1;
    uint32_t changes = is_taken ? ~ahead : ahead;
    at += changes ? __builtin_ctz(changes) : BITS - at % BITS;
    if (is_taken) first = at;
    if (at - first < units || first + units > heap->units) continue;
    if (claim(heap, first, first + units)) return first;
    at = ++first;
  }
  return NO_ROOM;
}

/* This and `free` are inlined, since NVIDIA's tools have their own meaning for the names. */
INLINE void *malloc(size_t size) {
  MARK("heap");
  Heap *heap = __acc_status->heap;
  if (size > (size_t)heap->units * GPU_HEAP_UNIT) return NULL;
  uint32_t units = (sizeof(Header) + size + GPU_HEAP_UNIT - 1) / GPU_HEAP_UNIT;
  uint32_t first = units < heap->units / 8 ? claim_next(heap, units) : NO_ROOM;
  if (first == NO_ROOM) first = claim_lowest(heap, units);
  if (first == NO_ROOM) return NULL;
  __nvvm_membar_gl();
  Header *header = (Header *)(heap->memory + (size_t)first * GPU_HEAP_UNIT);
  header->units = units;
  return header + 1;
}

static __attribute__((noinline)) void give_back(void *memory) {
  MARK("heap");
  if (!memory) return;
  Heap *heap = __acc_status->heap;
  Header *header = (Header *)memory - 1;
  uint32_t first = ((char *)header - heap->memory) / GPU_HEAP_UNIT, units = header->units;
  /* Without a fence here and in `malloc`, this owner's last stores could land after those of the next. */
  __nvvm_membar_gl();
  clear(heap, first, first + units);
}

INLINE void free(void *memory) { give_back(memory); }
