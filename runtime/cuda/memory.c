/*
 * A GPU's memory. It comes from cuMemAlloc, whose memory other processes can open, as CUDA-aware MPI needs. That call is slow,
 * and cuMemFree waits for all work, so freed blocks are kept, and small ones are cut from slabs.
 */
#define _GNU_SOURCE
#include <search.h>
#include <stdlib.h>

#include "gpu.h"

enum { SMALLEST = 256, SLAB = 2 << 20, LARGEST_SMALL = SMALLEST << (SMALL_CLASSES - 1), MOST_LINGERING = 4096, VISIBLE_SLOT = 128 };

/* Neither the free blocks nor those that linger may keep more than this from the program's other users of the GPU. */
static size_t most_spare(void) { return __acc_gpu->total_memory / 8; }

static int class_of(size_t size) {
  int class = 0;
  while ((size_t)SMALLEST << class < size) class++;
  return class;
}

static void push(Block **list, Block *block) {
  block->next = *list;
  *list = block;
}

static Block *pop(Block **list) {
  Block *block = *list;
  if (block) *list = block->next;
  return block;
}

static void make_free(Block *block) {
  Memory *memory = &__acc_gpu->memory;
  if (block->device.size <= LARGEST_SMALL) return push(&memory->small[class_of(block->device.size)], block);
  memory->cached_bytes += block->device.size;
  push(&memory->large, block);
}

void __acc_cuda_reclaim(void) {
  Memory *memory = &__acc_gpu->memory;
  int are_all_done = -1;
  for (Block **link = &memory->lingering; *link;) {
    Queue *queue = (*link)->queue;
    if (!queue && are_all_done < 0) are_all_done = __acc_cuda_queues_are_done();
    if (queue ? queue->awaited < (*link)->added : !are_all_done) {
      link = &(*link)->next;
      continue;
    }
    memory->lingering_bytes -= (*link)->device.size;
    memory->lingering_count--;
    make_free(pop(link));
  }
}

static void await_lingering(void) {
  for (Queue *queue = &__acc_gpu->immediate; queue && __acc_gpu->memory.lingering; queue = queue->next) __acc_cuda_wait(queue, NULL);
}

static void free_large(void) {
  Memory *memory = &__acc_gpu->memory;
  for (Block *block; (block = pop(&memory->large)); free(block)) CUDA(cuMemFree, block->device.begin);
  memory->cached_bytes = 0;
}

void __acc_cuda_trim(void) {
  __acc_cuda_queues_are_done();
  __acc_cuda_reclaim();
  free_large();
}

static Block *new_block(Range device) {
  Block *block = __acc_new(sizeof *block);
  block->device = device;
  return block;
}

static Block *from_driver(size_t size) {
  void *memory = NULL;
  if (__acc_gpu->memory.cached_bytes > most_spare()) free_large();
  int status = __acc_cuda.cuMemAlloc(&memory, size);
  if (status == CUDA_OUT_OF_MEMORY) {
    await_lingering();
    free_large();
    status = __acc_cuda.cuMemAlloc(&memory, size);
  }
  if (status == CUDA_OUT_OF_MEMORY) return NULL;
  __acc_cuda_check(status, "cuMemAlloc");
  return new_block((Range){memory, size});
}

static Block *take_free(size_t size) {
  Memory *memory = &__acc_gpu->memory;
  if (size <= LARGEST_SMALL) return pop(&memory->small[class_of(size)]);
  Block **best = NULL;
  for (Block **link = &memory->large; *link; link = &(*link)->next) {
    size_t has = (*link)->device.size;
    if (has >= size && has - size <= size / 8 && (!best || has < (*best)->device.size)) best = link;
  }
  if (best) memory->cached_bytes -= (*best)->device.size;
  return best ? pop(best) : NULL;
}

static Block *take(size_t wanted) {
  Memory *memory = &__acc_gpu->memory;
  size_t size = wanted <= LARGEST_SMALL ? (size_t)SMALLEST << class_of(wanted) : (wanted + SLAB - 1) / SLAB * SLAB;
  if (size < wanted) return NULL;
  Block *block = take_free(size);
  if (block) return block;
  if (memory->lingering) {
    if (memory->lingering_bytes > most_spare() || memory->lingering_count > MOST_LINGERING) await_lingering();
    __acc_cuda_queues_are_done();
    __acc_cuda_reclaim();
    if ((block = take_free(size))) return block;
  }
  if (size > LARGEST_SMALL) return from_driver(size);
  Block *slab = from_driver(SLAB);
  if (!slab) return NULL;
  push(&memory->slabs, slab);
  for (size_t end = SLAB; end > 0; end -= size) make_free(new_block((Range){slab->device.begin + end - size, size}));
  return take_free(size);
}

void *__acc_cuda_allocate(size_t size, const void *host, const char *name) {
  (void)name;
  /* Keeping the host's offset from a multiple of 16 keeps members and sections aligned. */
  size_t offset = (uintptr_t)host % 16;
  /* With a byte to spare, a pointer just past a copy of the host's data is not one to the next block. */
  size_t room = size + offset + (host != NULL);
  Block *block = room >= size ? take(room) : NULL;
  if (!block) return NULL;
  *block = (Block){.device = block->device, .host = {(char *)host, host ? size : 0}};
  if (!tsearch(block, &__acc_gpu->memory.in_use, __acc_compare_ranges)) __acc_fail("out of host memory");
  return block->device.begin + offset;
}

void *__acc_cuda_allocate_result(size_t size) {
  Memory *memory = &__acc_gpu->memory;
  if (size > VISIBLE_SLOT || memory->taken == UINT64_MAX) return NULL;
  if (!memory->visible) CUDA(cuMemHostAlloc, (void **)&memory->visible, VISIBLE_SLOTS * VISIBLE_SLOT, CUDA_HOST_MAPPED);
  int slot = __builtin_ctzll(~memory->taken);
  memory->taken |= 1ULL << slot;
  return memory->visible + slot * VISIBLE_SLOT;
}

bool __acc_cuda_is_visible(const void *address) {
  char *visible = __acc_gpu->memory.visible;
  return visible && (uintptr_t)address - (uintptr_t)visible < VISIBLE_SLOTS * VISIBLE_SLOT;
}

Block *__acc_cuda_block_at(const void *address) { return __acc_find_range(&__acc_gpu->memory.in_use, address, 0); }

void __acc_cuda_release(void *address, Queue *queue) {
  Memory *memory = &__acc_gpu->memory;
  if (__acc_cuda_is_visible(address)) {
    memory->taken &= ~(1ULL << ((char *)address - memory->visible) / VISIBLE_SLOT);
    return;
  }
  Block *block = __acc_cuda_block_at(address);
  /* `acc_free` also takes what the program got from CUDA itself. */
  if (!block) return CUDA(cuMemFree, address);
  if (block->is_pinned) __acc_cuda_unpin(block);
  tdelete(block, &memory->in_use, __acc_compare_ranges);
  /* Work on the default stream is ordered with all other work. */
  if (!queue && __acc_cuda_queues_are_done()) return make_free(block);
  block->queue = queue;
  block->added = queue ? ++queue->added : 0;
  memory->lingering_bytes += block->device.size;
  memory->lingering_count++;
  push(&memory->lingering, block);
}

static void free_in_use(void *block) {
  if (((Block *)block)->is_pinned) __acc_cuda_unpin(block);
  make_free(block);
}

void __acc_cuda_free_all(void) {
  Memory *memory = &__acc_gpu->memory;
  tdestroy(memory->in_use, free_in_use);
  for (Block *block; (block = pop(&memory->lingering));) make_free(block);
  free_large();
  for (int class = 0; class < SMALL_CLASSES; class++) {
    while (memory->small[class]) free(pop(&memory->small[class]));
  }
  for (Block *slab; (slab = pop(&memory->slabs)); free(slab)) CUDA(cuMemFree, slab->device.begin);
  if (memory->visible) CUDA(cuMemFreeHost, memory->visible);
}
