/* Loading the CUDA driver, starting and stopping a GPU, and its queues. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

enum { MOST_GPUS = 64 };

Cuda __acc_cuda;
_Thread_local Gpu *__acc_gpu;
static Gpu gpus[MOST_GPUS];
static const char *why_none = "the driver found none";

static const char *error_text(int status) {
  const char *text = NULL;
  __acc_cuda.cuGetErrorString(status, &text);
  return text ? text : "unknown error";
}

/* The driver shuts down before the program's last destructors run. */
void __acc_cuda_check(int status, const char *call) {
  if (status == CUDA_SUCCESS || status == CUDA_DEINITIALIZED) return;
  __acc_cuda_explain_failure();
  __acc_fail("%s: %s (CUDA error %d)", call, error_text(status), status);
}

static int load(void) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) return why_none = "libcuda.so.1 cannot be loaded", 0;
#define LOAD(name, suffix, ...) \
  if (!(__acc_cuda.name = dlsym(library, #name suffix))) return why_none = "the driver is too old to have " #name, 0;
  CUDA_FUNCTIONS(LOAD)
  int count = 0, status = __acc_cuda.cuInit(0);
  if (status != CUDA_SUCCESS) return why_none = error_text(status), 0;
  CUDA(cuDeviceGetCount, &count);
  return count < MOST_GPUS ? count : MOST_GPUS;
}

static int count(void) {
  static int found = -1;
  return found < 0 ? found = load() : found;
}

/* Reads what can be known of a GPU without starting it. */
static Gpu *described(int number) {
  if (count() == 0) __acc_fail("this program needs an NVIDIA GPU, and there is none: %s", why_none);
  Gpu *gpu = &gpus[number];
  if (gpu->multiprocessors) return gpu;
  int major, minor;
  CUDA(cuDeviceGet, &gpu->device, number);
  CUDA(cuDeviceGetName, gpu->name, sizeof gpu->name, gpu->device);
  CUDA(cuDeviceTotalMem, &gpu->total_memory, gpu->device);
  CUDA(cuDeviceGetAttribute, &major, CUDA_DEVICE_MAJOR, gpu->device);
  CUDA(cuDeviceGetAttribute, &minor, CUDA_DEVICE_MINOR, gpu->device);
  CUDA(cuDeviceGetAttribute, &gpu->threads_per_multiprocessor, CUDA_DEVICE_THREADS_PER_MULTIPROCESSOR, gpu->device);
  CUDA(cuDeviceGetAttribute, &gpu->shared_per_multiprocessor, CUDA_DEVICE_SHARED_PER_MULTIPROCESSOR, gpu->device);
  CUDA(cuDeviceGetAttribute, &gpu->shared_per_block, CUDA_DEVICE_SHARED_PER_BLOCK, gpu->device);
  CUDA(cuDeviceGetAttribute, &gpu->multiprocessors, CUDA_DEVICE_MULTIPROCESSORS, gpu->device);
  gpu->arch = 10 * major + minor;
  return gpu;
}

/* A library may have made another context current since the last call, so this one is set each time. */
static void use(int number) {
  Gpu *gpu = __acc_gpu = described(number);
  bool is_new = !gpu->context;
  if (is_new) CUDA(cuDevicePrimaryCtxRetain, &gpu->context, gpu->device);
  CUDA(cuCtxSetCurrent, gpu->context);
  if (is_new) CUDA(cuEventCreate, &gpu->event, CUDA_EVENT_NO_TIMING);
}

/* A library may hold the context too, so all that is ours in it is given back first. */
static void stop(void) {
  Gpu *gpu = __acc_gpu;
  __acc_cuda_check(__acc_cuda.cuCtxSynchronize(), "cuCtxSynchronize");
  __acc_cuda_free_all();
  __acc_cuda_unload_all();
  for (Queue *queue = &gpu->immediate, *next; queue; queue = next) {
    next = queue->next;
    if (queue->stage) CUDA(cuMemFreeHost, queue->stage);
    if (queue->stream && !queue->is_lent) CUDA(cuStreamDestroy, queue->stream);
    if (queue != &gpu->immediate) free(queue);
  }
  if (gpu->status) CUDA(cuMemFreeHost, (void *)gpu->status);
  for (int i = 0; i < 2 && gpu->stage_events[i]; i++) CUDA(cuEventDestroy, gpu->stage_events[i]);
  CUDA(cuEventDestroy, gpu->event);
  CUDA(cuCtxSetCurrent, NULL);
  CUDA(cuDevicePrimaryCtxRelease, gpu->device);
  memset(&gpu->context, 0, sizeof *gpu - offsetof(Gpu, context));
}

static Queue *add_queue(Handle stream, bool is_lent) {
  Queue *queue = __acc_new(sizeof *queue), *first = &__acc_gpu->immediate;
  *queue = (Queue){.stream = stream, .is_lent = is_lent, .next = first->next};
  return first->next = queue;
}

static Queue *create_queue(void) {
  Handle stream;
  CUDA(cuStreamCreate, &stream, 0);
  return add_queue(stream, false);
}

static void note_done(Queue *queue, uint64_t added) {
  if (added > queue->awaited) queue->awaited = added;
  if (__acc_gpu->memory.lingering) __acc_cuda_reclaim();
}

static void synchronize(Queue *given, bool keeps_device) {
  Queue *queue = queue_or_default(given);
  uint64_t added = queue->added;
  if (!given) __acc_gpu->is_uploading = false;
  __acc_pause(keeps_device);
  int status = __acc_cuda.cuStreamSynchronize(queue->stream);
  __acc_resume();
  __acc_cuda_check(status, "cuStreamSynchronize");
  note_done(queue, added);
}

static void await(Queue *queue) { synchronize(queue, false); }

void __acc_cuda_wait(Queue *queue, Queue *waiter) {
  if (!waiter) return synchronize(queue, true);
  CUDA(cuEventRecord, __acc_gpu->event, queue->stream);
  CUDA(cuStreamWaitEvent, stream_for_work(waiter), __acc_gpu->event, 0);
}

static bool is_idle(Queue *queue) {
  int status = __acc_cuda.cuStreamQuery(queue->stream);
  if (status == CUDA_NOT_READY) return false;
  __acc_cuda_check(status, "cuStreamQuery");
  note_done(queue, queue->added);
  return true;
}

bool __acc_cuda_queues_are_done(void) {
  for (Queue *queue = __acc_gpu->immediate.next; queue; queue = queue->next) {
    if (queue->awaited < queue->added && __acc_cuda.cuStreamQuery(queue->stream) == CUDA_NOT_READY) return false;
    queue->awaited = queue->added;
  }
  return true;
}

/* Only a context can be asked, so a GPU that has not started gets one for the moment. The current context stays. */
static size_t free_memory(Gpu *gpu) {
  Handle current, context;
  Gpu *chosen = __acc_gpu;
  size_t available, total;
  CUDA(cuCtxGetCurrent, &current);
  CUDA(cuDevicePrimaryCtxRetain, &context, gpu->device);
  CUDA(cuCtxSetCurrent, context);
  __acc_gpu = gpu;
  if (gpu->context) __acc_cuda_trim();
  __acc_gpu = chosen;
  CUDA(cuMemGetInfo, &available, &total);
  CUDA(cuCtxSetCurrent, current);
  CUDA(cuDevicePrimaryCtxRelease, gpu->device);
  return available;
}

static size_t property(int number, acc_device_property_t property) {
  Gpu *gpu = described(number);
  return property == acc_property_memory ? gpu->total_memory : property == acc_property_free_memory ? free_memory(gpu) : 0;
}

static const char *describe(int number, acc_device_property_t property) {
  static char driver[32];
  int version;
  if (property == acc_property_name) return described(number)->name;
  CUDA(cuDriverGetVersion, &version);
  snprintf(driver, sizeof driver, "CUDA %d.%d", version / 1000, version % 1000 / 10);
  return property == acc_property_vendor ? "NVIDIA" : property == acc_property_driver ? driver : NULL;
}

static void *foreign_pointer(void *pointer, const char *name) {
  (void)name;
  return pointer;
}

/* The memory belongs to the context, which must therefore outlast `acc_shutdown`. */
static void *allocate_managed(size_t size) {
  void *memory;
  int status = __acc_cuda.cuMemAllocManaged(&memory, size, CUDA_ATTACH_GLOBAL);
  if (status == CUDA_OUT_OF_MEMORY || status == CUDA_DEINITIALIZED) return NULL;
  __acc_cuda_check(status, "cuMemAllocManaged");
  CUDA(cuDevicePrimaryCtxRetain, &(Handle){0}, __acc_gpu->device);
  return memory;
}

static void write_time(void *time) { *(_Atomic int64_t *)time = __acc_nanoseconds(); }

static void stamp(Queue *queue, _Atomic int64_t *time) { CUDA(cuLaunchHostFunc, stream_for_work(queue), write_time, time); }

const Driver __acc_cuda_driver = {
    .count = count,
    .use = use,
    .property = property,
    .describe = describe,
    .launch = __acc_cuda_launch,
    .stop = stop,
    .await = await,
    .stamp = stamp,
    .settle = __acc_cuda_settle,
    .allocate = __acc_cuda_allocate,
    .allocate_result = __acc_cuda_allocate_result,
    .release = __acc_cuda_release,
    .allocate_managed = allocate_managed,
    .foreign_pointer = foreign_pointer,
    .global_address = __acc_cuda_global,
    .copy = __acc_cuda_copy,
    .copy_rows = __acc_cuda_copy_rows,
    .write = __acc_cuda_write,
    .clear = __acc_cuda_clear,
    .create_queue = create_queue,
    .wait = __acc_cuda_wait,
    .is_idle = is_idle,
};

static bool is_current(void) { return __acc_current()->driver == &__acc_cuda_driver; }

void *acc_get_current_cuda_device(void) {
  ENTER(NULL);
  return is_current() ? &__acc_gpu->device : NULL;
}

void *acc_get_current_cuda_context(void) {
  ENTER(NULL);
  return is_current() ? __acc_gpu->context : NULL;
}

/* The program will put work of its own on it. */
void *acc_get_cuda_stream(int async) {
  ENTER(NULL);
  return is_current() ? stream_for_work(__acc_queue(__acc_current(), async)) : NULL;
}

int acc_set_cuda_stream(int async, void *stream) {
  ENTER(NULL);
  if (!is_current() || async == acc_async_sync) return 0;
  __acc_replace_queue(__acc_current(), async, add_queue(stream, true));
  return 1;
}
