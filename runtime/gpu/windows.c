/* A block collects its atomic updates of a small array in shared memory, and adds them to the array once, at its end. */
#include "device.h"

static INLINE Window window_of(const LaunchState *state, int64_t number) { return ((const Window *)(state + 1))[number]; }

INLINE int64_t __acc_window_size(const LaunchState *state, int64_t number) { return window_of(state, number).size; }

/* How far into the window an address is. Without its sign, that is no less than the window's size if it is outside. */
INLINE int64_t __acc_window_offset(const LaunchState *state, int64_t number, const char *address) {
  return (uint64_t)address - (uint64_t)window_of(state, number).begin;
}

INLINE void *__acc_in_window(const LaunchState *state, int64_t number, int64_t offset) {
  return (void *)(__acc_block_memory + window_of(state, number).offset + (uint32_t)offset);
}

INLINE void *__acc_behind_window(const LaunchState *state, int64_t number, int64_t offset) { return window_of(state, number).begin + offset; }

/* Whether all of a warp is here with one address. Shared memory adds floats by retrying, so a warp should then add its own first. */
INLINE int64_t __acc_warp_agrees(int64_t offset) {
  if (__nvvm_activemask() != ~0u) return false;
  return __nvvm_vote_all_sync(~0u, __nvvm_shfl_sync_idx_i32(~0u, offset, 0, GPU_WARP - 1) == (int)offset);
}

/* Gives the first lane of a warp the sum of all its lanes' values, and says whether this is that lane. */
INLINE int64_t __acc_sum_warp(void *value, int64_t size) {
  union { double wide; float narrow; int words[2]; } own = {0}, got;
  __builtin_memcpy(&own, value, size);
#pragma unroll
  for (int distance = 1; distance < GPU_WARP; distance *= 2) {
    got.words[0] = __nvvm_shfl_sync_bfly_i32(~0u, own.words[0], distance, GPU_WARP - 1);
    if (size == sizeof(float)) own.narrow += got.narrow;
    else got.words[1] = __nvvm_shfl_sync_bfly_i32(~0u, own.words[1], distance, GPU_WARP - 1), own.wide += got.wide;
  }
  __builtin_memcpy(value, &own, size);
  return thread_in(BLOCK) % GPU_WARP == 0;
}
