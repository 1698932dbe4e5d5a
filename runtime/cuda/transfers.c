/*
 * Copies between the host and a GPU. The driver is fast only with pinned memory, and only then does it return before a queued
 * download ends. So a large transfer of other memory goes through a pinned stage of our own.
 */
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

enum { LEAST_STAGED = 1 << 20, STAGE = 8 << 20, HALF = STAGE / 2 };

static size_t at_most(size_t size, size_t limit) { return size < limit ? size : limit; }

/* Whether the program has pinned it itself, or it is managed memory. */
static bool is_known_to_driver(const void *address) {
  int type = 0;
  CUDA(cuPointerGetAttributes, 1, &(int){CUDA_POINTER_MEMORY_TYPE}, &(void *){&type}, address);
  return type != 0;
}

static char *stage_of(Queue *given) {
  Queue *queue = queue_or_default(given);
  if (!queue->stage && __acc_cuda.cuMemHostAlloc((void **)&queue->stage, STAGE, 0) != CUDA_SUCCESS) queue->stage = NULL;
  return queue->stage;
}

typedef struct {
  void *to;
  const void *from;
  size_t size;
} HostCopy;

static void run_host_copy(void *given) {
  HostCopy *copy = given;
  __acc_copy_in_parallel(copy->to, copy->from, copy->size);
  free(copy);
}

static void queue_host_copy(Queue *queue, HostCopy copy) {
  CUDA(cuLaunchHostFunc, stream_for_work(queue), run_host_copy, memcpy(__acc_new(sizeof copy), &copy, sizeof copy));
}

/* The stream runs the host's half of each step too, so one stage serves all of its transfers. */
static void stage_on_queue(char *to, const char *from, size_t size, Direction direction, Queue *queue) {
  for (size_t at = 0; at < size; at += STAGE) {
    size_t length = at_most(size - at, STAGE);
    if (direction == TO_DEVICE) queue_host_copy(queue, (HostCopy){queue->stage, from + at, length});
    if (direction == TO_DEVICE) CUDA(cuMemcpyAsync, to + at, queue->stage, length, queue->stream);
    else CUDA(cuMemcpyAsync, queue->stage, from + at, length, queue->stream);
    if (direction == TO_HOST) queue_host_copy(queue, (HostCopy){to + at, queue->stage, length});
  }
  if (direction != TO_HOST) return;
  queue->downloads = queue->awaited < queue->downloads_end ? range_around(queue->downloads, (Range){to, size}) : (Range){to, size};
  queue->downloads_end = queue->added;
}

/* The driver reads memory that is not pinned at once, and not in its queue's order. */
static void await_downloads(Range source) {
  for (Queue *queue = __acc_gpu->immediate.next; queue; queue = queue->next) {
    if (queue->awaited < queue->downloads_end && __acc_compare_ranges(&queue->downloads, &source) == 0) __acc_cuda_wait(queue, NULL);
  }
}

static void copy_on_host(void *to, const void *from, size_t size) {
  __acc_pause(true);
  __acc_copy_in_parallel(to, from, size);
  __acc_resume();
}

/* The host works on one half of the stage while the GPU works on the other. */
static void stage_now(char *to, const char *from, size_t size, Direction direction) {
  Gpu *gpu = __acc_gpu;
  for (int half = 0; half < 2; half++) {
    if (!gpu->stage_events[half]) CUDA(cuEventCreate, &gpu->stage_events[half], CUDA_EVENT_NO_TIMING);
  }
  /* Queued downloads may be on their way to the source. */
  if (direction == TO_DEVICE && !__acc_cuda_queues_are_done()) __acc_cuda_wait(NULL, NULL);
  size_t step = at_most(HALF, (size / 4 + 4095) & -4096);
  for (size_t at = 0; at < size + step; at += step) {
    int half = at / step % 2;
    char *stage = gpu->immediate.stage + half * HALF;
    size_t length = at < size ? at_most(size - at, step) : 0;
    if (length > 0 && direction == TO_DEVICE) {
      CUDA_WAITING(cuEventSynchronize, gpu->stage_events[half]);
      copy_on_host(stage, from + at, length);
    }
    if (length > 0) {
      CUDA(cuMemcpyAsync, direction == TO_DEVICE ? to + at : stage, direction == TO_DEVICE ? stage : from + at, length, stream_for_work(NULL));
      CUDA(cuEventRecord, gpu->stage_events[half], NULL);
    }
    if (at > 0 && direction == TO_HOST) {
      CUDA_WAITING(cuEventSynchronize, gpu->stage_events[!half]);
      copy_on_host(to + at - step, gpu->immediate.stage + !half * HALF, at_most(size - (at - step), step));
    }
  }
}

/* A download without a queue has ended when this returns, and an upload once `__acc_cuda_settle` has. */
void __acc_cuda_copy(void *to, const void *from, size_t size, Direction direction, Queue *queue) {
  /* Only a construct without a queue has such memory, and its kernels have not started, or have ended. */
  if (direction != ON_DEVICE && __acc_cuda_is_visible(direction == TO_DEVICE ? to : from)) return (void)memcpy(to, from, size);
  Range host = {direction == TO_DEVICE ? (char *)from : to, size};
  bool is_direct = direction == ON_DEVICE || __acc_cuda_is_pinned(host, direction == TO_DEVICE ? to : from);
  if (is_direct || size < LEAST_STAGED || is_known_to_driver(host.begin) || !stage_of(queue)) {
    if (!is_direct && direction == TO_DEVICE) await_downloads(host);
    Handle stream = stream_for_work(queue);
    if (queue && is_direct) CUDA(cuMemcpyAsync, to, from, size, stream);
    else CUDA_WAITING(cuMemcpyAsync, to, from, size, stream);
    if (!queue && direction != TO_DEVICE) __acc_cuda_wait(NULL, NULL);
  } else if (queue) {
    stage_on_queue(to, from, size, direction, queue);
  } else {
    stage_now(to, from, size, direction);
  }
  __acc_gpu->is_uploading |= !queue && direction == TO_DEVICE;
}

void __acc_cuda_settle(void) {
  if (__acc_gpu->is_uploading) __acc_cuda_wait(NULL, NULL);
}

void __acc_cuda_copy_rows(void *to, const void *from, size_t size, size_t count, size_t pitch, Queue *queue) {
  /* The driver would use a stale pin here too. */
  const void *sides[] = {to, from};
  for (int side = 0; side < 2 && __acc_cuda_has_pins(); side++) __acc_cuda_is_pinned((Range){(char *)sides[side], (count - 1) * pitch + size}, NULL);
  await_downloads((Range){(char *)from, (count - 1) * pitch + size});
  CudaRows rows = {.from = {.memory_type = CUDA_MEMORY_UNIFIED, .address = from, .pitch = pitch}, .width = size, .height = count};
  rows.to = rows.from;
  rows.to.address = to;
  Handle stream = stream_for_work(queue);
  CUDA_WAITING(cuMemcpy2DAsync, &rows, stream);
  if (!queue) __acc_cuda_wait(NULL, NULL);
}

/* The driver has read memory that is not pinned by the time that it returns, so the source is copied to some. */
void __acc_cuda_write(void *to, const void *from, size_t size, Queue *queue) {
  if (__acc_cuda_is_visible(to)) return (void)memcpy(to, from, size);
  void *copy = memcpy(__acc_new(size), from, size);
  CUDA(cuMemcpyAsync, to, copy, size, stream_for_work(queue));
  free(copy);
  __acc_gpu->is_uploading |= !queue;
}

void __acc_cuda_clear(void *memory, size_t size, Queue *queue) {
  if (__acc_cuda_is_visible(memory)) return (void)memset(memory, 0, size);
  CUDA(cuMemsetD8Async, memory, 0, size, stream_for_work(queue));
  __acc_gpu->is_uploading |= !queue;
}
