/*
 * Pinning host memory, so that the GPU reads and writes it directly, and transfers overlap. Pinning costs about as much as a
 * transfer, so a block is pinned once it has moved more than its data clauses alone would move. It stays so while it is present.
 *
 * A program may free data that it has left on the device, and get the same addresses again. The GPU would then use the old
 * pages. So the first and last pages are locked too, as a mark that unmapping removes, and each transfer checks for it.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* abi.h has its own. */
#undef MAP_PRIVATE
#include "gpu.h"

enum { LEAST_PINNED = 64 << 10 };

typedef struct {
  Range host;
  Block *block;
} Pin;

/* A search tree, for all GPUs. */
static void *pins;

bool __acc_cuda_has_pins(void) { return pins; }

static bool is_allowed(void) {
  const char *setting = getenv("ACCLOWER_GPU_PIN");
  return !setting || strcmp(setting, "0") != 0;
}

/* The first or the last page that lies wholly in a range. */
static void *marked_page(Range host, bool is_last) {
  uintptr_t page = getpagesize();
  return (void *)((is_last ? (uintptr_t)end_of(host) - page : (uintptr_t)host.begin + page - 1) / page * page);
}

/* POSIX has this fail with EBUSY for a page that is locked. */
static bool has_mark(Range host, bool is_last) {
  int saved = errno;
  bool is_locked = msync(marked_page(host, is_last), 1, MS_INVALIDATE) != 0 && errno == EBUSY;
  errno = saved;
  return is_locked;
}

static void unmark(Range host) {
  for (int is_last = 0; is_last < 2; is_last++) munlock(marked_page(host, is_last), 1);
}

static bool pin(Block *block) {
  Range host = block->host;
  /* A page that the program has locked could not serve as a mark. */
  if (!is_allowed() || __acc_find_range(&pins, host.begin, host.size) || has_mark(host, false) || has_mark(host, true)) return false;
  bool is_marked = mlock(marked_page(host, false), 1) == 0 && mlock(marked_page(host, true), 1) == 0 && has_mark(host, true);
  if (!is_marked || __acc_cuda.cuMemHostRegister(host.begin, host.size, CUDA_HOST_PORTABLE) != CUDA_SUCCESS) return unmark(host), false;
  Pin *made = __acc_new(sizeof *made);
  *made = (Pin){host, block};
  if (!tsearch(made, &pins, __acc_compare_ranges)) __acc_fail("out of host memory");
  __acc_trace("pin %zu bytes", host.size);
  return true;
}

/* Queued transfers may still use the pages. */
void __acc_cuda_unpin(Block *block) {
  Pin *found = __acc_find_range(&pins, block->host.begin, 0);
  __acc_cuda_check(__acc_cuda.cuCtxSynchronize(), "cuCtxSynchronize");
  CUDA(cuMemHostUnregister, block->host.begin);
  unmark(block->host);
  tdelete(found, &pins, __acc_compare_ranges);
  free(found);
  block->is_pinned = false;
  block->moved = 0;
}

bool __acc_cuda_is_pinned(Range host, const void *on_device) {
  for (Pin *found; pins && (found = __acc_find_range(&pins, host.begin, host.size));) {
    if (range_holds(found->host, host) && has_mark(found->host, false) && has_mark(found->host, true)) return true;
    __acc_cuda_unpin(found->block);
  }
  Block *block = __acc_cuda_block_at(on_device);
  if (!block || block->cannot_pin || block->host.size < LEAST_PINNED || !range_holds(block->host, host)) return false;
  block->moved += host.size;
  if (block->moved <= 2 * block->host.size) return false;
  block->is_pinned = pin(block);
  block->cannot_pin = !block->is_pinned;
  return block->is_pinned;
}
