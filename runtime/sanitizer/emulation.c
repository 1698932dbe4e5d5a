/* The emulator under the sanitizer. It does queued work at once, and order.c keeps the order that the program has asked for. */
#include <string.h>

#include "../cpu.h"
#include "../emulator-memory.h"
#include "sanitizer.h"

bool __acc_is_sanitizing;

static const Driver *const plain = &__acc_emulator_driver;

static Access access_by_call(const void *address, size_t size) { return (Access){__acc_place_of_call(), IS_AGGREGATE, (char *)address, size}; }

static void *allocate(size_t size, const void *host, const char *name) {
  __acc_note_thread();
  Range memory = {plain->allocate(size, host, name), size};
  if (memory.begin && size > 0) __acc_add_area((Area){memory, __acc_new_shadow(memory, (Cell){.device = UNWRITTEN}, name)});
  return memory.begin;
}

static void check_release(Shadow *shadow, Queue *queue) {
  __acc_begin_task(queue);
  size_t count = __acc_clock.settled < __acc_clock.now ? shadow->memory.size >> shadow->shift : 0;
  for (const Cell *cell = shadow->cells; cell < shadow->cells + count; cell++) {
    Rivals rivals;
    bool is_written = __acc_is_concurrent(cell->write_time, LEVEL_DEVICE, &rivals);
    if (!is_written && !__acc_is_concurrent(cell->read_time, LEVEL_DEVICE, &rivals)) continue;
    uint32_t place = __acc_place_of_call();
    if (!(__acc_place(place)->reported >> QUEUE_RACE & 1) && __acc_is_news(DANGLING_DATA, place)) {
      const char *message = __acc_text("'%s' is removed from the device while %s uses it", __acc_variable_in(shadow->name), __acc_queue_text(rivals.earlier_queue));
      __acc_report((Report){DANGLING_DATA, place, message, is_written ? cell->writer : cell->reader, "it is used here", __acc_advice_to_wait(rivals.earlier_queue)});
    }
    break;
  }
  __acc_end_task();
}

static void release(void *memory, Queue *queue) {
  __acc_emulator_check_start(memory);
  Range gap;
  Area *area = __acc_area_at(memory, &gap);
  if (area) {
    Shadow *shadow = area->shadow;
    check_release(shadow, queue);
    for (Area *host = shadow->host_areas, *next; host; host = next) {
      next = host->next;
      if (host->kind == PRESENT) __acc_remove_area(host);
    }
    __acc_remove_area(area);
    shadow->is_released = true;
    if (!shadow->host_areas) __acc_free_shadow(shadow);
  }
  plain->release(memory, NULL);
  Freed *freed = __acc_emulator_freed_at(memory);
  if (freed) freed->place = __acc_place_of_call();
}

static void report_lost_write(const Area *host, const Cell *cell, size_t offset, Direction direction) {
  uint32_t place = __acc_place_of_call();
  if (!__acc_is_news(LOST_WRITE, place)) return;
  const char *variable = __acc_variable_at(cell->writer, host->name), *side = direction == TO_DEVICE ? "device" : "host";
  Report report = {LOST_WRITE, place, .other_place = cell->writer, .note = __acc_text("the %s wrote it here", side)};
  report.message = __acc_text("this overwrites the %s's newer value of '%s'", side, __acc_variable_in(host->name));
  if (offset > host->offset) report.message = __acc_text("%s, %zu bytes into '%.*s'", report.message, offset - host->offset, VARIABLE(host->name));
  report.fix = __acc_text("Add 'update %s(%s)' after that write, or transfer only what has changed", direction == TO_DEVICE ? "self" : "device", variable);
  __acc_report(report);
}

/* A transfer between the two copies of the same data. Call it before the bytes move. */
static void exchange(Area *host, const Access *access, Direction direction, Queue *queue) {
  Shadow *shadow = host->shadow;
  size_t first = host->offset + (access->address - host->range.begin);
  Cell *cells = __acc_cells_of(shadow, first, access->size);
  size_t step = 1 << shadow->shift;
  __acc_check_pending(access, host, direction == TO_HOST, queue);
  for (size_t at = 0; at < access->size; at += step) {
    Cell *cell = cells++;
    const char *here = access->address + at, *there = shadow->memory.begin + first + at;
    if (cell->host != FRESH && !__acc_is_outdated(shadow, first + at, here, NULL)) cell->host = FRESH;
    if (cell->device == UNWRITTEN && direction == TO_HOST && !__acc_is_poison(there, step)) cell->device = FRESH;
    bool is_lost = direction == TO_DEVICE ? cell->host == STALE && cell->device == FRESH && __acc_differ(here, there, step)
                                          : cell->device == STALE && cell->host == FRESH && cell->writer && __acc_is_outdated(shadow, first + at, there, here);
    if (is_lost) report_lost_write(host, cell, first + at, direction);
    __acc_order_access(access, shadow, cell, direction == TO_DEVICE);
    if (direction == TO_DEVICE && cell->host != FRESH && cell->device != FRESH) {
      cell->device = cell->host;
    } else if (direction == TO_HOST && cell->device == UNWRITTEN) {
      memcpy(__acc_snapshot_of(shadow) + first + at, there, step);
      cell->host = UNWRITTEN;
      cell->writer = access->place;
    } else if (cell->host == FRESH || cell->device == FRESH) {
      cell->host = cell->device = FRESH;
      if (direction == TO_DEVICE) cell->writer = access->place;
    }
  }
  if (!queue) return;
  host->pending = __acc_grow(host->pending, host->pending_count, sizeof *host->pending);
  host->pending[host->pending_count++] = (Pending){{access->address, access->size}, direction == TO_HOST, queue, __acc_clock.now, access->place};
}

/* The area of some host bytes, if these device bytes are their copy. */
static Area *paired(const char *host, const char *device, size_t size) {
  Range gap;
  Area *area = __acc_area_at(host, &gap);
  if (!area || area->kind != PRESENT || !range_holds(area->range, (Range){(char *)host, size})) return NULL;
  return area->shadow->memory.begin + area->offset + (host - area->range.begin) == device ? area : NULL;
}

/* How many of the bytes at an address are in its device memory. A transfer that has been reported stops there. */
static size_t size_within(const char *address, size_t size) {
  Range gap;
  const Area *area = __acc_area_at(address, &gap);
  if (!area) return __acc_emulator_owns(address) ? 0 : size;
  size_t rest = end_of(area->range) - address;
  return area->kind == ON_DEVICE_SIDE && rest < size ? rest : size;
}

static void copy(void *to, const void *from, size_t size, Direction direction, Queue *queue) {
  __acc_note_thread();
  __acc_begin_task(queue);
  const char *here = direction == TO_DEVICE ? from : to, *there = direction == TO_DEVICE ? to : from;
  Area *host = direction == ON_DEVICE ? NULL : paired(here, there, size);
  Access access = access_by_call(here, size);
  if (host) {
    exchange(host, &access, direction, queue);
  } else {
    /* A block that is moved takes along its unwritten bytes, and is not the program's read. */
    if (direction != ON_DEVICE || !__acc_site().ident) __acc_access_range(access_by_call(from, size), false, direction != TO_DEVICE);
    __acc_access_range(access_by_call(to, size), true, direction != TO_HOST);
  }
  __acc_end_task();
  plain->copy(to, from, size_within(to, size_within(from, size)), direction, NULL);
}

/* An attached pointer differs from the host's by design, so neither is then stale. */
static void write_now(void *to, const void *from, size_t size, Queue *queue) {
  Range gap;
  Area *area = __acc_area_at(to, &gap);
  if (area && area->kind == ON_DEVICE_SIDE && range_holds(area->range, (Range){to, size})) {
    if (!area->shadow->host_areas) __acc_access_range(access_by_call(from, size), false, false);
    Cell *cells = __acc_cells_of(area->shadow, (char *)to - area->range.begin, size);
    for (size_t i = size >> area->shadow->shift; i-- > 0;) cells[i].host = cells[i].device = FRESH;
  }
  (void)queue;
  plain->write(to, from, size, NULL);
}

void __acc_sanitize_attachment(const char *holder) {
  Range gap;
  const Area *area = __acc_area_at(holder, &gap);
  if (!area || area->kind != PRESENT || !range_holds(area->range, (Range){(char *)holder, sizeof holder})) return;
  Cell *cell = __acc_cells_of(area->shadow, area->offset + (holder - area->range.begin), sizeof holder);
  cell->device = UNATTACHED;
  cell->writer = __acc_place_of_call();
}

static void clear(void *memory, size_t size, Queue *queue) {
  __acc_begin_task(queue);
  __acc_access_range(access_by_call(memory, size), true, true);
  __acc_end_task();
  plain->clear(memory, size, NULL);
}

static void launch(Launch *launch, Queue *queue) {
  __acc_note_thread();
  __acc_begin_task(queue);
  __acc_begin_loop(LEVEL_GANG, LEVEL_GANG);
  plain->launch(launch, NULL);
  __acc_end_task();
}

void __acc_sanitize_gang(void) {
  __acc_end_locals(0);
  __acc_begin_iteration();
}

static bool is_idle(Queue *queue) {
  __acc_order_after(queue, NULL);
  return true;
}

/* Device code may go on to use the host's memory, once that has been reported. */
static void *foreign_pointer(void *pointer, const char *name) { return (void)name, pointer; }

const Driver *__acc_sanitizer_driver(void) {
  static Driver driver;
  if (driver.launch) return &driver;
  driver = *plain;
  driver.allocate = allocate;
  driver.release = release;
  driver.foreign_pointer = foreign_pointer;
  driver.copy = copy;
  driver.write = write_now;
  driver.clear = clear;
  driver.launch = launch;
  driver.stamp = NULL;
  driver.create_queue = __acc_new_timeline;
  driver.wait = __acc_order_after;
  driver.is_idle = is_idle;
  driver.note_mapping = __acc_note_mapping;
  return &driver;
}
