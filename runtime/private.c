/* The copies that `firstprivate` starts from, which are not in the present table. */
#define _GNU_SOURCE
#include <search.h>
#include <stdlib.h>

#include "events.h"
#include "operand.h"

typedef struct Private {
  /* Its device range is empty if there was nothing to copy. */
  Mapping mapping;
  struct Private *next;
  bool is_component;
} Private;

/* The newest first. A construct's end takes its own off again. */
static _Thread_local Private *privates;
/* A search tree of those that the latest directive made. */
static _Thread_local void *latest;

static void keep(void *copy) { (void)copy; }

void __acc_begin_privates(void) {
  tdestroy(latest, keep);
  latest = NULL;
}

void *__acc_enter_private(Device *device, const Operand *operand, Queue *queue) {
  Private *copy = __acc_new(sizeof *copy);
  copy->next = privates;
  privates = copy;
  if (operand->shape.hull.size == 0) return operand->origin;
  copy->mapping = __acc_allocate(device, operand->shape.hull, 0, operand->name);
  if (!tsearch(copy, &latest, __acc_compare_ranges)) __acc_fail("out of host memory");
  Event event = {acc_ev_enqueue_upload_start, queue, false, operand->name, operand->shape.hull.size, NULL, copy->mapping.device.begin};
  notify(device, &event);
  device->driver->write(copy->mapping.device.begin, operand->shape.hull.begin, operand->shape.hull.size, queue);
  notify_end(device, &event);
  __acc_trace("upload firstprivate '%.*s', %zu bytes", VARIABLE(operand->name), operand->shape.hull.size);
  return device_address(&copy->mapping, operand->origin);
}

static const Mapping *private_holding(Range host) {
  const Mapping *mapping = __acc_find_range(&latest, host.begin, host.size);
  return mapping && range_holds(mapping->host, host) ? mapping : NULL;
}

void __acc_attach_private(Device *device, const Operand *part, Queue *queue) {
  const Mapping *parent = private_holding(part->pointer), *target = parent ? private_holding(part->shape.hull) : NULL;
  if (!target) return;
  char *address = device_address(target, part->origin);
  device->driver->write(device_address(parent, part->pointer.begin), &address, sizeof address, queue);
}

void __acc_exit_private(Device *device, Queue *queue) {
  __acc_begin_privates();
  for (bool more = true; more;) {
    Private *copy = privates;
    privates = copy->next;
    more = copy->is_component;
    const Mapping *mapping = &copy->mapping;
    if (mapping->device.begin) notify(device, &(Event){acc_ev_free, queue, false, mapping->name, mapping->device.size, mapping->host.begin, mapping->device.begin});
    if (mapping->device.begin) device->driver->release(copy->mapping.device.begin, queue);
    free(copy);
  }
}

void __acc_copy_component(const Ident *site, Descriptor *component, int64_t async) {
  ENTER(site);
  Device *device = __acc_current();
  const Mapping *parent = shares_memory(device) ? NULL : private_holding((Range){(char *)component, sizeof *component});
  if (!parent) return;
  Operands list = {0};
  __acc_add_operand(&list, (void **)&component, component, 0, MAP_DESCRIPTOR | MAP_THROUGH_POINTER, parent->name, NULL);
  Queue *queue = __acc_queue(device, async);
  __acc_enter_private(device, list.items, queue);
  privates->is_component = true;
  __acc_attach_private(device, list.items, queue);
  __acc_free_operands(&list);
}
