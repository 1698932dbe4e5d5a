/* Times each directive, kernel, transfer and wait. */
#define _GNU_SOURCE
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "profile.h"

enum { MOST_SPANS = 2000000, MOST_DEPTH = 8 };

static void *by_place;
static Directive **directives;
static size_t directive_count;
static bool wants_timeline;

/* The spans that are yet to be added to their directives, the oldest first; and those that have been, for the timeline. */
static Span *unfinished, **last_unfinished = &unfinished, *finished;
static size_t finished_count;

static _Thread_local Span *open_spans[MOST_DEPTH];
static _Thread_local int depth;
static _Thread_local uint64_t hash_before_download;

static int compare(const void *a, const void *b) {
  const Directive *left = a, *right = b;
  if (left->file != right->file) return left->file < right->file ? -1 : 1;
  return left->line != right->line ? left->line - right->line : (int)left->construct - (int)right->construct;
}

static Directive *directive_of(const acc_callback_info *common, const acc_event_info *info) {
  Directive key = {common->src_file, common->line_no, info->other_event.parent_construct}, **known = tfind(&key, &by_place, compare);
  if (known) return *known;
  Directive *made = memcpy(__acc_new(sizeof key), &key, sizeof key);
  tsearch(made, &by_place, compare);
  directives = __acc_grow(directives, directive_count, sizeof *directives);
  return directives[directive_count++] = made;
}

/* With `all`, it drops the spans whose work never ran. */
static void add_up(bool all) {
  while (unfinished && (all || unfinished->end > 0)) {
    Span *span = unfinished;
    if (!(unfinished = span->next)) last_unfinished = &unfinished;
    int64_t time = span->end > 0 ? span->end - span->begin : 0;
    if (span->activity == ACTIVITIES) span->directive->host_time += time;
    else span->directive->time[span->activity] += time;
    if (wants_timeline && span->end > 0 && finished_count++ < MOST_SPANS) span->next = finished, finished = span;
    else if (span->end > 0) free(span);
  }
}

static Activity activity_of(acc_event_t start) {
  if (start == acc_ev_enqueue_launch_start) return KERNEL;
  if (start == acc_ev_enqueue_upload_start) return UPLOAD;
  if (start == acc_ev_enqueue_download_start) return DOWNLOAD;
  return start == acc_ev_wait_start ? WAIT : ACTIVITIES;
}

static void stamp(const Span *span, _Atomic int64_t *time) {
  const Driver *driver = __acc_event_device->driver;
  if (span->activity < WAIT && driver->stamp) driver->stamp(__acc_event->queue, time);
  else *time = __acc_nanoseconds();
}

static void note_waste(const Span *span) {
  Waste *waste = span->directive->waste;
  while (waste && (waste->variable != span->variable || waste->activity != span->activity)) waste = waste->next;
  if (!waste) {
    waste = __acc_new(sizeof *waste);
    *waste = (Waste){span->directive->waste, span->variable, span->activity};
    span->directive->waste = waste;
  }
  waste->count++;
  waste->bytes += span->bytes;
}

static void begin(acc_callback_info *common, acc_event_info *info, acc_api_info *api) {
  (void)api;
  Activity activity = activity_of(common->event_type);
  /* A compute construct's data actions are a part of it. */
  bool is_inner = activity == ACTIVITIES && depth > 0;
  if (depth++ >= MOST_DEPTH) return;
  Span *span = open_spans[depth - 1] = is_inner ? NULL : __acc_new(sizeof *span);
  if (!span) return;
  Directive *directive = directive_of(common, info);
  bool moves = activity == UPLOAD || activity == DOWNLOAD;
  *span = (Span){NULL, directive, activity, moves ? info->data_event.var_name : NULL, moves ? info->data_event.bytes : 0, common->device_number, common->thread_id, common->async};
  bool ends_region = common->event_type == acc_ev_exit_data_start && directive->construct != acc_construct_exit_data && directive->construct != acc_construct_runtime_api;
  directive->calls += depth == 1 && !ends_region && !__acc_event->is_further;
  if (moves) directive->bytes[activity] += span->bytes;
  bool is_whole = moves && __acc_event->host;
  if (is_whole && activity == UPLOAD && __acc_is_repeated_upload(__acc_event, directive->construct == acc_construct_update)) note_waste(span);
  if (is_whole && activity == DOWNLOAD && !__acc_event->queue) hash_before_download = __acc_hash_of(__acc_event);
  stamp(span, &span->begin);
}

static void end(acc_callback_info *common, acc_event_info *info, acc_api_info *api) {
  (void)common, (void)info, (void)api;
  Span *span = depth > 0 && --depth < MOST_DEPTH ? open_spans[depth] : NULL;
  if (!span) return;
  stamp(span, &span->end);
  if (span->activity == DOWNLOAD && __acc_event->host && !__acc_event->queue && __acc_is_repeated_download(__acc_event, hash_before_download)) note_waste(span);
  *last_unfinished = span;
  last_unfinished = &span->next;
  add_up(false);
}

static void finish(acc_callback_info *common, acc_event_info *info, acc_api_info *api) {
  (void)common, (void)info, (void)api;
  add_up(true);
  if (!wants_timeline) return __acc_print_profile(directives, directive_count);
  FILE *out = __acc_open_output("ACCLOWER_PROFILE");
  if (out) __acc_write_timeline(out, finished), fclose(out);
  if (finished_count > MOST_SPANS) __acc_warn("the timeline has only the first %d of %zu events", MOST_SPANS, finished_count);
}

void __acc_start_profile(void) {
  const char *setting = getenv("ACCLOWER_PROFILE");
  if (!setting || !*setting || !strcmp(setting, "0")) return;
  size_t length = strlen(setting);
  wants_timeline = length > strlen(".json") && !strcmp(setting + length - strlen(".json"), ".json");
  if (!wants_timeline && strcmp(setting, "1")) __acc_fail("ACCLOWER_PROFILE is '%s'; it must be 1, or a file's name that ends in '.json'", setting);
  for (acc_event_t type = acc_ev_enter_data_start; type < acc_ev_wait_end; type += 2) {
    acc_callback_register(type, begin, acc_reg);
    acc_callback_register(type + 1, end, acc_reg);
  }
  acc_callback_register(acc_ev_runtime_shutdown, finish, acc_reg);
}
