/*
 * Follows on the host the paths that device code takes through pointers. Where one leads to data that is present, the
 * pointers on the way are attached, and the structures that hold them, or that data, are copied if they are absent.
 */
#include <stdlib.h>
#include <string.h>

#include "operand.h"

typedef struct {
  Device *device;
  Operands *list;
  const char *name;
  const Dimension *end;
  Queue *queue;
} Walk;

/* Device code need not take every path, so a pointer on one may be undefined, dangling or the device's own. */
static bool peek(Device *device, const char *address, void *to, size_t size) {
  if (__acc_find_bytes(device, address, size)) return memcpy(to, address, size);
  return __acc_read_safely(address, to, size) == size;
}

/* A program that puts an array on the device itself also attaches the pointers in it. */
static bool may_search(Device *device, const Shape *array) {
  Pieces met = __acc_pieces_meeting(device, array);
  bool may = true;
  for (size_t i = 0; i < met.count; i++) may &= met.items[i]->implicit && __acc_is_fresh(met.items[i]);
  free(met.items);
  return may;
}

/* Whether only some member of an array of structures, or of one, is present. */
static bool has_member_present(Device *device, const Shape *elements, size_t element_size) {
  if (elements->hull.size == 0 || __acc_piece_holding(device, elements)) return false;
  Pieces met = __acc_pieces_meeting(device, elements);
  bool has = false;
  for (size_t i = 0; i < met.count; i++) has |= met.items[i]->shape.run % element_size != 0;
  free(met.items);
  return has;
}

/* Each of these gives whether it has come to data that is present. */
static bool take_step(const Walk *walk, char *at, const Dimension *step);

typedef struct {
  const Walk *walk;
  const Dimension *step;
  size_t element_size;
  bool found;
} Search;

static bool search_run(Range run, void *context) {
  Search *search = context;
  for (size_t at = 0; at + search->element_size <= run.size; at += search->element_size) {
    search->found |= take_step(search->walk, run.begin + at, search->step);
  }
  return true;
}

static bool search(const Walk *walk, const Shape *elements, size_t element_size, const Dimension *step) {
  Search search = {walk, step, element_size, has_member_present(walk->device, elements, element_size)};
  bool is_one = elements->hull.size == element_size;
  if (step < walk->end && (is_one || search.found || may_search(walk->device, elements))) {
    __acc_for_each_run(elements, search_run, &search);
  }
  return search.found;
}

/* An array of unknown length is what is present of it, or else goes on for as long as its elements lead somewhere. */
static bool search_unbounded(const Walk *walk, char *first, size_t element_size, const Dimension *step, Shape *elements) {
  Shape element = dense_shape((Range){first, element_size});
  const Piece *piece = __acc_piece_holding(walk->device, &element);
  if (piece) {
    char *begin = first - (first - piece->shape.hull.begin) / element_size * element_size;
    *elements = dense_shape((Range){begin, end_of(piece->shape.hull) - begin});
    return search(walk, elements, element_size, step);
  }
  /* Sections of the array that start later are the program's own. */
  if (__acc_pieces_from(walk->device, first) && !has_member_present(walk->device, &element, element_size)) return false;
  while (search(walk, &element, element_size, step)) element.hull.begin += element_size;
  *elements = dense_shape((Range){first, element.hull.begin - first});
  return element.hull.begin > first;
}

static bool search_array(const Walk *walk, char *at, const Dimension *step, Shape *elements) {
  *elements = dense_shape((Range){at + step->lower, step->extent * step->stride});
  if (step->stride == 0) return false;
  if (step->extent == 0) return search_unbounded(walk, at + step->lower, step->stride, step + 1, elements);
  return search(walk, elements, step->stride, step + 1);
}

/* Attaches a pointer whose value is `origin`, by the mapping that `within` lies in. */
static bool link_pointer(const Walk *walk, Range pointer, char *origin, char *within, const Dimension *step) {
  if (__acc_find_range(&walk->device->attachments, pointer.begin, 0)) return true;
  Operand link = {.origin = origin, .shape = dense_shape((Range){within, 0}), .pointer = pointer};
  link.type = MAP_PATH | MAP_ATTACH;
  link.name = walk->name;
  link.may_move = step->indirect & STEP_MOVES;
  __acc_append_operand(walk->list, link);
  return true;
}

/* Takes over the target's shape. */
static bool arrive(const Walk *walk, Operand target, const Dimension *step, bool leads_on) {
  bool is_present = __acc_find_target(walk->device, target.origin);
  Range pointer = target.pointer;
  /* It may also be here under another name, by which it is only read. */
  const Piece *piece = __acc_piece_holding(walk->device, &target.shape);
  bool is_last_write = step + 1 == walk->end && step->indirect & STEP_WRITES;
  bool is_absent = !piece || (is_last_write && piece->implicit && __acc_is_fresh(piece));
  if (is_absent && step->indirect & STEP_COPIES) {
    leads_on |= __acc_awaits_attachment(walk->device, (void **)pointer.begin, walk->queue);
  }
  if (leads_on && is_absent) {
    target.type = MAP_PATH | MAP_IMPLICIT | MAP_REST | MAP_HOLD | MAP_TO | (step->indirect & STEP_WRITES ? MAP_FROM : 0);
    target.pointer.size = 0;
    __acc_append_operand(walk->list, target);
  } else {
    free(target.shape.levels);
  }
  if (is_present || leads_on) return link_pointer(walk, pointer, target.origin, target.origin, step);
  bool is_just_past = step->indirect & STEP_POINTER && step->stride == 0 && __acc_find_bytes(walk->device, target.origin - 1, 0);
  return is_just_past && link_pointer(walk, pointer, target.origin, target.origin - 1, step);
}

static bool follow_beside(const Walk *walk, char *holder, const Dimension *step) {
  char *own, *anchor;
  if (!peek(walk->device, holder, &own, sizeof own) || !peek(walk->device, holder + step->lower, &anchor, sizeof anchor)) return false;
  return own && anchor && __acc_find_target(walk->device, anchor) && link_pointer(walk, (Range){holder, sizeof own}, own, anchor, step);
}

static bool follow_pointer(const Walk *walk, char *holder, const Dimension *step) {
  Operand target = {.pointer = {holder, sizeof(char *)}, .element_size = step->stride, .name = walk->name};
  if (!peek(walk->device, holder, &target.origin, sizeof target.origin) || !target.origin) return false;
  bool leads_on = search_array(walk, target.origin, step, &target.shape);
  return arrive(walk, target, step, leads_on);
}

static bool follow_descriptor(const Walk *walk, char *holder, const Dimension *step) {
  _Alignas(Descriptor) char bytes[sizeof(Descriptor) + MOST_DIMENSIONS * sizeof(Dimension)];
  Descriptor *descriptor = (Descriptor *)bytes;
  size_t size = sizeof *descriptor + step->extent * sizeof *descriptor->dimensions;
  if (!peek(walk->device, holder, descriptor, size) || !descriptor->base || descriptor->rank != step->extent) return false;
  /* An undefined pointer has any bounds. The type that it was declared with tells most such from one that is associated. */
  bool goes_on = step->stride > 0;
  if (goes_on && descriptor->element_size - step->stride >= 1 << 16) return false;

  Operands one = {0};
  __acc_add_operand(&one, (void **)&descriptor, descriptor, 0, MAP_DESCRIPTOR, walk->name, NULL);
  Operand target = *one.items;
  free(one.items);
  target.pointer = (Range){holder, descriptor_size(descriptor)};
  char last;
  goes_on = goes_on && target.shape.hull.size > 0 && peek(walk->device, end_of(target.shape.hull) - 1, &last, 1);
  return arrive(walk, target, step, goes_on && search(walk, &target.shape, target.element_size, step + 1));
}

static bool take_step(const Walk *walk, char *at, const Dimension *step) {
  if (step->indirect & STEP_POINTER) return follow_pointer(walk, at, step);
  if (step->indirect & STEP_BESIDE) return follow_beside(walk, at, step);
  if (step->indirect & STEP_DESCRIPTOR) return follow_descriptor(walk, at, step);
  if (step->extent == 1) return take_step(walk, at + step->lower, step + 1);
  return search_array(walk, at, step, &(Shape){0});
}

void __acc_follow_path(Device *device, Operand path, Operands *list, Queue *queue) {
  const Dimension *steps = path.path->dimensions;
  if (steps->indirect & STEP_IMPLIED) return __acc_imply_section(device, &path, list);
  take_step(&(Walk){device, list, path.name, steps + path.path->rank, queue}, path.origin, steps);
}
