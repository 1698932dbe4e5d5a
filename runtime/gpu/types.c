/* Fortran's dynamic types. A type is passed around as the address of its entry in the host's table, or as zero for an intrinsic one. */
#include "device.h"

/* variables.c defines it, and the host sets it. The table ends in an entry of zeros. */
extern const DeviceType *__acc_types;

/* A descriptor has the host's address of the type, or its number if device code made it. This is negative if there is no such type. */
int64_t __acc_dynamic_type(const void *tag) {
  if (!tag) return 0;
  for (const DeviceType *type = __acc_types; type->id; type++) {
    if (type->tag == tag || type->id == (int64_t)tag) return (int64_t)type;
  }
  return -1;
}

INLINE int64_t __acc_is_of_type(int64_t given, int64_t id, int64_t is_exact) {
  const DeviceType *type = (const DeviceType *)given;
  while (type && type->id != id && !is_exact) type = type->parent;
  return type && type->id == id;
}

/* Zero if the procedure has no version for the GPU. */
INLINE int64_t __acc_binding(int64_t type, int64_t position) { return type ? ((const DeviceType *)type)->bindings[position] : 0; }
