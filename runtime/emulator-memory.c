#define _GNU_SOURCE
#include "emulator-memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  ALIGNMENT = 64,
  /* Linux limits a process's mappings, so past this many allocations the rest get only a poisoned margin. */
  MOST_FENCED = 16384,
  MARGIN = 256,
  MOST_FREED = 1024,
};

typedef struct {
  /* All that was reserved; within it what may be touched; and within that what was asked for. */
  Range reserved, usable, data;
  const char *name;
} Block;

static void *blocks;
static size_t fenced_count, bytes_in_use;

static Freed freed[MOST_FREED];
static size_t next_freed;

/* A program that is linked with AddressSanitizer has these. */
void __asan_poison_memory_region(const void *begin, size_t size) __attribute__((weak, visibility("default")));
void __asan_unpoison_memory_region(const void *begin, size_t size) __attribute__((weak, visibility("default")));

static void forbid(const char *begin, const char *end) {
  if (__asan_poison_memory_region) __asan_poison_memory_region(begin, end - begin);
}

static void permit(Range range) {
  if (__asan_unpoison_memory_region) __asan_unpoison_memory_region(range.begin, range.size);
}

char *__acc_emulator_reserve(size_t size) {
  char *memory = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

static bool is_fenced(const Block *block) { return block->reserved.size > block->usable.size; }

static bool make_room(Block *block, size_t size) {
  if (fenced_count >= MOST_FENCED) {
    block->reserved = block->usable = (Range){malloc(size + 2 * MARGIN), size + 2 * MARGIN};
    return block->usable.begin;
  }
  size_t page = sysconf(_SC_PAGESIZE), usable = (size + page - 1) / page * page;
  block->reserved = (Range){__acc_emulator_reserve(usable + 2 * FENCE), usable + 2 * FENCE};
  if (!block->reserved.begin) return false;
  block->usable = (Range){block->reserved.begin + FENCE, usable};
  if (mprotect(block->usable.begin, usable, PROT_READ | PROT_WRITE) == 0) return ++fenced_count;
  munmap(block->reserved.begin, block->reserved.size);
  return false;
}

void *__acc_emulator_allocate(size_t size, const void *host, const char *name) {
  Block made = {.name = name};
  size_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (size > memory || bytes_in_use > memory - size || !make_room(&made, size + ALIGNMENT)) return NULL;
  memset(made.usable.begin, POISON, made.usable.size);

  /* As near the fence as it can be while it keeps its alignment. Whole elements need no more than their size has. */
  uintptr_t last = (uintptr_t)made.usable.begin + made.usable.size - size - (is_fenced(&made) ? 0 : MARGIN);
  uintptr_t alignment = host && size % ALIGNMENT ? 16 : ALIGNMENT;
  made.data = (Range){(char *)(last - (last - (uintptr_t)host) % alignment), size};
  forbid(made.usable.begin, made.data.begin);
  forbid(end_of(made.data), end_of(made.usable));

  Block *block = __acc_new(sizeof *block);
  *block = made;
  if (!tsearch(block, &blocks, __acc_compare_ranges)) __acc_fail("out of host memory");
  bytes_in_use += size;
  return block->data.begin;
}

static _Noreturn void fail_outside(const Block *block, const char *address, const char *verb) {
  bool before = address < block->data.begin;
  size_t distance = before ? block->data.begin - address : address - (block->data.begin + block->data.size);
  __acc_fail_with_table("device code %s memory %zu bytes %s '%.*s', of which %zu bytes are on the device", verb, distance,
                        before ? "before the start of" : "past the end of", VARIABLE(block->name), block->data.size);
}

static void check_untouched(const Block *block, const char *begin, const char *end) {
  for (const char *at = begin; at < end; at++) {
    if ((unsigned char)*at != POISON) fail_outside(block, at, "wrote");
  }
}

void __acc_emulator_check_start(void *memory) {
  Block *block = __acc_find_range(&blocks, memory, 0);
  if (!block || block->data.begin != memory) __acc_fail("%p is not the start of a device allocation", memory);
}

static void keep_addresses(const Block *block) {
  Freed *oldest = &freed[next_freed++ % MOST_FREED];
  permit(oldest->usable);
  if (oldest->reserved.begin) munmap(oldest->reserved.begin, oldest->reserved.size);
  *oldest = (Freed){block->reserved, block->usable, block->name};
  madvise(block->usable.begin, block->usable.size, MADV_DONTNEED);
  forbid(block->usable.begin, end_of(block->usable));
}

Freed *__acc_emulator_freed_at(const void *address) {
  for (size_t age = 1; age <= MOST_FREED; age++) {
    Freed *each = &freed[(next_freed - age) % MOST_FREED];
    if (range_holds(each->usable, (Range){(char *)address, 1})) return each;
  }
  return NULL;
}

void __acc_emulator_free(void *memory) {
  __acc_emulator_check_start(memory);
  Block *block = __acc_find_range(&blocks, memory, 0);
  permit(block->usable);
  if (!__acc_is_sanitizing) {
    check_untouched(block, block->usable.begin, block->data.begin);
    check_untouched(block, block->data.begin + block->data.size, block->usable.begin + block->usable.size);
  }
  tdelete(block, &blocks, __acc_compare_ranges);
  bytes_in_use -= block->data.size;
  fenced_count -= is_fenced(block);
  if (!is_fenced(block)) free(block->reserved.begin);
  else if (__acc_is_sanitizing || __asan_poison_memory_region) keep_addresses(block);
  else munmap(block->reserved.begin, block->reserved.size);
  free(block);
}

size_t __acc_emulator_bytes_in_use(void) { return bytes_in_use; }

bool __acc_emulator_owns(const void *address) { return __acc_find_range(&blocks, address, 0); }

const char *__acc_emulator_block_around(const void *address) {
  const Block *block = __acc_find_range(&blocks, address, 0);
  return block ? block->data.begin : NULL;
}

void __acc_emulator_explain_overrun(const char *address) {
  Block *block = __acc_find_range(&blocks, address, 0);
  if (block) fail_outside(block, address, "used");
}
