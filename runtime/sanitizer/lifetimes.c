/* Data that becomes present or ceases to be, and host memory that is allocated, freed or goes out of scope. */
#define _GNU_SOURCE
#include <malloc.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "sanitizer.h"

typedef struct {
  Range range;
  size_t usable_size;
  uint32_t place;
} Allocation;

/* What instrumented code has allocated. Other code may have freed some of it since. */
static void *allocations;

static void drop_departed(Area *area) {
  Shadow *shadow = area->shadow;
  __acc_remove_area(area);
  if (shadow->is_released && !shadow->host_areas) __acc_free_shadow(shadow);
}

/* Copies what is known of the host's bytes from one area to where another holds the same addresses. */
static void inherit(Area *heir, const Area *from, Range range) {
  size_t source = from->offset + (range.begin - from->range.begin), target = heir->offset + (range.begin - heir->range.begin);
  __acc_cells_of(from->shadow, source | target, range.size);
  Cell *cells = __acc_cells_of(from->shadow, source, range.size);
  size_t step = 1 << from->shadow->shift;
  for (size_t at = 0; at < range.size; at += step, cells++) {
    if (cells->host == FRESH) continue;
    Cell *own = __acc_cells_of(heir->shadow, target + at, step);
    for (size_t i = step >> heir->shadow->shift; i-- > 0;) own[i].host = cells->host, own[i].writer = cells->writer;
    memcpy(__acc_snapshot_of(heir->shadow) + target + at, from->shadow->snapshot + source + at, step);
  }
  for (size_t i = 0; i < from->pending_count; i++) {
    heir->pending = __acc_grow(heir->pending, heir->pending_count, sizeof *heir->pending);
    heir->pending[heir->pending_count++] = from->pending[i];
  }
}

static Range common_part(Range a, Range b) {
  char *begin = a.begin > b.begin ? a.begin : b.begin, *end = end_of(a) < end_of(b) ? end_of(a) : end_of(b);
  return (Range){begin, end - begin};
}

static void check_extent(const Mapping *mapping, uint32_t place) {
  const Allocation *block = __acc_find_range(&allocations, mapping->host.begin, 0);
  bool is_sure = block && block->usable_size && block->range.begin == mapping->host.begin && malloc_usable_size(block->range.begin) == block->usable_size;
  if (!is_sure || mapping->host.size <= block->range.size || !__acc_is_news(OUT_OF_BOUNDS, place)) return;
  const char *message = __acc_text("'%.*s' has %zu bytes, but only %zu were allocated", VARIABLE(mapping->name), mapping->host.size, block->range.size);
  const char *fix = __acc_text("Shorten the section of '%s'", __acc_variable_in(mapping->name));
  __acc_report((Report){OUT_OF_BOUNDS, place, message, block->place, "they were allocated here", fix});
}

/* A declared global starts with its initial value, which is stale only if the host's has changed. */
static Area *add_global(const Mapping *mapping) {
  Shadow *shadow = __acc_new_shadow(mapping->device, (Cell){.device = STALE}, mapping->name);
  memcpy(__acc_snapshot_of(shadow), mapping->device.begin, mapping->device.size);
  return __acc_add_area((Area){mapping->device, shadow});
}

static void arrive(const Mapping *mapping) {
  Range gap;
  uint32_t place = __acc_place_of_call();
  if (!__acc_is_implying) check_extent(mapping, place);
  Area *device = __acc_area_at(mapping->device.begin, &gap);
  if (!device && (mapping->ownership == DECLARED || mapping->ownership == LINKED)) device = add_global(mapping);
  if (!device || device->kind != ON_DEVICE_SIDE || !range_holds(device->range, mapping->device)) return;
  Area host = {mapping->host, device->shadow, mapping->device.begin - device->range.begin, PRESENT, mapping->name, place};
  __acc_cells_of(host.shadow, host.offset, host.range.size);
  for (Area *old; (old = __acc_area_meeting(host.range)); drop_departed(old)) {
    /* Of the copies on several devices, only the first is compared with the host's. */
    if (old->kind != DEPARTED) return free(host.pending);
    inherit(&host, old, common_part(old->range, host.range));
  }
  __acc_add_area(host);
}

/*
 * The host's bytes stay tracked if some are stale or unwritten, or a queued transfer uses them.
 * They keep the device copy's cells, so this is only for a copy that is about to be released.
 */
static void depart(Area *area, bool is_released) {
  Shadow *shadow = area->shadow;
  Cell *cells = __acc_cells_of(shadow, area->offset, area->range.size);
  size_t count = area->range.size >> shadow->shift;
  __acc_check_pending(&(Access){0}, area, false, NULL);
  bool is_needed = area->pending_count > 0;
  for (size_t i = 0; i < count; i++) {
    if (cells[i].host == FRESH) continue;
    size_t offset = area->offset + (i << shadow->shift);
    bool is_same = cells[i].host == STALE && cells[i].device == FRESH && !__acc_differ(shadow->snapshot + offset, shadow->memory.begin + offset, 1 << shadow->shift);
    if (is_same) cells[i].host = FRESH;
    is_needed |= !is_same;
  }
  if (is_needed && is_released) {
    area->kind = DEPARTED;
    area->place = __acc_place_of_call();
    return;
  }
  for (size_t i = 0; i < count; i++) {
    cells[i].host = FRESH;
    if (cells[i].device == STALE) cells[i].device = FRESH;
  }
  __acc_remove_area(area);
}

void __acc_note_mapping(const Mapping *mapping, bool arrives) {
  __acc_note_thread();
  if (arrives) return arrive(mapping);
  Range gap;
  Area *area = __acc_area_at(mapping->host.begin, &gap);
  if (area && area->kind == PRESENT && area->shadow->memory.begin + area->offset == mapping->device.begin) depart(area, mapping->ownership == OWNED);
}

void __acc_end_memory(Slot *slot, Range memory, const char *how) {
  for (Area *area; (area = __acc_area_meeting(memory)) && area->kind != ON_DEVICE_SIDE;) {
    uint32_t place = __acc_place_of_slot(slot);
    __acc_check_pending(&(Access){place, 0, area->range.begin, area->range.size}, area, true, NULL);
    char *end = end_of(area->range);
    if (area->kind == PRESENT && __acc_is_news(DANGLING_DATA, place)) {
      const char *variable = __acc_variable_in(area->name), *message = __acc_text("'%s' %s while it is on the device", variable, how);
      const char *fix = __acc_text("Add 'exit data delete(%s)' before this, or other data at its address will seem to be present", variable);
      __acc_report((Report){DANGLING_DATA, place, message, area->place, "it was put there here", fix});
    }
    if (area->kind == PRESENT) area->is_reported = true;
    else drop_departed(area);
    memory = (Range){end, end < end_of(memory) ? end_of(memory) - end : 0};
  }
}

static void forget_allocation(Allocation *block) {
  tdelete(block, &allocations, __acc_compare_ranges);
  free(block);
}

void __acc_note_allocation(Slot *slot, void *memory, int64_t size) {
  if (!memory || size <= 0) return;
  ENTER(NULL);
  __acc_note_thread();
  for (Allocation *old; (old = __acc_find_range(&allocations, memory, size));) forget_allocation(old);
  for (Area *old; (old = __acc_area_meeting((Range){memory, size})) && old->kind == DEPARTED;) drop_departed(old);
  Allocation *block = __acc_new(sizeof *block);
  *block = (Allocation){{memory, size}, .place = __acc_place_of_slot(slot)};
  /* A program may have its own `operator new`, whose blocks `malloc` does not know. */
  if (!(slot->flags & IS_AGGREGATE)) block->usable_size = malloc_usable_size(memory);
  if (!tsearch(block, &allocations, __acc_compare_ranges)) __acc_fail("out of host memory");
}

void __acc_note_release(Slot *slot, void *memory) {
  if (!memory) return;
  ENTER(NULL);
  __acc_note_thread();
  Allocation *block = __acc_find_range(&allocations, memory, 0);
  __acc_end_memory(slot, block && block->range.begin == memory ? block->range : (Range){memory, 1}, "is freed");
  if (block) forget_allocation(block);
}

void __acc_end_variable(Slot *slot, void *address, int64_t size) {
  ENTER(NULL);
  __acc_note_thread();
  __acc_end_memory(slot, (Range){address, size > 0 ? size : 0}, "goes out of scope");
}

void __acc_report_leftovers(void) {
  for (Device *device = __acc_next_started(NULL); device; device = __acc_next_started(device)) {
    for (Mapping *mapping = NULL; (mapping = __acc_next_mapping(device, (Range){(char *)1, INTPTR_MAX}, mapping));) {
      Range gap;
      const Area *area = __acc_area_at(mapping->host.begin, &gap);
      bool is_left = mapping->ownership == OWNED && mapping->pieces && mapping->pieces->dynamic > 0;
      if (!is_left || !area || area->is_reported || !__acc_is_news(LEFT_DATA, area->place)) continue;
      const char *message = __acc_text("'%.*s' is still on the device when the program ends", VARIABLE(mapping->name));
      __acc_report((Report){LEFT_DATA, area->place, message, .fix = __acc_text("Add 'exit data' with 'copyout(%1$s)' or 'delete(%1$s)'", __acc_variable_in(mapping->name))});
    }
  }
}
