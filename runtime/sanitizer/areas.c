/* The tracked ranges of addresses, in order, and their cells. */
#include <stdlib.h>
#include <string.h>

#include "sanitizer.h"

enum { LARGEST_SHIFT = 3 };

uint64_t __acc_area_generation;

static Area **areas, *spare;
static size_t count;

/* The position of the first area that ends after an address. */
static size_t position_of(const char *address) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (end_of(areas[middle]->range) <= address) low = middle + 1;
    else high = middle;
  }
  return low;
}

Area *__acc_area_at(const void *address, Range *gap) {
  size_t at = position_of(address);
  if (at < count && areas[at]->range.begin <= (const char *)address) return areas[at];
  gap->begin = at > 0 ? end_of(areas[at - 1]->range) : NULL;
  gap->size = (at < count ? (uintptr_t)areas[at]->range.begin : UINTPTR_MAX) - (uintptr_t)gap->begin;
  return NULL;
}

Area *__acc_area_meeting(Range range) {
  size_t at = position_of(range.begin);
  return range.size > 0 && at < count && areas[at]->range.begin < end_of(range) ? areas[at] : NULL;
}

Area *__acc_area_numbered(size_t number) { return number < count ? areas[number] : NULL; }

Area *__acc_add_area(Area value) {
  Area *area = spare ? spare : __acc_new(sizeof *area);
  spare = area->next;
  *area = value;
  if (area->kind != ON_DEVICE_SIDE) {
    area->next = area->shadow->host_areas;
    area->shadow->host_areas = area;
  }
  size_t at = position_of(area->range.begin);
  areas = __acc_grow(areas, count, sizeof *areas);
  memmove(areas + at + 1, areas + at, (count++ - at) * sizeof *areas);
  areas[at] = area;
  __acc_area_generation++;
  return area;
}

void __acc_remove_area(Area *area) {
  size_t at = position_of(area->range.begin);
  memmove(areas + at, areas + at + 1, (--count - at) * sizeof *areas);
  for (Area **link = &area->shadow->host_areas; *link; link = &(*link)->next) {
    if (*link != area) continue;
    *link = area->next;
    break;
  }
  free(area->pending);
  *area = (Area){.next = spare};
  spare = area;
}

static void set_shift(Shadow *shadow, int shift) {
  shadow->shift = shift;
  shadow->cell_size = 1 << shift;
  shadow->scale = sizeof(Cell) >> shift;
}

Shadow *__acc_new_shadow(Range memory, Cell first, const char *name) {
  Shadow *shadow = __acc_new(sizeof *shadow);
  *shadow = (Shadow){memory, .name = name};
  set_shift(shadow, __builtin_ctzll(memory.size | 1 << LARGEST_SHIFT));
  size_t cells = memory.size >> shadow->shift;
  shadow->cells = __acc_new(cells * sizeof(Cell));
  for (size_t i = 0; i < cells; i++) shadow->cells[i] = first;
  return shadow;
}

void __acc_free_shadow(Shadow *shadow) {
  free(shadow->cells);
  free(shadow->snapshot);
  free(shadow);
}

Cell *__acc_cells_of(Shadow *shadow, size_t offset, size_t size) {
  int shift = __builtin_ctzll(offset | size | 1 << shadow->shift);
  if (shift < shadow->shift) {
    size_t cells = shadow->memory.size >> shift;
    if (!(shadow->cells = realloc(shadow->cells, cells * sizeof(Cell)))) __acc_fail("out of host memory");
    while (cells-- > 0) shadow->cells[cells] = shadow->cells[cells >> (shadow->shift - shift)];
    set_shift(shadow, shift);
  }
  return shadow->cells + (offset >> shadow->shift);
}

char *__acc_snapshot_of(Shadow *shadow) {
  if (!shadow->snapshot) shadow->snapshot = __acc_new(shadow->memory.size);
  return shadow->snapshot;
}

Area *__acc_host_side(const Shadow *shadow, size_t offset, char **address) {
  Area *area = shadow->host_areas;
  while (area && (offset - area->offset >= area->range.size || area->kind == DEPARTED)) area = area->next;
  *address = area ? area->range.begin + (offset - area->offset) : NULL;
  return area;
}

const char *__acc_name_of_byte(const Shadow *shadow, size_t offset) {
  char *address;
  const Area *host = __acc_host_side(shadow, offset, &address);
  return host ? host->name : shadow->name;
}
