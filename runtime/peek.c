/* What the host can tell of the device's memory without waiting for it, in order to prepare a launch. */
#include <stdlib.h>
#include <string.h>

#include "table.h"

/* Whether device code or a raw copy may have changed a pointer that the runtime has attached. */
static bool pointers_may_move;

void __acc_note_moving_pointers(void) { pointers_may_move = true; }

/* The host's address for some of the device's memory, if all of it is present. */
static char *host_address(Device *device, const char *address, size_t size) {
  Mapping *mapping = __acc_find_by_device(device, address);
  char *host = mapping ? mapping->host.begin + (address - mapping->device.begin) : NULL;
  return host && __acc_find_bytes(device, host, size) == mapping ? host : NULL;
}

static const Attachment *attachment_at(Device *device, char *host, size_t size) {
  const Attachment *attachment = __acc_find_range(&device->attachments, host, size);
  return attachment && attachment->host.begin == host && attachment->host.size >= size ? attachment : NULL;
}

void __acc_guess(const Ident *site, void *to, const void *address, int64_t size) {
  ENTER(site);
  Device *device = __acc_current();
  char *host = host_address(device, address, size);
  const Attachment *attachment = host ? attachment_at(device, host, size) : NULL;
  if (host) memcpy(to, attachment ? attachment->device_value : host, size);
  else memset(to, 0, size);
}

int64_t __acc_peek(const Ident *site, void *to, const void *address, int64_t size, int64_t is_pointer) {
  ENTER(site);
  Device *device = __acc_current();
  memset(to, 0, size);
  /* An attachment leaves out the end of a descriptor. */
  size_t head = (size_t)size < sizeof(Descriptor) ? size : sizeof(Descriptor);
  char *host = host_address(device, address, head);
  if (!host) return !address;
  /* A program that knows the device address may change the pointer itself. */
  if (is_pointer && (pointers_may_move || __acc_find(device, host, 0)->pinned)) return false;
  const Attachment *attachment = attachment_at(device, host, head);
  if (attachment) memcpy(to, attachment->device_value, attachment->host.size < (size_t)size ? attachment->host.size : (size_t)size);
  return attachment || (!is_pointer && !*(char **)host);
}

int64_t __acc_are_apart(const Ident *site, char *const *addresses, int64_t count) {
  ENTER(site);
  static uint64_t questions;
  Device *device = __acc_current();
  questions++;
  for (int64_t i = 0; i < count; i++) {
    if (!addresses[i]) continue;
    Mapping *mapping = __acc_mapping_behind(device, addresses[i]);
    if (!mapping || mapping->ownership == LENT || mapping->ownership == MANAGED || mapping->question == questions) return false;
    mapping->question = questions;
  }
  return true;
}

int64_t __acc_flatten(const Descriptor *array, int64_t *words, int64_t rank, int64_t size) {
  uint64_t origin = (uint64_t)array->base, reach = 0;
  bool fits = true, is_empty = !array->base;
  for (int d = 0; d < rank; d++) {
    int64_t lower = array->dimensions[d].lower, extent = array->dimensions[d].extent;
    /* The stride of a dimension with one element is never used. */
    int64_t bytes = d == 0 && extent == 1 ? size : array->dimensions[d].stride;
    /* A division takes longer than all the rest. */
    words[d] = (size & (size - 1)) == 0 ? bytes >> __builtin_ctzll(size) : bytes / size;
    origin -= (uint64_t)lower * bytes;
    is_empty |= extent == 0;
    fits &= d == 0 ? bytes == size : words[d] * size == bytes;
    if (rank == 1) break;
    fits &= extent >= 0 && extent <= INT32_MAX && lower >= -INT32_MAX && lower <= INT32_MAX && words[d] >= -INT32_MAX && words[d] <= INT32_MAX;
    if (fits) reach += (llabs(lower) + extent) * llabs(words[d]);
    fits &= reach <= INT32_MAX;
  }
  words[0] = origin;
  return fits || is_empty;
}

static Range span_of(const Descriptor *array) {
  char *begin = array->base, *end = begin + array->element_size;
  for (int d = 0; d < array->rank; d++) {
    if (!array->base || array->dimensions[d].extent <= 0) return (Range){0};
    int64_t distance = (array->dimensions[d].extent - 1) * array->dimensions[d].stride;
    *(distance < 0 ? &begin : &end) += distance;
  }
  return (Range){begin, end - begin};
}

int64_t __acc_are_disjoint(const Descriptor *const *arrays, int64_t written, int64_t count) {
  Range spans[count];
  for (int64_t i = 0; i < count; i++) {
    spans[i] = span_of(arrays[i]);
    for (int64_t j = 0; j < i && j < written; j++) {
      if (spans[i].begin < end_of(spans[j]) && spans[j].begin < end_of(spans[i])) return false;
    }
  }
  return true;
}
