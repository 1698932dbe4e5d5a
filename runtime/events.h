/* The events of the callback interface. With no tool, each costs one test of `__acc_has_tools`. */
#pragma once
#include "include/acc_callback.h"
#include "state.h"

extern bool __acc_has_tools;

/* What an event has beyond its place. `name` is a variable's, in the form ";variable;...". */
typedef struct {
  acc_event_t type;
  /* Null for the host's own order. */
  Queue *queue;
  bool implicit;
  const char *name;
  size_t bytes;
  const void *host, *device;
  const Launch *launch;
  /* Whether it is for a further queue of a wait that has had an event. */
  bool is_further;
  /* A start event's tools may leave this for its end event. */
  void *tool_info;
} Event;

void __acc_dispatch(Device *device, Event *event);

static inline void notify(Device *device, Event *event) {
  if (__acc_has_tools) __acc_dispatch(device, event);
}

/* Each end event follows its start event in `acc_event_t`. */
static inline void notify_end(Device *device, Event *started) {
  started->type++;
  notify(device, started);
}

/* Calls `acc_register_library` of the program and of each library in ACC_PROFLIB, and starts our own profile. It does so once. */
void __acc_load_tools(void);
void __acc_notify_error(const char *message);
/* The error that the next failure is reported as. */
extern _Thread_local acc_error_t __acc_error_code;
#define FAIL_AS(code, failure) (__acc_error_code = acc_error_##code, failure)

/* For our own tools, during a callback: the event and its device. */
extern _Thread_local const Event *__acc_event;
extern _Thread_local Device *__acc_event_device;
void __acc_start_profile(void);
