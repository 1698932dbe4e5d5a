/* The data actions: entering, leaving and updating the operands of one directive. */
#include <stdlib.h>
#include <string.h>

#include "events.h"
#include "operand.h"

_Thread_local bool __acc_is_implying;

static uint64_t calls;
/* Its address stands for the thread. */
static _Thread_local char thread;

static _Noreturn void fail_absent(const Operand *operand, const char *how) {
  __acc_error_code = strcmp(how, "not present") == 0 ? acc_error_not_present : acc_error_partly_present;
  Range hull = operand->shape.hull;
  const Mapping *part = __acc_error_code == acc_error_partly_present ? __acc_find(__acc_current(), hull.begin, hull.size) : NULL;
  if (!part) __acc_fail_with_table("'%.*s' (%zu bytes at %p) is %s on the device", VARIABLE(operand->name), hull.size, (void *)hull.begin, how);
  __acc_fail_with_table("'%.*s' (%zu bytes at %p) is %s on the device, as '%.*s'", VARIABLE(operand->name), hull.size, (void *)hull.begin, how, VARIABLE(part->name));
}

void __acc_start_call(void) { calls++; }

bool __acc_is_fresh(const Piece *piece) { return piece->call == calls; }

static bool has_data(const Operand *operand) {
  return operand->shape.hull.size > 0 && !(operand->type & (MAP_ATTACH | MAP_PRIVATE));
}

/* Whether the piece is a part of the operand that has a clause of its own. */
static bool yields_to(const Operand *operand, const Piece *piece) { return operand->type & MAP_REST && !piece->implicit; }

static bool is_kept_on_entry(const Operand *operand, const Piece *piece) {
  return !__acc_is_fresh(piece) || yields_to(operand, piece);
}

static bool is_kept_on_exit(const Operand *operand, const Piece *piece) {
  return is_referenced(piece) || yields_to(operand, piece);
}

static Pieces select_pieces(Device *device, const Operand *operand, bool (*test)(const Operand *, const Piece *)) {
  Pieces pieces = __acc_pieces_meeting(device, &operand->shape);
  size_t count = 0;
  for (size_t i = 0; i < pieces.count; i++) {
    if (test(operand, pieces.items[i])) pieces.items[count++] = pieces.items[i];
  }
  pieces.count = count;
  return pieces;
}

/* One device address cannot stand for several blocks, so those of the pieces that meet an operand become one. */
static Mapping *gather(Device *device, const Operand *operand, Pieces met) {
  if (met.count == 0) return NULL;
  Range range = met.items[0]->shape.hull;
  for (size_t i = 1; i < met.count; i++) range = range_around(range, met.items[i]->shape.hull);
  Mapping *mapping = __acc_unite(device, range, 0, operand->name);
  if (!mapping) fail_absent(operand, "in separate pieces");
  return mapping;
}

/* The mapping in which some of an operand is present, or else that of the data which it points to. */
static Mapping *mapping_of(Device *device, const Operand *operand) {
  Range hull = operand->shape.hull;
  if (!hull.begin) return NULL;
  if (hull.size == 0 || operand->type & MAP_ATTACH) return __acc_find_target(device, hull.begin);
  Piece *piece = operand->piece ? operand->piece : __acc_piece_holding(device, &operand->shape);
  if (piece) return piece->mapping;
  Pieces met = __acc_pieces_meeting(device, &operand->shape);
  Mapping *mapping = gather(device, operand, met);
  free(met.items);
  return mapping;
}

/* Whether a piece is some whole elements of an array, and not a member of them. */
static bool is_section_of(const Operand *operand, const Piece *piece) {
  size_t element = operand->element_size ? operand->element_size : 1;
  return piece->shape.run % element == 0 && __acc_shape_holds(&operand->shape, &piece->shape);
}

/* For an operand that no one piece holds: whether it becomes a piece itself. */
static bool makes_piece(Device *device, const Operand *operand) {
  Pieces met = __acc_pieces_meeting(device, &operand->shape);
  size_t kept = 0, sections = 0;
  for (size_t i = 0; i < met.count; i++) {
    if (!is_kept_on_entry(operand, met.items[i])) continue;
    kept++;
    sections += operand->type & MAP_IMPLICIT && !operand->is_implied && is_section_of(operand, met.items[i]);
  }
  bool may_allocate = !(operand->type & (MAP_PRESENT | MAP_IF_PRESENT));
  bool must_be_present = !(operand->type & MAP_IMPLICIT) && (may_allocate ? kept : met.count) > 0;
  if (must_be_present) gather(device, operand, met);
  free(met.items);
  if (must_be_present && !__acc_find_present(device, &operand->shape)) fail_absent(operand, "only partly present");
  /* An array in no clause of which only sections are present stands for those. */
  return must_be_present || (may_allocate && (met.count == 0 || sections < met.count));
}

static bool zeroes_new_memory;

void __acc_zero_new_memory(void) { zeroes_new_memory = true; }

static bool starts_as_zero(const Operand *operand) { return operand->type & MAP_ZERO || (zeroes_new_memory && !(operand->type & MAP_TO)); }

static Mapping *place_result(Device *device, const Operand *operand) {
  Range host = operand->shape.hull;
  if (!device->driver->allocate_result || __acc_find(device, host.begin, host.size)) return NULL;
  Range memory = {device->driver->allocate_result(host.size), host.size};
  return memory.begin ? __acc_insert(device, (Mapping){.host = host, .device = memory, .memory = memory, .name = operand->name}) : NULL;
}

/* Finds or makes the operand's piece, and raises its count. */
static void place(Device *device, Operand *operand) {
  if (!has_data(operand) || operand->type & MAP_LOOKUP) return;
  Piece *piece = __acc_piece_holding(device, &operand->shape);
  if (piece ? yields_to(operand, piece) : !makes_piece(device, operand)) return;
  if (!piece) {
    Mapping *mapping = operand->type & MAP_RESULT ? place_result(device, operand) : NULL;
    __acc_is_implying = operand->is_implied;
    if (!mapping) mapping = __acc_unite(device, operand->shape.hull, __acc_outer_gap(&operand->shape), operand->name);
    __acc_is_implying = false;
    if (!mapping) fail_absent(operand, "among data whose address is fixed, so it has no place");
    Piece made = {.origin = {operand->origin, 0}, .shape = operand->shape, .call = calls, .thread = &thread};
    made.implicit = operand->type & MAP_IMPLICIT;
    made.name = operand->name;
    piece = __acc_add_piece(device, mapping, made);
  }
  ++*(operand->type & MAP_HOLD ? &piece->structured : &piece->dynamic);
  operand->piece = piece;
}

/*
 * Code that is given one address for a variable may use all the sections of it that the regions around it hold. Through
 * a pointer in no clause, it may use any that is present.
 */
static void join_sections(Device *device, const Operand *operand) {
  Range hull = operand->shape.hull;
  bool takes_any = operand->type & MAP_IMPLICIT && hull.size == 0 && hull.begin == operand->origin;
  if (!takes_any && !(operand->piece && operand->type & MAP_HOLD)) return;
  Piece *own = takes_any ? __acc_pieces_from(device, operand->origin) : operand->piece;
  if (!own) return;
  Range range = own->mapping->host;
  for (Piece *piece = __acc_pieces_from(device, operand->origin); piece; piece = piece->same_origin) {
    bool is_held = piece->structured > 0;
    if (is_held ? piece->thread == &thread : takes_any) range = range_around(range, piece->shape.hull);
  }
  if (range.size > own->mapping->host.size) __acc_unite(device, range, 0, operand->name);
}

typedef struct {
  Device *device;
  const Mapping *mapping;
  Queue *queue;
} Clearing;

static bool clear_run(Range run, void *context) {
  const Clearing *clearing = context;
  clearing->device->driver->clear(device_address(clearing->mapping, run.begin), run.size, clearing->queue);
  return true;
}

static void clear(Device *device, const Operand *operand, Queue *queue) {
  Clearing clearing = {device, operand->piece->mapping, queue};
  if (!clearing.mapping->filled) return (void)clear_run(operand->shape.hull, &clearing);
  Pieces kept = select_pieces(device, operand, is_kept_on_entry);
  const Shape **shapes = __acc_shapes_of(kept);
  __acc_for_each_run_outside(&operand->shape, shapes, kept.count, clear_run, &clearing);
  free(shapes);
  free(kept.items);
}

/* A variable in two clauses of one directive gets the actions of both. */
static void upload(Device *device, const Operand *operand, Queue *queue) {
  operand->piece->mapping->filled = true;
  bool always = operand->type & MAP_ALWAYS_TO;
  if (!(operand->type & MAP_TO) || !(always || __acc_is_fresh(operand->piece))) return;
  Pieces kept = always ? (Pieces){0} : select_pieces(device, operand, is_kept_on_entry);
  __acc_transfer(device, operand->piece->mapping, operand, kept, TO_DEVICE, queue);
  free(kept.items);
}

static void *absent_address(Device *device, const Operand *operand) {
  if (!operand->origin || operand->type & (MAP_IF_PRESENT | MAP_ATTACH)) return operand->origin;
  /* The pointer that ends an array in C++ points just past it. */
  Mapping *before = operand->shape.hull.size == 0 ? __acc_find_bytes(device, operand->origin - 1, 0) : NULL;
  if (before) return __acc_give_address(device, before, operand->origin);
  bool required = operand->shape.hull.size > 0 || (operand->type & MAP_LOOKUP && !(operand->type & (MAP_IMPLICIT | MAP_DESCRIPTOR)));
  if (operand->type & MAP_PRESENT && required) fail_absent(operand, "not present");
  return device->driver->foreign_pointer(operand->origin, operand->name);
}

/* The device address of the operand's origin. `section` is the one that loops imply for its pointer, if any. */
static void *address_of(Device *device, const Operand *operand, const Operand *section, Queue *queue) {
  if (operand->type & MAP_PRIVATE) return __acc_enter_private(device, operand, queue);
  Mapping *mapping = mapping_of(device, section ? section : operand);
  /* Such a pointer is not the end of an array that lies before it. */
  if (!mapping && section) return device->driver->foreign_pointer(operand->origin, operand->name);
  if (!mapping) return absent_address(device, operand);
  if (operand->type & MAP_LOOKUP && operand->shape.hull.size == 0) {
    Shape target = dense_shape((Range){operand->shape.hull.begin, 1});
    Piece *piece = __acc_piece_holding(device, &target);
    if (piece && piece->implicit && __acc_is_fresh(piece)) piece->is_reached = true;
  }
  mapping->pinned |= operand->type & MAP_LOOKUP && !(operand->type & MAP_IMPLICIT);
  return __acc_give_address(device, mapping, operand->origin);
}

static bool attaches(const Operand *operand) {
  return operand->pointer.size > 0 && !(operand->type & (MAP_LOOKUP | MAP_PRIVATE));
}

/* Compilers agree on attaching what the construct itself copies, the members of `this`, and a member that a directive has
 * named whose structure the construct copies implicitly. */
static bool is_usual_attachment(Device *device, const Operand *operand, const Mapping *target) {
  if ((operand->piece && __acc_is_fresh(operand->piece)) || !strncmp(operand->name, ";this", strlen(";this"))) return true;
  Shape pointer = dense_shape(operand->pointer);
  Piece *structure = __acc_piece_holding(device, &pointer);
  bool is_member = strcspn(target->name + 1, "%.>") < (size_t)__acc_name_length(target->name);
  return is_member && structure && structure->implicit && __acc_is_fresh(structure);
}

static void attach(Device *device, Operand *operand, Queue *queue) {
  bool is_on_path = operand->type & MAP_PATH;
  if (is_on_path && !__acc_awaits_attachment(device, (void **)operand->pointer.begin, queue)) operand->pointer.size = 0;
  Mapping *target = attaches(operand) ? mapping_of(device, operand) : NULL;
  if (target) __acc_attach(device, operand->pointer, target, queue);
  bool is_checked = target && is_on_path && __acc_is_sanitizing;
  if (is_checked && !is_usual_attachment(device, operand, target)) __acc_sanitize_attachment(operand->pointer.begin);
}

static int turn_of(const Operand *operand) {
  if (operand->path) return 3;
  if (operand->type & (MAP_LOOKUP | MAP_ATTACH | MAP_PRESENT | MAP_IF_PRESENT)) return 2;
  return operand->type & MAP_REST ? 1 : 0;
}

/* The largest goes first, so that a structure or array is there before the parts of it that the directive also names. */
static int compare_for_entry(const void *a, const void *b) {
  const Operand *left = a, *right = b;
  if (turn_of(left) != turn_of(right)) return turn_of(left) - turn_of(right);
  if (left->shape.hull.size != right->shape.hull.size) return left->shape.hull.size > right->shape.hull.size ? -1 : 1;
  return (left->position > right->position) - (left->position < right->position);
}

/* Places what a path needs, at the list's end. */
static void place_path(Device *device, Operands *list, size_t at, Queue *queue) {
  size_t first = list->count;
  __acc_follow_path(device, list->items[at], list, queue);
  for (size_t i = first; i < list->count; i++) {
    list->items[i].result = list->items[at].result;
    place(device, &list->items[i]);
  }
}

/* Hands each operand that a path has added to the list that the path keeps for the `end` call. */
static void keep_additions(Operands *list, size_t first) {
  for (size_t i = first; i < list->count; i++) {
    Operands **kept = (Operands **)list->items[i].result;
    if (!*kept) *kept = __acc_new(sizeof **kept);
    list->items[i].piece = NULL;
    __acc_append_operand(*kept, list->items[i]);
  }
  list->count = first;
}

#define FOR_EACH(operand, list) for (Operand *operand = (list)->items; operand < (list)->items + (list)->count; operand++)

/* Blocks may move until all is placed, so data is copied and addresses are taken only then. */
void __acc_enter_data(Device *device, Operands *list, Queue *queue) {
  __acc_begin_privates();
  size_t given = list->count;
  if (given > 1) qsort(list->items, given, sizeof *list->items, compare_for_entry);
  for (size_t i = 0; i < given; i++) {
    if (list->items[i].path) place_path(device, list, i, queue);
    else place(device, &list->items[i]);
  }
  FOR_EACH(operand, list) {
    if (has_data(operand)) mapping_of(device, operand);
    join_sections(device, operand);
  }
  FOR_EACH(operand, list) {
    if (operand->piece && starts_as_zero(operand) && __acc_is_fresh(operand->piece)) clear(device, operand, queue);
  }
  FOR_EACH(operand, list) {
    if (operand->piece) upload(device, operand, queue);
    if (operand->type & MAP_PATH) continue;
    bool may_have_section = list->count > given && operand->type & MAP_LOOKUP && operand->shape.hull.size == 0;
    void *address = address_of(device, operand, may_have_section ? __acc_implied_section(list, operand) : NULL, queue);
    if (operand->result) *operand->result = address;
  }
  FOR_EACH(operand, list) {
    if (operand->type & MAP_PRIVATE && operand->pointer.size && operand->shape.hull.size) __acc_attach_private(device, operand, queue);
    if (attaches(operand)) attach(device, operand, queue);
  }
  keep_additions(list, given);
}

static void lower_count(const Operand *operand, Piece *piece, Pieces *unused) {
  long *count = operand->type & MAP_HOLD ? &piece->structured : &piece->dynamic;
  if (*count == 0) return;
  *count = operand->type & MAP_FINALIZE ? 0 : *count - 1;
  if (is_referenced(piece)) return;
  unused->items = __acc_grow(unused->items, unused->count, sizeof *unused->items);
  unused->items[unused->count++] = piece;
}

static bool is_within(const Operand *operand, const Piece *piece) { return __acc_shape_holds(&operand->shape, &piece->shape); }

/* Lowers the count of the operand's piece, or those of the pieces that it was entered as. */
static void release(Device *device, Operand *operand, Pieces *unused) {
  if (!has_data(operand) || operand->type & MAP_LOOKUP) return;
  Piece *piece = __acc_piece_holding(device, &operand->shape);
  if (piece && yields_to(operand, piece)) return;
  operand->piece = piece;
  if (piece) return lower_count(operand, piece, unused);
  if (operand->type & MAP_IMPLICIT || !mapping_of(device, operand)) return;
  if (!__acc_find_present(device, &operand->shape)) fail_absent(operand, "only partly present");
  Pieces parts = select_pieces(device, operand, is_within);
  for (size_t i = 0; i < parts.count; i++) lower_count(operand, parts.items[i], unused);
  for (size_t i = 0; i < parts.count && (!operand->piece || is_referenced(operand->piece)); i++) operand->piece = parts.items[i];
  free(parts.items);
}

static void download(Device *device, const Operand *operand, Queue *queue) {
  if (operand->type & MAP_HOST_ADDRESS) return __acc_return_pointer(device, operand, queue);
  bool always = operand->type & MAP_ALWAYS_FROM;
  bool is_wanted = operand->type & MAP_FROM || (operand->type & MAP_IMPLICIT && operand->type & MAP_TO && operand->piece->is_reached);
  if (operand->is_implied) is_wanted = operand->snapshot;
  if (!is_wanted || (!always && is_referenced(operand->piece))) return;
  Pieces kept = always ? (Pieces){0} : select_pieces(device, operand, is_kept_on_exit);
  if (operand->is_implied) __acc_return_implied(device, operand, kept, queue);
  else __acc_transfer(device, operand->piece->mapping, operand, kept, TO_HOST, queue);
  free(kept.items);
}

static void detach(Device *device, const Operand *operand, Queue *queue) {
  if (!operand->may_move) return __acc_detach(device, operand->pointer, operand->type & MAP_FINALIZE, queue);
  Shape holder = dense_shape(operand->pointer);
  const Piece *parent = __acc_piece_holding(device, &holder);
  __acc_detach_moved(device, operand->pointer, parent && !is_referenced(parent), queue);
}

/* Puts in the list what its paths have kept from the `begin` call. */
static void take_additions(Operands *list) {
  for (size_t i = 0, given = list->count; i < given; i++) {
    Operands *kept = list->items[i].path ? *list->items[i].result : NULL;
    if (!kept) continue;
    FOR_EACH(operand, kept) __acc_append_operand(list, *operand);
    free(kept->items);
    free(kept);
  }
}

void __acc_exit_data(Device *device, Operands *list, Queue *queue) {
  take_additions(list);
  Pieces unused = {0};
  FOR_EACH(operand, list) {
    if (operand->type & MAP_PRIVATE) __acc_exit_private(device, queue);
    release(device, operand, &unused);
  }
  FOR_EACH(operand, list) {
    if (attaches(operand) && (operand->type & MAP_ATTACH || mapping_of(device, operand))) detach(device, operand, queue);
  }
  FOR_EACH(operand, list) {
    if (operand->piece) download(device, operand, queue);
    free(operand->snapshot);
  }
  for (size_t i = 0; i < unused.count; i++) __acc_remove_piece(device, unused.items[i], queue);
  free(unused.items);
}

void __acc_update_data(Device *device, Operands *list, Queue *queue) {
  FOR_EACH(operand, list) {
    if (operand->shape.hull.size == 0 || !(operand->type & (MAP_TO | MAP_FROM))) continue;
    Mapping *mapping = mapping_of(device, operand);
    if (!mapping && operand->type & MAP_IF_PRESENT) continue;
    if (!mapping) fail_absent(operand, "not present");
    if (!__acc_find_present(device, &operand->shape)) fail_absent(operand, "only partly present");
    __acc_transfer(device, mapping, operand, (Pieces){0}, operand->type & MAP_TO ? TO_DEVICE : TO_HOST, queue);
  }
}
