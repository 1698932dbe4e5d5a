#define _GNU_SOURCE
#include "events.h"
#include "table.h"

#include <search.h>
#include <stdlib.h>

uint64_t __acc_detachments;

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

static size_t slot_of(const void *address) { return (uintptr_t)address * 0x9e3779b97f4a7c15u / (UINT64_MAX / RECENT_SLOTS + 1); }

Mapping *__acc_find(Device *device, const void *begin, size_t size) {
  if (!device->mappings) return NULL;
  Recent *recent = device->recent;
  size_t slot = slot_of(begin);
  Mapping *mapping = recent->mappings[slot];
  if (mapping && (uintptr_t)begin - (uintptr_t)mapping->host.begin < mapping->host.size) return mapping;
  __auto_type absent = &recent->absent[slot];
  if (absent->begin == begin && absent->size >= size && absent->stamp == recent->insertions) return NULL;
  mapping = __acc_find_range(&device->mappings, begin, size);
  if (mapping) recent->mappings[slot] = mapping;
  else absent->begin = begin, absent->size = size, absent->stamp = recent->insertions;
  return mapping;
}

Mapping *__acc_next_mapping(Device *device, Range range, const Mapping *previous) {
  char *begin = previous ? end_of(previous->host) : range.begin, *end = end_of(range);
  Mapping *lowest = NULL;
  while (begin < end) {
    Mapping *found = __acc_find(device, begin, end - begin);
    if (!found) break;
    lowest = found;
    end = found->host.begin;
  }
  return lowest;
}

Mapping *__acc_find_by_device(Device *device, const void *address) {
  char *range = __acc_find_range(&device->by_device, address, 0);
  return range ? (Mapping *)(range - offsetof(Mapping, device)) : NULL;
}

char *__acc_give_address(Device *device, Mapping *mapping, const void *origin) {
  Range given = {device_address(mapping, origin), 1};
  if (range_holds(mapping->device, given)) return given.begin;
  if (mapping->reach.size == 0) {
    mapping->reach = mapping->device;
    mapping->next_reaching = device->reaching;
    device->reaching = mapping;
  }
  mapping->reach = range_around(mapping->reach, given);
  return given.begin;
}

Mapping *__acc_mapping_behind(Device *device, const char *address) {
  Mapping *found = __acc_find_by_device(device, address);
  for (Mapping *each = device->reaching; each; each = each->next_reaching) {
    if (each == found || !range_holds(each->reach, (Range){(char *)address, 1})) continue;
    if (found) return NULL;
    found = each;
  }
  return found;
}

Piece *__acc_piece_holding(Device *device, const Shape *shape) {
  Mapping *mapping = __acc_find(device, shape->hull.begin, 0);
  Piece *piece = mapping ? mapping->pieces : NULL;
  while (piece && !__acc_shape_holds(&piece->shape, shape)) piece = piece->next;
  return piece;
}

Pieces __acc_pieces_meeting(Device *device, const Shape *shape) {
  Pieces met = {0};
  for (Mapping *mapping = NULL; (mapping = __acc_next_mapping(device, shape->hull, mapping));) {
    for (Piece *piece = mapping->pieces; piece; piece = piece->next) {
      if (!__acc_shapes_meet(&piece->shape, shape)) continue;
      met.items = __acc_grow(met.items, met.count, sizeof *met.items);
      met.items[met.count++] = piece;
    }
  }
  return met;
}

const Shape **__acc_shapes_of(Pieces pieces) {
  const Shape **shapes = pieces.count ? __acc_new(pieces.count * sizeof *shapes) : NULL;
  for (size_t i = 0; i < pieces.count; i++) shapes[i] = &pieces.items[i]->shape;
  return shapes;
}

Mapping *__acc_find_present(Device *device, const Shape *shape) {
  Mapping *mapping = __acc_find(device, shape->hull.begin, 0);
  if (!mapping || !range_holds(mapping->host, shape->hull)) return NULL;
  if (__acc_piece_holding(device, shape)) return mapping;
  Pieces met = __acc_pieces_meeting(device, shape);
  const Shape **shapes = __acc_shapes_of(met);
  bool is_covered = __acc_is_covered(shape, shapes, met.count);
  free(shapes);
  free(met.items);
  return is_covered ? mapping : NULL;
}

Mapping *__acc_find_bytes(Device *device, const void *begin, size_t size) {
  Shape shape = dense_shape((Range){(char *)begin, size ? size : 1});
  return __acc_find_present(device, &shape);
}

Piece *__acc_pieces_from(Device *device, const void *origin) {
  if (!device->by_origin) return NULL;
  Piece **recent = &device->recent->by_origin[slot_of(origin)];
  if (!*recent || (*recent)->origin.begin != origin) *recent = __acc_find_range(&device->by_origin, origin, 0);
  return *recent;
}

Mapping *__acc_find_target(Device *device, const void *pointer) {
  Mapping *mapping = __acc_find_bytes(device, pointer, 0);
  if (mapping) return mapping;
  Piece *piece = __acc_pieces_from(device, pointer);
  return piece ? piece->mapping : NULL;
}

/* Gives the item with that key, which is this one if there was none. */
static void *add(void **tree, Range *range) {
  void **node = tsearch(range, tree, __acc_compare_ranges);
  if (!node) __acc_fail("out of host memory");
  return *node;
}

/* Another mapping may hold the key, since acc_map_data may lend memory twice. */
static void take_out(void **tree, Range *range) {
  if (__acc_find_range(tree, range->begin, range->size) == range) tdelete(range, tree, __acc_compare_ranges);
}

Mapping *__acc_insert(Device *device, Mapping value) {
  Mapping *mapping = __acc_new(sizeof *mapping);
  *mapping = value;
  mapping->reach.size = 0;
  if (!device->recent) device->recent = __acc_new(sizeof *device->recent);
  device->recent->insertions++;
  add(&device->mappings, &mapping->host);
  add(&device->by_device, &mapping->device);
  if (device->driver->note_mapping) device->driver->note_mapping(mapping, true);
  return mapping;
}

void __acc_discard(Device *device, Mapping *mapping, Queue *queue) {
  for (Mapping **recent = device->recent->mappings; recent < device->recent->mappings + RECENT_SLOTS; recent++) {
    *recent = *recent == mapping ? NULL : *recent;
  }
  Mapping **link = &device->reaching;
  while (mapping->reach.size && *link != mapping) link = &(*link)->next_reaching;
  if (mapping->reach.size) *link = mapping->next_reaching;
  __acc_detachments += mapping->is_target;
  if (device->driver->note_mapping) device->driver->note_mapping(mapping, false);
  take_out(&device->mappings, &mapping->host);
  take_out(&device->by_device, &mapping->device);
  if (mapping->memory.begin) notify(device, &(Event){acc_ev_free, queue, false, mapping->name, mapping->memory.size, mapping->host.begin, mapping->memory.begin});
  if (mapping->memory.begin) device->driver->release(mapping->memory.begin, queue);
  free(mapping);
}

static void notify_of_piece(Device *device, acc_event_t type, const Piece *piece) {
  Range host = piece->shape.hull;
  notify(device, &(Event){type, NULL, piece->implicit, piece->name, host.size, host.begin, device_address(piece->mapping, host.begin)});
}

Piece *__acc_add_piece(Device *device, Mapping *mapping, Piece value) {
  Piece *piece = __acc_new(sizeof *piece), **last = &mapping->pieces;
  *piece = value;
  piece->shape = __acc_copy_shape(&value.shape);
  piece->mapping = mapping;
  while (*last) last = &(*last)->next;
  *last = piece;
  notify_of_piece(device, acc_ev_create, piece);
  Piece *first = add(&device->by_origin, &piece->origin);
  if (first != piece) {
    piece->same_origin = first->same_origin;
    first->same_origin = piece;
  }
  return piece;
}

static void forget_piece(Device *device, Piece *piece) {
  notify_of_piece(device, acc_ev_delete, piece);
  Piece **link = &piece->mapping->pieces;
  while (*link != piece) link = &(*link)->next;
  *link = piece->next;
  device->recent->removals++;
  __acc_detachments += piece->mapping->is_target;

  Piece *first = __acc_pieces_from(device, piece->origin.begin);
  if (first == piece) {
    take_out(&device->by_origin, &piece->origin);
    device->recent->by_origin[slot_of(piece->origin.begin)] = NULL;
    if (piece->same_origin) add(&device->by_origin, &piece->same_origin->origin);
  } else {
    while (first->same_origin != piece) first = first->same_origin;
    first->same_origin = piece->same_origin;
  }
  free(piece->shape.levels);
  free(piece);
}

void __acc_forget_attachment(Device *device, Attachment *attachment) {
  take_out(&device->attachments, &attachment->host);
  free(attachment);
  __acc_detachments++;
}

static void forget_absent_attachments(Device *device, Range range) {
  Attachment *attachment;
  while (range.size > 0 && (attachment = __acc_find_range(&device->attachments, range.begin, range.size))) {
    Range found = attachment->host;
    if (!__acc_find_bytes(device, found.begin, found.size)) __acc_forget_attachment(device, attachment);
    if (found.begin > range.begin) forget_absent_attachments(device, (Range){range.begin, found.begin - range.begin});
    range = (Range){end_of(found), end_of(found) < end_of(range) ? end_of(range) - end_of(found) : 0};
  }
}

void __acc_remove_piece(Device *device, Piece *piece, Queue *queue) {
  Mapping *mapping = piece->mapping;
  Range hull = piece->shape.hull;
  forget_piece(device, piece);
  forget_absent_attachments(device, hull);
  if (!mapping->pieces && mapping->ownership != LINKED) __acc_discard(device, mapping, queue);
}

void __acc_forget(Device *device, Mapping *mapping) {
  while (mapping->pieces) forget_piece(device, mapping->pieces);
  forget_absent_attachments(device, mapping->host);
  __acc_discard(device, mapping, NULL);
}

void __acc_clear_table(Device *device) {
  tdestroy(device->attachments, free);
  device->attachments = NULL;
  __acc_detachments++;
  Mapping *mapping;
  while ((mapping = __acc_find(device, NULL, SIZE_MAX))) {
    while (mapping->pieces) forget_piece(device, mapping->pieces);
    __acc_discard(device, mapping, NULL);
  }
}

static void print_mapping(const void *node, VISIT order, void *printed) {
  enum { MOST_ROWS = 200 };
  if (order != postorder && order != leaf) return;
  for (const Piece *piece = (*(Mapping *const *)node)->pieces; piece; piece = piece->next) {
    if (++*(size_t *)printed == MOST_ROWS) fputs("  ...\n", stderr);
    if (*(size_t *)printed >= MOST_ROWS) return;
    fprintf(stderr, "  '%.*s': %zu bytes%s at %p, structured count %ld, dynamic count %ld, from ", VARIABLE(piece->name),
            piece->shape.hull.size, piece->shape.rank ? " with gaps" : "", (void *)piece->shape.hull.begin,
            piece->structured, piece->dynamic);
    __acc_print_origin(piece->name);
    fputc('\n', stderr);
  }
}

void __acc_print_table(Device *device) {
  size_t printed = 0;
  fputs("present table:\n", stderr);
  twalk_r(device->mappings, print_mapping, &printed);
  if (printed == 0) fputs("  (empty)\n", stderr);
}
