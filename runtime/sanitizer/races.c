/* Finds and reports the accesses that nothing orders. */
#include <string.h>

#include "../cpu.h"
#include "sanitizer.h"

const char *__acc_queue_text(const Queue *queue) {
  if (!queue) return "synchronous work";
  int64_t number = __acc_number_of_queue(queue);
  return number < 0 ? "the default queue" : __acc_text("queue %ld", number);
}

const char *__acc_advice_to_wait(const Queue *queue) {
  int64_t number = __acc_number_of_queue(queue);
  return number < 0 ? "Add 'wait' before this" : __acc_text("Add 'wait(%ld)' before this", number);
}

typedef struct {
  Access access;
  const char *name;
  Rivals rivals;
  uint32_t earlier;
  bool writes, earlier_wrote;
  /* Whether the kernel has read the element, as it would that of a scratch array. */
  bool was_read;
} Race;

static const char *advice_for(const Race *race, const char *variable) {
  bool was_update = race->earlier == race->access.place || __acc_place(race->earlier)->flags & IS_UPDATE;
  if (race->access.flags & IS_UPDATE && was_update) return __acc_text("Make the update of '%s' 'atomic', or accumulate with a 'reduction' clause", variable);
  if (!race->writes || !race->earlier_wrote) return "If the iterations depend on each other, make the loop 'seq'; if two loops do, give each its own construct";
  if (!race->was_read) return __acc_text("Give each iteration a part of '%s' that it alone writes; if the last value must stay, make the loop 'seq'", variable);
  /* A clause takes neither a member nor what a pointer points to. */
  bool is_variable = !strpbrk(variable, "*.%>") && strcmp(__acc_variable_in(race->name), "this");
  if (!is_variable) return __acc_text("If each iteration needs its own '%s', use a variable that is private to the loop", variable);
  return __acc_text("If each iteration needs its own '%s', add 'private(%s)' to the loop", variable, variable);
}

static void report_race(const Race *race) {
  const Rivals *rivals = &race->rivals;
  if (!__acc_is_news(rivals->earlier_queue ? QUEUE_RACE : RACE, race->access.place)) return;
  const char *element = __acc_element_of(&race->access, race->name), *variable = __acc_variable_at(race->access.place, race->name);
  const char *verb = race->writes ? "writes" : "reads", *earlier_verb = race->earlier_wrote ? "writes" : "reads";
  Report report = {RACE, race->access.place, .other_place = race->earlier, .data = race->name};
  if (rivals->earlier_queue) {
    const char *other = __acc_queue_text(rivals->earlier_queue);
    report.rule = QUEUE_RACE;
    report.message = __acc_text("%s %s '%s' while %s %s it, and nothing orders them", __acc_queue_text(rivals->queue), verb, element, other, earlier_verb);
    report.note = __acc_text("%s %s '%s' here", other, earlier_verb, __acc_variable_at(race->earlier, race->name));
    report.fix = __acc_advice_to_wait(rivals->earlier_queue);
    return __acc_report(report);
  }
  const char *actor = rivals->level == LEVEL_GANG ? "gang" : rivals->level == LEVEL_WORKER ? "worker" : "vector lane";
  report.message = __acc_text("one %s %s '%s' while another %s it", actor, verb, element, earlier_verb);
  report.note = __acc_text("the other %s %s it here", actor, earlier_verb);
  report.fix = advice_for(race, variable);
  __acc_report(report);
}

/* A write that leaves the value as it was is no race, and only the next access can tell. */
static struct {
  Race race;
  const char *address;
  char before[8];
  size_t size;
} doubtful;
bool __acc_has_doubt;

void __acc_settle_write(void) {
  if (__acc_has_doubt && __acc_differ(doubtful.address, doubtful.before, doubtful.size)) report_race(&doubtful.race);
  __acc_has_doubt = false;
}

static bool is_rival(uint32_t time, const Shadow *shadow, Rivals *rivals) {
  return time >= __acc_clock.settled && time < __acc_clock.iteration && __acc_is_concurrent(time, shadow->owner, rivals);
}

static void note_race(const Access *access, const Shadow *shadow, const Cell *cell, Rivals rivals, bool writes, bool earlier_wrote) {
  size_t offset = (cell - shadow->cells) << shadow->shift;
  uint32_t earlier = earlier_wrote ? cell->writer : cell->reader;
  const Place *place = __acc_place(access->place);
  if (place->reported >> (rivals.earlier_queue ? QUEUE_RACE : RACE) & 1) return;
  Race race = {*access, __acc_name_of_byte(shadow, offset), rivals, earlier, writes, earlier_wrote, cell->read_time >= __acc_clock.task};
  if (!writes || !__acc_in_kernel()) return report_race(&race);
  if (__acc_has_doubt) return;
  __acc_has_doubt = true;
  doubtful.race = race;
  doubtful.address = shadow->memory.begin + offset;
  memcpy(doubtful.before, doubtful.address, doubtful.size = 1 << shadow->shift);
}

void __acc_order_access(const Access *access, Shadow *shadow, Cell *cell, bool writes) {
  bool is_atomic = access->flags & IS_ATOMIC;
  Rivals rivals;
  bool meets_write = is_rival(cell->write_time, shadow, &rivals);
  bool races_write = meets_write && !(is_atomic && cell->write_is_atomic);
  if (races_write) note_race(access, shadow, cell, rivals, writes, true);
  bool meets_read = is_rival(cell->read_time, shadow, &rivals);
  if (writes && meets_read && !races_write && !(is_atomic && cell->read_is_atomic)) note_race(access, shadow, cell, rivals, true, false);
  if (writes) {
    cell->write_time = __acc_clock.now;
    cell->write_is_atomic = is_atomic;
  } else if (!meets_read || (cell->read_is_atomic && !is_atomic)) {
    /* Of two concurrent reads the earlier is kept, since whatever races with the later races with it too. */
    cell->read_time = __acc_clock.now;
    cell->reader = access->place;
    cell->read_is_atomic = is_atomic;
  }
}

void __acc_check_pending(const Access *access, Area *area, bool writes, const Queue *queue) {
  size_t kept = 0;
  for (size_t i = 0; i < area->pending_count; i++) {
    Pending pending = area->pending[i];
    if (__acc_is_ordered_after(NULL, pending.queue, pending.time)) continue;
    area->pending[kept++] = pending;
    bool meets = access->address < end_of(pending.host) && pending.host.begin < access->address + access->size;
    if (!meets || !(writes || pending.writes) || __acc_is_ordered_after(queue, pending.queue, pending.time)) continue;
    if (!__acc_is_news(QUEUE_RACE, access->place)) continue;
    const char *action = pending.writes ? "copies it from the device" : "copies it to the device";
    Report report = {QUEUE_RACE, access->place, .other_place = pending.place, .fix = __acc_advice_to_wait(pending.queue), .data = area->name};
    report.message = __acc_text("%s %s '%s' while %s %s", queue ? __acc_queue_text(queue) : "the host", writes ? "writes" : "reads",
                                __acc_element_of(access, area->name), __acc_queue_text(pending.queue), action);
    report.note = __acc_text("the transfer of '%.*s' was queued here", VARIABLE(area->name));
    __acc_report(report);
  }
  area->pending_count = kept;
}
