/*
 * A program with managed memory exports these in place of the C library's, so that any library may free or enlarge a
 * managed block, as `getline` does. What a library allocates itself stays ordinary memory, since a GPU's driver is one.
 * They are weak, so that a program's own allocator has its way.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdbool.h>

#include "../abi.h"
#include "../weak.h"

void *__wrap_realloc(void *memory, size_t size);

/* AddressSanitizer's are in the program itself, where `RTLD_NEXT` does not look. */
WEAK void __interceptor_free(void *memory), *__interceptor_realloc(void *memory, size_t size);
WEAK size_t __interceptor_malloc_usable_size(void *memory);

/* The definition that would have been used. `dlsym` may free a message, which is then left, so this gives null within it. */
static void *next_definition(void *_Atomic *known, const char *name) {
  static _Thread_local volatile bool is_looking;
  if (*known || is_looking) return *known;
  is_looking = true;
  *known = dlsym(RTLD_NEXT, name);
  is_looking = false;
  return *known;
}

#define NEXT(name) (__interceptor_##name ? (void *)__interceptor_##name : next_definition(&known, #name))

WEAK void free(void *memory) {
  static void *_Atomic known;
  if (__acc_managed_size(memory)) return __acc_free_managed(memory);
  void (*next)(void *) = NEXT(free);
  if (next) next(memory);
}

WEAK void *realloc(void *memory, size_t size) {
  static void *_Atomic known;
  if (__acc_managed_size(memory)) return __wrap_realloc(memory, size);
  void *(*next)(void *, size_t) = NEXT(realloc);
  return next ? next(memory, size) : NULL;
}

WEAK size_t malloc_usable_size(void *memory) {
  static void *_Atomic known;
  size_t (*next)(void *) = NEXT(malloc_usable_size);
  return __acc_managed_size(memory) ?: next(memory);
}
