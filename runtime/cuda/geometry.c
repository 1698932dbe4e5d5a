/*
 * Chooses the sizes of a launch, from the kernel's plan and the card's limits. Any choice gives a right result.
 *
 * A block's dimensions are lanes, workers and gangs, each a power of two. Threads can wait for each other only within a warp or
 * as a whole block. So several gangs share a block only if each fits in a warp, and likewise several workers.
 */
#include "gpu.h"

enum {
  MOST_GANGS_IN_BLOCK = 64,
  MOST_BLOCKS_YZ = 65535,
  /* Starting a block of fewer threads costs more than their work, and a larger one leaves the GPU idle while it ends. */
  USUAL_BLOCK = 256,
  /* With this many rounds of blocks, the last round, which only part of the GPU runs, costs little. */
  ROUNDS = 4,
  PATCH_HEIGHT = 4,
  DEFAULT_SHARED_LIMIT = 48 << 10,
};

static int64_t min(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t max(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t divide_up(int64_t a, int64_t b) { return a / b + (a % b != 0); }
static int64_t power_below(int64_t value) { return value <= 1 ? 1 : 1LL << (63 - __builtin_clzll(value)); }
static int64_t power_above(int64_t value) { return value <= 1 ? 1 : 2 * power_below(min(value, 1LL << 61) - 1); }

static int64_t product(int64_t a, int64_t b) {
  int64_t result;
  return __builtin_mul_overflow(a, b, &result) ? INT64_MAX : result;
}

typedef struct {
  const Launch *launch;
  const Plan *plan;
  Kernel *kernel;
  /* The threads of this kernel that the GPU holds at a time, by its registers, and those of a block that suits them. */
  int64_t capacity, block;
  /* How many gangs the launch asks for, or else could keep busy if each had one thread. */
  int64_t gang_work;
  int64_t lanes, workers, gangs;
} Choice;

static int64_t resident_blocks(Kernel *kernel, int threads, int shared) {
  if (kernel->asked_threads != threads || kernel->asked_shared != shared) {
    CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &kernel->resident_blocks, kernel->function, threads, shared);
    kernel->asked_threads = threads;
    kernel->asked_shared = shared;
  }
  return max(kernel->resident_blocks, 1) * __acc_gpu->multiprocessors;
}

static bool has(const Choice *choice, int trait) { return choice->plan->traits & trait; }
static bool asks_for_gangs(const Launch *launch) { return launch->gangs[0] > 0 || launch->gangs[1] != 1 || launch->gangs[2] != 1; }

/* The threads over which one loop is spread together with the gangs. A short loop gets small blocks, so that more of the GPU runs it. */
static int64_t width_of_gang_loop(const Choice *choice) {
  int64_t width = choice->block, iterations = choice->plan->gang_iterations;
  if (asks_for_gangs(choice->launch) || iterations < 0) return width;
  while (width > 2 * GPU_WARP && iterations < width * __acc_gpu->multiprocessors) width /= 2;
  return width;
}

/*
 * The lanes of a loop within a gang's. Each should have a few iterations, so that little time goes on starting and on
 * reducing, but a warp should still read whole sectors. More lanes are used while the GPU has too little else to do.
 */
static int64_t inner_lanes(const Choice *choice, int64_t outer) {
  const Plan *plan = choice->plan;
  int64_t iterations = plan->lane_iterations < 0 ? 4 * GPU_WARP : max(plan->lane_iterations, 1);
  int64_t each = has(choice, PLAN_LANES_REDUCE) ? 4 : 1;
  int64_t lanes = min(max(power_below(iterations / each + iterations / (2 * each)), min(power_below(iterations), 4)), GPU_WARP);
  int64_t stated = choice->launch->lanes > 0 ? power_above(choice->launch->lanes) : GPU_MOST_THREADS;
  lanes = min(lanes, stated);
  if (plan->lane_iterations < 0) iterations = INT32_MAX;
  while (lanes < iterations && lanes < GPU_MOST_THREADS && product(outer, lanes) < choice->capacity / 2) lanes *= 2;
  while (plan->lane_iterations > 0 && lanes * 4 * each <= iterations && lanes < min(choice->block, stated) && product(outer, lanes) < ROUNDS * choice->capacity) lanes *= 2;
  /* A long row is read faster by a whole block, and has enough work to pay for its barriers. */
  while (plan->lane_iterations >= 64 * lanes && lanes < min(choice->block, stated)) lanes *= 2;
  /* Gangs that each hold much shared memory are few, so they must be wide. Half of that memory is left to be a cache. */
  int64_t bytes = plan->gang_shared + plan->worker_shared + plan->gang_room + plan->worker_room;
  int64_t held = choice->capacity / __acc_gpu->multiprocessors, spare = __acc_gpu->shared_per_multiprocessor / 2;
  while (lanes < iterations && lanes < 2 * USUAL_BLOCK && product(held / lanes, bytes) > spare) lanes *= 2;
  return lanes;
}

/* A size that the program states is only a guide, since no program can tell how many lanes it has. */
static void size_gang(Choice *choice) {
  const Launch *launch = choice->launch;
  const Plan *plan = choice->plan;
  int64_t most = power_below(choice->kernel->most_threads);
  bool has_workers = launch->workers != 1;
  int64_t worker_work = !has_workers || has(choice, PLAN_GANGS_HAVE_WORKERS) ? 1 : plan->worker_iterations < 0 ? 8 : max(plan->worker_iterations, 1);
  int64_t lanes = 1, workers = 1;
  if (has(choice, PLAN_FIXED_LANES)) lanes = launch->lanes;
  else if (has(choice, PLAN_GANGS_HAVE_LANES)) lanes = launch->lanes > 0 ? min(max(power_above(launch->lanes), 4 * GPU_WARP), choice->block) : width_of_gang_loop(choice);
  else if (launch->lanes != 1) lanes = inner_lanes(choice, product(choice->gang_work, worker_work));
  if (has(choice, PLAN_FEW_WORKERS) && has_workers) lanes = max(lanes, 8);
  lanes = min(lanes, most);

  if (has_workers && !has(choice, PLAN_FIXED_LANES)) {
    lanes = min(lanes, GPU_WARP);
    int64_t threads = has(choice, PLAN_GANGS_HAVE_WORKERS) ? width_of_gang_loop(choice) : choice->block;
    if (product(choice->gang_work, threads) < choice->capacity && !has(choice, PLAN_GANGS_HAVE_WORKERS)) threads = most;
    workers = launch->workers > 0 && asks_for_gangs(launch) ? power_above(launch->workers) : threads / lanes;
    if (!has(choice, PLAN_GANGS_HAVE_WORKERS) && plan->worker_iterations >= 0) workers = min(workers, power_above(worker_work));
    workers = max(min(workers, min(most / lanes, has(choice, PLAN_FEW_WORKERS) ? GPU_MOST_ROUTINE_WORKERS : most)), 1);
  }
  choice->lanes = lanes;
  choice->workers = workers;
}

static int64_t shared_bytes(const Choice *choice, int64_t per_gang, int64_t per_worker) {
  return product(choice->gangs, per_gang + product(choice->workers, per_worker));
}

/* Puts several small gangs in one block. The number of gangs that a program states must stay as it is. */
static void pack_gangs(Choice *choice) {
  const Plan *plan = choice->plan;
  int64_t threads = choice->lanes * choice->workers, stated = choice->launch->gangs[0];
  int64_t most = min(min(choice->block / 2, power_below(choice->kernel->most_threads)) / threads, MOST_GANGS_IN_BLOCK);
  if (threads > GPU_WARP || has(choice, PLAN_ONE_GANG_A_BLOCK | PLAN_FIXED_LANES | PLAN_GANGS_HAVE_LANES | PLAN_GANGS_HAVE_WORKERS)) most = 1;
  if (has(choice, PLAN_FEW_WORKERS)) most = min(most, GPU_MOST_ROUTINE_WORKERS / choice->workers);
  while (most > 1 && (stated > 0 ? stated % most != 0 : choice->gang_work < most * __acc_gpu->multiprocessors)) most /= 2;
  choice->gangs = max(most, 1);
  int64_t limit = DEFAULT_SHARED_LIMIT - choice->kernel->static_shared;
  while (choice->gangs > 1 && shared_bytes(choice, plan->gang_shared + plan->gang_room, plan->worker_shared + plan->worker_room) > limit) choice->gangs /= 2;
  while (choice->workers > 1 && shared_bytes(choice, plan->gang_shared, plan->worker_shared) > limit) choice->workers /= 2;
}

/* Gives each array that atomics update a window in shared memory, if it is small and its elements are updated many times. */
static bool open_windows(const Choice *choice, Geometry *geometry) {
  const Plan *plan = choice->plan;
  int64_t work = plan->gang_iterations < 0 ? INT64_MAX : product(plan->gang_iterations, max(plan->lane_iterations, 1));
  size_t before = geometry->shared_bytes, limit = __acc_gpu->shared_per_multiprocessor / 2 - 2048 - choice->kernel->static_shared;
  for (int i = 0; i < GPU_MOST_WINDOWS && plan->updated[i]; i++) {
    const Mapping *mapping = __acc_find_by_device(__acc_current(), plan->updated[i]);
    size_t size = mapping ? mapping->device.size : 0;
    if (size == 0 || geometry->shared_bytes + size + 16 > limit || (int64_t)size * __acc_gpu->multiprocessors > work) continue;
    char *begin = (char *)((uintptr_t)mapping->device.begin & -16);
    size = (end_of(mapping->device) - begin + 15) & -16;
    geometry->windows[i] = (Window){begin, size, geometry->shared_bytes};
    geometry->shared_bytes += size;
  }
  return geometry->shared_bytes > before;
}

/* Gives the number of blocks. A patch is at least a warp wide, and has several rows only if few threads are then left over. */
static int64_t cut_patches(const Choice *choice, LaunchState *state) {
  int64_t length = choice->plan->row_length, rows = max(choice->plan->gang_iterations / length, 1);
  bool gains = length >= 2 * GPU_WARP && choice->lanes >= USUAL_BLOCK;
  int64_t height = gains ? max(min(choice->lanes / GPU_WARP, PATCH_HEIGHT), 1) : 1;
  while (height > 1 && rows % height != 0 && rows < 16 * height) height /= 2;
  state->patch_height = __builtin_ctzll(height);
  state->patch_width = __builtin_ctzll(choice->lanes / height);
  return divide_up(divide_up(rows, height) * length, choice->lanes / height);
}

Geometry __acc_cuda_geometry(const Launch *launch, Kernel *kernel, int64_t most_threads, LaunchState state) {
  const Gpu *gpu = __acc_gpu;
  Plan with_arena = *(const Plan *)launch->plan;
  const Plan *plan = &with_arena;
  with_arena.worker_room += state.worker_arena;
  enum { REGISTER_FILE = 65536 };
  int64_t held = min(gpu->threads_per_multiprocessor, REGISTER_FILE / max((kernel->registers + 7) & -8, 8));
  Choice choice = {launch, plan, kernel, held * gpu->multiprocessors, held >= 4 * USUAL_BLOCK ? USUAL_BLOCK : USUAL_BLOCK / 2};
  if (most_threads < choice.capacity) choice.block = min(choice.block, max(power_below(most_threads / gpu->multiprocessors), GPU_WARP));
  choice.gang_work = launch->gangs[0] > 0 ? product(launch->gangs[0], max(launch->gangs[1], 1) * max(launch->gangs[2], 1))
                     : plan->gang_iterations < 0 ? choice.capacity / GPU_WARP : max(plan->gang_iterations, 1);
  size_gang(&choice);
  pack_gangs(&choice);

  /* Shared memory holds a pointer to each thread's arenas, the variables that must be there, the room if it fits, and windows. */
  state.shared_offset = state.stack_room ? (max(choice.lanes * choice.workers * choice.gangs, 2) * sizeof(void *)) : 0;
  state.room_offset = state.shared_offset + shared_bytes(&choice, plan->gang_shared, plan->worker_shared);
  int64_t room = shared_bytes(&choice, plan->gang_room, plan->worker_room);
  bool has_workspace = room > 0 && room > gpu->shared_per_block / 4 - (int64_t)state.room_offset - kernel->static_shared;
  Geometry geometry = {.shared_bytes = state.room_offset + (has_workspace ? 0 : room), .state = state};
  bool has_windows = open_windows(&choice, &geometry);
  /* Fewer blocks have fewer windows to empty. */
  if (has_windows && has(&choice, PLAN_GANGS_HAVE_LANES) && choice.workers == 1 && !state.stack_room && !has(&choice, PLAN_FIXED_LANES)) {
    choice.lanes = min(power_below(kernel->most_threads), geometry.shared_bytes > (16 << 10) ? GPU_MOST_THREADS : GPU_MOST_THREADS / 2);
  }
  if ((int)geometry.shared_bytes + kernel->static_shared > DEFAULT_SHARED_LIMIT && (int)geometry.shared_bytes > kernel->dynamic_shared) {
    CUDA(cuFuncSetAttribute, kernel->function, CUDA_FUNCTION_MOST_DYNAMIC_SHARED, kernel->dynamic_shared = geometry.shared_bytes);
  }

  int64_t threads = choice.lanes * choice.workers * choice.gangs;
  int64_t per_block = choice.gangs * (has(&choice, PLAN_GANGS_HAVE_LANES) ? choice.lanes : 1) * (has(&choice, PLAN_GANGS_HAVE_WORKERS) ? choice.workers : 1);
  int64_t blocks = plan->gang_iterations < 0 ? INT32_MAX : divide_up(max(plan->gang_iterations, 1), per_block);
  if (has(&choice, PLAN_PATCHES)) blocks = cut_patches(&choice, &geometry.state), per_block = 1 << geometry.state.patch_width;
  if (has(&choice, PLAN_COVERS)) geometry.blocks = blocks, geometry.block_step = per_block;
  int64_t most_slots = has_workspace ? min(max(gpu->total_memory / 8 / room, 1), resident_blocks(kernel, threads, geometry.shared_bytes)) : 0;
  bool lasts = has(&choice, PLAN_LASTING_GANGS) || has_windows || has_workspace || most_threads < choice.capacity;
  int64_t wanted = blocks;
  if (has(&choice, PLAN_COVERS)) {
    if (most_threads < choice.capacity) blocks = min(blocks, max(most_threads / threads, 1));
  } else if (lasts || plan->gang_iterations < 0) {
    /* A block of long iterations can afford to reduce, and the last round should be short. */
    bool is_held_back = has_windows || has_workspace || most_threads < choice.capacity;
    int64_t rounds = is_held_back || (lasts && !has(&choice, PLAN_LONG_ITERATIONS)) ? 1 : ROUNDS * (lasts ? 2 : 1);
    blocks = min(blocks, rounds * resident_blocks(kernel, threads, geometry.shared_bytes));
    blocks = min(blocks, max(most_threads / threads, 1));
    if (has_workspace) blocks = min(blocks, most_slots);
  }
  for (int d = 0; d < 3; d++) {
    int64_t asked = d == 0 ? launch->gangs[0] / choice.gangs : launch->gangs[d];
    geometry.grid[d] = min(asked > 0 ? asked : blocks, d == 0 ? INT32_MAX / choice.gangs : MOST_BLOCKS_YZ);
    if (asked <= 0) blocks = 1;
  }
  geometry.state.has_patches = geometry.grid[0] == wanted;
  geometry.block[0] = choice.lanes;
  geometry.block[1] = choice.workers;
  geometry.block[2] = choice.gangs;
  geometry.state.slots = min(most_slots, (int64_t)geometry.grid[0] * geometry.grid[1] * geometry.grid[2]);
  if (has_workspace) geometry.slot_bytes = room;
  return geometry;
}
