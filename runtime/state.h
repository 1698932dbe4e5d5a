/* The current device, the lock around all of the runtime's state, and messages. */
#pragma once
#include <stdio.h>

#include "device.h"

enum { RECENT_SLOTS = 512 };

/* What table.c has lately looked up, by a hash of the address. A program asks about the same variables at every construct. */
typedef struct {
  struct Mapping *mappings[RECENT_SLOTS];
  struct Piece *by_origin[RECENT_SLOTS];
  /* Bytes that were in no mapping when the count of insertions was `stamp`. */
  struct {
    const void *begin;
    size_t size;
    uint64_t stamp;
  } absent[RECENT_SLOTS];
  /* How many mappings have come, and how many pieces have gone. */
  uint64_t insertions, removals;
} Recent;

typedef struct {
  const Driver *driver;
  acc_device_t type;
  int number;
  bool started;
  /* Whether a thread that has let go of the lock is in the middle of changing it. */
  bool is_kept;
  /* Search trees; see table.c and queues.c. */
  void *mappings, *by_origin, *by_device, *attachments, *queues;
  Recent *recent;
  struct Mapping *reaching;
  /* How many chunks of the managed heap are in its table. */
  size_t chunk_count;
} Device;

/* Where the current call came from: a directive, or else a routine of the API. */
typedef struct {
  const Ident *ident;
  const char *routine;
} Site;

/* Takes the lock until the end of the block. */
#define ENTER(ident) __attribute__((cleanup(__acc_leave))) Site outer_site = __acc_enter((Site){ident, __func__})
Site __acc_enter(Site site);
void __acc_leave(const Site *outer);
/* Lets other threads into the runtime while this one waits. With `keeps_device`, they stay off the device that it last used. */
void __acc_pause(bool keeps_device);
void __acc_resume(void);
/* Whether this thread is within the runtime, or a kernel. */
bool __acc_is_entered(void);
Site __acc_site(void);
void __acc_set_site(Site site);

/* Started, and selected in its driver. */
Device *__acc_current(void);
/* The device of the current type with this number, or the current one for -1. */
Device *__acc_numbered(int number);

/* Whether the program was built for a device with memory of its own, and has not been told to use the host instead. */
bool __acc_has_own_memory(void);
/* That device, started. */
Device *__acc_default_device(void);
/* Whether the program's device is the emulator, and shares all of the host's memory. */
bool __acc_is_unified(void);
/* If so, stops the program if a global has a device copy, which nothing would keep up to date. */
void __acc_check_unified_globals(void);

/* The next device after this one that has started and has its own memory, selected in its driver. Null gives the first. */
Device *__acc_next_started(const Device *after);

static inline bool shares_memory(const Device *device) { return !device->driver->allocate; }

/* The queue for an `async` argument; null for one that is synchronous. */
Queue *__acc_queue(Device *device, int64_t async);
/* The number of a queue on any device, or -1 for the first default queue. */
int64_t __acc_number_of_queue(const Queue *queue);
void __acc_replace_queue(Device *device, int64_t async, Queue *queue);
void __acc_drain(Device *device);
/* Holds up the host until a queue's work is done. The table may change meanwhile. */
void __acc_await(Device *device, Queue *queue);
void __acc_forget_queues(Device *device);

/* Puts the declared globals on a device that has just started. */
void __acc_install_globals(Device *device);
/* Gives the device copy of each declared global in turn, and then false. */
bool __acc_global_numbered(size_t number, void **symbol, size_t *size);
void __acc_forget_globals(const char *begin, size_t size);
/* The same text, which outlives the shared library that it may be in. */
const char *__acc_lasting(const char *name);
/* Call this once work is queued, so that a library's destructor can tell the program's end from `dlclose`. */
void __acc_watch_for_exit(void);
/* The PTX of the program's object files, ending in null. */
const char *const *__acc_device_code(void);
/* The same for what the link has added to each image. */
const LinkedCode *const *__acc_linked_code(void);

/* The variable in a name of the form ";variable;file;line;column;;", as arguments for "%.*s". */
#define VARIABLE(name) __acc_name_length(name), (name) + 1
int __acc_name_length(const char *name);
void __acc_print_origin(const char *name);
/* What a message starts with if its site is no directive: the routine of the API, or our own name. */
const char *__acc_name_of_routine(Site site);

typedef struct {
  const char *file;
  int file_length, line, column;
} Position;

Position __acc_position_of_site(const Ident *site);
Position __acc_position_of_name(const char *name);
/* Opens the file that an environment variable names, if it does. `%p` there stands for the process's number. */
FILE *__acc_open_output(const char *variable);
void __acc_write_json(FILE *out, const char *text, size_t length);

/* Prints the current site and the message, and ends the program. The second adds the present table. */
_Noreturn void __acc_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void __acc_fail_with_table(const char *format, ...) __attribute__((format(printf, 1, 2)));
void __acc_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Prints only if ACCLOWER_TRACE is set. */
void __acc_trace(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Whether the program is ending after an error, so that destructors should leave the device alone. */
extern bool __acc_failed;

int64_t __acc_nanoseconds(void);

/* Host memory, zeroed, or the program ends. */
void *__acc_new(size_t size);
/* Makes room for one more item in an array that has `count`, and that only this function has allocated. */
void *__acc_grow(void *items, size_t count, size_t item_size);
