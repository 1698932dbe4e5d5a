/*
 * The emulator: a device with memory of its own, on the CPU. Queued work runs only when something waits for it, and
 * gangs run one after another, so that every run of a program behaves the same.
 */
#define _GNU_SOURCE
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "events.h"
#include "cpu.h"
#include "emulator-memory.h"

/* Few, to be quick; several, so that a loop that is not independent shows it. */
enum { DEFAULT_GANGS = 4 };

typedef struct Task {
  struct Task *next;
  enum { COPY, CLEAR, RELEASE, RUN, AWAIT, STAMP } kind;
  Site site;
  void *to;
  const void *from;
  size_t size;
  Launch launch;
  /* AWAIT: how many of another queue's tasks must be done. */
  Queue *awaited;
  uint64_t awaited_count;
  /* A copy of the source of COPY, or of the arguments of RUN. */
  _Alignas(max_align_t) char saved[];
} Task;

struct Queue {
  Task *first, *last;
  uint64_t added, done;
};

static uint64_t pending;
static Site last_queued;
/* Memory that was released while queued work might still use it. */
static Queue released;

static const int fault_signals[] = {SIGSEGV, SIGBUS};
enum { FAULT_SIGNALS = sizeof fault_signals / sizeof *fault_signals };
static struct sigaction outer_handlers[FAULT_SIGNALS];

/* The link may bring in crashes.c. */
void __acc_print_backtrace(void *context) __attribute__((weak, visibility("default")));

static void handle_fault(int signal, siginfo_t *info, void *context) {
  if (__acc_in_kernel() && !__acc_failed) {
    if (__acc_print_backtrace) __acc_print_backtrace(context);
    __acc_error_code = acc_error_execution;
    __acc_emulator_explain_overrun(info->si_addr);
    __acc_emulator_explain_pointer(info->si_addr);
    __acc_fail_with_table("device code used the bad address %p; was a pointer not copied or attached?", info->si_addr);
  }
  /* The instruction runs again, and meets the program's own handler. */
  sigaction(signal, &outer_handlers[signal == SIGBUS], NULL);
}

static void run(const Launch *launch) {
  struct sigaction ours = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO};
  for (int i = 0; i < FAULT_SIGNALS; i++) sigaction(fault_signals[i], &ours, &outer_handlers[i]);
  __acc_emulator_stack = __builtin_frame_address(0);
  /* Last first: in ascending order, a loop that is not independent would give its sequential result. */
  for (int64_t end = launch->gangs[0] * launch->gangs[1] * launch->gangs[2]; end > 0; end--) {
    if (__acc_is_sanitizing) __acc_sanitize_gang();
    __acc_run_gangs(launch, end - 1, end);
  }
  if (__acc_is_sanitizing) __acc_sanitize_gang();
  for (int i = 0; i < FAULT_SIGNALS; i++) sigaction(fault_signals[i], &outer_handlers[i], NULL);
}

static void run_until(Queue *queue, uint64_t count);

static void perform(const Task *task) {
  switch (task->kind) {
  case COPY: return (void)memmove(task->to, task->from, task->size);
  case CLEAR: return (void)memset(task->to, 0, task->size);
  case RELEASE: return __acc_emulator_free(task->to);
  case RUN: return run(&task->launch);
  case STAMP: return (void)(*(_Atomic int64_t *)task->to = __acc_nanoseconds());
  case AWAIT: return run_until(task->awaited, task->awaited_count);
  }
}

static void run_until(Queue *queue, uint64_t count) {
  Site waiting = __acc_site();
  while (queue->done < count) {
    Task *task = queue->first;
    __acc_set_site(task->site);
    perform(task);
    queue->first = task->next;
    queue->done++;
    pending -= queue != &released;
    free(task);
  }
  __acc_set_site(waiting);
}

/* Performs the task, or queues it with a copy of `size` bytes of `changing`. */
static void submit(Task task, Queue *queue, const void *changing, size_t size) {
  if (!queue) return perform(&task);
  Task *queued = __acc_new(sizeof task + size);
  *queued = task;
  queued->site = __acc_site();
  if (changing) queued->from = queued->launch.arguments = memcpy(queued->saved, changing, size);
  *(queue->first ? &queue->last->next : &queue->first) = queued;
  queue->last = queued;
  queue->added++;
  if (queue == &released) return;
  pending++;
  last_queued = queued->site;
}

__attribute__((destructor)) static void warn_of_pending_work(void) {
  ENTER(NULL);
  if (pending == 0 || __acc_failed) return;
  __acc_set_site(last_queued);
  __acc_warn("the program ended without waiting for this queued work");
}

static void launch(Launch *launch, Queue *queue) {
  __acc_size_launch(launch, DEFAULT_GANGS);
  submit((Task){.kind = RUN, .launch = *launch}, queue, launch->arguments, launch->size);
}

static void release(void *memory, Queue *queue) {
  __acc_emulator_check_start(memory);
  submit((Task){.kind = RELEASE, .to = memory}, pending > 0 ? &released : queue, NULL, 0);
}

static void copy(void *to, const void *from, size_t size, Direction direction, Queue *queue) {
  (void)direction;
  submit((Task){.kind = COPY, .to = to, .from = from, .size = size}, queue, NULL, 0);
}

static void write_now(void *to, const void *from, size_t size, Queue *queue) {
  submit((Task){.kind = COPY, .to = to, .from = from, .size = size}, queue, from, size);
}

static void clear(void *memory, size_t size, Queue *queue) {
  submit((Task){.kind = CLEAR, .to = memory, .size = size}, queue, NULL, 0);
}

static void stamp(Queue *queue, _Atomic int64_t *time) { submit((Task){.kind = STAMP, .to = time}, queue, NULL, 0); }

static Queue *create_queue(void) { return __acc_new(sizeof(Queue)); }

static void wait_for(Queue *queue, Queue *waiter) {
  if (queue->done < queue->added) submit((Task){.kind = AWAIT, .awaited = queue, .awaited_count = queue->added}, waiter, NULL, 0);
  if (pending == 0) run_until(&released, released.added);
}

/* A program may poll until this is true, so asking is what gets the work done. */
static bool is_idle(Queue *queue) {
  wait_for(queue, NULL);
  return true;
}

static size_t property(int number, acc_device_property_t property) {
  size_t total = __acc_host_property(number, acc_property_memory);
  if (property == acc_property_free_memory) return total - __acc_emulator_bytes_in_use();
  return property == acc_property_memory ? total : 0;
}

static const char *describe(int number, acc_device_property_t property) {
  (void)number;
  return __acc_cpu_description("emulator", property);
}

static void *global_address(void *symbol) { return symbol; }

/* Under unified memory nothing is copied, and so nothing is queued. */
const Driver __acc_unified_driver = {
    .count = __acc_emulator_count,
    .use = __acc_emulator_use,
    .property = __acc_host_property,
    .describe = describe,
    .launch = launch,
};

const Driver __acc_emulator_driver = {
    .count = __acc_emulator_count,
    .use = __acc_emulator_use,
    .property = property,
    .describe = describe,
    .launch = launch,
    .stamp = stamp,
    .allocate = __acc_emulator_allocate,
    .release = release,
    .allocate_managed = malloc,
    .owns = __acc_emulator_owns,
    .foreign_pointer = __acc_emulator_foreign_pointer,
    .restore_pointer = __acc_emulator_restore_pointer,
    .global_address = global_address,
    .copy = copy,
    .write = write_now,
    .clear = clear,
    .create_queue = create_queue,
    .wait = wait_for,
    .is_idle = is_idle,
};
