/* Registers the callbacks of tools, and calls them (OpenACC 5). */
#define _GNU_SOURCE
#include "events.h"

#include <dlfcn.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { VERSION = 202506 };

typedef struct {
  acc_callback function;
  /* It is called once, however often it has been registered. */
  int count;
  bool is_off;
} Callback;

typedef struct {
  Callback *items;
  size_t count;
  bool is_off;
} Callbacks;

bool __acc_has_tools;
_Thread_local acc_error_t __acc_error_code = acc_error_other;
_Thread_local const Event *__acc_event;
_Thread_local Device *__acc_event_device;

/* That of `acc_ev_none` only turns all events off. */
static Callbacks callbacks[acc_ev_last];
static _Thread_local bool is_thread_off;

/* The compute construct that this thread is in. */
static _Thread_local Event construct;
static _Thread_local const Ident *construct_site;

static Callback *find(Callbacks *list, acc_callback function) {
  for (size_t i = 0; i < list->count; i++) {
    if (list->items[i].function == function && list->items[i].count > 0) return &list->items[i];
  }
  return NULL;
}

static void change(acc_event_t type, acc_callback function, acc_register_t how, bool is_on) {
  if ((unsigned)type >= acc_ev_last) return __acc_warn("%d is no event", type);
  Callbacks *list = &callbacks[type];
  Callback *known = find(list, function);
  if (how == acc_toggle_per_thread) {
    is_thread_off = !is_on;
  } else if (how == acc_toggle) {
    if (!function) list->is_off = !is_on;
    if (known) known->is_off = !is_on;
  } else if (known) {
    known->count += is_on ? 1 : -1;
  } else if (is_on && function && type != acc_ev_none) {
    list->items = __acc_grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = (Callback){function, 1};
    __acc_has_tools = true;
  }
}

void acc_callback_register(acc_event_t type, acc_callback function, acc_register_t how) {
  ENTER(NULL);
  change(type, function, how, true);
}

void acc_callback_unregister(acc_event_t type, acc_callback function, acc_register_t how) {
  ENTER(NULL);
  change(type, function, how, false);
}

void acc_prof_register(acc_event_t type, acc_callback function, acc_register_t how) { acc_callback_register(type, function, how); }
void acc_prof_unregister(acc_event_t type, acc_callback function, acc_register_t how) { acc_callback_unregister(type, function, how); }

acc_query_fn acc_callback_lookup(const char *name) {
  if (!strcmp(name, "acc_callback_register") || !strcmp(name, "acc_prof_register")) return (acc_query_fn)acc_callback_register;
  if (!strcmp(name, "acc_callback_unregister") || !strcmp(name, "acc_prof_unregister")) return (acc_query_fn)acc_callback_unregister;
  return NULL;
}

acc_query_fn acc_prof_lookup(const char *name) { return acc_callback_lookup(name); }

#pragma weak acc_register_library

void __acc_load_tools(void) {
  static bool is_done;
  if (is_done) return;
  is_done = true;
  __acc_start_profile();
  if (acc_register_library) acc_register_library(acc_callback_register, acc_callback_unregister, acc_callback_lookup);
  char *paths = strdupa(getenv("ACC_PROFLIB") ? getenv("ACC_PROFLIB") : "");
  for (char *path; (path = strsep(&paths, ";"));) {
    if (!*path) continue;
    void *library = dlopen(path, RTLD_NOW);
    __typeof__(acc_register_library) *start = library ? dlsym(library, "acc_register_library") : NULL;
    if (!start) __acc_fail("ACC_PROFLIB names '%s', but %s", path, dlerror());
    start(acc_callback_register, acc_callback_unregister, acc_callback_lookup);
  }
}

static int compare_texts(const void *a, const void *b) { return strcmp(a, b); }

/* A tool may keep the strings that it is given. */
static const char *kept(const char *text, size_t length) {
  static void *texts;
  char *copy = strndupa(text, length), **known = tfind(copy, &texts, compare_texts);
  return known ? *known : *(char **)tsearch(strdup(copy), &texts, compare_texts);
}

static bool is_end(acc_event_t type) {
  return type == acc_ev_device_init_end || type == acc_ev_device_shutdown_end || (type >= acc_ev_enter_data_start && type <= acc_ev_wait_end && type % 2);
}

static acc_callback_info common_info(const Device *device, const Event *event, const Ident *ident) {
  int64_t number = event->queue ? __acc_number_of_queue(event->queue) : acc_async_sync;
  acc_callback_info info = {event->type, sizeof info, VERSION, device ? device->type : acc_device_none, device ? device->number : -1, gettid(), number, number};
  info.line_no = info.end_line_no = info.func_line_no = info.func_end_line_no = -1;
  if (!ident) return info;
  Position position = __acc_position_of_site(ident);
  const char *function = position.file + position.file_length + 1;
  info.src_file = kept(position.file, position.file_length);
  info.func_name = kept(function, strcspn(function, ";"));
  info.line_no = position.line;
  return info;
}

static acc_event_info event_info(const Event *event, const acc_callback_info *common, const Ident *ident) {
  acc_construct_t parent = ident && ident->construct > 0 ? (acc_construct_t)(ident->construct - 1) : acc_construct_runtime_api;
  acc_event_info info = {.other_event = {event->type, sizeof info.other_event, parent, event->implicit, event->tool_info}};
  if (event->launch) {
    const Launch *launch = event->launch;
    char name[strlen(common->func_name) + 32];
    info.launch_event.valid_bytes = sizeof info.launch_event;
    info.launch_event.kernel_name = kept(name, sprintf(name, "%s_line%d", common->func_name, common->line_no));
    info.launch_event.num_gangs = launch->gangs[0] * launch->gangs[1] * launch->gangs[2];
    info.launch_event.num_workers = launch->workers;
    info.launch_event.vector_length = launch->lanes;
  } else if (event->type == acc_ev_error) {
    info.error_event.valid_bytes = sizeof info.error_event;
    info.error_event.error_code = __acc_error_code;
    info.error_event.error_message = event->name;
    info.error_event.runtime_info = 0;
  } else if (event->name) {
    info.data_event.valid_bytes = sizeof info.data_event;
    info.data_event.var_name = kept(event->name + 1, __acc_name_length(event->name));
    info.data_event.bytes = event->bytes;
    info.data_event.host_ptr = event->host;
    info.data_event.device_ptr = event->device;
  }
  return info;
}

void __acc_dispatch(Device *device, Event *event) {
  const Callbacks *list = &callbacks[event->type];
  if (list->count == 0 || list->is_off || callbacks[acc_ev_none].is_off || is_thread_off) return;
  const Ident *ident = construct_site ? construct_site : __acc_site().ident;
  acc_callback_info common = common_info(device, event, ident);
  acc_event_info info = event_info(event, &common, ident);
  bool is_cuda = device && device->driver == &__acc_cuda_driver;
  acc_api_info api = {is_cuda ? acc_device_api_cuda : acc_device_api_none, offsetof(acc_api_info, device_handle), common.device_type, -1};
  const Event *outer = __acc_event;
  __acc_event = event;
  __acc_event_device = device;
  /* The callbacks of an end event are called last first, so that tools nest. */
  for (size_t i = 0, count = list->count; i < count; i++) {
    Callback callback = list->items[is_end(event->type) ? count - 1 - i : i];
    if (callback.count > 0 && !callback.is_off) callback.function(&common, &info, &api);
  }
  __acc_event = outer;
  event->tool_info = info.other_event.tool_info;
}

void __acc_notify_error(const char *message) { notify(NULL, &(Event){acc_ev_error, .name = message}); }

void __acc_begin_construct(const Ident *site, int64_t async) {
  static bool has_started;
  if (__atomic_load_n(&has_started, __ATOMIC_ACQUIRE) && !__acc_has_tools) return;
  ENTER(site);
  Device *device = __acc_current();
  __atomic_store_n(&has_started, true, __ATOMIC_RELEASE);
  if (!__acc_has_tools) return;
  construct_site = site;
  construct = (Event){acc_ev_compute_construct_start, __acc_queue(device, async)};
  notify(device, &construct);
}

void __acc_end_construct(void) {
  if (!construct_site) return;
  ENTER(construct_site);
  notify_end(__acc_current(), &construct);
  construct_site = NULL;
}

__attribute__((destructor(101))) static void end_runtime(void) {
  if (!__acc_has_tools) return;
  ENTER(NULL);
  notify(NULL, &(Event){acc_ev_runtime_shutdown, .implicit = true});
}
