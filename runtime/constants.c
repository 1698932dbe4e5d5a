/* The program's read-only memory. A constant may be passed where a variable is copied back, and cannot have changed. */
#define _GNU_SOURCE
#include <link.h>
#include <search.h>
#include <stdlib.h>

#include "operand.h"

static void *segments;
/* How many libraries had been loaded or unloaded when `segments` was made. */
static unsigned long long changes;

static int count_changes(struct dl_phdr_info *object, size_t size, void *count) {
  (void)size;
  *(unsigned long long *)count = object->dlpi_adds + object->dlpi_subs;
  return 1;
}

static int note_segments(struct dl_phdr_info *object, size_t size, void *context) {
  (void)size, (void)context;
  for (const ElfW(Phdr) *header = object->dlpi_phdr; header < object->dlpi_phdr + object->dlpi_phnum; header++) {
    if (header->p_type != PT_GNU_RELRO && (header->p_type != PT_LOAD || header->p_flags & PF_W)) continue;
    Range *segment = __acc_new(sizeof *segment);
    *segment = (Range){(char *)(object->dlpi_addr + header->p_vaddr), header->p_memsz};
    void **node = tsearch(segment, &segments, __acc_compare_ranges);
    if (!node || *node != segment) free(segment);
  }
  return 0;
}

bool __acc_is_constant(const void *address) {
  unsigned long long now = 0;
  dl_iterate_phdr(count_changes, &now);
  if (!segments || now != changes) {
    tdestroy(segments, free);
    segments = NULL;
    changes = now;
    dl_iterate_phdr(note_segments, NULL);
  }
  return __acc_find_range(&segments, address, 0);
}
