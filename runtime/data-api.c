/* The data routines of the API. Fortran calls those whose names end in `_descriptor` for a whole array. */
#include <stdlib.h>
#include <string.h>

#include "events.h"
#include "operand.h"

static const char *const ALLOCATED = ";memory from acc_malloc";

_Thread_local const char *__acc_routine_argument;

static const char *argument(void) { return __acc_routine_argument ? __acc_routine_argument : ";the argument"; }

static void perform(Action *action, int64_t type, void *base, size_t bytes, int async) {
  void *begin = base;
  __acc_perform(action, NULL, -1, 1, &base, &begin, &(int64_t){bytes}, &(int64_t){type}, &(const char *){argument()}, NULL, async);
}

#define ROUTINE(signature, action, type, base, bytes, async) \
  void signature {                                           \
    ENTER(NULL);                                             \
    perform(action, type, (void *)base, bytes, async);       \
  }

#define OTHER_FORMS(name, action, type)                                                                       \
  ROUTINE(name##_async(void *data, size_t bytes, int async), action, type, data, bytes, async)                \
  ROUTINE(name##_descriptor(const Descriptor *data), action, type | MAP_DESCRIPTOR, data, 0, acc_async_sync) \
  ROUTINE(name##_async_descriptor(const Descriptor *data, int async), action, type | MAP_DESCRIPTOR, data, 0, async)

#define DATA_ROUTINE(name, action, type)                                             \
  ROUTINE(name(void *data, size_t bytes), action, type, data, bytes, acc_async_sync) \
  OTHER_FORMS(name, action, type)

#define POINTER_ROUTINE(name, action, type)                                                               \
  ROUTINE(name(void *pointer), action, type, pointer, 0, acc_async_sync)                                  \
  ROUTINE(name##_async(void *pointer, int async), action, type, pointer, 0, async)                        \
  ROUTINE(name##_descriptor(Descriptor *pointer), action, type | MAP_DESCRIPTOR, pointer, 0, acc_async_sync) \
  ROUTINE(name##_async_descriptor(Descriptor *pointer, int async), action, type | MAP_DESCRIPTOR, pointer, 0, async)

OTHER_FORMS(acc_copyin, __acc_enter_data, MAP_TO)
OTHER_FORMS(acc_create, __acc_enter_data, 0)
DATA_ROUTINE(acc_copyout, __acc_exit_data, MAP_FROM)
DATA_ROUTINE(acc_copyout_finalize, __acc_exit_data, MAP_FROM | MAP_FINALIZE)
DATA_ROUTINE(acc_delete, __acc_exit_data, MAP_RELEASE)
DATA_ROUTINE(acc_delete_finalize, __acc_exit_data, MAP_RELEASE | MAP_FINALIZE)
DATA_ROUTINE(acc_update_device, __acc_update_data, MAP_TO)
DATA_ROUTINE(acc_update_self, __acc_update_data, MAP_FROM)
POINTER_ROUTINE(acc_attach, __acc_enter_data, MAP_ATTACH | MAP_THROUGH_POINTER)
POINTER_ROUTINE(acc_detach, __acc_exit_data, MAP_ATTACH | MAP_THROUGH_POINTER)
POINTER_ROUTINE(acc_detach_finalize, __acc_exit_data, MAP_ATTACH | MAP_THROUGH_POINTER | MAP_FINALIZE)

void *acc_copyin(void *data, size_t bytes) {
  ENTER(NULL);
  perform(__acc_enter_data, MAP_TO, data, bytes, acc_async_sync);
  return bytes > 0 ? acc_deviceptr(data) : NULL;
}

void *acc_create(void *data, size_t bytes) {
  ENTER(NULL);
  perform(__acc_enter_data, 0, data, bytes, acc_async_sync);
  return bytes > 0 ? acc_deviceptr(data) : NULL;
}

void *acc_pcopyin(void *data, size_t bytes) { return acc_copyin(data, bytes); }
void *acc_present_or_copyin(void *data, size_t bytes) { return acc_copyin(data, bytes); }
void *acc_pcreate(void *data, size_t bytes) { return acc_create(data, bytes); }
void *acc_present_or_create(void *data, size_t bytes) { return acc_create(data, bytes); }

int acc_is_present(void *data, size_t bytes) {
  ENTER(NULL);
  Device *device = __acc_current();
  return shares_memory(device) || __acc_find_bytes(device, data, bytes);
}

int acc_is_present_descriptor(const Descriptor *data) {
  ENTER(NULL);
  Operands list = {0};
  __acc_add_operand(&list, (void **)&data, (void *)data, 0, MAP_DESCRIPTOR, argument(), NULL);
  const Shape *shape = list.count > 0 ? &list.items->shape : NULL;
  bool present = shape && acc_is_present(shape->hull.begin, 0);
  if (present && shape->hull.size > 0 && !shares_memory(__acc_current())) present = __acc_find_present(__acc_current(), shape);
  __acc_free_operands(&list);
  return present;
}

void *acc_deviceptr(void *data) {
  ENTER(NULL);
  Device *device = __acc_current();
  if (shares_memory(device)) return data;
  Mapping *mapping = __acc_find_target(device, data);
  if (!mapping) return NULL;
  mapping->pinned = true;
  return device_address(mapping, data);
}

void *acc_hostptr(void *address) {
  ENTER(NULL);
  Device *device = __acc_current();
  if (shares_memory(device)) return address;
  Mapping *mapping = __acc_find_by_device(device, address);
  return mapping && mapping->pieces ? mapping->host.begin + ((char *)address - mapping->device.begin) : NULL;
}

void *acc_malloc(size_t bytes) {
  ENTER(NULL);
  Device *device = __acc_current();
  if (bytes == 0) return NULL;
  if (shares_memory(device)) return malloc(bytes);
  void *memory = device->driver->allocate(bytes, NULL, ALLOCATED);
  if (memory) notify(device, &(Event){acc_ev_alloc, .name = ALLOCATED, .bytes = bytes, .device = memory});
  return memory;
}

void acc_free(void *memory) {
  ENTER(NULL);
  Device *device = __acc_current();
  if (shares_memory(device)) return free(memory);
  Mapping *mapping = memory ? __acc_find_by_device(device, memory) : NULL;
  if (mapping) __acc_fail_with_table("this memory is still the device copy of '%.*s'", VARIABLE(mapping->name));
  if (memory) notify(device, &(Event){acc_ev_free, .name = ALLOCATED, .device = memory});
  if (memory) device->driver->release(memory, NULL);
}

void acc_map_data(void *data, void *memory, size_t bytes) {
  ENTER(NULL);
  Device *device = __acc_current();
  if (shares_memory(device) || bytes == 0) return;
  if (!data || !memory) FAIL_AS(invalid_null_pointer, __acc_fail("an address is null"));
  if (__acc_find(device, data, bytes)) FAIL_AS(present, __acc_fail_with_table("the data is already present on the device"));
  Mapping mapping = {.host = {data, bytes}, .device = {memory, bytes}, .ownership = LENT, .filled = true, .name = argument()};
  Piece whole = {.origin = {data, 0}, .shape = dense_shape(mapping.host), .dynamic = 1, .name = argument()};
  __acc_add_piece(device, __acc_insert(device, mapping), whole);
}

void acc_unmap_data(void *data) {
  ENTER(NULL);
  Device *device = __acc_current();
  if (shares_memory(device) || !data) return;
  Mapping *mapping = __acc_find(device, data, 0);
  if (!mapping || mapping->ownership != LENT || mapping->host.begin != data) {
    __acc_fail_with_table("the address %p was not mapped by acc_map_data", data);
  }
  if (mapping->pieces->structured > 0) __acc_fail_with_table("the data is still in use by a data region");
  __acc_remove_piece(device, mapping->pieces, NULL);
}

static void copy(void *to, const void *from, size_t bytes, Direction direction, int async) {
  Device *device = __acc_current();
  if (bytes == 0) return;
  if (!to || !from) FAIL_AS(invalid_null_pointer, __acc_fail("an address is null"));
  bool is_upload = direction == TO_DEVICE;
  Event event = {is_upload ? acc_ev_enqueue_upload_start : acc_ev_enqueue_download_start, __acc_queue(device, async), false, argument(), bytes,
                 is_upload ? from : to, is_upload ? to : from};
  if (direction != ON_DEVICE) notify(device, &event);
  if (shares_memory(device)) memmove(to, from, bytes);
  else device->driver->copy(to, from, bytes, direction, event.queue);
  if (device->driver->settle) device->driver->settle();
  if (direction != ON_DEVICE) notify_end(device, &event);
  Mapping *mapping = direction != TO_HOST && device->attachments ? __acc_find_by_device(device, to) : NULL;
  if (mapping && __acc_find_range(&device->attachments, mapping->host.begin + ((char *)to - mapping->device.begin), bytes))
    __acc_note_moving_pointers();
  __acc_trace("copy %zu bytes", bytes);
}

#define COPY_ROUTINE(name, direction)                                  \
  void name##_async(void *to, void *from, size_t bytes, int async) { \
    ENTER(NULL);                                                       \
    copy(to, from, bytes, direction, async);                           \
  }                                                                    \
  void name(void *to, void *from, size_t bytes) {                      \
    ENTER(NULL);                                                       \
    copy(to, from, bytes, direction, acc_async_sync);                  \
  }

COPY_ROUTINE(acc_memcpy_to_device, TO_DEVICE)
COPY_ROUTINE(acc_memcpy_from_device, TO_HOST)
COPY_ROUTINE(acc_memcpy_device, ON_DEVICE)

static void *present_address(Device *device, char *data, size_t bytes) {
  if (shares_memory(device)) return data;
  Mapping *mapping = __acc_find_bytes(device, data, bytes);
  if (mapping) return device_address(mapping, data);
  __acc_fail_with_table("the %zu bytes at %p are not present on device %d", bytes, (void *)data, device->number);
}

void acc_memcpy_d2d_async(void *to, void *from, size_t bytes, int to_number, int from_number, int async) {
  ENTER(NULL);
  if (bytes == 0) return;
  void *target = present_address(__acc_numbered(to_number), to, bytes);
  Device *device = __acc_numbered(from_number);
  void *source = present_address(device, from, bytes);
  if (shares_memory(device)) return (void)memmove(target, source, bytes);
  /* The emulator's devices have a declared global at one address, in turn. */
  if (target == source && to_number != from_number) {
    char *value = __acc_new(bytes);
    __acc_read(device, __acc_find_bytes(device, from, bytes), from, value, bytes, __acc_queue(device, async));
    __acc_numbered(to_number)->driver->write(target, value, bytes, NULL);
    return free(value);
  }
  device->driver->copy(target, source, bytes, ON_DEVICE, __acc_queue(device, async));
}

void acc_memcpy_d2d(void *to, void *from, size_t bytes, int to_number, int from_number) {
  ENTER(NULL);
  acc_memcpy_d2d_async(to, from, bytes, to_number, from_number, acc_async_sync);
}
