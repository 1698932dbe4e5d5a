/* The buffers of libraries that were built without the sanitizer. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "sanitizer.h"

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
void __acc_check_message(Slot *slot, void *buffer, int64_t count, int64_t datatype, int64_t writes) {
  ENTER(NULL);
  __acc_note_thread();
  Range gap;
  const Area *area = count > 0 ? __acc_area_at(buffer, &gap) : NULL;
  if (!area) return;
  Access access = __acc_access_at(slot, buffer, 0);
  size_t item_size = size_of_datatype(datatype, access.flags & IS_FORTRAN);
  access.size = count * item_size;
  /* Bytes may be those of structures. */
  if (item_size == 1) access.flags |= IS_AGGREGATE;
  bool is_on_device = area->kind == ON_DEVICE_SIDE;
  if (is_on_device) __acc_begin_task(NULL);
  __acc_access_range(access, writes, is_on_device);
  if (is_on_device) __acc_end_task();
}

/* The bytes that a call may write, as they were before it. */
static _Thread_local struct Watch {
  Slot *slot;
  Range bytes;
  char *before;
} *watches;
static _Thread_local size_t watch_count;

/* Only what is tracked of the bytes is watched. They must start in it. */
static void watch(Slot *slot, Range bytes) {
  Range gap;
  const Area *area = __acc_area_at(bytes.begin, &gap);
  if (!area) return;
  size_t rest = end_of(area->range) - bytes.begin, size = rest < bytes.size ? rest : bytes.size;
  watches = __acc_grow(watches, watch_count, sizeof *watches);
  watches[watch_count++] = (struct Watch){slot, {bytes.begin, size}, memcpy(__acc_new(size), bytes.begin, size)};
}

/* The buffer's length is not known, and a call for each element of a long array must not copy all the rest. */
void __acc_watch_buffer(Slot *slot, void *buffer) {
  enum { WATCHED_BYTES = 1024 };
  ENTER(NULL);
  __acc_note_thread();
  watch(slot, (Range){buffer, WATCHED_BYTES});
}

/* A group, as Flang's runtime takes it. */
struct Namelist {
  const char *name;
  size_t count;
  const struct {
    const char *name;
    const Descriptor *variable;
  } *items;
};

void __acc_check_namelist(Slot *slot, const struct Namelist *group, int64_t writes) {
  ENTER(NULL);
  __acc_note_thread();
  for (size_t i = 0; i < group->count; i++) {
    const Descriptor *variable = group->items[i].variable;
    if (!writes) __acc_check_described(slot, variable, false);
    Range rest = writes ? __acc_hull_of(variable) : (Range){0};
    for (const Area *area; (area = __acc_area_meeting(rest));) {
      char *begin = area->range.begin > rest.begin ? area->range.begin : rest.begin;
      watch(slot, (Range){begin, end_of(rest) - begin});
      rest = (Range){end_of(area->range), end_of(area->range) < end_of(rest) ? end_of(rest) - end_of(area->range) : 0};
    }
  }
}

static void note_changes(const struct Watch *watch) {
  Range gap;
  Area *area = __acc_area_at(watch->bytes.begin, &gap);
  if (!area) return;
  size_t offset = area->offset + (watch->bytes.begin - area->range.begin);
  __acc_cells_of(area->shadow, offset, watch->bytes.size);
  size_t step = area->shadow->cell_size;
  for (size_t at = 0; at < watch->bytes.size; at += step) {
    char *address = watch->bytes.begin + at;
    if (__acc_differ(address, watch->before + at, step)) __acc_access_range(__acc_access_at(watch->slot, address, step), true, false);
  }
}

void __acc_end_watches(void) {
  ENTER(NULL);
  for (size_t at = 0; at < watch_count; at++) {
    note_changes(&watches[at]);
    free(watches[at].before);
  }
  free(watches);
  watches = NULL;
  watch_count = 0;
}
