/* What compiled code, the host's launch and the device library agree on. src/passes/lowering/gpu/plan.ts has the same fields. */
#pragma once
#include <stdint.h>

enum {
  GPU_WARP = 32,
  GPU_MOST_THREADS = 1024,
  /* The largest value that threads pass to each other whole. */
  GPU_MOST_EXCHANGED = 64,
  /* How many reductions of one kernel can be gathered in its scratch memory. */
  GPU_MOST_GATHERS = 64,
  /* How many arrays' atomic updates one kernel can collect in shared memory. */
  GPU_MOST_WINDOWS = 4,
  /* A routine that shares variables among threads has room for this many workers in a block. */
  GPU_MOST_ROUTINE_WORKERS = 32,
  /* What a thread's record of its arenas takes of its stack. */
  GPU_ARENAS_BYTES = 64,
};

/* The bits of a plan's `traits`. */
enum {
  PLAN_GANGS_HAVE_LANES = 1,   /* Each loop that is spread over gangs is spread over lanes too. */
  PLAN_GANGS_HAVE_WORKERS = 2, /* The same for workers. */
  PLAN_LASTING_GANGS = 4,      /* A gang costs much to start or to end, so each should run many iterations. */
  PLAN_FIXED_LANES = 8,        /* The code relies on the number of lanes that the launch asks for. */
  PLAN_ONE_GANG_A_BLOCK = 16,  /* It calls a routine that takes a block for one gang. */
  PLAN_FEW_WORKERS = 32,       /* It calls a vector routine. */
  PLAN_LANES_REDUCE = 64,      /* Its vector loops end in reductions, which cost more with more lanes. */
  PLAN_ARENAS = 128,           /* It has arrays of varying size, or calls routines that may. */
  PLAN_WORKER_ARENAS = 256,    /* It calls routines whose threads may share such arrays. */
  PLAN_CALLS = 512,            /* It calls routines, or uses the heap. */
  PLAN_COVERS = 1024,          /* Its one gang loop does not repeat, so the blocks must cover all of its iterations. */
  PLAN_PATCHES = 2048,         /* A block may take its iterations from several rows of a collapsed loop. */
  PLAN_LONG_ITERATIONS = 4096, /* Each thread runs a loop of its own. */
  PLAN_FREE_GANGS = 8192,      /* It has one gang loop, with lanes, and states no number of gangs. */
};

/* What compiled code tells a launch. A count of iterations is a guess, and is negative if there is none. */
typedef struct {
  /* The device code of the kernel's file. */
  const char *code;
  int64_t traits;
  /* Those of the longest loop that is spread over gangs, of the longest within it over workers, and over lanes. */
  int64_t gang_iterations, worker_iterations, lane_iterations;
  /* With patches, those of the innermost level. */
  int64_t row_length;
  /* The bytes that each block leaves for the last one to combine. */
  int64_t gathered;
  /* The bytes that each gang and each worker must have in shared memory. */
  int64_t gang_shared, worker_shared;
  /* The bytes that each needs in any memory, and those that each thread needs for its automatic arrays. */
  int64_t gang_room, worker_room, thread_room;
  /* An address in each array that the kernel only updates atomically, or null. */
  char *updated[GPU_MOST_WINDOWS];
} Plan;

/* Part of the device's memory whose atomic updates a block collects in its shared memory, from `offset` on. */
typedef struct {
  char *begin;
  uint32_t size, offset;
} Window;

/* What a launch tells its kernel, at the start of the block of arguments. */
typedef struct {
  /* A counter for each gathered reduction, which is zero between kernels, and then the blocks' values. */
  unsigned *scratch;
  /* The gangs' and workers' room, for `slots` blocks. If this is null, it is in shared memory, from `room_offset` on. */
  char *workspace;
  /* The sizes of a worker's arena and of a thread's. */
  uint64_t worker_arena;
  uint32_t stack_room;
  uint32_t slots, room_offset;
  /* Where the variables that must be in shared memory start. */
  uint32_t shared_offset;
  /* If the blocks cover a loop in several launches, where this one starts. */
  uint64_t first_iteration;
  /* The logarithms of a patch's width and height. */
  uint16_t patch_width, patch_height;
  /* Whether the grid has all of the patches. */
  uint32_t has_patches;
} LaunchState;

static inline uint64_t workspace_header(uint64_t slots) { return (slots * sizeof(int) + 255) & -256; }

enum { GPU_HEAP_UNIT = 128 };

/* The state of the device's heap, in its own memory; see heap.c. */
typedef struct {
  char *memory;
  uint32_t units;
  /* Where the next block is tried. It has a cache line to itself. */
  _Alignas(GPU_HEAP_UNIT) uint32_t next;
  /* A bit for each unit. */
  _Alignas(GPU_HEAP_UNIT) uint32_t taken[];
} Heap;

/* Host memory that device code can write. `__acc_status` in each module points to it. */
typedef struct {
  /* The most that a thread and that a worker have needed, when their arenas were too small. */
  uint64_t stack_need, worker_need;
  Heap *heap;
  /* The size of an allocation for which the heap had no room. */
  uint64_t refused;
} Status;

/* One of Fortran's derived types. The pointers but the first are the device's. */
typedef struct DeviceType {
  /* The address of the host's description, and a number made from the type's name. */
  const void *tag;
  int64_t id;
  const struct DeviceType *parent;
  const int64_t *bindings;
} DeviceType;
