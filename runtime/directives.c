/* The calls that data directives and compute constructs become. */
#include <string.h>

#include "operand.h"

void __acc_perform(Action *action, MAPPER_PARAMETERS, int64_t async) {
  ENTER(site);
  if (__acc_failed) return;
  Device *device = __acc_current();
  if (device_id == DEVICE_HOST || shares_memory(device)) {
    for (int i = 0; i < count; i++) {
      if (types[i] & MAP_CAPTURE && device_id != DEVICE_HOST) __acc_fail("the modifier 'capture' needs a device with its own memory");
      if (types[i] & MAP_RETURN && types[i] & (MAP_THROUGH_POINTER | MAP_DESCRIPTOR) && bases[i]) bases[i] = *(void **)bases[i];
    }
    return;
  }
  Operands list = {0};
  __acc_start_call();
  Queue *queue = __acc_queue(device, async);
  for (int i = 0; i < count; i++) {
    if (types[i] & MAP_PATH) {
      Operand path = {.origin = bases[i], .type = types[i], .name = __acc_lasting(names[i]), .result = &begins[i], .path = sections[i]};
      if (path.origin) __acc_append_operand(&list, path);
      continue;
    }
    __acc_add_operand(&list, &bases[i], begins[i], sizes[i], types[i], names[i], sections ? sections[i] : NULL);
  }
  action(device, &list, queue);
  __acc_free_operands(&list);
}

#define MAPPER(name, async_name, action)                                                                   \
  void async_name(MAPPER_PARAMETERS, int64_t async) {                                                      \
    __acc_perform(action, site, device_id, count, bases, begins, sizes, types, names, sections, async);    \
  }                                                                                                        \
  void name(MAPPER_PARAMETERS) {                                                                           \
    async_name(site, device_id, count, bases, begins, sizes, types, names, sections, acc_async_sync);      \
  }

MAPPER(__tgt_target_data_begin_mapper, __acc_data_begin_async, __acc_enter_data)
MAPPER(__tgt_target_data_end_mapper, __acc_data_end_async, __acc_exit_data)
MAPPER(__tgt_target_data_update_mapper, __acc_data_update_async, __acc_update_data)

void __acc_launch(const Ident *site, void *symbol, void *arguments, int64_t size, int64_t gangs_x, int64_t gangs_y,
                  int64_t gangs_z, int64_t workers, int64_t lanes, int64_t async) {
  ENTER(site);
  if (gangs_x < 0 || gangs_y < 0 || gangs_z < 0) __acc_fail("the number of gangs is negative");
  Device *device = __acc_current();
  Queue *queue = async == ASYNC_UNFINISHED ? NULL : __acc_queue(device, async);
  Launch launch = {symbol, arguments, size, {gangs_x, gangs_y, gangs_z}, workers, lanes};
  device->driver->launch(&launch, queue);
  if (!queue && async != ASYNC_UNFINISHED && device->driver->finish) device->driver->finish();
  __acc_trace("launch %ld x %ld x %ld gangs of %ld workers with %ld lanes%s", launch.gangs[0], launch.gangs[1],
              launch.gangs[2], launch.workers, launch.lanes, queue ? ", queued" : "");
}

void __acc_finish(const Ident *site) {
  ENTER(site);
  Device *device = __acc_current();
  if (device->driver->finish) device->driver->finish();
}

void __acc_fetch(const Ident *site, void *to, const void *variable, int64_t size, int64_t async) {
  ENTER(site);
  Device *device = __acc_current();
  Mapping *mapping = __acc_find_bytes(device, variable, size);
  if (!mapping) return (void)memcpy(to, variable, size);
  __acc_read(device, mapping, variable, to, size, __acc_queue(device, async));
  __acc_trace("fetch '%.*s', %ld bytes", VARIABLE(mapping->name), size);
}
