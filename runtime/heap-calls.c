/* With -fmanaged-memory, the linker's --wrap sends the program's own calls here. src/toolchain/link.ts lists them. */
#include <errno.h>
#include <string.h>

#include "abi.h"

void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *memory, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void __real_free(void *memory);
size_t __real_malloc_usable_size(void *memory);

#define HIDDEN __attribute__((visibility("hidden")))

HIDDEN void *__wrap_malloc(size_t size) {
  void *memory;
  return __acc_allocate_managed(size, 0, &memory) ? memory : __real_malloc(size);
}

HIDDEN void *__wrap_calloc(size_t count, size_t size) {
  void *memory;
  size_t total;
  if (__builtin_mul_overflow(count, size, &total) || !__acc_allocate_managed(total, 0, &memory)) return __real_calloc(count, size);
  return memory ? memset(memory, 0, total) : NULL;
}

HIDDEN void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  void *memory;
  return __builtin_popcountll(alignment) == 1 && __acc_allocate_managed(size, alignment, &memory) ? memory : __real_aligned_alloc(alignment, size);
}

HIDDEN int __wrap_posix_memalign(void **memory, size_t alignment, size_t size) {
  if (__builtin_popcountll(alignment) != 1 || alignment < sizeof(void *)) return EINVAL;
  void *made = __wrap_aligned_alloc(alignment, size);
  return made ? (*memory = made, 0) : ENOMEM;
}

HIDDEN void __wrap_free(void *memory) { __acc_managed_size(memory) ? __acc_free_managed(memory) : __real_free(memory); }

HIDDEN size_t __wrap_malloc_usable_size(void *memory) { return __acc_managed_size(memory) ?: __real_malloc_usable_size(memory); }

HIDDEN void *__wrap_realloc(void *memory, size_t size) {
  size_t old = __acc_managed_size(memory);
  if (!old) return memory ? __real_realloc(memory, size) : __wrap_malloc(size);
  if (size <= old) return memory;
  void *moved = __wrap_malloc(size);
  if (moved) memcpy(moved, memory, old), __acc_free_managed(memory);
  return moved;
}

/* C++'s operators. They are weak, since a C program is linked without their library. Its own throw if there is no room. */
#define NEW(name, alignment)                                                \
  __attribute__((weak)) void *__real_##name(size_t size, size_t second);    \
  HIDDEN void *__wrap_##name(size_t size, size_t second) {                  \
    void *memory;                                                           \
    return __acc_allocate_managed(size, alignment, &memory) && memory ? memory : __real_##name(size, second); \
  }
#define DELETE(name)                                                                                          \
  __attribute__((weak)) void __real_##name(void *memory, size_t second, size_t third);                        \
  HIDDEN void __wrap_##name(void *memory, size_t second, size_t third) {                                      \
    __acc_managed_size(memory) ? __acc_free_managed(memory) : __real_##name(memory, second, third);           \
  }
#define OPERATORS(new, delete)                                                                                \
  NEW(new##m, 0) NEW(new##mRKSt9nothrow_t, 0) NEW(new##mSt11align_val_t, second)                              \
  DELETE(delete##Pv) DELETE(delete##Pvm) DELETE(delete##PvSt11align_val_t) DELETE(delete##PvmSt11align_val_t)

OPERATORS(_Znw, _Zdl)
OPERATORS(_Zna, _Zda)
