/* NVIDIA GPUs, through the CUDA driver. Work without a queue goes on the default stream, as libraries expect. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "cuda-api.h"
#include "gpu/launch.h"
#include "table.h"

enum { SLOTS = 64, SLOT_SIZE = 256, MOST_GPUS = 64, GANGS_PER_MULTIPROCESSOR = 16, LOG_SIZE = 4096, MOST_GANGS_YZ = 65535 };
/* Private arrays whose size is not constant come from the device's heap. */
#define HEAP_MB 1024
/* For each thread, where the driver cannot work out the need: with recursion, or automatic arrays. */
#define STACK_SIZE (8 << 10)

struct Queue {
  Handle stream;
  /* Where this queue's kernels gather their gangs' reductions. */
  void *scratch;
};

typedef struct {
  Range symbol;
  Handle function;
  int most_threads;
} Kernel;

/* The device code of the files that the program started with, or of a library that it opened later. */
typedef struct Module {
  Handle handle;
  struct Module *earlier;
} Module;

typedef struct {
  int device, multiprocessors;
  Handle context, pool, event, allocation_stream;
  Module *modules;
  /* How many files' code they hold. */
  size_t linked_files;
  bool has_heap, has_stack;
  Queue immediate;
  void *kernels;
  /* Small allocations, such as a reduction's variable, are slots of one block. */
  char *slots;
  struct {
    bool taken;
    /* Released, but this queue's work may still use it. */
    Queue *lingers_on;
  } slot[SLOTS];
  char name[256];
} Gpu;

#define DECLARE(name, suffix, ...) static int (*name)(__VA_ARGS__);
CUDA_FUNCTIONS(DECLARE)

static Gpu gpus[MOST_GPUS];
static _Thread_local Gpu *gpu;
static const char *why_none = "the driver found none";

static const char *error_text(int status) {
  const char *text = NULL;
  cuGetErrorString(status, &text);
  return text ? text : "unknown error";
}

/* The driver shuts down before the program's last destructors run. */
static void check(int status, const char *call) {
  if (status == CUDA_SUCCESS || status == CUDA_DEINITIALIZED) return;
  __acc_fail("%s: %s (CUDA error %d)", call, error_text(status), status);
}
#define CUDA(name, ...) check(name(__VA_ARGS__), #name)

static int load(void) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) return why_none = "libcuda.so.1 cannot be loaded", 0;
#define LOAD(name, suffix, ...) \
  if (!(name = dlsym(library, #name suffix))) return why_none = "the driver is too old to have " #name, 0;
  CUDA_FUNCTIONS(LOAD)
  int count = 0, status = cuInit(0);
  if (status != CUDA_SUCCESS) return why_none = error_text(status), 0;
  CUDA(cuDeviceGetCount, &count);
  return count < MOST_GPUS ? count : MOST_GPUS;
}

static int count(void) {
  static int found = -1;
  return found < 0 ? found = load() : found;
}

static void start(int number) {
  CUDA(cuDeviceGet, &gpu->device, number);
  CUDA(cuDevicePrimaryCtxRetain, &gpu->context, gpu->device);
  CUDA(cuCtxSetCurrent, gpu->context);
  CUDA(cuDeviceGetName, gpu->name, sizeof gpu->name, gpu->device);
  CUDA(cuDeviceGetAttribute, &gpu->multiprocessors, CUDA_DEVICE_MULTIPROCESSORS, gpu->device);
  CUDA(cuEventCreate, &gpu->event, CUDA_EVENT_NO_TIMING);
  /* The pool keeps what is freed, and hands out only memory that no stream is still using. */
  CUDA(cuStreamCreate, &gpu->allocation_stream, 1);
  CUDA(cuDeviceGetDefaultMemPool, &gpu->pool, gpu->device);
  CUDA(cuMemPoolSetAttribute, gpu->pool, CUDA_POOL_RELEASE_THRESHOLD, &(uint64_t){UINT64_MAX});
  CUDA(cuMemPoolSetAttribute, gpu->pool, CUDA_POOL_INTERNAL_DEPENDENCIES, &(int){0});
}

static void use(int number) {
  if (count() == 0) __acc_fail("this program needs an NVIDIA GPU, and there is none: %s", why_none);
  if (gpu == &gpus[number]) return;
  gpu = &gpus[number];
  if (gpu->context) CUDA(cuCtxSetCurrent, gpu->context);
  else start(number);
}

static size_t heap_size(void) {
  const char *setting = getenv("ACCLOWER_GPU_HEAP_MB");
  long megabytes = setting && *setting ? atol(setting) : HEAP_MB;
  if (megabytes < 1 || megabytes > INT32_MAX) __acc_fail("ACCLOWER_GPU_HEAP_MB is '%s', which is no size", setting);
  return (size_t)megabytes << 20;
}

/* Links the PTX that has been registered since a kernel or a global was last needed. Returns the newest module. */
static const Module *modules(void) {
  const char *const *code = __acc_device_code();
  if (code) code += gpu->linked_files;
  if (gpu->modules && (!code || !*code)) return gpu->modules;
  static char log[LOG_SIZE];
  int options[] = {CUDA_JIT_ERROR_LOG, CUDA_JIT_ERROR_LOG_SIZE};
  void *values[] = {log, (void *)sizeof log}, *image;
  Handle linker;
  CUDA(cuLinkCreate, 2, options, values, &linker);
  int status = CUDA_SUCCESS;
  bool uses_heap = false, uses_stack = false;
  for (; code && *code && status == CUDA_SUCCESS; code++, gpu->linked_files++) {
    status = cuLinkAddData(linker, CUDA_INPUT_PTX, *code, strlen(*code) + 1, "acclower", 0, NULL, NULL);
    uses_heap |= strstr(*code, ") malloc") != NULL;
    uses_stack |= strstr(*code, "\n.visible .func") || strstr(*code, "\n.func") || strstr(*code, "\talloca.");
  }
  if (status == CUDA_SUCCESS) status = cuLinkComplete(linker, &image, &(size_t){0});
  if (status != CUDA_SUCCESS) {
    __acc_fail("the device code does not link: %s\n%s\nA procedure has a device version only if the file that defines it has 'routine'.",
               error_text(status), log);
  }
  if (uses_heap && !gpu->has_heap) CUDA(cuCtxSetLimit, CUDA_LIMIT_HEAP, heap_size());
  if (uses_stack && !gpu->has_stack) CUDA(cuCtxSetLimit, CUDA_LIMIT_STACK, STACK_SIZE);
  gpu->has_heap |= uses_heap;
  gpu->has_stack |= uses_stack;
  Module *module = __acc_new(sizeof *module);
  module->earlier = gpu->modules;
  CUDA(cuModuleLoadData, &module->handle, image);
  CUDA(cuLinkDestroy, linker);
  return gpu->modules = module;
}

static Handle stream_of(Queue *queue) { return queue ? queue->stream : NULL; }

static void finish(void) { CUDA(cuStreamSynchronize, NULL); }

static char *allocate_from_pool(size_t size) {
  void *memory = NULL;
  int status = cuMemAllocAsync(&memory, size, gpu->allocation_stream);
  if (status == CUDA_OUT_OF_MEMORY) {
    check(cuCtxSynchronize(), "cuCtxSynchronize");
    status = cuMemAllocAsync(&memory, size, gpu->allocation_stream);
  }
  if (status == CUDA_OUT_OF_MEMORY) return NULL;
  check(status, "cuMemAllocAsync");
  CUDA(cuStreamSynchronize, gpu->allocation_stream);
  return memory;
}

static char *take_slot(void) {
  if (!gpu->slots) gpu->slots = allocate_from_pool(SLOTS * SLOT_SIZE);
  for (int i = 0; gpu->slots && i < SLOTS; i++) {
    if (gpu->slot[i].taken) continue;
    gpu->slot[i].taken = true;
    return gpu->slots + i * SLOT_SIZE;
  }
  return NULL;
}

static void *allocate(size_t size, const void *host, const char *name) {
  (void)name;
  /* Keeping the host's offset from a multiple of 16 keeps members and sections aligned. */
  size_t offset = (uintptr_t)host % 16;
  char *memory = host && size + offset <= SLOT_SIZE ? take_slot() : NULL;
  if (!memory) memory = allocate_from_pool(size + offset);
  return memory ? memory + offset : NULL;
}

static void release(void *memory, Queue *queue) {
  uintptr_t slot = ((uintptr_t)memory - (uintptr_t)gpu->slots) / SLOT_SIZE;
  if (slot >= SLOTS) return CUDA(cuMemFreeAsync, (char *)memory - (uintptr_t)memory % 16, stream_of(queue));
  gpu->slot[slot].taken = queue != NULL;
  gpu->slot[slot].lingers_on = queue;
}

/* Without a queue, an upload returns once its source has been read; later work on any stream waits for the rest. */
static void copy(void *to, const void *from, size_t size, Direction direction, Queue *queue) {
  if (queue) return CUDA(cuMemcpyAsync, to, from, size, queue->stream);
  if (direction == TO_DEVICE) CUDA(cuMemcpyHtoD, to, from, size);
  else if (direction == TO_HOST) CUDA(cuMemcpyDtoH, to, from, size);
  else CUDA(cuMemcpyAsync, to, from, size, NULL), finish();
}

static void copy_rows(void *to, const void *from, size_t size, size_t count, size_t pitch, Queue *queue) {
  CudaRows rows = {.from = {.memory_type = CUDA_MEMORY_UNIFIED, .address = from, .pitch = pitch}, .width = size, .height = count};
  rows.to = rows.from;
  rows.to.address = to;
  CUDA(cuMemcpy2DAsync, &rows, stream_of(queue));
  if (!queue) finish();
}

/* The driver stages ordinary host memory before it returns. */
static void write_now(void *to, const void *from, size_t size, Queue *queue) { copy(to, from, size, TO_DEVICE, queue); }

static void clear(void *memory, size_t size, Queue *queue) {
  CUDA(cuMemsetD8Async, memory, 0, size, stream_of(queue));
  if (!queue) finish();
}

static void *foreign_pointer(void *pointer, const char *name) {
  (void)name;
  return pointer;
}

static void *global_address(void *symbol) {
  void *address = NULL;
  int status = CUDA_NOT_FOUND;
  for (const Module *module = modules(); module && status == CUDA_NOT_FOUND; module = module->earlier) {
    status = cuModuleGetGlobal(&address, NULL, module->handle, symbol);
  }
  check(status, "cuModuleGetGlobal");
  return address;
}

static const Kernel *kernel_of(char *symbol) {
  Kernel *kernel = __acc_find_range(&gpu->kernels, symbol, 0);
  if (kernel) return kernel;
  kernel = __acc_new(sizeof *kernel);
  kernel->symbol.begin = symbol;
  int status = CUDA_NOT_FOUND;
  for (const Module *module = modules(); module && status == CUDA_NOT_FOUND; module = module->earlier) {
    status = cuModuleGetFunction(&kernel->function, module->handle, symbol);
  }
  check(status, "cuModuleGetFunction");
  CUDA(cuFuncGetAttribute, &kernel->most_threads, CUDA_FUNCTION_MOST_THREADS, kernel->function);
  if (!tsearch(kernel, &gpu->kernels, __acc_compare_ranges)) __acc_fail("out of host memory");
  return kernel;
}

static int64_t at_most(int64_t value, int64_t limit) { return value < limit ? value : limit; }

/* A gang is one thread, or whole warps; with several workers, each is one lane or one warp. */
static void size_gang(Launch *launch, int most_threads) {
  int64_t lanes = launch->lanes > 1 ? (launch->lanes + GPU_WARP - 1) / GPU_WARP * GPU_WARP : 1;
  int64_t workers = launch->workers > 1 ? launch->workers : 1;
  if (workers > 1 && lanes > 1) lanes = GPU_WARP;
  if (workers > 1 && lanes == 1) workers = (workers + GPU_WARP - 1) / GPU_WARP * GPU_WARP;
  launch->lanes = at_most(lanes, most_threads);
  launch->workers = at_most(workers, most_threads / launch->lanes);
}

static void launch(Launch *launch, Queue *queue) {
  const Kernel *kernel = kernel_of(launch->symbol);
  size_gang(launch, kernel->most_threads);
  int64_t default_gangs = at_most(gpu->multiprocessors * GANGS_PER_MULTIPROCESSOR, GPU_MOST_GATHERED_GANGS);
  for (int d = 0; d < 3; d++) {
    if (launch->gangs[d] == 0) launch->gangs[d] = default_gangs, default_gangs = 1;
    launch->gangs[d] = at_most(launch->gangs[d], d == 0 ? INT32_MAX : MOST_GANGS_YZ);
  }
  Queue *owner = queue ? queue : &gpu->immediate;
  if (!owner->scratch) {
    if (!(owner->scratch = allocate(sizeof(Scratch), NULL, NULL))) __acc_fail("no room on the device");
    clear(owner->scratch, sizeof(Scratch), queue);
  }
  void *parameters[] = {launch->arguments, &owner->scratch};
  CUDA(cuLaunchKernel, kernel->function, launch->gangs[0], launch->gangs[1], launch->gangs[2], launch->lanes,
       launch->workers, 1, 0, stream_of(queue), parameters, NULL);
}

static Queue *create_queue(void) {
  Queue *queue = __acc_new(sizeof *queue);
  CUDA(cuStreamCreate, &queue->stream, 0);
  return queue;
}

static void wait_for(Queue *queue, Queue *waiter) {
  if (!waiter) {
    CUDA(cuStreamSynchronize, queue->stream);
    for (int i = 0; i < SLOTS; i++) {
      if (gpu->slot[i].lingers_on == queue) release(gpu->slots + i * SLOT_SIZE, NULL);
    }
    return;
  }
  CUDA(cuEventRecord, gpu->event, queue->stream);
  CUDA(cuStreamWaitEvent, waiter->stream, gpu->event, 0);
}

static bool is_idle(Queue *queue) {
  int status = cuStreamQuery(queue->stream);
  if (status != CUDA_NOT_READY) check(status, "cuStreamQuery");
  return status != CUDA_NOT_READY;
}

static size_t property(int number, acc_device_property_t property) {
  size_t free_memory, total;
  use(number);
  CUDA(cuStreamSynchronize, NULL);
  CUDA(cuMemPoolTrimTo, gpu->pool, 0);
  CUDA(cuMemGetInfo, &free_memory, &total);
  return property == acc_property_memory ? total : property == acc_property_free_memory ? free_memory : 0;
}

static const char *describe(int number, acc_device_property_t property) {
  static char driver[32];
  int version;
  use(number);
  CUDA(cuDriverGetVersion, &version);
  snprintf(driver, sizeof driver, "CUDA %d.%d", version / 1000, version % 1000 / 10);
  if (property == acc_property_name) return gpu->name;
  return property == acc_property_vendor ? "NVIDIA" : property == acc_property_driver ? driver : NULL;
}

const Driver __acc_cuda_driver = {
    .count = count,
    .use = use,
    .property = property,
    .describe = describe,
    .launch = launch,
    .finish = finish,
    .allocate = allocate,
    .release = release,
    .foreign_pointer = foreign_pointer,
    .global_address = global_address,
    .copy = copy,
    .copy_rows = copy_rows,
    .write = write_now,
    .clear = clear,
    .create_queue = create_queue,
    .wait = wait_for,
    .is_idle = is_idle,
};

static bool is_current(void) { return __acc_current()->driver == &__acc_cuda_driver; }

void *acc_get_current_cuda_device(void) {
  ENTER(NULL);
  return is_current() ? &gpu->device : NULL;
}

void *acc_get_current_cuda_context(void) {
  ENTER(NULL);
  return is_current() ? gpu->context : NULL;
}

void *acc_get_cuda_stream(int async) {
  ENTER(NULL);
  return is_current() ? stream_of(__acc_queue(__acc_current(), async)) : NULL;
}

int acc_set_cuda_stream(int async, void *stream) {
  ENTER(NULL);
  if (!is_current() || async == acc_async_sync) return 0;
  Queue *queue = __acc_new(sizeof *queue);
  queue->stream = stream;
  __acc_replace_queue(__acc_current(), async, queue);
  return 1;
}
