/*
 * Says which accesses a real device could make in either order. Here all work runs at once and one step after another, and a
 * clock ticks at each task, gang and iteration. An earlier access is concurrent with the running one in two cases:
 *
 * - it was made in an earlier iteration of a parallel loop that is still running, where a kernel is a loop over its gangs;
 * - it was made by a task on another queue, and no chain of waits leads from that task to this one.
 */
#include <stdlib.h>
#include <string.h>

#include "sanitizer.h"

typedef struct {
  uint32_t begin, end;
} Span;

typedef struct Timeline {
  struct Timeline *next;
  size_t index;
  /* For each queue by its index, the time up to which that queue's tasks come before this one's next. */
  uint32_t *known;
  size_t known_count;
  /* Its tasks that the host has not waited for. */
  Span *tasks;
  size_t task_count;
} Timeline;

Clock __acc_clock = {1, 1, 1, 1, 1};

static Timeline host, *queues, *running;
static size_t queue_count;

/* Once the clock has run out, later accesses all seem to be of one iteration, so races are missed and none is made up. */
static uint32_t tick(void) { return __acc_clock.now += __acc_clock.now < UINT32_MAX; }

static Timeline *timeline_of(const Queue *queue) { return queue ? (Timeline *)queue : &host; }

static uint32_t known(const Timeline *waiter, const Timeline *queue) {
  uint32_t by_host = queue->index < host.known_count ? host.known[queue->index] : 0;
  uint32_t own = queue->index < waiter->known_count ? waiter->known[queue->index] : 0;
  return own > by_host ? own : by_host;
}

Queue *__acc_new_timeline(void) {
  Timeline *queue = __acc_new(sizeof *queue);
  *queue = (Timeline){queues, queue_count++};
  return (Queue *)(queues = queue);
}

/* Only the order of the times of unfinished tasks matters, so with none the clock can start again. */
static void wind_back(void) {
  for (Timeline *queue = queues; queue; queue = queue->next) {
    if (queue->task_count > 0) return;
  }
  for (Timeline *queue = queues; queue; queue = queue->next) queue->known_count = 0;
  host.known_count = 0;
  Area *area;
  for (size_t number = 0; (area = __acc_area_numbered(number)); number++) {
    area->pending_count = 0;
    Cell *cells = area->shadow->cells;
    for (size_t i = area->shadow->memory.size >> area->shadow->shift; i-- > 0;) cells[i].write_time = cells[i].read_time = 0;
  }
  __acc_clock.now = 1;
}

/* The first of a queue's unfinished tasks that ends after a time. */
static const Span *task_after(const Timeline *queue, uint32_t time) {
  size_t low = 0, high = queue->task_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (queue->tasks[middle].end <= time) low = middle + 1;
    else high = middle;
  }
  return low < queue->task_count ? &queue->tasks[low] : NULL;
}

void __acc_begin_task(Queue *queue) {
  if (__acc_clock.now > UINT32_MAX / 2) wind_back();
  running = timeline_of(queue);
  __acc_clock.settled = __acc_clock.iteration = __acc_clock.loop = __acc_clock.task = tick();
  for (Timeline *other = queues; other; other = other->next) {
    const Span *first = other == running ? NULL : task_after(other, known(running, other));
    if (first && first->begin < __acc_clock.settled) __acc_clock.settled = first->begin;
  }
}

void __acc_end_task(void) {
  __acc_settle_write();
  __acc_clock.depth = 0;
  if (running == &host) return;
  running->tasks = __acc_grow(running->tasks, running->task_count, sizeof *running->tasks);
  running->tasks[running->task_count++] = (Span){__acc_clock.task, __acc_clock.now};
  running = &host;
}

void __acc_order_after(Queue *awaited, Queue *waiting) {
  Timeline *queue = timeline_of(awaited), *waiter = timeline_of(waiting);
  uint32_t *times = __acc_new(queue_count * sizeof *times);
  for (Timeline *each = queues; each; each = each->next) {
    uint32_t own = known(waiter, each), gained = each == queue ? __acc_clock.now : known(queue, each);
    times[each->index] = own > gained ? own : gained;
  }
  free(waiter->known);
  waiter->known = times;
  waiter->known_count = queue_count;
  for (Timeline *each = queues; each && waiter == &host; each = each->next) {
    if (!task_after(each, times[each->index])) each->task_count = 0;
  }
}

bool __acc_is_ordered_after(const Queue *waiter, const Queue *queue, uint32_t time) {
  return waiter == queue || time <= known(timeline_of(waiter), timeline_of(queue));
}

bool __acc_is_concurrent(uint32_t time, Parallelism owner, Rivals *rivals) {
  if (time >= __acc_clock.task) {
    if (!__acc_is_of_earlier_iteration(time, owner)) return false;
    const struct RunningLoop *loop = __acc_loop_at(time);
    *rivals = (Rivals){loop->coarsest > owner ? loop->coarsest : loop->finest};
    return true;
  }
  for (Timeline *other = queues; other; other = other->next) {
    if (other == running || time <= known(running, other)) continue;
    const Span *task = time > 0 ? task_after(other, time - 1) : NULL;
    if (!task || time < task->begin) continue;
    *rivals = (Rivals){LEVEL_DEVICE, (Queue *)other, running == &host ? NULL : (Queue *)running};
    return true;
  }
  return false;
}

void __acc_begin_loop(int64_t coarsest, int64_t finest) {
  uint32_t now = __acc_clock.loop = tick();
  if (__acc_clock.depth < MOST_LOOPS) __acc_clock.loops[__acc_clock.depth] = (struct RunningLoop){now, now, coarsest, finest};
  __acc_clock.depth++;
}

void __acc_begin_iteration(void) {
  if (__acc_clock.depth <= MOST_LOOPS) __acc_clock.iteration = __acc_clock.loops[__acc_clock.depth - 1].iteration = tick();
}

void __acc_end_loop(void) {
  __acc_clock.depth--;
  const struct RunningLoop *innermost = __acc_loop_at(UINT32_MAX);
  __acc_clock.iteration = innermost->iteration;
  __acc_clock.loop = innermost->begin;
}
