/*
 * The present table: which host memory has a copy on a device, and which pointers in those copies are attached.
 *
 * Device code reaches all of a variable from one address, so the sections of it that are present together share one
 * block of device memory, a mapping, and lie there as they do on the host. Each of them is a piece with its own counts.
 */
#pragma once
#include "shape.h"
#include "state.h"

int __acc_compare_ranges(const void *a, const void *b);
/* The item, which starts with a Range, that overlaps these bytes. */
void *__acc_find_range(void *const *tree, const void *begin, size_t size);

typedef enum {
  OWNED,    /* Allocated when it became present. */
  LENT,     /* Given by acc_map_data. */
  DECLARED, /* A global's device copy, which is always present. */
  LINKED,   /* A global's device copy, of which only the pieces that clauses name are present. */
  MANAGED,  /* A chunk of the managed heap, which is its own device copy. */
} Ownership;

typedef struct Mapping {
  Range host, device;
  /* What was allocated, which may leave `device` room to grow. */
  Range memory;
  Ownership ownership;
  /* Whether the program has been told its device address, so that it cannot move. */
  bool pinned;
  /* Whether any data has been put there. */
  bool filled;
  /* Whether a pointer has been attached to it. */
  bool is_target;
  /* The oldest first. They may overlap. */
  struct Piece *pieces;
  /* All the device addresses that code has been given for it, if any lay outside it, and the next such mapping. */
  Range reach;
  struct Mapping *next_reaching;
  /* The last question to `__acc_are_apart` that it was part of. */
  uint64_t question;
  const char *name;
} Mapping;

typedef struct Piece {
  /* Where the variable starts, which is outside the shape if only a later section is present. */
  Range origin;
  Shape shape;
  Mapping *mapping;
  struct Piece *next, *same_origin;
  long structured, dynamic;
  /* The call that made it present, and the thread that made the call. */
  uint64_t call;
  const void *thread;
  /* Whether no clause named it. */
  bool implicit;
  /* Whether its construct was given a pointer into it, and so may have changed it under another name. */
  bool is_reached;
  const char *name;
} Piece;

typedef struct {
  Piece **items;
  size_t count;
} Pieces;

typedef struct {
  Range host;
  long count;
  /* An address in the mapping that it points into, on the host and on the device. */
  char *target, *device_target;
  char device_value[];
} Attachment;

/* It counts each attachment that ends, and each loss of data that a pointer was attached to. */
extern uint64_t __acc_detachments;

/* A mapping that overlaps these bytes, whether or not they are present. */
Mapping *__acc_find(Device *device, const void *begin, size_t size);
/* The lowest such mapping that starts after `previous`, which is null at first. */
Mapping *__acc_next_mapping(Device *device, Range range, const Mapping *previous);
/* The mapping in which all of a shape is present. */
Mapping *__acc_find_present(Device *device, const Shape *shape);
/* The same for a range, which is taken as one byte if it is empty. */
Mapping *__acc_find_bytes(Device *device, const void *begin, size_t size);
/* The mapping of the present data that a pointer points into, or is the origin of. */
Mapping *__acc_find_target(Device *device, const void *pointer);
Mapping *__acc_find_by_device(Device *device, const void *address);
/* The device address of an origin, for code to use. It may lie outside the mapping. */
char *__acc_give_address(Device *device, Mapping *mapping, const void *origin);
/* The mapping for which such an address was given, if only one can be meant. */
Mapping *__acc_mapping_behind(Device *device, const char *address);

/* The oldest piece that holds all of a shape. */
Piece *__acc_piece_holding(Device *device, const Shape *shape);
/* The pieces that share a byte with a shape. The caller frees the items. */
Pieces __acc_pieces_meeting(Device *device, const Shape *shape);
/* The first of the pieces with an origin. */
Piece *__acc_pieces_from(Device *device, const void *origin);
/* The shapes of some pieces, which the caller frees. */
const Shape **__acc_shapes_of(Pieces pieces);

Mapping *__acc_insert(Device *device, Mapping mapping);
/* Forgets a mapping, but not its pieces or attachments, and releases memory that it owns. */
void __acc_discard(Device *device, Mapping *mapping, Queue *queue);
/* The piece gets its own copy of the shape. */
Piece *__acc_add_piece(Device *device, Mapping *mapping, Piece piece);
/* Forgets it, with the attachments that only it held, and its mapping if that is then empty. */
void __acc_remove_piece(Device *device, Piece *piece, Queue *queue);
/* Forgets a mapping with all its pieces, whatever their counts. */
void __acc_forget(Device *device, Mapping *mapping);
void __acc_forget_attachment(Device *device, Attachment *attachment);
void __acc_clear_table(Device *device);
void __acc_print_table(Device *device);

bool __acc_is_managed(const void *address);
/* Puts in the table the chunks of the managed heap that it lacks. */
void __acc_install_chunks(Device *device);

/* Device memory for a range, with `slack` bytes more at each end. It is not yet in the table. */
Mapping __acc_allocate(Device *device, Range host, size_t slack, const char *name);
/*
 * One mapping for all of a range. It takes in the mappings that overlap the range, whose data moves if it must.
 * Null if one of them cannot move.
 */
Mapping *__acc_unite(Device *device, Range host, size_t slack, const char *name);
bool __acc_can_unite(Device *device, Range host);

static inline bool is_referenced(const Piece *piece) {
  Ownership ownership = piece->mapping->ownership;
  return piece->structured + piece->dynamic > 0 || ownership == LENT || ownership == DECLARED || ownership == MANAGED;
}

/* Also for an address outside the mapping, such as an origin. */
static inline char *device_address(const Mapping *mapping, const void *host) {
  return (char *)((uintptr_t)mapping->device.begin + ((uintptr_t)host - (uintptr_t)mapping->host.begin));
}
