/* The present table: which host memory has a copy on a device, and which pointers in those copies are attached. */
#pragma once
#include "state.h"

/* The key of a search tree. Ranges that overlap compare equal, and an empty range is taken as one byte. */
typedef struct {
  char *begin;
  size_t size;
} Range;

int __acc_compare_ranges(const void *a, const void *b);
/* The item, which starts with a Range, that overlaps these bytes. */
void *__acc_find_range(void *const *tree, const void *begin, size_t size);

typedef enum {
  OWNED,    /* Allocated when it became present. */
  LENT,     /* Given by acc_map_data. */
  DECLARED, /* A global's device copy, which is always present. */
  LINKED,   /* A global's device copy, which is present only while it has a count. */
} Ownership;

typedef struct {
  Range host, device;
  /* Where the variable starts, which is outside `host` if only a later section is present. */
  Range origin;
  Ownership ownership;
  long structured, dynamic;
  /* The call that made it present. */
  uint64_t call;
  const char *name;
} Mapping;

typedef struct {
  Range host;
  long count;
  char device_value[];
} Attachment;

/* A mapping that overlaps these bytes, present or not. */
Mapping *__acc_find(Device *device, const void *begin, size_t size);
/* The present mapping that a pointer points into, or is the origin of. */
Mapping *__acc_find_target(Device *device, const void *pointer);
Mapping *__acc_find_by_device(Device *device, const void *address);
Mapping *__acc_insert(Device *device, Mapping mapping);
/* Forgets it, with the attachments within it, and releases memory that it owns. */
void __acc_remove(Device *device, Mapping *mapping, Queue *queue);
void __acc_clear_table(Device *device);
void __acc_print_table(Device *device);

static inline bool is_present(const Mapping *mapping) {
  return mapping && (mapping->ownership != LINKED || mapping->structured + mapping->dynamic > 0);
}

static inline bool covers(const Mapping *mapping, const char *begin, size_t size) {
  return begin >= mapping->host.begin && size <= mapping->host.size &&
         (size_t)(begin - mapping->host.begin) <= mapping->host.size - size;
}

/* Also for an address outside the mapping, such as its origin. */
static inline char *device_address(const Mapping *mapping, const void *host) {
  return (char *)((uintptr_t)mapping->device.begin + ((uintptr_t)host - (uintptr_t)mapping->host.begin));
}
