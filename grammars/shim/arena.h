/* Tree-sitter's allocator. All that one parse allocates is released at once, so its tree need not be taken apart. */
#pragma once
#include <stddef.h>

void *arena_malloc(size_t size);
void *arena_calloc(size_t count, size_t size);
void *arena_realloc(void *memory, size_t size);
void arena_free(void *memory);
void arena_reset(void);
