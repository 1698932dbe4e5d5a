/* The data actions: entering, leaving and updating the operands of one directive. */
#include <stdlib.h>

#include "operand.h"

static uint64_t calls;

static _Noreturn void fail_absent(const Operand *operand, const char *how) {
  __acc_fail_with_table("'%.*s' (%zu bytes at %p) is %s on the device", VARIABLE(operand->name), operand->hull.size,
                        (void *)operand->hull.begin, how);
}

/* Data of no known size is only looked up, and so is an array in no clause of which some section is present. */
static bool is_counted(const Operand *operand, const Mapping *mapping) {
  if (operand->hull.size == 0 || operand->type & (MAP_LOOKUP | MAP_ATTACH | MAP_PRIVATE)) return false;
  return !mapping || covers(mapping, operand->hull.begin, operand->hull.size);
}

/* The operand's mapping, which is not present if it is a `link` global with no count. */
static Mapping *mapping_of(Device *device, const Operand *operand) {
  Range hull = operand->hull;
  if (!hull.begin) return NULL;
  if (hull.size == 0 || operand->type & MAP_ATTACH) return __acc_find_target(device, hull.begin);
  Mapping *mapping = __acc_find(device, hull.begin, hull.size);
  if (!mapping || covers(mapping, hull.begin, hull.size)) return mapping;
  if (!(operand->type & (MAP_IMPLICIT | MAP_LOOKUP))) fail_absent(operand, "only partly present");

  /* One device address cannot stand for several blocks. */
  char *end = hull.begin + hull.size, *after = mapping->host.begin + mapping->host.size;
  bool before = mapping->host.begin > hull.begin && __acc_find(device, hull.begin, mapping->host.begin - hull.begin);
  if (before || (after < end && __acc_find(device, after, end - after))) fail_absent(operand, "in separate pieces");
  return mapping;
}

Mapping __acc_allocate(Device *device, const Operand *operand) {
  Range hull = operand->hull;
  char *memory = device->driver->allocate(hull.size, hull.begin, operand->name);
  if (!memory) __acc_fail_with_table("no room on the device for '%.*s' (%zu bytes)", VARIABLE(operand->name), hull.size);
  return (Mapping){.host = hull, .device = {memory, hull.size}, .origin = {operand->origin, 0}, .name = operand->name};
}

static void *absent_address(Device *device, const Operand *operand) {
  if (!operand->origin || operand->type & MAP_IF_PRESENT) return operand->origin;
  /* The pointer that ends an array in C++ points just past it. */
  Mapping *before = operand->hull.size == 0 ? __acc_find(device, operand->origin - 1, 0) : NULL;
  if (is_present(before)) return device_address(before, operand->origin);
  bool required = operand->hull.size > 0 || (operand->type & MAP_LOOKUP && !(operand->type & MAP_IMPLICIT));
  if (operand->type & MAP_PRESENT && required) fail_absent(operand, "not present");
  return device->driver->foreign_pointer(operand->origin, operand->name);
}

/* Gives the device address of the operand's origin. */
static void *enter(Device *device, const Operand *operand, Queue *queue) {
  int64_t type = operand->type;
  if (type & MAP_PRIVATE) return __acc_enter_private(device, operand, queue);
  Mapping *mapping = mapping_of(device, operand);
  bool counted = is_counted(operand, mapping);
  if (!is_present(mapping)) {
    if (type & MAP_ATTACH) return operand->origin;
    if (!counted || type & (MAP_PRESENT | MAP_IF_PRESENT)) return absent_address(device, operand);
    if (!mapping) mapping = __acc_insert(device, __acc_allocate(device, operand));
    mapping->call = calls;
    if (type & MAP_ZERO) device->driver->clear(device_address(mapping, operand->hull.begin), operand->hull.size, queue);
  }
  if (counted) {
    ++*(type & MAP_HOLD ? &mapping->structured : &mapping->dynamic);
    /* A variable in two clauses of one directive gets the actions of both. */
    bool fresh = mapping->call == calls;
    if (type & MAP_TO && (fresh || type & MAP_ALWAYS_TO)) __acc_transfer(device, mapping, operand, TO_DEVICE, queue);
  }
  return device_address(mapping, operand->origin);
}

static bool attaches(const Operand *operand) {
  return operand->pointer.size > 0 && !(operand->type & (MAP_LOOKUP | MAP_PRIVATE));
}

static bool only_finds(const Operand *operand) {
  return operand->type & (MAP_LOOKUP | MAP_ATTACH | MAP_PRESENT | MAP_IF_PRESENT);
}

/* The largest goes first, so that a structure or array is there before the parts of it that the directive also names. */
static int compare_for_entry(const void *a, const void *b) {
  const Operand *left = a, *right = b;
  if (only_finds(left) != only_finds(right)) return only_finds(left) - only_finds(right);
  if (left->hull.size != right->hull.size) return left->hull.size > right->hull.size ? -1 : 1;
  return (left->position > right->position) - (left->position < right->position);
}

void __acc_enter_data(Device *device, const Operands *list, Queue *queue) {
  calls++;
  __acc_begin_privates();
  if (list->count > 1) qsort(list->items, list->count, sizeof *list->items, compare_for_entry);
  for (const Operand *operand = list->items; operand < list->items + list->count; operand++) {
    void *address = enter(device, operand, queue);
    if (operand->result) *operand->result = address;
  }
  for (const Operand *operand = list->items; operand < list->items + list->count; operand++) {
    if (operand->type & MAP_PRIVATE && operand->pointer.size && operand->hull.size) __acc_attach_private(device, operand, queue);
    Mapping *target = attaches(operand) ? mapping_of(device, operand) : NULL;
    if (is_present(target)) __acc_attach(device, operand->pointer, target, queue);
  }
}

static bool is_unreferenced(const Mapping *mapping) {
  return mapping->structured + mapping->dynamic == 0 && (mapping->ownership == OWNED || mapping->ownership == LINKED);
}

/* Lowers the operand's count, and gives its mapping, if it has one to lower. */
static Mapping *release(Device *device, const Operand *operand) {
  if (!is_counted(operand, NULL)) return NULL;
  Mapping *mapping = mapping_of(device, operand);
  if (!mapping || !is_counted(operand, mapping)) return NULL;
  long *count = operand->type & MAP_HOLD ? &mapping->structured : &mapping->dynamic;
  if (*count > 0) mapping->call = calls;
  *count = operand->type & MAP_FINALIZE || *count == 0 ? 0 : *count - 1;
  return is_present(mapping) || mapping->call == calls ? mapping : NULL;
}

void __acc_exit_data(Device *device, const Operands *list, Queue *queue) {
  calls++;
  Mapping **mappings = __acc_new(list->count * sizeof *mappings);
  for (size_t i = 0; i < list->count; i++) {
    const Operand *operand = &list->items[i];
    if (operand->type & MAP_PRIVATE) __acc_exit_private(device, queue);
    mappings[i] = release(device, operand);
    bool attached = attaches(operand) && (mappings[i] || is_present(mapping_of(device, operand)) || operand->type & MAP_ATTACH);
    if (attached) __acc_detach(device, operand->pointer, operand->type & MAP_FINALIZE, queue);
  }
  for (size_t i = 0; i < list->count; i++) {
    const Operand *operand = &list->items[i];
    if (mappings[i] && operand->type & MAP_FROM && (is_unreferenced(mappings[i]) || operand->type & MAP_ALWAYS_FROM)) {
      __acc_transfer(device, mappings[i], operand, TO_HOST, queue);
    }
  }
  for (size_t i = 0; i < list->count; i++) {
    /* Found again, since an earlier operand may have removed it. */
    Mapping *mapping = mappings[i] ? __acc_find(device, list->items[i].hull.begin, 0) : NULL;
    if (mapping && is_unreferenced(mapping)) __acc_remove(device, mapping, queue);
  }
  free(mappings);
}

void __acc_update_data(Device *device, const Operands *list, Queue *queue) {
  for (const Operand *operand = list->items; operand < list->items + list->count; operand++) {
    if (operand->hull.size == 0 || !(operand->type & (MAP_TO | MAP_FROM))) continue;
    Mapping *mapping = mapping_of(device, operand);
    if (is_present(mapping)) __acc_transfer(device, mapping, operand, operand->type & MAP_TO ? TO_DEVICE : TO_HOST, queue);
    else if (!(operand->type & MAP_IF_PRESENT)) fail_absent(operand, "not present");
  }
}
