/* What the host's launch and the device library agree on. src/passes/lowering/gpu has the same numbers. */
#pragma once

enum {
  GPU_WARP = 32,
  /* The largest value that threads pass to each other whole. */
  GPU_MOST_EXCHANGED = 64,
  /* How many reductions of one kernel, over how many gangs, can be gathered in its scratch memory. */
  GPU_MOST_GATHERS = 16,
  GPU_MOST_GATHERED_GANGS = 4096,
};

/* Zero between kernels. */
typedef struct {
  unsigned arrived[GPU_MOST_GATHERS];
  _Alignas(16) char parts[GPU_MOST_GATHERS][GPU_MOST_GATHERED_GANGS * GPU_MOST_EXCHANGED];
} Scratch;
