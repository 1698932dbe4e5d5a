/* Decodes the operands of a mapper call. */
#include "operand.h"

#include <stdlib.h>

void __acc_reserve_operands(Operands *list, size_t count) {
  if (count <= list->room) return;
  list->room = count > 2 * list->room ? count : 2 * list->room;
  if (!(list->items = realloc(list->items, list->room * sizeof *list->items))) __acc_fail("out of host memory");
}

/* The operand is made where it will stay, if it gets counted. */
static Operand *next_operand(Operands *list) {
  __acc_reserve_operands(list, list->count + 1);
  return &list->items[list->count];
}

void __acc_append_operand(Operands *list, Operand operand) {
  operand.position = list->count;
  *next_operand(list) = operand;
  list->count++;
}

void __acc_free_operands(Operands *list) {
  for (size_t i = 0; i < list->count; i++) {
    if (list->items[i].shape.levels) free(list->items[i].shape.levels);
  }
  free(list->items);
}

typedef struct {
  Operands *list;
  Operand row;
  int rank;
  const Dimension *dimensions;
} Rows;

static void add_section(Operands *list, int rank, const Dimension *dimensions);

static bool add_rows(Range pointers, void *context) {
  Rows *rows = context;
  for (size_t at = 0; at < pointers.size; at += sizeof(char *)) {
    Operand *row = next_operand(rows->list);
    *row = rows->row;
    row->pointer = (Range){pointers.begin + at, sizeof(char *)};
    row->origin = *(char **)row->pointer.begin;
    add_section(rows->list, rows->rank, rows->dimensions);
  }
  return true;
}

/* Gives the list's next operand its shape, and counts it. */
static void add_section(Operands *list, int rank, const Dimension *dimensions) {
  Operand *operand = &list->items[list->count];
  operand->position = list->count++;
  int inner = rank - 1;
  while (inner > 0 && !dimensions[inner - 1].indirect) inner--;
  if (inner <= 0) {
    operand->shape = __acc_shape_of(operand->origin, operand->element_size, rank, dimensions);
    return;
  }

  /* The array of pointers gets its device values by attachment, never by a copy. */
  Rows rows = {list, *operand, inner, dimensions};
  rows.row.result = NULL;
  operand->element_size = sizeof(char *);
  operand->type &= ~(MAP_TO | MAP_FROM | MAP_ALWAYS_TO | MAP_ALWAYS_FROM);
  Shape table = operand->shape = __acc_shape_of(operand->origin, operand->element_size, rank - inner, dimensions + inner);
  if (!(operand->type & MAP_WITHOUT_ROWS)) __acc_for_each_run(&table, add_rows, &rows);
}

static void add_descriptor(Operands *list, const Descriptor *descriptor, const Section *section) {
  Operand *operand = &list->items[list->count];
  Dimension dimensions[MOST_DIMENSIONS];
  int rank = descriptor->base ? descriptor->rank : 0;
  operand->origin = descriptor->base;
  operand->element_size = descriptor->element_size;
  if (operand->pointer.size) operand->pointer.size = descriptor_size(descriptor);
  for (int d = 0; d < rank; d++) {
    dimensions[d] = section ? section->dimensions[d] : (Dimension){.extent = descriptor->dimensions[d].extent};
    dimensions[d].stride = descriptor->dimensions[d].stride;
  }
  add_section(list, rank, dimensions);
}

void __acc_add_operand(Operands *list, void **base, void *begin, int64_t size, int64_t type, const char *name,
                       const Section *section) {
  if (!*base) return;
  Operand *operand = next_operand(list);
  *operand = (Operand){.origin = *base, .type = type, .name = __acc_lasting(name), .result = type & MAP_RETURN ? base : NULL};
  if (type & MAP_THROUGH_POINTER) {
    operand->pointer = (Range){*base, sizeof(char *)};
    operand->origin = *(char **)*base;
    if (type & MAP_ATTACH && !(type & MAP_DESCRIPTOR)) begin = operand->origin;
  }
  if (type & MAP_DESCRIPTOR) return add_descriptor(list, begin, section);
  if (section) {
    operand->origin = section->origin;
    operand->element_size = section->element_size;
    return add_section(list, section->rank, section->dimensions);
  }
  operand->shape = dense_shape((Range){begin, size > 0 && begin ? size : 0});
  operand->position = list->count++;
}

void __acc_add_from_call(Operands *list, const Call *call, int i) {
  const Section *section = call->sections ? call->sections[i] : NULL;
  if (!(call->types[i] & MAP_PATH)) return __acc_add_operand(list, &call->bases[i], call->begins[i], call->sizes[i], call->types[i], call->names[i], section);
  Operand path = {.origin = call->bases[i], .type = call->types[i], .name = __acc_lasting(call->names[i]), .result = &call->begins[i], .path = section};
  if (path.origin) __acc_append_operand(list, path);
}
