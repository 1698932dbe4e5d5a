/* What instrumented code calls for each access. The usual cases are decided here, and the rest in accesses.c. */
#include "../cpu.h"
#include "sanitizer.h"

/* The thread that uses the sanitizer, for as long as only one has. */
static void *only_thread;
static bool has_threads;

void __acc_note_thread(void) {
  has_threads |= only_thread && only_thread != __builtin_thread_pointer();
  only_thread = has_threads ? NULL : __builtin_thread_pointer();
}

static inline bool is_in(Range range, const char *address, size_t size) {
  size_t offset = address - range.begin;
  return offset < range.size && size <= range.size - offset;
}

/* The one cell of an access, if that is in the area which its place last used. */
static inline Cell *usual_cell(const Area *area, const char *address, size_t size, bool is_on_device) {
  size_t offset = area ? address - area->range.begin : 0;
  if (!area || offset >= area->range.size || (area->kind == ON_DEVICE_SIDE) != is_on_device) return NULL;
  if (!is_on_device) offset += area->offset;
  const Shadow *shadow = area->shadow;
  if (size != shadow->cell_size || offset & (size - 1)) return NULL;
  __builtin_assume(shadow->cells);
  return (Cell *)((char *)shadow->cells + offset * shadow->scale);
}

static inline bool is_ordered(uint32_t time) { return time < __acc_clock.settled || time >= __acc_clock.iteration; }

/* The functions for the rarer cases take what a hook does, so that a hook needs no frame. */
#define ACCESS Slot *slot, void *address, int64_t size, int64_t a, int64_t b, int64_t c
#define GIVEN slot, address, size, a, b, c
/* Once an access's one cell is found, that takes the register of its size. */
#define CELL_ACCESS Slot *slot, void *address, Cell *cell, int64_t a, int64_t b, int64_t c
#define CELL_GIVEN slot, address, cell, a, b, c
#define RARE static __attribute__((noinline))

Area *__acc_area_of_access(Slot *slot, const char *address) {
  if (slot->area && is_in(slot->area->range, address, 1)) return slot->area;
  Range gap;
  Area *area = __acc_local_at(address);
  if (!area) area = __acc_area_at(address, &gap);
  /* The hooks leave atomic accesses to `on_device`. */
  if (area && !(slot->flags & IS_ATOMIC)) slot->area = area;
  return area;
}

static void on_device(bool writes, ACCESS) {
  uint32_t place = __acc_place_of_slot(slot);
  Area *area = __acc_area_of_access(slot, address);
  if (size > 0) __acc_device_access(&(Access){place, slot->flags, address, size, {a, b, c}}, area, writes);
}

RARE void read_on_device(ACCESS) { on_device(false, GIVEN); }
RARE void write_on_device(ACCESS) { on_device(true, GIVEN); }

/* The place of an access in a system header is that of the call into it. */
RARE void note_reader_in_library(Slot *slot, Cell *cell) { cell->reader = __acc_place_of_slot(slot); }
RARE void note_writer_in_library(Slot *slot, Cell *cell) { cell->writer = __acc_place_of_slot(slot); }

static inline void note_reader(Slot *slot, Cell *cell) {
  cell->read_time = __acc_clock.now;
  if (slot->flags & IS_IN_LIBRARY) return note_reader_in_library(slot, cell);
  cell->reader = slot->place;
}

static inline void note_writer(Slot *slot, Cell *cell) {
  if (slot->flags & IS_IN_LIBRARY) return note_writer_in_library(slot, cell);
  cell->writer = slot->place;
}

RARE void read_cell(CELL_ACCESS) { (void)cell, on_device(false, slot, address, slot->area->shadow->cell_size, a, b, c); }

/* Of two concurrent reads the earlier is kept. */
RARE void read_again(Slot *slot, Cell *cell) {
  if (!__acc_is_of_earlier_iteration(cell->read_time, slot->area->shadow->owner)) note_reader(slot, cell);
}

void __acc_device_read(ACCESS) {
  Cell *cell = usual_cell(slot->area, address, size, true);
  if (!cell) return read_on_device(GIVEN);
  if (cell->device != FRESH || cell->read_is_atomic || !is_ordered(cell->write_time)) return read_cell(CELL_GIVEN);
  if (cell->read_time < __acc_clock.settled) return note_reader(slot, cell);
  if (cell->read_time < __acc_clock.task) return read_cell(CELL_GIVEN);
  if (cell->read_time < __acc_clock.loop) read_again(slot, cell);
}

static inline bool is_writable(const Cell *cell) { return is_ordered(cell->write_time) && is_ordered(cell->read_time) && !__acc_has_doubt; }

RARE void write_cell(CELL_ACCESS) {
  const Shadow *shadow = slot->area->shadow;
  if (!is_writable(cell) || shadow->host_areas) return on_device(true, slot, address, shadow->cell_size, a, b, c);
  cell->device = FRESH;
  cell->write_is_atomic = false;
  cell->write_time = __acc_clock.now;
  note_writer(slot, cell);
}

void __acc_device_write(ACCESS) {
  Cell *cell = usual_cell(slot->area, address, size, true);
  if (!cell) return write_on_device(GIVEN);
  if (cell->device != FRESH || cell->host != STALE || cell->write_is_atomic || !is_writable(cell)) return write_cell(CELL_GIVEN);
  cell->write_time = __acc_clock.now;
  note_writer(slot, cell);
}

static void on_host(bool writes, ACCESS) {
  /* A host function that device code has called through a pointer has been reported. */
  if (__acc_in_kernel()) return;
  ENTER(NULL);
  __acc_note_thread();
  uint32_t place = __acc_place_of_slot(slot);
  Area *area = __acc_area_at(address, &slot->gap);
  if (area) slot->area = area, slot->gap.size = 0;
  slot->generation = __acc_area_generation;
  __acc_access_range((Access){place, slot->flags, address, size, {a, b, c}}, writes, false);
}

RARE void read_on_host(ACCESS) { on_host(false, GIVEN); }
RARE void write_on_host(ACCESS) { on_host(true, GIVEN); }

static inline bool is_untracked(const Slot *slot, const char *address, size_t size) {
  return slot->generation == __acc_area_generation && is_in(slot->gap, address, size);
}

void __acc_host_read(ACCESS) {
  if (only_thread != __builtin_thread_pointer()) return read_on_host(GIVEN);
  if (is_untracked(slot, address, size)) return;
  Cell *cell = usual_cell(slot->area, address, size, false);
  if (!cell || cell->host != FRESH || slot->area->pending_count > 0) read_on_host(GIVEN);
}

void __acc_host_write(ACCESS) {
  if (only_thread != __builtin_thread_pointer()) return write_on_host(GIVEN);
  if (is_untracked(slot, address, size)) return;
  Cell *cell = usual_cell(slot->area, address, size, false);
  bool changes_nothing = cell && (slot->area->kind == DEPARTED || cell->device == UNWRITTEN || (cell->device == STALE && cell->host == FRESH));
  if (!changes_nothing || slot->area->pending_count > 0) return write_on_host(GIVEN);
  cell->host = FRESH;
  note_writer(slot, cell);
}

void __acc_read_unset(Slot *slot) {
  Access access = __acc_access_at(slot, NULL, 0);
  if (!__acc_is_news(UNWRITTEN_READ, access.place)) return;
  const char *message = __acc_text("the device reads '%s', which nothing has written", __acc_element_of(&access, NULL));
  __acc_report((Report){UNWRITTEN_READ, access.place, message, .fix = "Set it first; a 'private' copy has no value, unlike a 'firstprivate' one"});
}

static Slot *indirect_call;

void __acc_call_indirectly(Slot *slot) { indirect_call = slot; }

void __acc_enter_host_function(Slot *slot) {
  if (!indirect_call || !__acc_in_kernel()) return;
  Access call = __acc_access_at(indirect_call, NULL, 0), function = __acc_access_at(slot, NULL, 0);
  indirect_call = NULL;
  if (!__acc_is_news(HOST_MEMORY, call.place)) return;
  const char *name = __acc_element_of(&function, NULL);
  const char *message = __acc_text("device code calls through '%s', which holds the host's address of '%s'", __acc_element_of(&call, NULL), name);
  __acc_report((Report){HOST_MEMORY, call.place, message, .fix = __acc_text("Call '%s' by name, or take its address in device code", name)});
}
