/* Launches a kernel, with the stack, the heap and the scratch memory that it needs. */
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

enum {
  /* For calls whose depth the driver cannot work out: with recursion, or through pointers. */
  DEEP_STACK = 8 << 10,
  /* Until a kernel has shown what its routines' automatic arrays need, they get this part of the GPU's memory. */
  FIRST_SHARE = 32,
  /* A thread's stack cannot be larger, and some of it must be left for the driver's own functions. */
  MOST_STACK = 511 << 10,
  STACK_MARGIN = 1 << 10,
  LEAST_HEAP_MB = 1024,
  /* Twice its number of units must fit in 32 bits. */
  MOST_HEAP_MB = 250000,
};

static size_t resident_threads(void) { return (size_t)__acc_gpu->multiprocessors * __acc_gpu->threads_per_multiprocessor; }

static size_t available_memory(void) {
  size_t available, total;
  CUDA(cuMemGetInfo, &available, &total);
  return available + __acc_gpu->memory.cached_bytes;
}

/* The driver reserves a stack for each thread that the GPU could hold, so it may have a quarter of the memory that is left. */
static void grow_stack(size_t wanted) {
  Gpu *gpu = __acc_gpu;
  if (!gpu->stack_size) CUDA(cuCtxGetLimit, &gpu->stack_size, CUDA_LIMIT_STACK);
  if (wanted <= gpu->stack_size || wanted > MOST_STACK || wanted * resident_threads() > gpu->total_memory / 4) return;
  if ((wanted - gpu->stack_size) * resident_threads() > available_memory() / 4) return;
  __acc_cuda_trim();
  if (__acc_cuda.cuCtxSetLimit(CUDA_LIMIT_STACK, wanted) == CUDA_SUCCESS) gpu->stack_size = wanted;
  __acc_trace("give each thread a stack of %zu bytes", gpu->stack_size);
}

/* How much of its stack a thread may have as its arena. What does not fit there goes on the heap. */
static size_t make_stack_room(size_t fixed, size_t need, bool calls) {
  Gpu *gpu = __acc_gpu;
  grow_stack(fixed + GPU_ARENAS_BYTES);
  if (calls) grow_stack((fixed + gpu->total_memory / FIRST_SHARE / resident_threads()) & -1024);
  if (fixed + GPU_ARENAS_BYTES + need > gpu->stack_size) grow_stack((fixed + GPU_ARENAS_BYTES + need + need / 4 + 1023) & -1024);
  return gpu->stack_size > fixed + GPU_ARENAS_BYTES ? (gpu->stack_size - fixed) & -16 : GPU_ARENAS_BYTES;
}

static char *take_memory(size_t size, const char *purpose) {
  char *memory = __acc_cuda_allocate(size, NULL, NULL);
  if (!memory) __acc_fail_with_table("no room on the device for this construct's %s (%zu bytes)", purpose, size);
  return memory;
}

/* The first kernel that may use the heap fixes its size. Where that one is known to need more than the least, it gets up to half of the GPU. */
static void make_heap(size_t need) {
  Gpu *gpu = __acc_gpu;
  if (gpu->heap_size) return;
  const char *setting = getenv("ACCLOWER_GPU_HEAP_MB");
  long megabytes = setting && *setting ? atol(setting) : LEAST_HEAP_MB;
  if (megabytes < 1 || megabytes > MOST_HEAP_MB) __acc_fail("ACCLOWER_GPU_HEAP_MB is '%s', and must be from 1 to %d", setting, MOST_HEAP_MB);
  gpu->heap_size = (size_t)megabytes << 20;
  if (!setting || !*setting) {
    size_t most = available_memory() / 2;
    if (most >> 20 > MOST_HEAP_MB) most = (size_t)MOST_HEAP_MB << 20;
    if (need > gpu->heap_size) gpu->heap_size = need;
    if (gpu->heap_size > most) gpu->heap_size = most;
  }
  size_t units = gpu->heap_size / GPU_HEAP_UNIT, state_size = sizeof(Heap) + (units / 32 + 1) * sizeof(uint32_t);
  Heap *heap = gpu->status->heap = (Heap *)take_memory(state_size, "heap");
  __acc_cuda_clear(heap, state_size, NULL);
  __acc_cuda_write(heap, &(Heap){take_memory(gpu->heap_size, "heap"), units}, sizeof *heap, NULL);
  __acc_cuda_settle();
}

/* Gives the most threads that may run at a time. */
static int64_t prepare_storage(const Launch *launch, Kernel *kernel, LaunchState *state) {
  Gpu *gpu = __acc_gpu;
  const Plan *plan = launch->plan;
  size_t fixed = kernel->frame + STACK_MARGIN + (kernel->traits & CODE_DEEP ? DEEP_STACK : 0), on_heap = 0;
  if (kernel->traits & CODE_DEEP) grow_stack(fixed);
  if (kernel->traits & CODE_ARENAS && plan->traits & PLAN_ARENAS) {
    size_t shown = gpu->status->stack_need, own = plan->thread_room > 0 ? plan->thread_room : 0;
    state->stack_room = make_stack_room(fixed, own > shown ? own : shown, plan->traits & PLAN_CALLS);
    if (own + GPU_ARENAS_BYTES > state->stack_room) on_heap = own;
    if (plan->traits & PLAN_WORKER_ARENAS) state->worker_arena = gpu->status->worker_need;
  }
  if (!(kernel->traits & CODE_HEAP)) return INT64_MAX;
  bool is_one_thread = launch->gangs[0] == 1 && launch->workers == 1 && launch->lanes == 1;
  size_t need = 2 * on_heap * (is_one_thread ? 1 : gpu->multiprocessors * GPU_WARP);
  /* A routine's arrays may have an element for each lane and level, so they are far larger than one thread's. */
  make_heap(state->stack_room && plan->traits & PLAN_WORKER_ARENAS && need < gpu->total_memory / 16 ? gpu->total_memory / 16 : need);
  gpu->heap_user = __acc_site();
  /* Threads that each hold part of what they need could fill the heap and wait for ever, so few run until the need is known. */
  bool is_unknown = state->stack_room && plan->traits & PLAN_CALLS && !kernel->has_run;
  kernel->has_run = true;
  return on_heap ? gpu->heap_size / 2 / on_heap : is_unknown ? resident_threads() / 4 : INT64_MAX;
}

void __acc_cuda_explain_failure(void) {
  Gpu *gpu = __acc_gpu;
  if (!gpu || !gpu->status || !gpu->status->refused) return;
  __acc_set_site(gpu->heap_user);
  __acc_fail("device code needs %zu bytes more, and the GPU's heap of %zu MB has no room; ACCLOWER_GPU_HEAP_MB sets its size",
             (size_t)gpu->status->refused, gpu->heap_size >> 20);
}

/* Blocks take turns with the slots, so fewer will do where memory is short. */
static void take_workspace(LaunchState *state, size_t slot_bytes) {
  for (; state->slots > 1; state->slots /= 2) {
    state->workspace = __acc_cuda_allocate(workspace_header(state->slots) + slot_bytes * state->slots, NULL, NULL);
    if (state->workspace) return;
  }
  state->workspace = take_memory(workspace_header(1) + slot_bytes, "private arrays");
}

static unsigned *scratch_for(Queue *queue, size_t values) {
  Range *scratch = &queue_or_default(queue)->scratch;
  size_t counters = GPU_MOST_GATHERS * sizeof(unsigned);
  if (counters + values > scratch->size) {
    if (scratch->begin) __acc_cuda_release(scratch->begin, queue);
    *scratch = (Range){take_memory(2 * (counters + values), "reductions"), 2 * (counters + values)};
    CUDA(cuMemsetD8Async, scratch->begin, 0, counters, stream_for_work(queue));
  }
  return (unsigned *)scratch->begin;
}

void __acc_cuda_launch(Launch *launch, Queue *queue) {
  const Plan *plan = launch->plan;
  Kernel *kernel = __acc_cuda_kernel(launch->symbol, plan->code);
  LaunchState state = {0};
  int64_t most_threads = plan->traits & (PLAN_CALLS | PLAN_ARENAS) ? prepare_storage(launch, kernel, &state) : INT64_MAX;
  Geometry geometry = __acc_cuda_geometry(launch, kernel, most_threads, state);
  const unsigned *grid = geometry.grid, *block = geometry.block;
  state = geometry.state;
  if (plan->gathered) state.scratch = scratch_for(queue, (size_t)plan->gathered * grid[0] * grid[1] * grid[2]);
  if (geometry.slot_bytes) take_workspace(&state, geometry.slot_bytes);
  if (state.workspace && state.slots < (size_t)grid[0] * grid[1] * grid[2]) {
    CUDA(cuMemsetD8Async, state.workspace, 0, workspace_header(state.slots), stream_for_work(queue));
  }
  LaunchState *given = memcpy(launch->arguments, &state, sizeof state);
  Window *windows = (Window *)(given + 1);
  for (int i = 0; i < GPU_MOST_WINDOWS && plan->updated[i]; i++) windows[i] = geometry.windows[i];

  void *extra[] = {(void *)CUDA_PARAMETER_BUFFER, launch->arguments, (void *)CUDA_PARAMETER_BUFFER_SIZE, &launch->size, NULL};
  for (int64_t left = geometry.blocks ? geometry.blocks : grid[0]; left > 0; left -= grid[0]) {
    CUDA(cuLaunchKernel, kernel->function, left < grid[0] ? left : grid[0], grid[1], grid[2], block[0], block[1], block[2],
         geometry.shared_bytes, stream_for_work(queue), NULL, extra);
    given->first_iteration += grid[0] * geometry.block_step;
  }
  if (state.workspace) __acc_cuda_release(state.workspace, queue);
  *launch = (Launch){.gangs = {(int64_t)grid[0] * block[2], grid[1], grid[2]}, .workers = block[1], .lanes = block[0]};
}
