/* What one read or write means for the cells that it touches. */
#include <string.h>

#include "../emulator-memory.h"
#include "sanitizer.h"

bool __acc_is_poison(const char *bytes, size_t size) {
  while (size > 0 && (unsigned char)bytes[size - 1] == POISON) size--;
  return size == 0;
}

bool __acc_is_outdated(const Shadow *shadow, size_t offset, const char *own, const char *other) {
  size_t size = 1 << shadow->shift;
  return !__acc_differ(own, shadow->snapshot + offset, size) && (!other || __acc_differ(own, other, size));
}

static void report_device_read(const Access *access, const Shadow *shadow, size_t offset, const Cell *cell) {
  char *address;
  const Area *host = __acc_host_side(shadow, offset, &address);
  Rule rule = cell->device == STALE ? STALE_READ : UNWRITTEN_READ;
  if (!__acc_is_news(rule, access->place)) return;
  const char *name = __acc_name_of_byte(shadow, offset), *variable = __acc_variable_in(name), *element = __acc_element_of(access, name);
  Report report = {rule, access->place, .data = name};
  if (rule == STALE_READ && cell->host != FRESH) {
    report.message = __acc_text("the device reads '%s', whose newest value was left in an earlier device copy", element);
    report.other_place = cell->writer;
    report.note = "the device wrote that value here";
    report.fix = __acc_text("Put '%s' in 'copy' or 'copyout' there, or keep it on the device", variable);
  } else if (rule == STALE_READ) {
    report.message = __acc_text("the device reads '%s', but the host has a newer value", element);
    report.other_place = cell->writer;
    report.note = "the host wrote it here";
    report.fix = __acc_text("Add 'update device(%s)' after the host sets it", __acc_variable_at(cell->writer, name));
  } else if (cell->host == UNWRITTEN) {
    report.message = __acc_text("the device reads '%s', whose value was lost in an earlier transfer", element);
    report.other_place = cell->writer;
    report.note = "this overwrote it with device data that nothing had written";
    report.fix = "Use 'copy' for 'copyout' there, or name only the elements that the device writes";
  } else if (host) {
    report.message = __acc_text("the device reads '%s', which nothing has written there", element);
    report.other_place = host->place;
    report.note = __acc_text("'%.*s' was put on the device here", VARIABLE(name));
    report.fix = __acc_text("Put '%s' in 'copyin' or 'copy', or add 'update device(%s)'", variable, __acc_variable_at(access->place, name));
  } else {
    report.message = __acc_text("the device reads '%s', which nothing has written", element);
    report.fix = shadow->owner == LEVEL_DEVICE ? NULL : "Set it first; a 'private' copy has no value, unlike a 'firstprivate' one";
  }
  __acc_report(report);
}

static void report_unattached(const Access *access, const Shadow *shadow, size_t offset, const Cell *cell) {
  if (!__acc_is_news(HOST_MEMORY, access->place)) return;
  const char *parent = __acc_variable_in(__acc_name_of_byte(shadow, offset)), *pointer = __acc_element_of(access, NULL);
  Report report = {HOST_MEMORY, access->place, __acc_text("no directive has attached '%s', so in '%s' it points to the host's memory", pointer, parent)};
  report.other_place = cell->writer;
  report.note = "acclower attaches it for this construct, which other compilers need not";
  report.fix = __acc_text("Put '%s' on the device before the pointer's target, or add 'attach(%s)'", parent, pointer);
  __acc_report(report);
}

/* Whether a structure with unwritten bytes has been read since the last `__acc_carry_unwritten`. */
static bool has_met_unwritten;

/* A structure may have padding, and members that are not in use. One in the device's data should have some value, though. */
static bool needs_value(const Access *access, const Shadow *shadow, bool is_all_unwritten) {
  return !(access->flags & IS_AGGREGATE) || (is_all_unwritten && access->size > 1 && shadow->owner == LEVEL_DEVICE);
}

static void read_on_device(const Access *access, Shadow *shadow, size_t first, Cell *cells, size_t count) {
  size_t unwritten = 0;
  for (size_t i = 0; i < count; i++) {
    Cell *cell = &cells[i];
    size_t offset = first + (i << shadow->shift);
    char *own = shadow->memory.begin + offset, *other;
    __acc_order_access(access, shadow, cell, false);
    if (access->flags & MAY_BE_UNUSED) continue;
    if (cell->device == UNWRITTEN && !__acc_is_poison(own, 1 << shadow->shift)) cell->device = FRESH;
    if (cell->device == UNWRITTEN && needs_value(access, shadow, ++unwritten == count)) report_device_read(access, shadow, offset, cell);
    if (cell->device == UNATTACHED && !(access->flags & IS_AGGREGATE)) report_unattached(access, shadow, offset, cell);
    if (cell->device == STALE && __acc_host_side(shadow, offset, &other) && __acc_is_outdated(shadow, offset, own, cell->host == FRESH ? other : NULL)) {
      report_device_read(access, shadow, offset, cell);
    }
  }
  has_met_unwritten |= unwritten > 0 && !needs_value(access, shadow, unwritten == count);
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

static Area *device_area_of(Range bytes) {
  Range gap;
  Area *area = __acc_local_at(bytes.begin);
  if (!area) area = __acc_area_at(bytes.begin, &gap);
  return area && area->kind == ON_DEVICE_SIDE && range_holds(area->range, bytes) ? area : NULL;
}

void __acc_carry_unwritten(void *to, void *from, int64_t size) {
  if (!has_met_unwritten) return;
  has_met_unwritten = false;
  const Area *target = device_area_of((Range){to, size}), *source = device_area_of((Range){from, size});
  if (!target || !source) return;
  size_t source_offset = (char *)from - source->range.begin, target_offset = (char *)to - target->range.begin;
  __acc_cells_of(source->shadow, source_offset, size);
  size_t step = source->shadow->cell_size;
  for (size_t at = 0; at < (size_t)size; at += step) {
    if (__acc_cells_of(source->shadow, source_offset + at, step)->device != UNWRITTEN) continue;
    Cell *cells = __acc_cells_of(target->shadow, target_offset + at, step);
    for (size_t i = step >> target->shadow->shift; i-- > 0;) cells[i].device = UNWRITTEN, cells[i].host = FRESH;
  }
}

void __acc_device_access(const Access *access, Area *area, bool writes) {
  __acc_settle_write();
  if (!area || area->kind != ON_DEVICE_SIDE) return __acc_reach_outside(access, area, writes);
  Shadow *shadow = area->shadow;
  if (!range_holds(area->range, (Range){access->address, access->size})) return __acc_report_out_of_bounds(access, shadow, writes);
  size_t offset = access->address - area->range.begin;
  Cell *cells = __acc_cells_of(shadow, offset, access->size);
  (writes ? write_on_device : read_on_device)(access, shadow, offset, cells, access->size >> shadow->shift);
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
  Report report = {STALE_READ, access->place, .other_place = cell->writer, .note = "the device wrote it here", .data = area->name};
  if ((area->kind == PRESENT || area->is_argument_copy) && cell->device == FRESH) {
    report.message = __acc_text("the host reads '%s', but the device has a newer value", element);
    report.fix = area->is_argument_copy ? __acc_text("Add 'update self(%s)' before the call, which passes a copy of a section", variable)
                                        : __acc_text("Add 'update self(%s)' before this, or run this on the device", __acc_variable_at(access->place, area->name));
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
  const char *name = __acc_name_of_byte(area->shadow, access->address - area->range.begin), *variable = __acc_variable_in(name);
  const char *message = __acc_text("host code %s the device's copy of '%s'", writes ? "writes" : "reads", variable);
  __acc_report((Report){DEVICE_MEMORY, access->place, message, .fix = "Give a device address only to device code, or to a library that takes one; use 'update' to move data"});
}

bool __acc_is_behind(const Area *area, const Cell *cell, const char *address) {
  if (cell->host == FRESH) return false;
  size_t offset = area->offset + (address - area->range.begin);
  bool has_rival = area->kind == PRESENT && cell->host == STALE && cell->device == FRESH;
  return __acc_is_outdated(area->shadow, offset, address, has_rival ? area->shadow->memory.begin + offset : NULL);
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
    if (!__acc_is_behind(area, cell, access->address + (i << shadow->shift))) continue;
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
