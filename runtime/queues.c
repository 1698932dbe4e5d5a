/* Async queues: their numbers, and waiting for them. */
#define _GNU_SOURCE
#include <search.h>
#include <stdlib.h>

#include "events.h"
#include "state.h"

/* The first default queue has a number that a program may pass back to us, and is unlikely to have chosen itself. */
enum { CURRENT = -1, INITIAL_DEFAULT = 1 << 30 };

typedef struct {
  int64_t number;
  Queue *queue;
} Numbered;

/* Each queue that has been made, the newest last. */
static Numbered *made;
static size_t made_count;

static _Thread_local int64_t default_queue = INITIAL_DEFAULT;

static int compare(const void *a, const void *b) {
  int64_t x = ((const Numbered *)a)->number, y = ((const Numbered *)b)->number;
  return (x > y) - (x < y);
}

static Numbered *numbered(Device *device, int64_t async) {
  if (async == acc_async_noval) async = default_queue;
  if (async == acc_async_default) async = INITIAL_DEFAULT;
  if (async < acc_async_default) FAIL_AS(invalid_async, __acc_fail("%ld is not a valid async queue", async));
  if (async == acc_async_sync || shares_memory(device)) return NULL;
  void **node = tfind(&(Numbered){async, NULL}, &device->queues, compare);
  if (node) return *node;
  Numbered *entry = __acc_new(sizeof *entry);
  __acc_watch_for_exit();
  *entry = (Numbered){async, device->driver->create_queue()};
  made = __acc_grow(made, made_count, sizeof *made);
  made[made_count++] = *entry;
  if (!tsearch(entry, &device->queues, compare)) __acc_fail("out of host memory");
  return entry;
}

Queue *__acc_queue(Device *device, int64_t async) {
  Numbered *entry = numbered(device, async);
  return entry ? entry->queue : NULL;
}

int64_t __acc_number_of_queue(const Queue *queue) {
  size_t at = made_count;
  while (at > 0 && made[at - 1].queue != queue) at--;
  return at == 0 || made[at - 1].number == INITIAL_DEFAULT ? -1 : made[at - 1].number;
}

void __acc_replace_queue(Device *device, int64_t async, Queue *queue) {
  Numbered *entry = numbered(device, async);
  if (!entry) return;
  device->driver->wait(entry->queue, queue);
  entry->queue = queue;
}

void __acc_forget_queues(Device *device) {
  tdestroy(device->queues, free);
  device->queues = NULL;
}

void __acc_await(Device *device, Queue *queue) {
  if (device->driver->await) device->driver->await(queue);
  else if (queue) device->driver->wait(queue, NULL);
}

typedef struct {
  Queue **items;
  size_t count;
} Queues;

static void collect(const void *node, VISIT order, void *context) {
  Queues *all = context;
  if (order != postorder && order != leaf) return;
  all->items = __acc_grow(all->items, all->count, sizeof *all->items);
  all->items[all->count++] = (*(Numbered *const *)node)->queue;
}

/* Another thread may add a queue while this one waits, so it works on a list of its own, which it frees. */
static Queues queues_of(Device *device) {
  Queues all = {0};
  twalk_r(device->queues, collect, &all);
  return all;
}

/* Whether the running directive or routine has waited for a queue yet. */
static _Thread_local bool has_waited;

static void wait_on(Device *device, Queue *queue, Queue *waiter, bool is_further) {
  has_waited &= is_further;
  if (!queue || queue == waiter) return;
  Event event = {acc_ev_wait_start, queue, .is_further = has_waited};
  has_waited = true;
  notify(device, &event);
  if (waiter) device->driver->wait(queue, waiter);
  else __acc_await(device, queue);
  notify_end(device, &event);
}

static void wait_all(Device *device, int64_t async) {
  Queue *waiter = __acc_queue(device, async);
  Queues all = queues_of(device);
  for (size_t i = 0; i < all.count; i++) wait_on(device, all.items[i], waiter, i > 0);
  free(all.items);
}

void __acc_drain(Device *device) {
  Queues all = queues_of(device);
  for (size_t i = 0; i < all.count; i++) device->driver->wait(all.items[i], NULL);
  free(all.items);
}

void __acc_wait_all(const Ident *site, int64_t async) {
  ENTER(site);
  wait_all(__acc_current(), async);
}

static void wait_listed(int64_t number, int64_t async, int64_t device_number, bool is_further) {
  Device *current = __acc_current();
  Queue *waiter = __acc_queue(current, async);
  Device *device = __acc_numbered(device_number);
  wait_on(device, __acc_queue(device, number), device == current ? waiter : NULL, is_further);
  if (device != current) __acc_current();
}

void __acc_wait(const Ident *site, int64_t number, int64_t async, int64_t device_number) {
  ENTER(site);
  wait_listed(number, async, device_number, false);
}

void __acc_wait_further(const Ident *site, int64_t number, int64_t async, int64_t device_number) {
  ENTER(site);
  wait_listed(number, async, device_number, true);
}

void __acc_set_default_async(const Ident *site, int64_t async) {
  ENTER(site);
  if (async < acc_async_default) FAIL_AS(invalid_async, __acc_fail("%ld is not a valid async queue", async));
  if (async != acc_async_noval) default_queue = async == acc_async_default ? INITIAL_DEFAULT : async;
}

int acc_async_test_device(int number, int device_number) {
  ENTER(NULL);
  Device *device = __acc_numbered(device_number);
  Queue *queue = __acc_queue(device, number);
  return !queue || device->driver->is_idle(queue);
}

int acc_async_test_all_device(int device_number) {
  ENTER(NULL);
  Device *device = __acc_numbered(device_number);
  Queues all = queues_of(device);
  bool are_idle = true;
  for (size_t i = 0; i < all.count; i++) are_idle &= device->driver->is_idle(all.items[i]);
  free(all.items);
  return are_idle;
}

void acc_wait_all_device_async(int async, int device_number) {
  ENTER(NULL);
  wait_all(__acc_numbered(device_number), async);
}

void acc_wait_device_async(int number, int async, int device_number) {
  ENTER(NULL);
  Device *device = __acc_numbered(device_number);
  Queue *queue = __acc_queue(device, number), *waiter = __acc_queue(device, async);
  wait_on(device, queue, waiter, false);
}

int acc_wait_any_device(int count, int numbers[], int device_number) {
  for (bool any = true; any;) {
    any = false;
    for (int i = 0; i < count; i++) {
      if (numbers[i] == acc_async_sync) continue;
      if (acc_async_test_device(numbers[i], device_number)) return i;
      any = true;
    }
  }
  return -1;
}

int acc_async_test(int number) { return acc_async_test_device(number, CURRENT); }
int acc_async_test_all(void) { return acc_async_test_all_device(CURRENT); }
void acc_wait_async(int number, int async) { acc_wait_device_async(number, async, CURRENT); }
void acc_wait_device(int number, int device_number) { acc_wait_device_async(number, acc_async_sync, device_number); }
void acc_wait(int number) { acc_wait_device(number, CURRENT); }
void acc_wait_all_async(int async) { acc_wait_all_device_async(async, CURRENT); }
void acc_wait_all_device(int device_number) { acc_wait_all_device_async(acc_async_sync, device_number); }
void acc_wait_all(void) { acc_wait_all_device(CURRENT); }
int acc_wait_any(int count, int numbers[]) { return acc_wait_any_device(count, numbers, CURRENT); }
void acc_async_wait(int number) { acc_wait(number); }
void acc_async_wait_all(void) { acc_wait_all(); }
int acc_get_default_async(void) { return default_queue; }
void acc_set_default_async(int async) { __acc_set_default_async(NULL, async); }
