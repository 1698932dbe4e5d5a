/* Our own tool on the callback interface, which ACCLOWER_PROFILE turns on. docs/profiling.md describes its output. */
#pragma once
#include "../events.h"
#include "../shape.h"

typedef enum { KERNEL, UPLOAD, DOWNLOAD, WAIT, ACTIVITIES } Activity;

/* The transfers of one variable in one direction by one directive, that moved nothing new. */
typedef struct Waste {
  struct Waste *next;
  const char *variable;
  Activity activity;
  long count;
  size_t bytes;
} Waste;

/* A directive, or all the calls of the API. Times are in nanoseconds. */
typedef struct {
  const char *file;
  int line;
  acc_construct_t construct;
  long calls;
  int64_t host_time, time[ACTIVITIES];
  size_t bytes[ACTIVITIES];
  Waste *waste;
} Directive;

/* Something that took time. A device may fill in the times later, and until then they are zero. */
typedef struct Span {
  struct Span *next;
  Directive *directive;
  /* `ACTIVITIES` stands for the host's time in the directive itself. */
  Activity activity;
  const char *variable;
  size_t bytes;
  int device, thread;
  long queue;
  _Atomic int64_t begin, end;
} Span;

void __acc_print_profile(Directive **directives, size_t count);
void __acc_write_timeline(FILE *out, const Span *spans);

/* Each says whether a transfer moves only what the other side has or had. Call the first before it, and the second after it. */
bool __acc_is_repeated_upload(const Event *event, bool is_update);
bool __acc_is_repeated_download(const Event *event, uint64_t hash_before);
uint64_t __acc_hash_of(const Event *event);
