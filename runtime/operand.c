/* Decodes the operands of a mapper call. */
#include "operand.h"

#include <stdlib.h>

void __acc_append_operand(Operands *list, Operand operand) {
  list->items = __acc_grow(list->items, list->count, sizeof operand);
  operand.position = list->count;
  list->items[list->count++] = operand;
}

void __acc_free_operands(Operands *list) {
  for (size_t i = 0; i < list->count; i++) free(list->items[i].shape.levels);
  free(list->items);
}

typedef struct {
  Operands *list;
  Operand row;
  int rank;
  const Dimension *dimensions;
} Rows;

static void add_section(Operands *list, Operand operand, int rank, const Dimension *dimensions);

static bool add_rows(Range pointers, void *context) {
  Rows *rows = context;
  for (size_t at = 0; at < pointers.size; at += sizeof(char *)) {
    Operand row = rows->row;
    row.pointer = (Range){pointers.begin + at, sizeof(char *)};
    row.origin = *(char **)row.pointer.begin;
    add_section(rows->list, row, rows->rank, rows->dimensions);
  }
  return true;
}

static void add_section(Operands *list, Operand operand, int rank, const Dimension *dimensions) {
  int inner = rank - 1;
  while (inner > 0 && !dimensions[inner - 1].indirect) inner--;
  if (inner <= 0) {
    operand.shape = __acc_shape_of(operand.origin, operand.element_size, rank, dimensions);
    return __acc_append_operand(list, operand);
  }

  /* The array of pointers gets its device values by attachment, never by a copy. */
  Operand table = operand, row = operand;
  table.element_size = sizeof(char *);
  table.type &= ~(MAP_TO | MAP_FROM | MAP_ALWAYS_TO | MAP_ALWAYS_FROM);
  table.shape = __acc_shape_of(table.origin, table.element_size, rank - inner, dimensions + inner);
  __acc_append_operand(list, table);
  row.result = NULL;
  __acc_for_each_run(&table.shape, add_rows, &(Rows){list, row, inner, dimensions});
}

static void add_descriptor(Operands *list, Operand operand, const Descriptor *descriptor, const Section *section) {
  Dimension dimensions[MOST_DIMENSIONS];
  int rank = descriptor->base ? descriptor->rank : 0;
  operand.origin = descriptor->base;
  operand.element_size = descriptor->element_size;
  if (operand.pointer.size) operand.pointer.size = sizeof *descriptor + descriptor->rank * sizeof *descriptor->dimensions;
  for (int d = 0; d < rank; d++) {
    dimensions[d] = section ? section->dimensions[d] : (Dimension){.extent = descriptor->dimensions[d].extent};
    dimensions[d].stride = descriptor->dimensions[d].stride;
  }
  add_section(list, operand, rank, dimensions);
}

void __acc_add_operand(Operands *list, void **base, void *begin, int64_t size, int64_t type, const char *name,
                       const Section *section) {
  Operand operand = {.origin = *base, .type = type, .name = __acc_lasting(name), .result = type & MAP_RETURN ? base : NULL};
  if (!*base) return;
  if (type & MAP_THROUGH_POINTER) {
    operand.pointer = (Range){*base, sizeof(char *)};
    operand.origin = *(char **)*base;
    if (type & MAP_ATTACH && !(type & MAP_DESCRIPTOR)) begin = operand.origin;
  }
  if (type & MAP_DESCRIPTOR) return add_descriptor(list, operand, begin, section);
  if (section) {
    operand.origin = section->origin;
    operand.element_size = section->element_size;
    return add_section(list, operand, section->rank, section->dimensions);
  }
  operand.shape = dense_shape((Range){begin, size > 0 && begin ? size : 0});
  __acc_append_operand(list, operand);
}
