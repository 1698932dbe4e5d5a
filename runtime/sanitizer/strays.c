/* Device code's accesses that miss the device's data. */
#include "../emulator-memory.h"
#include "sanitizer.h"

static void report_host_memory(const Access *access, const Area *area, bool writes) {
  if (!__acc_is_news(HOST_MEMORY, access->place)) return;
  bool is_present = area && area->kind == PRESENT;
  const char *element = __acc_element_of(access, is_present ? area->name : NULL), *name = __acc_place(access->place)->name;
  Report report = {HOST_MEMORY, access->place, __acc_text("device code %s '%s' in the host's memory", writes ? "writes" : "reads", element)};
  if (is_present) {
    report.other_place = area->place;
    report.note = __acc_text("'%.*s' was put on the device here, but this pointer to it is not attached", VARIABLE(area->name));
    report.fix = "Put what holds the pointer on the device first, and then name the pointer in a data clause or in 'attach'";
  } else {
    report.fix = __acc_text("Name the elements of %s in a data clause; copying a pointer does not copy its target", name ? __acc_text("'%s'", __acc_variable_in(__acc_text(";%s", name + (*name == '*')))) : "the array");
  }
  __acc_report(report);
}

void __acc_report_out_of_bounds(const Access *access, const Shadow *shadow, bool writes) {
  if (!__acc_is_news(OUT_OF_BOUNDS, access->place)) return;
  const Area *host = shadow->host_areas;
  const char *name = host ? host->name : shadow->name, *side = access->address < shadow->memory.begin ? "before the start" : "past the end";
  const char *variable = __acc_variable_at(access->place, name), *whole = __acc_name_length(name) > 0 ? __acc_text("%.*s", VARIABLE(name)) : variable;
  Report report = {OUT_OF_BOUNDS, access->place};
  report.message = __acc_text("the device %s '%s', %s of '%s'", writes ? "writes" : "reads", __acc_element_of(access, name), side, whole);
  if (host) {
    report.other_place = host->place;
    report.note = __acc_text("%zu bytes of it were put on the device here", host->range.size);
    report.fix = __acc_text("Check the subscripts, and the section of '%s' in its data clause", __acc_variable_in(name));
  } else {
    report.fix = __acc_text("Check the subscripts, and the size of '%s', which has %zu bytes", whole, shadow->memory.size);
  }
  __acc_report(report);
}

static void report_freed(const Access *access, const Freed *freed, bool writes) {
  if (!__acc_is_news(DANGLING_DATA, access->place)) return;
  const char *message = __acc_text("the device %s '%s', whose device memory has been freed", writes ? "writes" : "reads", __acc_element_of(access, freed->name));
  __acc_report((Report){DANGLING_DATA, access->place, message, freed->place, "it was freed here", "Free it after its last use"});
}

bool __acc_is_unwatched(const char *address, int flags) {
  if (__acc_emulator_block_around(address)) return false;
  return flags & IS_OF_GLOBAL || __acc_is_temporary(address) || __acc_emulator_may_reach(address);
}

void __acc_reach_outside(const Access *access, const Area *area, bool writes) {
  Range gap;
  const char *block = __acc_emulator_block_around(access->address);
  const Area *near = block ? __acc_area_at(block, &gap) : __acc_local_around(access->address);
  if (near) return __acc_report_out_of_bounds(access, near->shadow, writes);
  if (!area && __acc_is_unwatched(access->address, access->flags)) return;
  const Freed *freed = __acc_emulator_freed_at(access->address);
  if (freed) return report_freed(access, freed, writes);
  report_host_memory(access, area, writes);
}
