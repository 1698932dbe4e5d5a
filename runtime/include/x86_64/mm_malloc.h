/* Aligned allocation, under the names that Intel's compilers give it. */
#ifndef __ACCLOWER_MM_MALLOC_H
#define __ACCLOWER_MM_MALLOC_H

#include <stdlib.h>

static __inline__ void *_mm_malloc(size_t __size, size_t __alignment) {
  if (__alignment == 0 || __alignment & (__alignment - 1)) return NULL;
  return __builtin_aligned_alloc(__alignment, (__size + __alignment - 1) & -__alignment);
}

static __inline__ void _mm_free(void *__memory) { free(__memory); }

#endif
