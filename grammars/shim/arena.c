#include "arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { STEP = 8, LARGEST_SMALL = 512, CHUNK = 256 << 10, SPARE_CHUNKS = 128 };

/* A chunk of small blocks, or one large block. Every block has its size in the eight bytes before it. */
typedef struct Part {
  struct Part *next, *previous;
  uint64_t size;
} Part;

typedef struct {
  /* The chunks are in the order of their use, and some are kept from one parse to the next. */
  Part *first_chunk, *chunk, *large;
  char *next, *end;
  void *freed[LARGEST_SMALL / STEP + 1];
} Arena;

static _Thread_local Arena arena;

static uint64_t *size_of(void *memory) { return (uint64_t *)memory - 1; }

static Part *new_part(size_t size, Part *next) {
  Part *part = malloc(sizeof *part + size);
  if (!part) abort();
  *part = (Part){next, NULL, size};
  return part;
}

static void next_chunk(Arena *own) {
  Part **link = own->chunk ? &own->chunk->next : &own->first_chunk;
  if (!*link) *link = new_part(CHUNK, NULL);
  own->chunk = *link;
  own->next = (char *)(own->chunk + 1);
  own->end = own->next + CHUNK;
}

void *arena_malloc(size_t size) {
  Arena *own = &arena;
  size = size ? (size + STEP - 1) & -STEP : STEP;
  if (size > LARGEST_SMALL) {
    own->large = new_part(size, own->large);
    if (own->large->next) own->large->next->previous = own->large;
    return own->large + 1;
  }
  void *memory = own->freed[size / STEP];
  if (memory) {
    own->freed[size / STEP] = *(void **)memory;
    return memory;
  }
  if ((size_t)(own->end - own->next) < sizeof(uint64_t) + size) next_chunk(own);
  memory = own->next + sizeof(uint64_t);
  own->next += sizeof(uint64_t) + size;
  *size_of(memory) = size;
  return memory;
}

void arena_free(void *memory) {
  if (!memory) return;
  uint64_t size = *size_of(memory);
  if (size <= LARGEST_SMALL) {
    *(void **)memory = arena.freed[size / STEP];
    arena.freed[size / STEP] = memory;
    return;
  }
  Part *part = (Part *)memory - 1;
  *(part->previous ? &part->previous->next : &arena.large) = part->next;
  if (part->next) part->next->previous = part->previous;
  free(part);
}

void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

void *arena_realloc(void *memory, size_t size) {
  if (memory && size <= *size_of(memory)) return memory;
  void *larger = arena_malloc(size);
  if (memory) memcpy(larger, memory, *size_of(memory));
  arena_free(memory);
  return larger;
}

static void free_parts(Part *part) {
  for (Part *next; part; part = next) {
    next = part->next;
    free(part);
  }
}

void arena_reset(void) {
  Part **link = &arena.first_chunk;
  for (int kept = 0; *link && arena.chunk != arena.first_chunk && kept < SPARE_CHUNKS; kept++) link = &(*link)->next;
  if (link != &arena.first_chunk) {
    free_parts(*link);
    *link = NULL;
  }
  free_parts(arena.large);
  arena = (Arena){.first_chunk = arena.first_chunk};
}
