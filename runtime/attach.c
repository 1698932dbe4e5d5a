/* Attached pointers, and the transfers that must step around them. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "events.h"
#include "operand.h"

/* A descriptor's first word is its pointer. The rest goes along, so that the device sees the current bounds. */
void __acc_attach(Device *device, Range pointer, Mapping *target, Queue *queue) {
  Mapping *parent = __acc_find_bytes(device, pointer.begin, pointer.size);
  if (!parent || parent->ownership == MANAGED) return;
  char *pointee = *(char **)pointer.begin;
  target->is_target = true;

  char value[pointer.size], *address = __acc_give_address(device, target, pointee);
  memcpy(value, pointer.begin, pointer.size);
  memcpy(value, &address, sizeof address);

  Attachment *attachment = __acc_find_range(&device->attachments, pointer.begin, pointer.size);
  if (attachment && attachment->host.size == pointer.size && !memcmp(attachment->device_value, value, pointer.size)) {
    attachment->count++;
    return;
  }
  if (attachment) __acc_forget_attachment(device, attachment);
  attachment = __acc_new(sizeof *attachment + pointer.size);
  *attachment = (Attachment){pointer, 1, target->host.begin, target->device.begin};
  memcpy(attachment->device_value, value, pointer.size);
  if (!tsearch(attachment, &device->attachments, __acc_compare_ranges)) __acc_fail("out of host memory");
  device->driver->write(device_address(parent, pointer.begin), value, pointer.size, queue);
}

bool __acc_awaits_attachment(Device *device, void **pointer, Queue *queue) {
  if (!*pointer || __acc_find_range(&device->attachments, pointer, sizeof *pointer)) return false;
  Shape holder = dense_shape((Range){(char *)pointer, sizeof *pointer});
  const Piece *parent = __acc_piece_holding(device, &holder);
  if (!parent || __acc_is_fresh(parent)) return true;
  void *on_device;
  __acc_read(device, parent->mapping, pointer, &on_device, sizeof on_device, queue);
  return on_device == *pointer;
}

void __acc_detach(Device *device, Range pointer, bool finalize, Queue *queue) {
  Attachment *attachment = __acc_find_range(&device->attachments, pointer.begin, pointer.size);
  if (!attachment || (--attachment->count > 0 && !finalize)) return;
  pointer = attachment->host;
  Mapping *parent = __acc_find(device, pointer.begin, pointer.size);
  device->driver->write(device_address(parent, pointer.begin), pointer.begin, pointer.size, queue);
  __acc_forget_attachment(device, attachment);
}

/* What a pointer of device code's is to the host. One to memory that only the device has stays as it is. */
static char *host_address(Device *device, char *value, const char *name) {
  if (!value) return NULL;
  Mapping *target = __acc_mapping_behind(device, value);
  if (!target && __acc_find_by_device(device, value)) {
    __acc_fail_with_table("device code has set a pointer in '%.*s' to an address that may belong to either of two sections", VARIABLE(name));
  }
  /* It may have gone just past the end of its target. */
  if (!target) target = __acc_find_by_device(device, value - 1);
  if (target) return target->host.begin + (value - target->device.begin);
  return device->driver->restore_pointer ? device->driver->restore_pointer(value) : value;
}

void __acc_return_pointer(Device *device, const Operand *operand, Queue *queue) {
  char **pointer = (char **)operand->shape.hull.begin, *value;
  __acc_read(device, operand->piece->mapping, pointer, &value, sizeof value, queue);
  char *on_host = host_address(device, value, operand->name);
  /* One that the program gave a device address keeps that form while it stays in the same data. */
  const Mapping *old = __acc_find_by_device(device, *pointer);
  bool stays = old && (uintptr_t)value - (uintptr_t)old->device.begin <= old->device.size;
  *pointer = stays ? value : on_host;
  __acc_trace("download '%.*s', %zu bytes", VARIABLE(operand->name), sizeof value);
}

void __acc_detach_moved(Device *device, Range pointer, bool leaves, Queue *queue) {
  Attachment *attachment = __acc_find_range(&device->attachments, pointer.begin, pointer.size);
  if (!attachment || attachment->count > 1) return __acc_detach(device, pointer, false, queue);
  Mapping *parent = __acc_find(device, pointer.begin, pointer.size);
  char *value;
  __acc_read(device, parent, pointer.begin, &value, sizeof value, queue);
  if (!memcmp(&value, attachment->device_value, sizeof value)) return __acc_detach(device, pointer, false, queue);

  char *on_host = leaves ? host_address(device, value, parent->name) : value;
  if (on_host != value) device->driver->write(device_address(parent, pointer.begin), &on_host, sizeof on_host, queue);
  __acc_forget_attachment(device, attachment);
}

void __acc_read(Device *device, const Mapping *mapping, const void *host, void *to, size_t size, Queue *queue) {
  if (queue) device->driver->wait(queue, NULL);
  if (mapping->ownership == MANAGED) memcpy(to, host, size);
  else device->driver->copy(to, device_address(mapping, host), size, TO_HOST, NULL);
}

typedef struct {
  Device *device;
  const Mapping *mapping;
  Direction direction;
  Queue *queue;
  size_t total;
  /* Runs of one size, evenly spaced, that are yet to be copied. */
  Range first;
  size_t count, pitch;
} Transfer;

static void flush(Transfer *transfer) {
  const Driver *driver = transfer->device->driver;
  char *here = transfer->first.begin, *there = device_address(transfer->mapping, here);
  char *to = transfer->direction == TO_DEVICE ? there : here, *from = transfer->direction == TO_DEVICE ? here : there;
  size_t size = transfer->first.size, count = transfer->count, pitch = transfer->pitch;
  transfer->total += size * count;
  transfer->count = 0;
  if (count > 1 && driver->copy_rows) return driver->copy_rows(to, from, size, count, pitch, transfer->queue);
  for (size_t row = 0; row < count; row++) driver->copy(to + row * pitch, from + row * pitch, size, transfer->direction, transfer->queue);
}

static void add_run(Transfer *transfer, Range run) {
  ptrdiff_t distance = (uintptr_t)run.begin - (uintptr_t)transfer->first.begin;
  if (transfer->count == 1) transfer->pitch = distance;
  bool continues = run.size == transfer->first.size && distance >= (ptrdiff_t)run.size && transfer->pitch <= INT32_MAX &&
                   (size_t)distance == transfer->count * transfer->pitch;
  if (!continues) flush(transfer);
  if (transfer->count++ == 0) transfer->first = run;
}

static bool copy_run(Range run, void *context) {
  Transfer *transfer = context;
  Attachment *skipped = __acc_find_range(&transfer->device->attachments, run.begin, run.size);
  if (skipped) {
    char *end = run.begin + run.size, *after = skipped->host.begin + skipped->host.size;
    if (skipped->host.begin > run.begin) copy_run((Range){run.begin, skipped->host.begin - run.begin}, context);
    if (after < end) copy_run((Range){after, end - after}, context);
    return true;
  }
  add_run(transfer, run);
  return true;
}

void __acc_transfer(Device *device, const Mapping *mapping, const Operand *operand, Pieces skipped, Direction direction,
                    Queue *queue) {
  if (mapping->ownership == MANAGED || (direction == TO_HOST && __acc_is_constant(operand->shape.hull.begin))) return;
  Transfer transfer = {.device = device, .mapping = mapping, .direction = direction, .queue = queue};
  Range hull = operand->shape.hull;
  size_t bytes = operand->shape.run;
  for (int level = 0; level < operand->shape.rank; level++) bytes *= operand->shape.levels[level].count;
  Event event = {direction == TO_DEVICE ? acc_ev_enqueue_upload_start : acc_ev_enqueue_download_start, queue, operand->type & MAP_IMPLICIT,
                 operand->name, bytes, hull.begin, device_address(mapping, hull.begin)};
  notify(device, &event);
  const Shape **shapes = __acc_shapes_of(skipped);
  __acc_for_each_run_outside(&operand->shape, shapes, skipped.count, copy_run, &transfer);
  free(shapes);
  flush(&transfer);
  notify_end(device, &event);
  __acc_trace("%s '%.*s', %zu bytes%s", direction == TO_DEVICE ? "upload" : "download", VARIABLE(operand->name),
              transfer.total, queue ? ", queued" : "");
}
