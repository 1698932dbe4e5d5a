/*
 * A short way for the rows of `a[0:n][0:m]`, whose number would otherwise set the cost of each construct that names them.
 * A structured directive that finds them as an earlier one left them borrows the counts that already hold them. Only `exit data`,
 * its kin and other threads can take those away before it ends, so it is given counts of its own before any of those acts.
 */
#include <stdlib.h>
#include <string.h>

#include "operand.h"

enum { MOST_KNOWN = 64 };

/* Some of a section's pointers, which lie together, and what they held. */
typedef struct {
  Range place;
  char *values;
} Run;

/* A section whose rows were all present and attached when `__acc_detachments` was `stamp`. */
typedef struct {
  Device *device;
  Section *section;
  uint64_t stamp;
  Run *runs;
  size_t run_count;
} Known;

typedef struct Loan {
  struct Loan *next;
  Device *device;
  const void *thread;
  /* The operand's place in its call, which the `end` call has too. */
  void **base;
  const char *name;
  Section *section;
} Loan;

static Known known[MOST_KNOWN];
static Loan *loans;
static _Thread_local char this_thread;

static size_t size_of(const Section *section) { return sizeof *section + section->rank * sizeof(Dimension); }
static Section *copy_of(const Section *section) { return memcpy(__acc_new(size_of(section)), section, size_of(section)); }

/* The section of an operand that has rows, if its only action on present data is to change counts. */
static const Section *section_with_rows(const Call *call, int position) {
  const int64_t plain = MAP_TO | MAP_FROM | MAP_THROUGH_POINTER | MAP_RETURN | MAP_IMPLICIT | MAP_PRESENT | MAP_HOLD | MAP_ZERO;
  const Section *section = call->sections ? call->sections[position] : NULL;
  if (!section || call->types[position] & ~plain || !(call->types[position] & MAP_HOLD)) return NULL;
  for (int d = 0; d < section->rank - 1; d++) {
    if (section->dimensions[d].indirect) return section;
  }
  return NULL;
}

/* The first operand is the outermost array of pointers, and the others are what that leads to. */
static Operands operands_in(const Section *section, const char *name) {
  Operands list = {0};
  __acc_add_operand(&list, &(void *){section->origin}, NULL, 0, MAP_HOLD | MAP_PRESENT, name, section);
  return list;
}

static Known *find_known(Device *device, const Section *section) {
  for (Known *each = known; each < known + MOST_KNOWN; each++) {
    if (each->device != device || each->section->origin != section->origin || each->section->rank != section->rank) continue;
    if (memcmp(each->section, section, size_of(section)) == 0) return each;
  }
  return NULL;
}

/* Outer pointers come first, so none is read from memory that the section no longer reaches. */
static bool is_unchanged(const Known *entry) {
  if (!entry || entry->stamp != __acc_detachments) return false;
  for (const Run *run = entry->runs; run < entry->runs + entry->run_count; run++) {
    if (memcmp(run->place.begin, run->values, run->place.size) != 0) return false;
  }
  return true;
}

static void note_pointers(Known *entry) {
  Operands list = operands_in(entry->section, NULL);
  for (size_t i = 1; i < list.count; i++) {
    Range pointer = list.items[i].pointer, *last = entry->run_count ? &entry->runs[entry->run_count - 1].place : NULL;
    if (last && end_of(*last) == pointer.begin) {
      last->size += pointer.size;
      continue;
    }
    entry->runs = __acc_grow(entry->runs, entry->run_count, sizeof *entry->runs);
    entry->runs[entry->run_count++].place = pointer;
  }
  for (Run *run = entry->runs; run < entry->runs + entry->run_count; run++) {
    run->values = memcpy(__acc_new(run->place.size), run->place.begin, run->place.size);
  }
  __acc_free_operands(&list);
}

void __acc_remember_rows(Device *device, const Call *call, int position) {
  static unsigned oldest;
  const Section *section = section_with_rows(call, position);
  if (!section) return;
  Known *entry = find_known(device, section);
  if (!entry) entry = &known[oldest++ % MOST_KNOWN];
  for (size_t i = 0; i < entry->run_count; i++) free(entry->runs[i].values);
  free(entry->runs);
  free(entry->section);
  *entry = (Known){device, copy_of(section), __acc_detachments};
  note_pointers(entry);
}

bool __acc_borrow_rows(Device *device, const Call *call, int position) {
  const Section *section = section_with_rows(call, position);
  if (!section || !is_unchanged(find_known(device, section))) return false;
  Loan *loan = __acc_new(sizeof *loan);
  *loan = (Loan){loans, device, &this_thread, &call->bases[position], __acc_lasting(call->names[position]), copy_of(section)};
  loans = loan;
  return true;
}

static void end_loan(Loan **link) {
  Loan *loan = *link;
  *link = loan->next;
  free(loan->section);
  free(loan);
}

bool __acc_return_rows(Device *device, const Call *call, int position) {
  for (Loan **link = &loans; *link; link = &(*link)->next) {
    if ((*link)->device == device && (*link)->base == &call->bases[position]) return end_loan(link), true;
  }
  return false;
}

void __acc_call_in_loans(Device *device, bool is_structured, Queue *queue) {
  for (Loan **link = &loans; *link;) {
    if ((*link)->device != device || (is_structured && (*link)->thread == &this_thread)) {
      link = &(*link)->next;
      continue;
    }
    Operands list = operands_in((*link)->section, (*link)->name);
    end_loan(link);
    free(list.items->shape.levels);
    memmove(list.items, list.items + 1, --list.count * sizeof *list.items);
    __acc_enter_data(device, &list, queue);
    __acc_free_operands(&list);
    link = &loans;
  }
}
