/*
 * The heap of a program that is built with -fmanaged-memory. It comes in chunks that the host and the device both reach, and
 * each chunk is in the present table as its own copy. Blocks are of a few sizes, and one that is freed waits for another of its size.
 */
#include <pthread.h>
#include <stdlib.h>

#include "table.h"

enum { LEAST_CHUNK = 64 << 20, MOST_CHUNKS = 1 << 14, STEPS_TO_DOUBLE = 4, SIZES = 64 * STEPS_TO_DOUBLE };

/* It stands just before the address that the program is given. */
typedef struct {
  uint32_t size_number, padding;
  size_t usable;
} Header;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Range chunks[MOST_CHUNKS], rest;
static _Atomic size_t chunk_count;
static void *freed[SIZES];

static size_t size_numbered(int number) { return (size_t)(STEPS_TO_DOUBLE + number % STEPS_TO_DOUBLE) * sizeof(Header) << number / STEPS_TO_DOUBLE; }

bool __acc_is_managed(const void *address) {
  for (size_t i = chunk_count; i-- > 0;) {
    if ((size_t)((const char *)address - chunks[i].begin) < chunks[i].size) return true;
  }
  return false;
}

void __acc_install_chunks(Device *device) {
  for (; device->chunk_count < chunk_count; device->chunk_count++) {
    Range chunk = chunks[device->chunk_count];
    const char *name = ";managed memory";
    Mapping *mapping = __acc_insert(device, (Mapping){.host = chunk, .device = chunk, .ownership = MANAGED, .pinned = true, .filled = true, .name = name});
    __acc_add_piece(device, mapping, (Piece){.origin = {chunk.begin, 0}, .shape = dense_shape(chunk), .name = name});
  }
}

/* Empty if there is no room. */
static Range new_chunk(size_t size) {
  ENTER(NULL);
  const Driver *driver = __acc_default_device()->driver;
  Range chunk = {chunk_count < MOST_CHUNKS ? driver->allocate_managed(size) : NULL, size};
  if (!chunk.begin) return (Range){0};
  chunks[chunk_count] = chunk;
  chunk_count++;
  return chunk;
}

static char *take_block(int number) {
  size_t size = size_numbered(number);
  pthread_mutex_lock(&lock);
  char *block = freed[number];
  if (block) freed[number] = *(void **)block;
  else if (size <= rest.size) block = rest.begin, rest = (Range){block + size, rest.size - size};
  pthread_mutex_unlock(&lock);
  if (block) return block;
  Range chunk = new_chunk(size > LEAST_CHUNK ? size : LEAST_CHUNK);
  pthread_mutex_lock(&lock);
  if (chunk.size > size + rest.size) rest = (Range){chunk.begin + size, chunk.size - size};
  pthread_mutex_unlock(&lock);
  return chunk.begin;
}

/* An array starts where a GPU's accesses to it coalesce best. */
int64_t __acc_allocate_managed(size_t size, size_t alignment, void **memory) {
  if (__acc_is_entered() || size > SIZE_MAX / 8 || alignment > UINT32_MAX / 2 || !__acc_has_own_memory()) return false;
  if (alignment < sizeof(Header)) alignment = sizeof(Header);
  if (alignment < 256 && size >= 4096) alignment = 256;
  int number = 0;
  while (size_numbered(number) < size + alignment + 1) number++;
  char *block = take_block(number), *start = (char *)(((uintptr_t)block + sizeof(Header) + alignment - 1) & -alignment);
  if (block) ((Header *)start)[-1] = (Header){number, start - block, block + size_numbered(number) - start};
  *memory = block ? start : NULL;
  return true;
}

size_t __acc_managed_size(const void *memory) { return __acc_is_managed(memory) ? ((const Header *)memory)[-1].usable : 0; }

void __acc_free_managed(void *memory) {
  Header header = ((Header *)memory)[-1];
  void **block = (void **)((char *)memory - header.padding);
  pthread_mutex_lock(&lock);
  *block = freed[header.size_number];
  freed[header.size_number] = block;
  pthread_mutex_unlock(&lock);
}
