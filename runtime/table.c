#define _GNU_SOURCE
#include "table.h"

#include <search.h>
#include <stdlib.h>

int __acc_compare_ranges(const void *a, const void *b) {
  const Range *left = a, *right = b;
  uintptr_t x = (uintptr_t)left->begin, y = (uintptr_t)right->begin;
  if (x == y) return 0;
  return x < y ? (y - x < left->size ? 0 : -1) : (x - y < right->size ? 0 : 1);
}

void *__acc_find_range(void *const *tree, const void *begin, size_t size) {
  void **node = tfind(&(Range){(char *)begin, size}, tree, __acc_compare_ranges);
  return node ? *node : NULL;
}

/* Three trees hold each mapping, by three of its members. */
#define MAPPING_OF(range, member) ((Mapping *)((char *)(range) - offsetof(Mapping, member)))

Mapping *__acc_find(Device *device, const void *begin, size_t size) {
  return __acc_find_range(&device->mappings, begin, size);
}

Mapping *__acc_find_target(Device *device, const void *pointer) {
  Mapping *mapping = __acc_find(device, pointer, 0);
  if (is_present(mapping)) return mapping;
  Range *origin = __acc_find_range(&device->by_origin, pointer, 0);
  return origin ? MAPPING_OF(origin, origin) : NULL;
}

Mapping *__acc_find_by_device(Device *device, const void *address) {
  Range *range = __acc_find_range(&device->by_device, address, 0);
  return range ? MAPPING_OF(range, device) : NULL;
}

static void add(void **tree, Range *range) {
  if (!tsearch(range, tree, __acc_compare_ranges)) __acc_fail("out of host memory");
}

/* Another mapping may hold the key: two sections have one origin, and acc_map_data may lend memory twice. */
static void take_out(void **tree, Range *range) {
  if (__acc_find_range(tree, range->begin, range->size) == range) tdelete(range, tree, __acc_compare_ranges);
}

Mapping *__acc_insert(Device *device, Mapping value) {
  Mapping *mapping = __acc_new(sizeof *mapping);
  *mapping = value;
  add(&device->mappings, &mapping->host);
  add(&device->by_device, &mapping->device);
  if (mapping->origin.begin && mapping->origin.begin != mapping->host.begin) add(&device->by_origin, &mapping->origin);
  return mapping;
}

static void discard(Device *device, Mapping *mapping, Queue *queue) {
  take_out(&device->mappings, &mapping->host);
  take_out(&device->by_device, &mapping->device);
  take_out(&device->by_origin, &mapping->origin);
  if (mapping->ownership == OWNED) device->driver->release(mapping->device.begin, queue);
  free(mapping);
}

void __acc_remove(Device *device, Mapping *mapping, Queue *queue) {
  Attachment *attachment;
  while ((attachment = __acc_find_range(&device->attachments, mapping->host.begin, mapping->host.size))) {
    take_out(&device->attachments, &attachment->host);
    free(attachment);
  }
  if (mapping->ownership != LINKED) discard(device, mapping, queue);
}

void __acc_clear_table(Device *device) {
  tdestroy(device->attachments, free);
  device->attachments = NULL;
  Mapping *mapping;
  while ((mapping = __acc_find(device, NULL, SIZE_MAX))) discard(device, mapping, NULL);
}

static void print_mapping(const void *node, VISIT order, void *printed) {
  enum { MOST_ROWS = 200 };
  const Mapping *mapping = *(Mapping *const *)node;
  if ((order != postorder && order != leaf) || !is_present(mapping)) return;
  if (++*(size_t *)printed == MOST_ROWS) fputs("  ...\n", stderr);
  if (*(size_t *)printed >= MOST_ROWS) return;
  fprintf(stderr, "  '%.*s': %zu bytes at %p, structured count %ld, dynamic count %ld, from ", VARIABLE(mapping->name),
          mapping->host.size, (void *)mapping->host.begin, mapping->structured, mapping->dynamic);
  __acc_print_origin(mapping->name);
  fputc('\n', stderr);
}

void __acc_print_table(Device *device) {
  size_t printed = 0;
  fputs("present table:\n", stderr);
  twalk_r(device->mappings, print_mapping, &printed);
  if (printed == 0) fputs("  (empty)\n", stderr);
}
