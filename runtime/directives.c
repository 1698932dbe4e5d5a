/* The calls that data directives and compute constructs become. */
#include <stdlib.h>
#include <string.h>

#include "events.h"
#include "operand.h"

static Operands operands_of(const Call *call) {
  Operands list = {0};
  __acc_reserve_operands(&list, call->count);
  for (int i = 0; i < call->count; i++) __acc_add_from_call(&list, call, i);
  return list;
}

static void act_on_all(Action *action, Device *device, const Call *call, Queue *queue) {
  Operands list = operands_of(call);
  action(device, &list, queue);
  __acc_free_operands(&list);
}

static void enter(Device *device, Call call, Queue *queue) {
  int64_t types[call.count + 1];
  for (int i = 0; i < call.count; i++) types[i] = call.types[i] | (call.sections && call.sections[i] && __acc_borrow_rows(device, &call, i) ? MAP_WITHOUT_ROWS : 0);
  call.types = types;
  if (!__acc_enter_shortly(device, &call, queue)) act_on_all(__acc_enter_data, device, &call, queue);
  for (int i = 0; call.sections && i < call.count; i++) {
    if (call.sections[i] && call.bases[i]) __acc_remember_rows(device, &call, i);
  }
}

static void leave(Device *device, Call call, Queue *queue) {
  int64_t types[call.count + 1], any = 0;
  for (int i = 0; i < call.count; i++) any |= types[i] = call.types[i] | (call.sections && call.sections[i] && __acc_return_rows(device, &call, i) ? MAP_WITHOUT_ROWS : 0);
  call.types = types;
  __acc_call_in_loans(device, any & MAP_HOLD, queue);
  if (!__acc_exit_shortly(device, &call, queue)) act_on_all(__acc_exit_data, device, &call, queue);
}

static bool is_compute(int construct) { return construct == acc_construct_parallel || construct == acc_construct_kernels || construct == acc_construct_serial; }

void __acc_perform(Action *action, MAPPER_PARAMETERS, int64_t async) {
  ENTER(site);
  if (__acc_failed) return;
  Call call = {count, bases, begins, sizes, types, names, sections};
  if (count > 0 && types[0] & MAP_GLOBAL) return (action == __acc_enter_data ? __acc_declare : __acc_undeclare)(operands_of(&call));
  Device *device = __acc_current();
  if (device_id == DEVICE_HOST || shares_memory(device)) {
    for (int i = 0; i < count; i++) {
      if (types[i] & MAP_CAPTURE && device_id != DEVICE_HOST) __acc_fail("the modifier 'capture' needs a device with its own memory");
      if (types[i] & MAP_RETURN && types[i] & (MAP_THROUGH_POINTER | MAP_DESCRIPTOR) && bases[i]) bases[i] = *(void **)bases[i];
    }
    return;
  }
  __acc_start_call();
  Queue *queue = __acc_queue(device, async);
  Event event = {action == __acc_enter_data ? acc_ev_enter_data_start : action == __acc_exit_data ? acc_ev_exit_data_start : acc_ev_update_start, queue};
  event.implicit = site && is_compute(site->construct - 1);
  notify(device, &event);
  if (action == __acc_enter_data) enter(device, call, queue);
  else if (action == __acc_exit_data) leave(device, call, queue);
  else act_on_all(action, device, &call, queue);
  if (device->driver->settle) device->driver->settle();
  notify_end(device, &event);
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
                  int64_t gangs_z, int64_t workers, int64_t lanes, int64_t async, const void *plan) {
  ENTER(site);
  if (gangs_x < 0 || gangs_y < 0 || gangs_z < 0) __acc_fail("the number of gangs is negative");
  Device *device = __acc_current();
  Queue *queue = async == ASYNC_UNFINISHED ? NULL : __acc_queue(device, async);
  Launch launch = {symbol, arguments, size, {gangs_x, gangs_y, gangs_z}, workers, lanes, plan};
  Event event = {acc_ev_enqueue_launch_start, queue, .launch = &launch};
  notify(device, &event);
  device->driver->launch(&launch, queue);
  notify_end(device, &event);
  if (!queue && async != ASYNC_UNFINISHED) __acc_await(device, NULL);
  __acc_trace("launch %ld x %ld x %ld gangs of %ld workers with %ld lanes%s", launch.gangs[0], launch.gangs[1],
              launch.gangs[2], launch.workers, launch.lanes, queue ? ", queued" : "");
}

void __acc_finish(const Ident *site) {
  ENTER(site);
  __acc_await(__acc_current(), NULL);
}

void *__acc_take_temporary(const Ident *site, int64_t size) {
  ENTER(site);
  Device *device = __acc_current();
  size = size > 0 ? size : 1;
  void *memory = shares_memory(device) ? malloc(size) : device->driver->allocate(size, NULL, ";a temporary array");
  if (!memory) __acc_fail_with_table("no room on the device for a temporary array (%ld bytes)", size);
  return memory;
}

void __acc_give_temporary(const Ident *site, void *memory, int64_t async) {
  ENTER(site);
  Device *device = __acc_current();
  if (shares_memory(device)) free(memory);
  else device->driver->release(memory, __acc_queue(device, async));
}

void __acc_fetch(const Ident *site, void *to, const void *variable, int64_t size, int64_t async) {
  ENTER(site);
  Device *device = __acc_current();
  Mapping *mapping = __acc_find_bytes(device, variable, size);
  if (!mapping) return (void)memcpy(to, variable, size);
  Queue *queue = __acc_queue(device, async);
  if (!queue && device->driver->await) device->driver->wait(NULL, NULL);
  __acc_read(device, mapping, variable, to, size, queue);
  __acc_trace("fetch '%.*s', %ld bytes", VARIABLE(mapping->name), size);
}
