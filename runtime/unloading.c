/* What the runtime must let go of, or keep a copy of, since `dlclose` may unload the library that gave it. */
#define _GNU_SOURCE
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "table.h"

/* The linker defines these as the two ends of the image that holds this copy of the runtime. */
extern const char __ehdr_start[] __attribute__((visibility("hidden"))), _end[] __attribute__((visibility("hidden")));
/* Code could not reach the end past 2 GB of static data. */
static const char *volatile image_end = _end;

static void *names;
static bool is_exiting;

static int compare_names(const void *a, const void *b) { return strcmp(a, b); }

const char *__acc_lasting(const char *name) {
  if (!name || (name >= __ehdr_start && name < image_end)) return name;
  const char *const *kept = tfind(name, &names, compare_names);
  if (!kept) kept = tsearch(strcpy(__acc_new(strlen(name) + 1), name), &names, compare_names);
  if (!kept) __acc_fail("out of host memory");
  return *kept;
}

static void note_exit(void) { is_exiting = true; }

void __acc_watch_for_exit(void) {
  static bool is_watching;
  if (!is_watching) atexit(note_exit);
  is_watching = true;
}

void __acc_unload(const void *begin, int64_t size) {
  ENTER(NULL);
  /* A destructor also runs when the program ends, and queued work may then be for variables that are gone. */
  if (is_exiting || __acc_failed) return;
  for (Device *device = __acc_next_started(NULL); device; device = __acc_next_started(device)) {
    __acc_drain(device);
    /* Whatever comes to have these addresses next is not present. */
    for (Mapping *mapping; (mapping = __acc_find(device, begin, size));) __acc_forget(device, mapping);
  }
  __acc_forget_globals(begin, size);
}
