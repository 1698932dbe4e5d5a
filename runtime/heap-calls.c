/* With -fmanaged-memory, the linker's --wrap sends the program's own calls here. src/toolchain/settings.ts lists them. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "abi.h"
#include "weak.h"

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

/* It rounds the alignment up to a power of two. */
HIDDEN void *__wrap_memalign(size_t alignment, size_t size) {
  size_t power = 1;
  while (power < alignment && power <= SIZE_MAX / 2) power *= 2;
  return __wrap_aligned_alloc(power, size);
}

HIDDEN void *__wrap_valloc(size_t size) { return __wrap_aligned_alloc(getpagesize(), size); }

HIDDEN void *__wrap_pvalloc(size_t size) {
  size_t page = getpagesize();
  return __wrap_valloc(size > SIZE_MAX - page ? size : (size + page - 1) & -page);
}

HIDDEN int __wrap_posix_memalign(void **memory, size_t alignment, size_t size) {
  if (__builtin_popcountll(alignment) != 1 || alignment < sizeof(void *)) return EINVAL;
  void *made = __wrap_aligned_alloc(alignment, size);
  return made ? (*memory = made, 0) : ENOMEM;
}

HIDDEN void __wrap_free(void *memory) { __acc_managed_size(memory) ? __acc_free_managed(memory) : __real_free(memory); }

HIDDEN size_t __wrap_malloc_usable_size(void *memory) { return __acc_managed_size(memory) ?: __real_malloc_usable_size(memory); }

/* An ordinary block, which a library may have made, becomes a managed one. */
HIDDEN void *__wrap_realloc(void *memory, size_t size) {
  if (!memory) return __wrap_malloc(size);
  size_t managed = __acc_managed_size(memory);
  if (managed && size <= managed) return memory;
  void *moved;
  if (!__acc_allocate_managed(size, 0, &moved)) {
    if (!managed) return __real_realloc(memory, size);
    moved = __real_malloc(size);
  }
  if (!moved) return NULL;
  size_t old = __wrap_malloc_usable_size(memory);
  memcpy(moved, memory, old < size ? old : size);
  __wrap_free(memory);
  return moved;
}

HIDDEN void *__wrap_reallocarray(void *memory, size_t count, size_t size) {
  size_t total;
  if (!__builtin_mul_overflow(count, size, &total)) return __wrap_realloc(memory, total);
  errno = ENOMEM;
  return NULL;
}

HIDDEN char *__wrap_strndup(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  char *copy = __wrap_calloc(length + 1, 1);
  return copy ? memcpy(copy, text, length) : NULL;
}

HIDDEN char *__wrap_strdup(const char *text) { return __wrap_strndup(text, strlen(text)); }

/* C++'s operators. They are weak, since a C program is linked without their library. Its own throw if there is no room. */
#define NEW(name, alignment)                                                \
  WEAK void *__real_##name(size_t size, size_t second);                     \
  HIDDEN void *__wrap_##name(size_t size, size_t second) {                  \
    void *memory;                                                           \
    return __acc_allocate_managed(size, alignment, &memory) && memory ? memory : __real_##name(size, second); \
  }
#define DELETE(name)                                                                                          \
  WEAK void __real_##name(void *memory, size_t second, size_t third);                                         \
  HIDDEN void __wrap_##name(void *memory, size_t second, size_t third) {                                      \
    __acc_managed_size(memory) ? __acc_free_managed(memory) : __real_##name(memory, second, third);           \
  }
#define OPERATORS(new, delete)                                                                                \
  NEW(new##m, 0) NEW(new##mRKSt9nothrow_t, 0) NEW(new##mSt11align_val_t, second)                              \
  DELETE(delete##Pv) DELETE(delete##Pvm) DELETE(delete##PvSt11align_val_t) DELETE(delete##PvmSt11align_val_t)

OPERATORS(_Znw, _Zdl)
OPERATORS(_Zna, _Zda)
