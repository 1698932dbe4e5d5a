/* The table through which a GPU's code knows Fortran's dynamic types; see gpu/types.c. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

typedef struct {
  const void *tag;
  int64_t id, parent;
  /* The names of the procedures, each followed by a space. */
  char *bindings;
} Type;

static Type *types;
static size_t type_count, binding_count;

/* Every file that uses a type registers it, and all but those of different libraries give one address. */
void __acc_register_type(const void *tag, int64_t id, int64_t parent, const char *bindings) {
  ENTER(NULL);
  for (size_t i = 0; i < type_count; i++) {
    if (types[i].id == id && (types[i].tag == tag || !tag)) return;
  }
  types = __acc_grow(types, type_count, sizeof *types);
  types[type_count++] = (Type){tag, id, parent, strcpy(__acc_new(strlen(bindings) + 1), bindings)};
  for (; *bindings; bindings++) binding_count += *bindings == ' ';
}

static int64_t address_of_routine(const Module *module, const char *name, int length) {
  char symbol[length + sizeof "$address"];
  sprintf(symbol, "%.*s$address", length, name);
  void *variable = __acc_cuda_variable(module, symbol);
  int64_t address = 0;
  if (variable) __acc_cuda_copy(&address, variable, sizeof address, TO_HOST, NULL);
  return address;
}

void __acc_cuda_give_types(const Module *module) {
  void *pointer = __acc_cuda_variable(module, "__acc_types");
  if (!pointer) return;
  size_t size = (type_count + 1) * sizeof(DeviceType) + binding_count * sizeof(int64_t);
  DeviceType *table = __acc_new(size), *on_device = __acc_cuda_allocate(size, NULL, NULL);
  if (!on_device) __acc_fail_with_table("no room on the device for the table of types");
  int64_t *first = (int64_t *)(table + type_count + 1), *next = first;
  for (size_t i = 0; i < type_count; i++) {
    table[i] = (DeviceType){types[i].tag, types[i].id, .bindings = (int64_t *)(on_device + type_count + 1) + (next - first)};
    for (size_t j = 0; j < type_count; j++) {
      if (types[j].id == types[i].parent) table[i].parent = on_device + j;
    }
    for (const char *name = types[i].bindings, *end; (end = strchr(name, ' ')); name = end + 1) *next++ = address_of_routine(module, name, end - name);
  }
  __acc_cuda_write(on_device, table, size, NULL);
  __acc_cuda_write(pointer, &on_device, sizeof on_device, NULL);
  __acc_cuda_settle();
  free(table);
}
