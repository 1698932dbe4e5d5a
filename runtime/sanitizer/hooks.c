/* What instrumented code calls for each access. The usual cases are decided here, and the rest in accesses.c. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>

#include "../cpu.h"
#include "sanitizer.h"

enum { SLOTS = 1 << 12 };

/* What one access in the source touched last. Without an area, it was in the gap. */
typedef struct {
  const char *text;
  Area *area;
  uint32_t place;
  int flags;
  Range gap;
  uint64_t generation;
} Slot;

static Slot slots[SLOTS];
static Area nowhere;
/* The thread that uses the sanitizer, for as long as only one has. */
static void *only_thread;
static bool has_threads;

void __acc_note_thread(void) {
  has_threads |= only_thread && only_thread != __builtin_thread_pointer();
  only_thread = has_threads ? NULL : __builtin_thread_pointer();
}

static inline Slot *slot_for(const char *text) { return &slots[((uintptr_t)text >> 2) % SLOTS]; }

static Slot *claim_slot(const char *text) {
  Slot *slot = slot_for(text);
  if (slot->text == text) return slot;
  uint32_t place = __acc_place_of_access(text);
  *slot = (Slot){text, &nowhere, place, __acc_place(place)->flags};
  return slot;
}

static Access access_at(const char *text, void *address, size_t size) {
  Slot *slot = claim_slot(text);
  return (Access){slot->place, slot->flags, address, size};
}

static inline bool is_in(Range range, const char *address, size_t size) {
  size_t offset = address - range.begin;
  return offset < range.size && size <= range.size - offset;
}

/* The one cell of an access, if that is in the area which its place last used. */
static inline Cell *usual_cell(const Slot *slot, const char *text, const char *address, size_t size, int kind) {
  if (slot->text != text) return NULL;
  const Area *area = slot->area;
  size_t offset = address - area->range.begin;
  if (offset >= area->range.size || (int)area->kind != kind) return NULL;
  offset += area->offset;
  int shift = area->shadow->shift;
  return size == 1u << shift && (offset & (size - 1)) == 0 ? area->shadow->cells + (offset >> shift) : NULL;
}

static inline bool is_ordered(uint32_t time) { return time - __acc_clock.settled >= __acc_clock.iteration - __acc_clock.settled; }

static __attribute__((noinline)) void on_device(bool writes, const char *text, char *address, size_t size, const int64_t subscripts[3]) {
  Slot *slot = claim_slot(text);
  Range gap;
  Area *area = is_in(slot->area->range, address, 1) ? slot->area : __acc_local_at(address);
  if (!area) area = __acc_area_at(address, &gap);
  if (area) slot->area = area;
  if (size > 0) __acc_device_access(&(Access){slot->place, slot->flags, address, size, {subscripts[0], subscripts[1], subscripts[2]}}, area, writes);
}

void __acc_device_read(const char *text, void *address, int64_t size, int64_t a, int64_t b, int64_t c) {
  Slot *slot = slot_for(text);
  Cell *cell = usual_cell(slot, text, address, size, ON_DEVICE_SIDE);
  if (cell && cell->device == FRESH && is_ordered(cell->write_time) && !(slot->flags & IS_ATOMIC) && !cell->read_is_atomic) {
    if (cell->read_time >= __acc_clock.loop) return;
    if (cell->read_time < __acc_clock.settled) {
      cell->read_time = __acc_clock.now;
      cell->reader = slot->place;
      return;
    }
  }
  on_device(false, text, address, size, (int64_t[]){a, b, c});
}

void __acc_device_write(const char *text, void *address, int64_t size, int64_t a, int64_t b, int64_t c) {
  Slot *slot = slot_for(text);
  Cell *cell = usual_cell(slot, text, address, size, ON_DEVICE_SIDE);
  bool changes_nothing = cell && (slot->area->shadow->host_areas ? cell->device == FRESH && cell->host == STALE : true);
  if (!changes_nothing || !is_ordered(cell->write_time) || !is_ordered(cell->read_time) || __acc_has_doubt) {
    return on_device(true, text, address, size, (int64_t[]){a, b, c});
  }
  cell->write_time = __acc_clock.now;
  cell->writer = slot->place;
  cell->device = FRESH;
  cell->write_is_atomic = slot->flags & IS_ATOMIC;
}

static __attribute__((noinline)) void on_host(bool writes, const char *text, char *address, size_t size, const int64_t subscripts[3]) {
  /* A host function that device code has called through a pointer has been reported. */
  if (__acc_in_kernel()) return;
  ENTER(NULL);
  __acc_note_thread();
  Slot *slot = claim_slot(text);
  Area *area = __acc_area_at(address, &slot->gap);
  if (area) slot->area = area, slot->gap.size = 0;
  slot->generation = __acc_area_generation;
  __acc_access_range((Access){slot->place, slot->flags, address, size, {subscripts[0], subscripts[1], subscripts[2]}}, writes, false);
}

static inline bool is_untracked(const Slot *slot, const char *text, const char *address, size_t size) {
  return slot->text == text && slot->generation == __acc_area_generation && is_in(slot->gap, address, size);
}

void __acc_host_read(const char *text, void *address, int64_t size, int64_t a, int64_t b, int64_t c) {
  Slot *slot = slot_for(text);
  if (only_thread == __builtin_thread_pointer()) {
    if (is_untracked(slot, text, address, size)) return;
    Cell *cell = usual_cell(slot, text, address, size, slot->text == text && slot->area->kind == DEPARTED ? DEPARTED : PRESENT);
    if (cell && cell->host == FRESH && slot->area->pending_count == 0) return;
  }
  on_host(false, text, address, size, (int64_t[]){a, b, c});
}

void __acc_host_write(const char *text, void *address, int64_t size, int64_t a, int64_t b, int64_t c) {
  Slot *slot = slot_for(text);
  if (only_thread == __builtin_thread_pointer()) {
    if (is_untracked(slot, text, address, size)) return;
    bool has_departed = slot->text == text && slot->area->kind == DEPARTED;
    Cell *cell = usual_cell(slot, text, address, size, has_departed ? DEPARTED : PRESENT);
    if (cell && slot->area->pending_count == 0 && (has_departed || cell->device == UNWRITTEN || (cell->device == STALE && cell->host == FRESH))) {
      cell->host = FRESH;
      cell->writer = slot->place;
      return;
    }
  }
  on_host(true, text, address, size, (int64_t[]){a, b, c});
}

typedef struct {
  Access access;
  bool writes;
} Runs;

static bool check_run(Range run, void *context) {
  Runs *runs = context;
  runs->access.address = run.begin;
  runs->access.size = run.size;
  __acc_access_range(runs->access, runs->writes, __acc_in_kernel());
  return true;
}

void __acc_check_described(const char *text, const Descriptor *array, int64_t writes) {
  if (!array || !array->base) return;
  ENTER(NULL);
  __acc_note_thread();
  Operands list = {0};
  __acc_add_operand(&list, (void **)&array, (void *)array, 0, MAP_DESCRIPTOR, ";", NULL);
  const Shape *shape = &list.items->shape;
  if (__acc_in_kernel() || __acc_area_meeting(shape->hull)) __acc_for_each_run(shape, check_run, &(Runs){access_at(text, NULL, 0), writes});
  __acc_free_operands(&list);
}

/* The bytes of one item of an MPI datatype, or zero if it has gaps. A handle is a pointer or an `int`, and fits a word either way. */
static size_t size_of_datatype(intptr_t datatype, bool is_fortran) {
  intptr_t (*from_fortran)(int) = dlsym(RTLD_DEFAULT, "PMPI_Type_f2c");
  int (*size_of)(intptr_t, int *) = dlsym(RTLD_DEFAULT, "PMPI_Type_size");
  int (*extent_of)(intptr_t, intptr_t *, intptr_t *) = dlsym(RTLD_DEFAULT, "PMPI_Type_get_true_extent");
  if (is_fortran && from_fortran) datatype = from_fortran(datatype);
  int size;
  intptr_t lower, extent;
  return size_of && extent_of && !size_of(datatype, &size) && !extent_of(datatype, &lower, &extent) && lower == 0 && extent == size ? size : 0;
}

/* MPI may be given device memory, which it then uses as a synchronous kernel would. */
void __acc_check_message(const char *text, void *buffer, int64_t count, int64_t datatype, int64_t writes) {
  ENTER(NULL);
  __acc_note_thread();
  Range gap;
  const Area *area = count > 0 ? __acc_area_at(buffer, &gap) : NULL;
  if (!area) return;
  Access access = access_at(text, buffer, 0);
  access.size = count * size_of_datatype(datatype, access.flags & IS_FORTRAN);
  bool is_on_device = area->kind == ON_DEVICE_SIDE;
  if (is_on_device) __acc_begin_task(NULL);
  __acc_access_range(access, writes, is_on_device);
  if (is_on_device) __acc_end_task();
}

void __acc_read_unset(const char *text) {
  Access access = access_at(text, NULL, 0);
  if (!__acc_is_news(UNWRITTEN_READ, access.place)) return;
  const char *message = __acc_text("the device reads '%s', which nothing has written", __acc_element_of(&access, NULL));
  __acc_report((Report){UNWRITTEN_READ, access.place, message, .fix = "Set it first; a 'private' copy has no value, unlike a 'firstprivate' one"});
}

static const char *indirect_call;

void __acc_call_indirectly(const char *text) { indirect_call = text; }

void __acc_enter_host_function(const char *text) {
  if (!indirect_call || !__acc_in_kernel()) return;
  Access call = access_at(indirect_call, NULL, 0), function = access_at(text, NULL, 0);
  indirect_call = NULL;
  if (!__acc_is_news(HOST_MEMORY, call.place)) return;
  const char *name = __acc_element_of(&function, NULL);
  const char *message = __acc_text("device code calls through '%s', which holds the host's address of '%s'", __acc_element_of(&call, NULL), name);
  __acc_report((Report){HOST_MEMORY, call.place, message, .fix = __acc_text("Call '%s' by name, or take its address in device code", name)});
}
