/* NVIDIA GPUs, through the CUDA driver. Work without a queue goes on the default stream, as libraries expect. */
#pragma once
#include "../gpu/launch.h"
#include "../table.h"
#include "api.h"

#define DECLARE(name, suffix, ...) int (*name)(__VA_ARGS__);
typedef struct {
  CUDA_FUNCTIONS(DECLARE)
} Cuda;
#undef DECLARE
extern Cuda __acc_cuda;

void __acc_cuda_check(int status, const char *call);
#define CUDA(name, ...) __acc_cuda_check(__acc_cuda.name(__VA_ARGS__), #name)
/* For a call that waits. Other threads may use other devices meanwhile. */
#define CUDA_WAITING(name, ...)                      \
  do {                                               \
    __acc_pause(true);                               \
    int waited = __acc_cuda.name(__VA_ARGS__);       \
    __acc_resume();                                  \
    __acc_cuda_check(waited, #name);                 \
  } while (0)

typedef struct Block Block;

struct Queue {
  Handle stream;
  /* Whether the program made the stream, and keeps it. */
  bool is_lent;
  /* How many times work has been put on it, and how many of those the host has waited for. */
  uint64_t added, awaited;
  /* Where its kernels gather their blocks' reductions. */
  Range scratch;
  /* Pinned memory through which its large transfers go. */
  char *stage;
  /* The host memory to which those may yet write, until `awaited` reaches `downloads_end`. */
  Range downloads;
  uint64_t downloads_end;
  struct Queue *next;
};

enum { SMALL_CLASSES = 13, VISIBLE_SLOTS = 64 };

/* What memory.c keeps of one GPU. */
typedef struct {
  /* A search tree of the blocks that are in use. */
  void *in_use;
  /* Free blocks: those cut from slabs, by their size's class, and the others. `lingering` ones may still be in use by a queue. */
  Block *small[SMALL_CLASSES], *large, *lingering, *slabs;
  size_t cached_bytes, lingering_bytes, lingering_count;
  /* Slots of host memory that kernels can reach, with a bit set for each that is taken. */
  char *visible;
  uint64_t taken;
} Memory;

typedef struct Module Module;

typedef struct {
  int device, arch, multiprocessors, threads_per_multiprocessor, shared_per_multiprocessor, shared_per_block;
  size_t total_memory;
  char name[256];
  /* Null until it starts. All that follows belongs to the context. */
  Handle context, event, stage_events[2];
  /* It stands for the default stream, and starts the list of all queues. */
  Queue immediate;
  bool is_uploading;
  Memory memory;
  Module *modules;
  void *kernels;
  size_t stack_size, heap_size;
  volatile Status *status;
  /* The last launch that may have used the heap. */
  Site heap_user;
} Gpu;

extern _Thread_local Gpu *__acc_gpu;

static inline Queue *queue_or_default(Queue *queue) { return queue ? queue : &__acc_gpu->immediate; }

/* The stream on which work is about to be put. */
static inline Handle stream_for_work(Queue *queue) {
  queue_or_default(queue)->added++;
  return queue ? queue->stream : NULL;
}

/* driver.c */
void __acc_cuda_wait(Queue *queue, Queue *waiter);
/* Whether the host knows that the work on all queues but the default stream has ended. */
bool __acc_cuda_queues_are_done(void);

/* memory.c */
struct Block {
  Range device;
  /* What it is a copy of, if anything. */
  Range host;
  /* How many bytes have gone between the two without being pinned. */
  size_t moved;
  bool is_pinned, cannot_pin;
  /* For one that lingers: the queue that released it, or null if any queue may use it, and that queue's count of work then. */
  Queue *queue;
  uint64_t added;
  Block *next;
};
void *__acc_cuda_allocate(size_t size, const void *host, const char *name);
void *__acc_cuda_allocate_result(size_t size);
bool __acc_cuda_is_visible(const void *address);
void __acc_cuda_release(void *memory, Queue *queue);
Block *__acc_cuda_block_at(const void *address);
/* Lets blocks be used again whose queues the host has waited for. */
void __acc_cuda_reclaim(void);
/* Gives the driver back the free blocks, or at a shutdown, all. */
void __acc_cuda_trim(void);
void __acc_cuda_free_all(void);

/* transfers.c */
void __acc_cuda_copy(void *to, const void *from, size_t size, Direction direction, Queue *queue);
void __acc_cuda_copy_rows(void *to, const void *from, size_t size, size_t count, size_t pitch, Queue *queue);
void __acc_cuda_write(void *to, const void *from, size_t size, Queue *queue);
void __acc_cuda_clear(void *memory, size_t size, Queue *queue);
void __acc_cuda_settle(void);

/* pins.c */
/* Whether a transfer between this host memory and the device address may be left to the driver as pinned. It may pin first. */
bool __acc_cuda_is_pinned(Range host, const void *on_device);
bool __acc_cuda_has_pins(void);
void __acc_cuda_unpin(Block *block);

/* copiers.c */
/* `memcpy` on several threads. It takes no lock of the runtime's, so the driver's own thread may call it. */
void __acc_copy_in_parallel(void *to, const void *from, size_t size);

/* code.c */
enum { CODE_HEAP = 1, CODE_ARENAS = 2, CODE_DEEP = 4, CODE_ALONE = 8 };

typedef struct {
  Range symbol;
  Handle function;
  int most_threads, static_shared, frame, registers, traits, dynamic_shared;
  bool has_run;
  /* The last question about how many of its blocks a multiprocessor holds, and the answer. */
  int asked_threads, asked_shared, resident_blocks;
} Kernel;

Kernel *__acc_cuda_kernel(const char *name, const char *code);
void *__acc_cuda_global(void *symbol);
/* Null if the module does not have it. */
void *__acc_cuda_variable(const Module *module, const char *name);
void __acc_cuda_unload_all(void);

/* types.c */
void __acc_cuda_give_types(const Module *module);

/* geometry.c */
typedef struct {
  unsigned grid[3], block[3];
  /* The second is for each slot of the workspace, if there is one. */
  size_t shared_bytes, slot_bytes;
  /* Where the blocks cover a loop: how many that takes, which may be more than the grid has, and how far each is from the last. */
  int64_t blocks, block_step;
  LaunchState state;
  Window windows[GPU_MOST_WINDOWS];
} Geometry;

/* Chooses the sizes that a launch leaves open. `most_threads` is how many may run at a time. `state` has the arenas' sizes. */
Geometry __acc_cuda_geometry(const Launch *launch, Kernel *kernel, int64_t most_threads, LaunchState state);

/* launch.c */
void __acc_cuda_launch(Launch *launch, Queue *queue);
/* Stops the program with the cause of a kernel's failure, if device code has given one. */
void __acc_cuda_explain_failure(void);
