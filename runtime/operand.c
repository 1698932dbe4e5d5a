/* Decodes the operands of a mapper call, and walks their sections. */
#include "operand.h"

#include <stdlib.h>
#include <string.h>

static void append(Operands *list, Operand operand) {
  if (list->count == list->capacity) {
    list->capacity = list->capacity ? 2 * list->capacity : 16;
    list->items = realloc(list->items, list->capacity * sizeof operand);
    if (!list->items) __acc_fail("out of host memory");
  }
  size_t size = operand.rank * sizeof *operand.dimensions;
  operand.dimensions = operand.rank ? memcpy(__acc_new(size), operand.dimensions, size) : NULL;
  operand.position = list->count;
  list->items[list->count++] = operand;
}

void __acc_free_operands(Operands *list) {
  for (size_t i = 0; i < list->count; i++) free(list->items[i].dimensions);
  free(list->items);
}

/* Finds the hull, and drops the dimensions if the section fills it. */
static Operand measured(Operand operand) {
  int64_t first = 0, size = operand.element_size, filled = size;
  for (int d = 0; d < operand.rank; d++) {
    Dimension each = operand.dimensions[d];
    int64_t reach = (each.extent - 1) * each.stride;
    first += each.lower * each.stride + (reach < 0 ? reach : 0);
    size += llabs(reach);
    filled *= each.extent > 0 ? each.extent : 0;
  }
  operand.hull = filled && operand.origin ? (Range){operand.origin + first, size} : (Range){operand.origin, 0};
  if ((size_t)filled == operand.hull.size || !operand.hull.size) operand.rank = 0;
  return operand;
}

typedef struct {
  Operands *list;
  Operand row;
} Rows;

static void add_section(Operands *list, Operand operand);

static void add_rows(Range pointers, void *context) {
  Rows *rows = context;
  for (size_t at = 0; at < pointers.size; at += sizeof(char *)) {
    Operand row = rows->row;
    row.pointer = (Range){pointers.begin + at, sizeof(char *)};
    row.origin = *(char **)row.pointer.begin;
    add_section(rows->list, row);
  }
}

static void add_section(Operands *list, Operand operand) {
  int inner = operand.rank - 1;
  while (inner > 0 && !operand.dimensions[inner - 1].indirect) inner--;
  if (inner <= 0) return append(list, measured(operand));

  /* The array of pointers gets its device values by attachment, never by a copy. */
  Operand table = operand, row = operand;
  table.dimensions += inner;
  table.rank -= inner;
  table.element_size = sizeof(char *);
  table.type &= ~(MAP_TO | MAP_FROM | MAP_ALWAYS_TO | MAP_ALWAYS_FROM);
  table = measured(table);
  append(list, table);
  row.rank = inner;
  row.result = NULL;
  if (table.hull.size) __acc_for_each_run(&table, add_rows, &(Rows){list, row});
}

static void add_descriptor(Operands *list, Operand operand, const Descriptor *descriptor, const Section *section) {
  Dimension dimensions[MOST_DIMENSIONS];
  operand.origin = descriptor->base;
  operand.element_size = descriptor->element_size;
  operand.rank = descriptor->base ? descriptor->rank : 0;
  operand.dimensions = dimensions;
  if (operand.pointer.size) operand.pointer.size = sizeof *descriptor + descriptor->rank * sizeof *descriptor->dimensions;
  for (int d = 0; d < operand.rank; d++) {
    dimensions[d] = section ? section->dimensions[d] : (Dimension){.extent = descriptor->dimensions[d].extent};
    dimensions[d].stride = descriptor->dimensions[d].stride;
  }
  append(list, measured(operand));
}

void __acc_add_operand(Operands *list, void **base, void *begin, int64_t size, int64_t type, const char *name,
                       const Section *section) {
  Operand operand = {.origin = *base, .type = type, .name = name, .result = type & MAP_RETURN ? base : NULL};
  if (!*base) return;
  if (type & MAP_THROUGH_POINTER) {
    operand.pointer = (Range){*base, sizeof(char *)};
    operand.origin = *(char **)*base;
    if (type & MAP_ATTACH && !(type & MAP_DESCRIPTOR)) begin = operand.origin;
  }
  if (type & MAP_DESCRIPTOR) return add_descriptor(list, operand, begin, section);
  if (section) {
    operand.origin = section->origin;
    operand.rank = section->rank;
    operand.element_size = section->element_size;
    operand.dimensions = (Dimension *)section->dimensions;
    return add_section(list, operand);
  }
  operand.hull = (Range){begin, size > 0 && begin ? size : 0};
  append(list, operand);
}

void __acc_for_each_run(const Operand *operand, void (*visit)(Range run, void *context), void *context) {
  if (operand->rank == 0) return visit(operand->hull, context);
  const Dimension *dimensions = operand->dimensions;
  Range run = {operand->origin, operand->element_size};
  int joined = 0;
  while (joined < operand->rank && dimensions[joined].stride == (int64_t)run.size) run.size *= dimensions[joined++].extent;
  for (int d = 0; d < operand->rank; d++) run.begin += dimensions[d].lower * dimensions[d].stride;

  int64_t counters[operand->rank];
  memset(counters, 0, sizeof counters);
  for (;;) {
    visit(run, context);
    int d;
    for (d = joined; d < operand->rank && ++counters[d] == dimensions[d].extent; d++) {
      run.begin -= (dimensions[d].extent - 1) * dimensions[d].stride;
      counters[d] = 0;
    }
    if (d == operand->rank) return;
    run.begin += dimensions[d].stride;
  }
}
