/*
 * The private and local variables of the running kernel. They end in the order in which they began. Each is moved from the stack
 * into a room with wide margins, so that a subscript which is out of bounds harms nothing, and says which variable it has missed.
 */
#include "../emulator-memory.h"
#include "sanitizer.h"

#include <string.h>
#include <sys/mman.h>

/* A variable keeps its address modulo this, and so its alignment. */
enum { MARGIN = FENCE, ALIGNMENT = 1 << 16 };

typedef struct {
  Area area;
  /* Where the compiler put it, and where it is. Pages of a room that nothing touches cost nothing. */
  char *origin;
  Range room;
} Local;

/* Those past `count` have ended. They are kept, since the next call of the same routine will want the same again. */
static Local **locals;
static size_t count, made;

static bool holds(Range range, const char *address) { return (size_t)(address - range.begin) < range.size; }

Area *__acc_local_at(const void *address) {
  for (size_t i = count; i-- > 0;) {
    if (holds(locals[i]->area.range, address)) return &locals[i]->area;
  }
  return NULL;
}

Area *__acc_local_around(const void *address) {
  for (size_t i = count; i-- > 0;) {
    if (locals[i]->area.range.size > 0 && holds(locals[i]->room, address)) return &locals[i]->area;
  }
  return NULL;
}

int64_t __acc_mark_locals(void) { return count; }

void __acc_end_locals(int64_t mark) {
  __acc_settle_write();
  while (count > (size_t)mark) locals[--count]->area.range.size = 0;
}

/* The record of a variable that is made again, as in a loop. Any other whose origin it overlaps has ended. */
static Local *local_for(Range origin) {
  Local *found = NULL;
  for (size_t i = 0; i < count; i++) {
    Local *local = locals[i];
    size_t size = local->area.range.size;
    if (size == 0 || origin.begin >= local->origin + size || local->origin >= end_of(origin)) continue;
    local->area.range.size = 0;
    found = local;
  }
  if (found) return found;
  if (count == made) {
    locals = __acc_grow(locals, made, sizeof *locals);
    locals[made++] = __acc_new(sizeof(Local));
  }
  return locals[count++];
}

static char *place_in_room(Local *local, size_t size) {
  size_t needed = size + ALIGNMENT + 2 * MARGIN;
  if (local->room.size < needed) {
    if (local->room.begin) munmap(local->room.begin, local->room.size);
    local->room = (Range){__acc_emulator_reserve(needed + size), needed + size};
    if (!local->room.begin || mprotect(local->room.begin, local->room.size, PROT_READ | PROT_WRITE)) __acc_fail("out of host memory");
  }
  char *lowest = local->room.begin + MARGIN;
  return lowest + ((uintptr_t)local->origin - (uintptr_t)lowest) % ALIGNMENT;
}

void *__acc_begin_local(const char *name, void *origin, int64_t size, int64_t owner) {
  if (size <= 0 || !origin) return origin;
  __acc_settle_write();
  Local *local = local_for((Range){origin, size});
  local->origin = origin;
  Range memory = {memset(place_in_room(local, size), POISON, size), size};
  Area *area = &local->area;
  Cell unwritten = {.device = UNWRITTEN};
  if (area->shadow && area->shadow->memory.size == memory.size) {
    for (size_t i = memory.size >> area->shadow->shift; i-- > 0;) area->shadow->cells[i] = unwritten;
  } else {
    if (area->shadow) __acc_free_shadow(area->shadow);
    area->shadow = __acc_new_shadow(memory, unwritten, name);
  }
  area->range = area->shadow->memory = memory;
  area->shadow->name = name;
  area->shadow->owner = owner;
  return memory.begin;
}

/* A statement has only a few temporary arrays, and they end with it. */
enum { TEMPORARIES = 64 };
static Range temporaries[TEMPORARIES];
static size_t next_temporary;

void __acc_note_temporary(const Descriptor *array) {
  if (!array) return;
  size_t size = array->element_size;
  for (int d = 0; d < array->rank; d++) size *= array->dimensions[d].extent;
  temporaries[next_temporary++ % TEMPORARIES] = (Range){array->base, size};
}

bool __acc_is_temporary(const char *address) {
  for (size_t age = 1; age <= TEMPORARIES; age++) {
    if (holds(temporaries[(next_temporary - age) % TEMPORARIES], address)) return true;
  }
  return false;
}
