/* Errors, warnings and the trace. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "events.h"
#include "table.h"

bool __acc_failed;

/* The separator that is `count` before this one. A path may hold semicolons, so fields are found from the end. */
static const char *separator_before(const char *text, const char *at, int count) {
  while (count > 0 && at > text) count -= *--at == ';';
  return at;
}

/* Reads text that ends ";line;column;;", with `skipped` fields between the file and the line. */
static Position position_in(const char *file, int skipped) {
  const char *end = file + strlen(file) - 2;
  const char *column = separator_before(file, end, 1), *line = separator_before(file, column, 1);
  return (Position){file, separator_before(file, line, skipped) - file, atoi(line + 1), atoi(column + 1)};
}

Position __acc_position_of_site(const Ident *site) { return position_in(site->text + 1, 1); }
Position __acc_position_of_name(const char *name) { return position_in(name + 2 + __acc_name_length(name), 0); }

static void print_position(Position position) { fprintf(stderr, "%.*s:%d:%d", position.file_length, position.file, position.line, position.column); }

int __acc_name_length(const char *name) { return strcspn(name + 1, ";"); }

void __acc_print_origin(const char *name) {
  const char *file = name + 1 + __acc_name_length(name);
  if (*file) print_position(__acc_position_of_name(name));
  else fputs("the runtime API", stderr);
}

const char *__acc_name_of_routine(Site site) { return site.routine && !strncmp(site.routine, "acc_", strlen("acc_")) ? site.routine : "acclower"; }

static void report(const char *kind, const char *format, va_list arguments) {
  Site site = __acc_site();
  fflush(stdout);
  if (site.ident) print_position(__acc_position_of_site(site.ident));
  else fputs(__acc_name_of_routine(site), stderr);
  fprintf(stderr, ": %s: ", kind);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
}

#define REPORT(kind)                 \
  do {                               \
    va_list arguments;               \
    va_start(arguments, format);     \
    report(kind, format, arguments); \
    va_end(arguments);               \
  } while (0)

static void print_error(const char *format, ...) { REPORT("error"); }

/* A tool's callback may end the program in its own way, before anything is printed. */
static void fail(const char *format, va_list arguments) {
  static bool has_notified;
  char message[4096];
  vsnprintf(message, sizeof message, format, arguments);
  if (!has_notified) has_notified = true, __acc_notify_error(message);
  print_error("%s", message);
}

static _Noreturn void stop(void) {
  if (__acc_failed) _Exit(EXIT_FAILURE);
  __acc_failed = true;
  exit(EXIT_FAILURE);
}

void __acc_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail(format, arguments);
  va_end(arguments);
  stop();
}

void __acc_fail_with_table(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail(format, arguments);
  va_end(arguments);
  __acc_print_table(__acc_current());
  stop();
}

void __acc_present_dump(void) {
  ENTER(NULL);
  __acc_print_table(__acc_current());
}

void __acc_warn(const char *format, ...) { REPORT("warning"); }

void __acc_trace(const char *format, ...) {
  static int enabled = -1;
  if (enabled < 0) {
    const char *setting = getenv("ACCLOWER_TRACE");
    enabled = setting && *setting && strcmp(setting, "0") != 0;
  }
  if (enabled) REPORT("trace");
}

FILE *__acc_open_output(const char *variable) {
  const char *path = getenv(variable), *mark = path ? strstr(path, "%p") : NULL;
  if (!path || !*path) return NULL;
  char own[strlen(path) + 16];
  if (mark) sprintf(own, "%.*s%d%s", (int)(mark - path), path, getpid(), mark + 2);
  FILE *out = fopen(mark ? own : path, "w");
  if (!out) __acc_warn("cannot write '%s', which %s names: %s", mark ? own : path, variable, strerror(errno));
  return out;
}

void __acc_write_json(FILE *out, const char *text, size_t length) {
  fputc('"', out);
  for (const unsigned char *at = (const unsigned char *)text; length-- > 0; at++) fprintf(out, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
  fputc('"', out);
}

int64_t __acc_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

void *__acc_new(size_t size) {
  void *memory = calloc(1, size ? size : 1);
  if (!memory) __acc_fail("out of host memory");
  return memory;
}

void *__acc_grow(void *items, size_t count, size_t item_size) {
  enum { LEAST = 8 };
  bool is_full = count == 0 || (count >= LEAST && (count & (count - 1)) == 0);
  if (is_full && !(items = realloc(items, (count ? 2 * count : LEAST) * item_size))) __acc_fail("out of host memory");
  return items;
}
