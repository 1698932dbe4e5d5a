/* The private and local variables of the running kernel. They are on its stack, so they end in the order in which they began. */
#include <string.h>

#include "../emulator-memory.h"
#include "sanitizer.h"

/* Those past `count` have ended. They are kept, since the next call of the same routine will want the same again. */
static Area **locals;
static size_t count, made;

Area *__acc_local_at(const void *address) {
  for (size_t i = count; i-- > 0;) {
    if ((size_t)((const char *)address - locals[i]->range.begin) < locals[i]->range.size) return locals[i];
  }
  return NULL;
}

int64_t __acc_mark_locals(void) { return count; }

void __acc_end_locals(int64_t mark) {
  __acc_settle_write();
  while (count > (size_t)mark) locals[--count]->range.size = 0;
}

/* The place of a variable that is made again, as in a loop. Any other that it overlaps has ended. */
static Area *area_for(Range memory) {
  Area *found = NULL;
  for (size_t i = 0; i < count; i++) {
    Range range = locals[i]->range;
    if (range.size > 0 && (memory.begin >= end_of(range) || range.begin >= end_of(memory))) continue;
    locals[i]->range.size = 0;
    if (range.size > 0) found = locals[i];
  }
  if (found) return found;
  if (count == made) {
    locals = __acc_grow(locals, made, sizeof *locals);
    locals[made++] = __acc_new(sizeof(Area));
  }
  return locals[count++];
}

void __acc_begin_local(const char *name, void *address, int64_t size, int64_t owner) {
  if (size <= 0) return;
  __acc_settle_write();
  Range memory = {memset(address, POISON, size), size};
  Area *area = area_for(memory);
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
    Range range = temporaries[(next_temporary - age) % TEMPORARIES];
    if ((size_t)(address - range.begin) < range.size) return true;
  }
  return false;
}
