/* What one read or write means for the cells that it touches. */
#include <string.h>

#include "../cpu.h"
#include "../emulator-memory.h"
#include "sanitizer.h"

static const char *name_of(const Shadow *shadow, size_t offset) {
  char *address;
  const Area *host = __acc_host_side(shadow, offset, &address);
  return host ? host->name : shadow->name;
}

bool __acc_is_poison(const char *bytes, size_t size) {
  while (size > 0 && (unsigned char)bytes[size - 1] == POISON) size--;
  return size == 0;
}

bool __acc_is_outdated(const Shadow *shadow, size_t offset, const char *own, const char *other) {
  size_t size = 1 << shadow->shift;
  return !__acc_differ(own, shadow->snapshot + offset, size) && (!other || __acc_differ(own, other, size));
}

const char *__acc_queue_text(const Queue *queue) {
  if (!queue) return "synchronous work";
  int64_t number = __acc_number_of_queue(queue);
  return number < 0 ? "the default queue" : __acc_text("queue %ld", number);
}

const char *__acc_advice_to_wait(const Queue *queue) {
  int64_t number = __acc_number_of_queue(queue);
  return number < 0 ? "Add 'wait' before this" : __acc_text("Add 'wait(%ld)' before this", number);
}

typedef struct {
  Access access;
  const char *name;
  Rivals rivals;
  uint32_t earlier;
  bool writes, earlier_wrote, is_update;
} Race;

static void report_race(const Race *race) {
  const Rivals *rivals = &race->rivals;
  if (!__acc_is_news(rivals->earlier_queue ? QUEUE_RACE : RACE, race->access.place)) return;
  const char *element = __acc_element_of(&race->access, race->name), *variable = __acc_variable_in(race->name);
  const char *verb = race->writes ? "writes" : "reads", *earlier_verb = race->earlier_wrote ? "writes" : "reads";
  Report report = {RACE, race->access.place, .other_place = race->earlier};
  if (rivals->earlier_queue) {
    const char *other = __acc_queue_text(rivals->earlier_queue);
    report.rule = QUEUE_RACE;
    report.message = __acc_text("%s %s '%s' while %s %s it, and nothing orders them", __acc_queue_text(rivals->queue), verb, element, other, earlier_verb);
    report.note = __acc_text("%s %s '%s' here", other, earlier_verb, variable);
    report.fix = __acc_advice_to_wait(rivals->earlier_queue);
    return __acc_report(report);
  }
  const char *actor = rivals->level == LEVEL_GANG ? "gang" : rivals->level == LEVEL_WORKER ? "worker" : "vector lane";
  report.message = __acc_text("one %s %s '%s' while another %s it", actor, verb, element, earlier_verb);
  report.note = __acc_text("the other %s %s it here", actor, earlier_verb);
  if (race->is_update) report.fix = __acc_text("Make the update of '%s' 'atomic', or accumulate with a 'reduction' clause", variable);
  else if (race->writes && race->earlier_wrote) report.fix = __acc_text("If each iteration needs its own '%s', add 'private(%s)' to the loop", variable, variable);
  else report.fix = "If the iterations depend on each other, make the loop 'seq'; if two loops do, give each its own construct";
  __acc_report(report);
}

/* A write that leaves the value as it was is no race, and only the next access can tell. */
static struct {
  Race race;
  const char *address;
  char before[8];
  size_t size;
} doubtful;
bool __acc_has_doubt;

void __acc_settle_write(void) {
  if (__acc_has_doubt && __acc_differ(doubtful.address, doubtful.before, doubtful.size)) report_race(&doubtful.race);
  __acc_has_doubt = false;
}

static bool is_rival(uint32_t time, const Shadow *shadow, Rivals *rivals) {
  return time >= __acc_clock.settled && time < __acc_clock.iteration && __acc_is_concurrent(time, shadow->owner, rivals);
}

static void note_race(const Access *access, const Shadow *shadow, const Cell *cell, Rivals rivals, bool writes, bool earlier_wrote) {
  size_t offset = (cell - shadow->cells) << shadow->shift;
  uint32_t earlier = earlier_wrote ? cell->writer : cell->reader;
  const Place *place = __acc_place(access->place);
  if (place->reported >> (rivals.earlier_queue ? QUEUE_RACE : RACE) & 1) return;
  Race race = {*access, name_of(shadow, offset), rivals, earlier, writes, earlier_wrote};
  race.is_update = writes != earlier_wrote && __acc_place(earlier)->line == place->line && (writes || cell->reader == access->place) &&
                   __acc_place(earlier)->rank == place->rank;
  if (!writes || !__acc_in_kernel()) return report_race(&race);
  if (__acc_has_doubt) return;
  __acc_has_doubt = true;
  doubtful.race = race;
  doubtful.address = shadow->memory.begin + offset;
  memcpy(doubtful.before, doubtful.address, doubtful.size = 1 << shadow->shift);
}

void __acc_order_access(const Access *access, Shadow *shadow, Cell *cell, bool writes) {
  bool is_atomic = access->flags & IS_ATOMIC;
  Rivals rivals;
  bool meets_write = is_rival(cell->write_time, shadow, &rivals);
  bool races_write = meets_write && !(is_atomic && cell->write_is_atomic);
  if (races_write) note_race(access, shadow, cell, rivals, writes, true);
  bool meets_read = is_rival(cell->read_time, shadow, &rivals);
  if (writes && meets_read && !races_write && !(is_atomic && cell->read_is_atomic)) note_race(access, shadow, cell, rivals, true, false);
  if (writes) {
    cell->write_time = __acc_clock.now;
    cell->write_is_atomic = is_atomic;
  } else if (!meets_read || (cell->read_is_atomic && !is_atomic)) {
    /* Of two concurrent reads the earlier is kept, since whatever races with the later races with it too. */
    cell->read_time = __acc_clock.now;
    cell->reader = access->place;
    cell->read_is_atomic = is_atomic;
  }
}

static void report_device_read(const Access *access, const Shadow *shadow, size_t offset, const Cell *cell) {
  char *address;
  const Area *host = __acc_host_side(shadow, offset, &address);
  Rule rule = cell->device == STALE ? STALE_READ : UNWRITTEN_READ;
  if (!__acc_is_news(rule, access->place)) return;
  const char *name = name_of(shadow, offset), *variable = __acc_variable_in(name), *element = __acc_element_of(access, name);
  Report report = {rule, access->place, .fix = __acc_text("Add 'update device(%s)' after the host sets it", variable)};
  if (rule == STALE_READ && cell->host != FRESH) {
    report.message = __acc_text("the device reads '%s', whose newest value was left in an earlier device copy", element);
    report.other_place = cell->writer;
    report.note = "the device wrote that value here";
    report.fix = __acc_text("Put '%s' in 'copy' or 'copyout' there, or keep it on the device", variable);
  } else if (rule == STALE_READ) {
    report.message = __acc_text("the device reads '%s', but the host has a newer value", element);
    report.other_place = cell->writer;
    report.note = "the host wrote it here";
  } else if (host) {
    report.message = __acc_text("the device reads '%s', which nothing has written there", element);
    report.other_place = host->place;
    report.note = __acc_text("'%.*s' was put on the device here", VARIABLE(name));
    report.fix = __acc_text("Put '%s' in 'copyin' or 'copy', or add 'update device(%s)'", variable, variable);
  } else {
    report.message = __acc_text("the device reads '%s', which nothing has written", element);
    report.fix = shadow->owner == LEVEL_DEVICE ? NULL : "Set it first; a 'private' copy has no value, unlike a 'firstprivate' one";
  }
  __acc_report(report);
}

static void report_unattached(const Access *access, const Shadow *shadow, size_t offset, const Cell *cell) {
  if (!__acc_is_news(HOST_MEMORY, access->place)) return;
  const char *parent = __acc_variable_in(name_of(shadow, offset)), *pointer = __acc_element_of(access, NULL);
  Report report = {HOST_MEMORY, access->place, __acc_text("no directive has attached '%s', so in '%s' it points to the host's memory", pointer, parent)};
  report.other_place = cell->writer;
  report.note = "acclower attaches it for this construct, which other compilers need not";
  report.fix = __acc_text("Put '%s' on the device before the pointer's target, or add 'attach(%s)'", parent, pointer);
  __acc_report(report);
}

static void read_on_device(const Access *access, Shadow *shadow, size_t first, Cell *cells, size_t count) {
  size_t unwritten = 0;
  for (size_t i = 0; i < count; i++) {
    Cell *cell = &cells[i];
    size_t offset = first + (i << shadow->shift);
    char *own = shadow->memory.begin + offset, *other;
    if (cell->device == UNWRITTEN && !__acc_is_poison(own, 1 << shadow->shift)) cell->device = FRESH;
    if (cell->device == UNWRITTEN && ((++unwritten == count && access->size > 1) || !(access->flags & IS_AGGREGATE))) report_device_read(access, shadow, offset, cell);
    if (cell->device == UNATTACHED && !(access->flags & IS_AGGREGATE)) report_unattached(access, shadow, offset, cell);
    if (cell->device == STALE && __acc_host_side(shadow, offset, &other) && __acc_is_outdated(shadow, offset, own, cell->host == FRESH ? other : NULL)) {
      report_device_read(access, shadow, offset, cell);
    }
    __acc_order_access(access, shadow, cell, false);
  }
}

static void write_on_device(const Access *access, Shadow *shadow, size_t first, Cell *cells, size_t count) {
  for (size_t i = 0; i < count; i++) {
    Cell *cell = &cells[i];
    size_t offset = first + (i << shadow->shift);
    __acc_order_access(access, shadow, cell, true);
    char *host;
    if ((cell->host != STALE || cell->device != FRESH) && __acc_host_side(shadow, offset, &host)) {
      memcpy(__acc_snapshot_of(shadow) + offset, host, 1 << shadow->shift);
      cell->host = STALE;
    }
    cell->device = FRESH;
    cell->writer = access->place;
  }
}

static void report_host_memory(const Access *access, const Area *area, bool writes) {
  if (!__acc_is_news(HOST_MEMORY, access->place)) return;
  bool is_present = area && area->kind == PRESENT;
  const char *element = __acc_element_of(access, is_present ? area->name : NULL), *name = __acc_place(access->place)->name;
  Report report = {HOST_MEMORY, access->place, __acc_text("device code %s '%s' in the host's memory", writes ? "writes" : "reads", element)};
  if (is_present) {
    report.other_place = area->place;
    report.note = __acc_text("'%.*s' was put on the device here, but this pointer to it is not attached", VARIABLE(area->name));
    report.fix = "Put what holds the pointer on the device first, and then name the pointer in a data clause or in 'attach'";
  } else {
    report.fix = __acc_text("Name the elements of %s in a data clause; copying a pointer does not copy its target", name ? __acc_text("'%s'", __acc_variable_in(__acc_text(";%s", name))) : "the array");
  }
  __acc_report(report);
}

static void report_out_of_bounds(const Access *access, const Shadow *shadow, bool writes) {
  if (!__acc_is_news(OUT_OF_BOUNDS, access->place)) return;
  const Area *host = shadow->host_areas;
  const char *name = host ? host->name : shadow->name, *side = access->address < shadow->memory.begin ? "before the start" : "past the end";
  Report report = {OUT_OF_BOUNDS, access->place};
  report.message = __acc_text("the device %s '%s', %s of '%.*s'", writes ? "writes" : "reads", __acc_element_of(access, name), side, VARIABLE(name));
  report.other_place = host ? host->place : 0;
  report.note = __acc_text("%zu bytes of it were put on the device here", host ? host->range.size : 0);
  report.fix = __acc_text("Check the subscripts, and the section of '%s' in its data clause", __acc_variable_in(name));
  __acc_report(report);
}

bool __acc_is_unwatched(const char *address, int flags) {
  if (__acc_emulator_block_around(address)) return false;
  return flags & IS_OF_GLOBAL || __acc_is_temporary(address) || __acc_emulator_may_reach(address);
}

static void reach_outside(const Access *access, const Area *area, bool writes) {
  Range gap;
  const char *block = __acc_emulator_block_around(access->address);
  const Area *near = block ? __acc_area_at(block, &gap) : NULL;
  if (near) return report_out_of_bounds(access, near->shadow, writes);
  if (!area && __acc_is_unwatched(access->address, access->flags)) return;
  report_host_memory(access, area, writes);
}

void __acc_device_access(const Access *access, Area *area, bool writes) {
  __acc_settle_write();
  if (!area || area->kind != ON_DEVICE_SIDE) return reach_outside(access, area, writes);
  Shadow *shadow = area->shadow;
  if (!range_holds(area->range, (Range){access->address, access->size})) return report_out_of_bounds(access, shadow, writes);
  size_t offset = access->address - area->range.begin;
  Cell *cells = __acc_cells_of(shadow, offset, access->size);
  (writes ? write_on_device : read_on_device)(access, shadow, offset, cells, access->size >> shadow->shift);
}

void __acc_check_pending(const Access *access, Area *area, bool writes, const Queue *queue) {
  size_t kept = 0;
  for (size_t i = 0; i < area->pending_count; i++) {
    Pending pending = area->pending[i];
    if (__acc_is_ordered_after(NULL, pending.queue, pending.time)) continue;
    area->pending[kept++] = pending;
    bool meets = access->address < end_of(pending.host) && pending.host.begin < access->address + access->size;
    if (!meets || !(writes || pending.writes) || __acc_is_ordered_after(queue, pending.queue, pending.time)) continue;
    if (!__acc_is_news(QUEUE_RACE, access->place)) continue;
    const char *action = pending.writes ? "copies it from the device" : "copies it to the device";
    Report report = {QUEUE_RACE, access->place, .other_place = pending.place, .fix = __acc_advice_to_wait(pending.queue)};
    report.message = __acc_text("%s %s '%s' while %s %s", queue ? __acc_queue_text(queue) : "the host", writes ? "writes" : "reads",
                                __acc_element_of(access, area->name), __acc_queue_text(pending.queue), action);
    report.note = __acc_text("the transfer of '%.*s' was queued here", VARIABLE(area->name));
    __acc_report(report);
  }
  area->pending_count = kept;
}

static void report_host_read(const Access *access, const Area *area, const Cell *cell) {
  bool is_stale = cell->host == STALE;
  if (!__acc_is_news(is_stale ? STALE_READ : UNWRITTEN_READ, is_stale ? access->place : cell->writer)) return;
  const char *element = __acc_element_of(access, area->name), *variable = __acc_variable_in(area->name);
  if (!is_stale) {
    const char *message = __acc_text("this brings back '%s', which nothing wrote on the device", element);
    const char *fix = __acc_text("Put '%s' in 'copy', or bring back only what the device sets", variable);
    return __acc_report((Report){UNWRITTEN_READ, cell->writer, message, access->place, "the host then reads it here", fix});
  }
  Report report = {STALE_READ, access->place, .other_place = cell->writer, .note = "the device wrote it here"};
  if (area->kind == PRESENT && cell->device == FRESH) {
    report.message = __acc_text("the host reads '%s', but the device has a newer value", element);
    report.fix = __acc_text("Add 'update self(%s)' before this, or run this on the device", variable);
  } else {
    const Place *removal = __acc_place(area->place);
    report.message = __acc_text("the host reads '%s', whose newest value was never copied from the device", element);
    report.fix = area->kind == DEPARTED && removal->line > 0 ? __acc_text("Put '%s' in 'copy' or 'copyout' at %s:%d", variable, removal->file, removal->line)
                                                             : __acc_text("Put '%s' in 'copy' or 'copyout'", variable);
  }
  __acc_report(report);
}

static void report_device_memory(const Access *access, const Area *area, bool writes) {
  if (!__acc_is_news(DEVICE_MEMORY, access->place)) return;
  const char *name = name_of(area->shadow, access->address - area->range.begin), *variable = __acc_variable_in(name);
  const char *message = __acc_text("host code %s the device's copy of '%s'", writes ? "writes" : "reads", variable);
  __acc_report((Report){DEVICE_MEMORY, access->place, message, .fix = "Give a device address only to device code, or to a library that takes one; use 'update' to move data"});
}

void __acc_host_access(const Access *access, Area *area, bool writes) {
  if (area->kind == ON_DEVICE_SIDE) return report_device_memory(access, area, writes);
  if (area->pending_count > 0) __acc_check_pending(access, area, writes, NULL);
  Shadow *shadow = area->shadow;
  size_t first = area->offset + (access->address - area->range.begin);
  Cell *cells = __acc_cells_of(shadow, first, access->size);
  size_t count = access->size >> shadow->shift, unwritten = 0;
  for (size_t i = 0; i < count; i++) {
    Cell *cell = &cells[i];
    size_t offset = first + (i << shadow->shift);
    char *device = area->kind == PRESENT ? shadow->memory.begin + offset : NULL;
    if (writes && device && cell->device != UNWRITTEN && (cell->device == FRESH || cell->host != FRESH)) {
      memcpy(__acc_snapshot_of(shadow) + offset, device, 1 << shadow->shift);
      cell->device = STALE;
    }
    if (writes) cell->host = FRESH, cell->writer = access->place;
    if (cell->host == FRESH) continue;
    const char *other = cell->host == STALE && cell->device == FRESH ? device : NULL;
    if (!__acc_is_outdated(shadow, offset, access->address + (i << shadow->shift), other)) continue;
    if (cell->host == STALE || !(access->flags & IS_AGGREGATE) || ++unwritten == count) report_host_read(access, area, cell);
  }
}

void __acc_access_range(Access access, bool writes, bool is_on_device) {
  Range gap, rest = {access.address, access.size};
  if (is_on_device && rest.size > 0) {
    Area *local = __acc_local_at(rest.begin);
    return __acc_device_access(&access, local ? local : __acc_area_at(rest.begin, &gap), writes);
  }
  for (Area *area; (area = __acc_area_meeting(rest));) {
    char *end = end_of(area->range) < end_of(rest) ? end_of(area->range) : end_of(rest);
    access.address = area->range.begin > rest.begin ? area->range.begin : rest.begin;
    access.size = end - access.address;
    __acc_host_access(&access, area, writes);
    rest = (Range){end, end_of(rest) - end};
  }
}
