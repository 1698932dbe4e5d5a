/* Fortran's whole arrays and sections: operands, those under a mask, and the contiguous copies that calls make. */
#include <string.h>

#include "../cpu.h"
#include "sanitizer.h"

static size_t count_of(const Descriptor *array) {
  size_t count = 1;
  for (int d = 0; d < array->rank; d++) count *= array->dimensions[d].extent > 0 ? array->dimensions[d].extent : 0;
  return count;
}

/* By its position in array element order. A scalar has the same at each. */
static char *element_at(const Descriptor *array, size_t position) {
  char *address = array->base;
  for (int d = 0; d < array->rank; d++) {
    address += (int64_t)(position % array->dimensions[d].extent) * array->dimensions[d].stride;
    position /= array->dimensions[d].extent;
  }
  return address;
}

Range __acc_hull_of(const Descriptor *array) {
  if (!array || !array->base || count_of(array) == 0) return (Range){0};
  Range hull = {array->base, array->element_size};
  for (int d = 0; d < array->rank; d++) {
    int64_t reach = (array->dimensions[d].extent - 1) * array->dimensions[d].stride;
    if (reach < 0) hull.begin += reach;
    hull.size += reach < 0 ? -reach : reach;
  }
  return hull;
}

static bool meets_area(const Descriptor *array) { return __acc_area_meeting(__acc_hull_of(array)); }

typedef struct {
  Access access;
  bool writes;
} Runs;

static bool check_run(Range run, void *context) {
  Runs *runs = context;
  runs->access.address = run.begin;
  runs->access.size = run.size;
  __acc_access_range(runs->access, runs->writes, __acc_in_kernel());
  return true;
}

void __acc_check_described(Slot *slot, const Descriptor *array, int64_t writes) {
  if (!array || !array->base) return;
  ENTER(NULL);
  __acc_note_thread();
  if (!__acc_in_kernel() && !meets_area(array)) return;
  Operands list = {0};
  __acc_add_operand(&list, (void **)&array, (void *)array, 0, MAP_DESCRIPTOR, ";", NULL);
  __acc_for_each_run(&list.items->shape, check_run, &(Runs){__acc_access_at(slot, NULL, 0), writes});
  __acc_free_operands(&list);
}

static bool is_true(const char *logical, size_t size) {
  while (size > 0 && !logical[size - 1]) size--;
  return size > 0;
}

void __acc_check_masked(Slot *slot, const Descriptor *array, const Descriptor *mask) {
  if (!mask || !mask->base) return __acc_check_described(slot, array, false);
  ENTER(NULL);
  __acc_note_thread();
  if (!array || !array->base || !(__acc_in_kernel() || meets_area(array))) return;
  for (size_t at = 0, count = count_of(array); at < count; at++) {
    if (!is_true(element_at(mask, at), mask->element_size)) continue;
    __acc_access_range(__acc_access_at(slot, element_at(array, at), array->element_size), false, __acc_in_kernel());
  }
}

/* The cell of the host's bytes at an address, if they lack the newest value. `area` is set to where it is. */
static const Cell *cell_behind(const char *address, Area **area) {
  Range gap;
  *area = __acc_area_at(address, &gap);
  if (!*area || (*area)->kind == ON_DEVICE_SIDE) return NULL;
  const Shadow *shadow = (*area)->shadow;
  size_t offset = (*area)->offset + (address - (*area)->range.begin);
  const Cell *cell = &shadow->cells[offset >> shadow->shift];
  return __acc_is_behind(*area, cell, address - (offset & (shadow->cell_size - 1))) ? cell : NULL;
}

static Range bytes_of(const Descriptor *copy) { return (Range){copy->base, count_of(copy) * copy->element_size}; }

/* The copy has no device memory of its own, so it is tracked as data that has left the device is. */
static Area *track_copy(Range bytes, const Area *original) {
  Shadow *shadow = __acc_new_shadow(bytes, (Cell){0}, original->name);
  shadow->is_released = true;
  memcpy(__acc_snapshot_of(shadow), bytes.begin, bytes.size);
  bool is_present = original->kind == PRESENT || original->is_argument_copy;
  return __acc_add_area((Area){bytes, shadow, 0, DEPARTED, original->name, original->place, .is_argument_copy = is_present});
}

/* The callee may read only some of the copy, so making it reads nothing. Its elements are as stale as those that they came from. */
void __acc_note_copy_in(Slot *slot, const Descriptor *array, const Descriptor *copy) {
  ENTER(NULL);
  __acc_note_thread();
  if (__acc_in_kernel() || !meets_area(array)) return;
  Range bytes = bytes_of(copy);
  __acc_end_memory(slot, bytes, "is freed");
  if (__acc_area_meeting(bytes)) return;
  Area *tracked = NULL, *original;
  size_t size = array->element_size;
  for (size_t at = 0; at < bytes.size; at += size) {
    const Cell *cell = cell_behind(element_at(array, at / size), &original);
    if (!cell) continue;
    if (!tracked) tracked = track_copy(bytes, original);
    Cell *own = __acc_cells_of(tracked->shadow, at, size);
    for (size_t i = size >> tracked->shadow->shift; i-- > 0;) own[i] = (Cell){.writer = cell->writer, .host = cell->host, .device = cell->device};
  }
}

/* Call it before the bytes move. An element that goes back as stale as it came is not written. */
void __acc_note_copy_out(Slot *slot, const Descriptor *array, const Descriptor *copy) {
  ENTER(NULL);
  __acc_note_thread();
  if (__acc_in_kernel()) return;
  Range bytes = bytes_of(copy);
  size_t size = copy->element_size, written = meets_area(array) ? bytes.size : 0;
  for (size_t at = 0; at < written; at += size) {
    Area *area;
    char *element = element_at(array, at / size);
    bool is_changed = memcmp(element, bytes.begin + at, size), was_behind = cell_behind(element, &area);
    if (is_changed || (was_behind && !cell_behind(bytes.begin + at, &area))) __acc_access_range(__acc_access_at(slot, element, size), true, false);
  }
  __acc_end_memory(slot, bytes, "is a copy of a section, which is freed");
}
