/*
 * A short way through a structured directive whose data is present already, as that of most compute constructs is. It does what
 * mapping.c would, for operands whose only action is to change a count.
 */
#include <stdlib.h>

#include "operand.h"

enum { MOST_STANDING = 128 };

typedef struct {
  Piece *piece;
  char *origin;
  /* As in an operand. Its size is zero if there is nothing to attach. */
  Range pointer;
  /* The piece's two counts together, when the `begin` call ended. */
  long references;
} Standing;

/* What this thread's last `begin` call found, for its `end` call. An operand with no piece went the long way. */
static _Thread_local struct Last {
  void **bases;
  Device *device;
  uint64_t removals;
  int count;
  Standing operands[MOST_STANDING];
} last;

/* Widens a range by one dimension's elements. Says whether there are any, with no pointers between. */
static bool take_in(Range *hull, Dimension dimension) {
  hull->begin += (dimension.lower + (dimension.stride < 0 ? dimension.extent - 1 : 0)) * dimension.stride;
  hull->size += (dimension.extent - 1) * llabs(dimension.stride);
  return dimension.extent > 0 && !dimension.indirect;
}

/* With no other piece of its variable, and none older in its mapping, there is none to prefer to it or to join it with. */
static Piece *only_piece(Device *device, const char *origin, Range hull) {
  Piece *own = __acc_pieces_from(device, origin);
  Mapping *mapping = own ? own->mapping : __acc_find(device, hull.begin, 0);
  Piece *piece = mapping ? mapping->pieces : NULL;
  if (!piece || (own && (own != piece || own->same_origin))) return NULL;
  return piece->shape.rank == 0 && range_holds(piece->shape.hull, hull) && is_referenced(piece) ? piece : NULL;
}

static Standing find_standing(Device *device, const Call *call, int position) {
  char *base = call->bases[position], *begin = call->begins[position];
  int64_t type = call->types[position];
  const Section *section = call->sections ? call->sections[position] : NULL;
  const int64_t plain = MAP_TO | MAP_FROM | MAP_THROUGH_POINTER | MAP_RETURN | MAP_IMPLICIT | MAP_PRESENT | MAP_HOLD | MAP_ZERO | MAP_DESCRIPTOR;
  if (type & ~plain || !(type & MAP_HOLD) || !base) return (Standing){0};
  Standing found = {.origin = base};
  if (type & MAP_THROUGH_POINTER) found = (Standing){.origin = *(char **)base, .pointer = {base, sizeof(char *)}};
  Range hull = {begin, call->sizes[position]};
  bool is_plain = begin || (section && !(type & MAP_DESCRIPTOR));
  if (is_plain && type & MAP_DESCRIPTOR) {
    const Descriptor *descriptor = (const Descriptor *)begin;
    hull = (Range){found.origin = descriptor->base, descriptor->element_size};
    if (found.pointer.size) found.pointer.size = descriptor_size(descriptor);
    for (int d = 0; d < descriptor->rank && descriptor->base; d++) {
      Dimension dimension = section ? section->dimensions[d] : (Dimension){.extent = descriptor->dimensions[d].extent};
      dimension.stride = descriptor->dimensions[d].stride;
      is_plain &= take_in(&hull, dimension);
    }
  } else if (is_plain && section) {
    hull = (Range){found.origin = section->origin, section->element_size};
    for (int d = 0; d < section->rank; d++) is_plain &= take_in(&hull, section->dimensions[d]);
  }
  if (is_plain && (int64_t)hull.size > 0 && found.origin) found.piece = only_piece(device, found.origin, hull);
  return found;
}

static void act_on_the_rest(Action *action, Device *device, const Call *call, const Standing *standing, Queue *queue) {
  Operands list = {0};
  for (int i = 0; i < call->count; i++) {
    if (!standing[i].piece) __acc_add_from_call(&list, call, i);
  }
  action(device, &list, queue);
  __acc_free_operands(&list);
}

bool __acc_enter_shortly(Device *device, const Call *call, Queue *queue) {
  if (call->count > MOST_STANDING) return false;
  struct Last *kept = &last;
  Standing *standing = kept->operands;
  int found = 0;
  for (int i = 0; i < call->count; i++) {
    standing[i] = find_standing(device, call, i);
    if (standing[i].piece) standing[i].piece->structured++, found++;
  }
  kept->bases = NULL;
  if (found == 0) return false;
  if (found < call->count) act_on_the_rest(__acc_enter_data, device, call, standing, queue);
  for (int i = 0; i < call->count; i++) {
    Standing *each = &standing[i];
    if (!each->piece) continue;
    Mapping *mapping = each->piece->mapping;
    mapping->filled = true;
    each->references = each->piece->structured + each->piece->dynamic;
    if (call->types[i] & MAP_RETURN) call->bases[i] = __acc_give_address(device, mapping, each->origin);
    if (each->pointer.size && __acc_find(device, each->pointer.begin, 0)) __acc_attach(device, each->pointer, mapping, queue);
  }
  kept->bases = call->bases;
  kept->device = device;
  kept->count = call->count;
  kept->removals = device->recent->removals;
  return true;
}

bool __acc_exit_shortly(Device *device, const Call *call, Queue *queue) {
  struct Last *kept = &last;
  bool matches = kept->bases == call->bases && kept->count == call->count && kept->device == device;
  kept->bases = NULL;
  if (!matches || kept->removals != device->recent->removals) return false;
  const Standing *standing = kept->operands, *end = standing + call->count;
  for (const Standing *each = standing; each < end; each++) {
    if (each->piece && each->piece->structured + each->piece->dynamic != each->references) return false;
  }
  bool has_rest = false;
  for (const Standing *each = standing; each < end; each++) {
    has_rest |= !each->piece;
    if (each->piece) each->piece->structured--;
    if (each->piece && each->pointer.size && device->attachments) __acc_detach(device, each->pointer, false, queue);
  }
  if (has_rest) act_on_the_rest(__acc_exit_data, device, call, standing, queue);
  return true;
}
