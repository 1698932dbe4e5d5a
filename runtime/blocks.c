/* The device memory of mappings: allocating it, and growing and joining blocks when a variable's sections meet. */
#define _GNU_SOURCE
#include <search.h>
#include <string.h>

#include "events.h"
#include "table.h"

Mapping __acc_allocate(Device *device, Range host, size_t slack, const char *name) {
  size_t size = host.size + 2 * slack;
  char *memory = device->driver->allocate(size, (char *)((uintptr_t)host.begin - slack), name);
  if (!memory) FAIL_AS(out_of_memory, __acc_fail_with_table("no room on the device for '%.*s' (%zu bytes)", VARIABLE(name), host.size));
  notify(device, &(Event){acc_ev_alloc, NULL, false, name, size, host.begin, memory});
  return (Mapping){.host = host, .device = {memory + slack, host.size}, .memory = {memory, size}, .name = name};
}

/* The mapping with a wider range in the same memory, which is empty if there is no room. */
static Mapping widened(const Mapping *mapping, Range host) {
  Mapping wider = *mapping;
  wider.host = host;
  wider.device = (Range){device_address(mapping, host.begin), host.size};
  return range_holds(mapping->memory, wider.device) ? wider : (Mapping){0};
}

typedef struct {
  Device *device;
  Mapping *from, *to;
} Move;

static void note_reach(const void *node, VISIT order, void *context) {
  const Move *move = context;
  const Attachment *attachment = *(Attachment *const *)node;
  if ((order != postorder && order != leaf) || !range_holds(move->to->host, (Range){attachment->target, 1})) return;
  char *address;
  memcpy(&address, attachment->device_value, sizeof address);
  __acc_give_address(move->device, move->to, attachment->target + (address - attachment->device_target));
}

static void redirect(const void *node, VISIT order, void *context) {
  const Move *move = context;
  Attachment *attachment = *(Attachment *const *)node;
  if (order != postorder && order != leaf) return;
  bool points_there = range_holds(move->from->host, (Range){attachment->target, 1}) &&
                      attachment->device_target == device_address(move->from, attachment->target);
  if (!points_there) return;
  uintptr_t address;
  memcpy(&address, attachment->device_value, sizeof address);
  address -= (uintptr_t)attachment->device_target;
  attachment->device_target = device_address(move->to, attachment->target);
  address += (uintptr_t)attachment->device_target;
  memcpy(attachment->device_value, &address, sizeof address);
  bool has_moved = range_holds(move->to->host, attachment->host) && attachment->host.begin < end_of(move->from->host);
  const Mapping *parent = has_moved ? move->to : __acc_find(move->device, attachment->host.begin, 0);
  move->device->driver->write(device_address(parent, attachment->host.begin), &address, sizeof address, NULL);
}

/* Queued work has the old addresses, so it must end first. */
static void move_data(Device *device, Mapping *from, Mapping *to) {
  __acc_drain(device);
  device->driver->copy(device_address(to, from->host.begin), from->device.begin, from->host.size, ON_DEVICE, NULL);
  twalk_r(device->attachments, redirect, &(Move){device, from, to});
  __acc_trace("move '%.*s', %zu bytes", VARIABLE(from->name), from->host.size);
}

/* The mapping for a range in the memory that it has already, which is empty if data would have to move. */
static Mapping united_in_place(Device *device, Mapping *first, Range host) {
  return __acc_next_mapping(device, host, first) ? (Mapping){0} : widened(first, range_around(host, first->host));
}

bool __acc_can_unite(Device *device, Range host) {
  Mapping *first = __acc_next_mapping(device, host, NULL);
  bool can_move = true;
  for (Mapping *each = first; each; each = __acc_next_mapping(device, host, each)) can_move &= each->ownership == OWNED && !each->pinned;
  return can_move || range_holds(first->host, host) || united_in_place(device, first, host).memory.begin;
}

Mapping *__acc_unite(Device *device, Range host, size_t slack, const char *name) {
  Mapping *first = __acc_next_mapping(device, host, NULL);
  if (!first) return __acc_insert(device, __acc_allocate(device, host, slack, name));
  if (range_holds(first->host, host)) return first;
  if (!__acc_can_unite(device, host)) return NULL;

  for (Mapping *each = first; each; each = __acc_next_mapping(device, host, each)) host = range_around(host, each->host);
  Mapping united = united_in_place(device, first, host);
  bool moves = !united.memory.begin;
  if (moves) united = __acc_allocate(device, host, slack, first->name);
  else first->memory.begin = NULL;

  Piece **last = &united.pieces;
  for (Mapping *each; (each = __acc_next_mapping(device, host, NULL));) {
    if (moves && each->filled) move_data(device, each, &united);
    united.filled |= each->filled;
    for (*last = each->pieces; *last;) last = &(*last)->next;
    __acc_discard(device, each, NULL);
  }
  Mapping *mapping = __acc_insert(device, united);
  for (Piece *piece = mapping->pieces; piece; piece = piece->next) piece->mapping = mapping;
  twalk_r(device->attachments, note_reach, &(Move){device, mapping, mapping});
  return mapping;
}
