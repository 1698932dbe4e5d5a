/* Prints reports as the compiler prints its diagnostics, writes them as SARIF, and ends a program that had any with status 1. */
#define _GNU_SOURCE
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sanitizer.h"

static const char *const rule_names[RULE_COUNT] = {"stale-read",  "lost-write",    "unwritten-read", "race",          "queue-race",
                                                   "host-memory", "device-memory", "out-of-bounds",  "dangling-data", "left-data"};

static Report *reports;
static size_t report_count;
static int exit_status;

const char *__acc_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  if (vasprintf(&text, format, arguments) < 0) __acc_fail("out of host memory");
  va_end(arguments);
  return text;
}

const char *__acc_variable_in(const char *name) {
  int length = __acc_name_length(name);
  const char *text = name + 1;
  while (length > 0 && (text[length - 1] == ']' || text[length - 1] == ')')) {
    int open = 0;
    do {
      char last = text[--length];
      open += (last == ']' || last == ')') - (last == '[' || last == '(');
    } while (open > 0 && length > 0);
  }
  return length > 0 ? __acc_text("%.*s", length, text) : __acc_text("%.*s", VARIABLE(name));
}

static bool is_in_name(char letter) { return isalnum((unsigned char)letter) || letter == '_' || letter & 0x80; }

/* Whether two designators start with the same name. */
static bool share_root(const char *left, const char *right) {
  while (is_in_name(*left) && *left == *right) left++, right++;
  return !is_in_name(*left) && !is_in_name(*right);
}

/* Whether a place uses a name that the data's clause does not: a dummy argument's, a pointer's, a common block's member's. */
static bool has_other_name(uint32_t place, const char *name) {
  const char *own = place ? __acc_place(place)->name : NULL;
  return own && !(name && __acc_name_length(name) > 0 && share_root(own + (*own == '*'), name + 1));
}

/* Whether a place names a member of what the clause names. An update of all of that would also overwrite the other members. */
static bool names_member(uint32_t place, const char *name) {
  const char *own = place ? __acc_place(place)->name : NULL;
  if (!own || !name) return false;
  const char *whole = __acc_variable_in(name);
  return !strncmp(own, whole, strlen(whole)) && strspn(own + strlen(whole), "%.-") > 0;
}

const char *__acc_variable_at(uint32_t place, const char *name) {
  if (has_other_name(place, name) || names_member(place, name)) return __acc_variable_in(__acc_text(";%s", __acc_place(place)->name));
  return name && __acc_name_length(name) > 0 ? __acc_variable_in(name) : "this data";
}

const char *__acc_element_of(const Access *access, const char *name) {
  const Place *place = __acc_place(access->place);
  if (!place->name && !name && access->flags & IS_IN_LIBRARY && __acc_library_operand) return __acc_library_operand;
  if (!place->name) return __acc_variable_at(0, name);
  const char *text = place->name;
  for (int at = 0; at < place->rank; at++) {
    int64_t pair = access->subscripts[at / 2];
    long subscript = place->rank <= 3 ? access->subscripts[at] : at % 2 ? pair >> 32 : (pair & UINT32_MAX) + INT32_MIN;
    if (place->flags & IS_FORTRAN) text = __acc_text("%s%s%ld%s", text, at == 0 ? "(" : ", ", subscript, at == place->rank - 1 ? ")" : "");
    else text = __acc_text("%s[%ld]", text, subscript);
  }
  return text;
}

static bool is_disabled(Rule rule) {
  const char *list = getenv("ACCLOWER_SANITIZER_DISABLE");
  size_t length = strlen(rule_names[rule]);
  for (const char *at = list; at && (at = strstr(at, rule_names[rule])); at++) {
    if ((at == list || at[-1] == ',') && (at[length] == ',' || !at[length])) return true;
  }
  return false;
}

bool __acc_is_news(Rule rule, uint32_t number) {
  Place *place = __acc_place(number);
  if (place->reported >> rule & 1) return false;
  place->reported |= 1 << rule;
  for (size_t i = 0; i < report_count; i++) {
    const Place *earlier = __acc_place(reports[i].place);
    bool is_same_line = reports[i].rule == rule && earlier->line == place->line && !strcmp(earlier->file, place->file);
    if (is_same_line && (earlier->name && place->name ? !strcmp(earlier->name, place->name) : earlier->column == place->column)) return false;
  }
  return !is_disabled(rule);
}

static void show_line(FILE *out, const Place *place) {
  FILE *source = place->line > 0 ? fopen(place->file, "r") : NULL;
  if (!source) return;
  char *line = NULL;
  size_t room = 0;
  int number = 0;
  while (number < place->line && getline(&line, &room, source) > 0) number++;
  if (number == place->line) {
    int length = strcspn(line, "\r\n");
    for (int at = 0; at < length; at++) line[at] = iscntrl((unsigned char)line[at]) ? ' ' : line[at];
    fprintf(out, "%5d | %.*s\n      | %*s\n", number, length, line, place->column, "^");
  }
  free(line);
  fclose(source);
}

static void show(FILE *out, uint32_t number, const char *kind, const char *message) {
  const Place *place = __acc_place(number);
  if (place->line > 0) fprintf(out, "%s:%d:%d: %s: %s\n", place->file, place->line, place->column, kind, message);
  else fprintf(out, "%s: %s: %s\n", place->file, kind, message);
  show_line(out, place);
}

/* It is written at once, so that the reports of several processes do not mix. */
void __acc_report(Report report) {
  const char *other_name = report.other_place ? __acc_place(report.other_place)->name : NULL, *own_name = __acc_place(report.place)->name;
  if (other_name && !(own_name && !strcmp(own_name, other_name))) report.note = __acc_text("%s, as '%s'", report.note, other_name);
  bool is_renamed = report.data && __acc_name_length(report.data) > 0 && has_other_name(report.place, report.data);
  if (is_renamed) report.message = __acc_text("%s; it is part of '%s'", report.message, __acc_variable_in(report.data));
  reports = __acc_grow(reports, report_count, sizeof *reports);
  reports[report_count++] = report;
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  show(out, report.place, "error", __acc_text("%s [%s]", report.message, rule_names[report.rule]));
  if (report.other_place) show(out, report.other_place, "note", report.note);
  if (report.fix) fprintf(out, "      = fix: %s\n", report.fix);
  fclose(out);
  fflush(stdout);
  fwrite(text, 1, size, stderr);
  free(text);
}

static void write_location(FILE *out, uint32_t number, const char *message) {
  const Place *place = __acc_place(number);
  fputs("[{", out);
  if (message) fputs("\"message\":{\"text\":", out), __acc_write_json(out, message, strlen(message)), fputs("},", out);
  if (place->line == 0) return (void)fprintf(out, "\"logicalLocations\":[{\"name\":\"%s\"}]}]", place->file);
  fputs("\"physicalLocation\":{\"artifactLocation\":{\"uri\":\"", out);
  for (const unsigned char *at = (unsigned char *)place->file; *at; at++) fprintf(out, isalnum(*at) || strchr("/._-", *at) ? "%c" : "%%%02X", *at);
  fprintf(out, "\"},\"region\":{\"startLine\":%d,\"startColumn\":%d}}}]", place->line, place->column > 0 ? place->column : 1);
}

static void write_sarif(FILE *out) {
  fputs("{\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{\"name\":\"acclower\"}},\"results\":[", out);
  for (size_t i = 0; i < report_count; i++) {
    const Report *report = &reports[i];
    const char *message = report->fix ? __acc_text("%s. %s.", report->message, report->fix) : report->message;
    fprintf(out, "%s\n{\"ruleId\":\"%s\",\"level\":\"error\",\"message\":{\"text\":", i > 0 ? "," : "", rule_names[report->rule]);
    __acc_write_json(out, message, strlen(message));
    fputs("},\"locations\":", out);
    write_location(out, report->place, NULL);
    if (report->other_place) fputs(",\"relatedLocations\":", out), write_location(out, report->other_place, report->note);
    fputc('}', out);
  }
  fputs("]}]}\n", out);
}

static void note_status(int status, void *unused) { (void)unused, exit_status = status; }

void __acc_start_sanitizer(void) {
  ENTER(NULL);
  if (!__acc_is_sanitizing) on_exit(note_status, NULL);
  __acc_is_sanitizing = true;
  /* The declared globals are then tracked from the start. */
  __acc_current();
}

/* This comes after the program's own destructors, which may remove data. */
__attribute__((destructor(101))) static void finish(void) {
  if (!__acc_is_sanitizing) return;
  ENTER(NULL);
  if (!__acc_failed && exit_status == 0) __acc_report_leftovers();
  FILE *sarif = __acc_open_output("ACCLOWER_SANITIZER_SARIF");
  if (sarif) write_sarif(sarif), fclose(sarif);
  if (report_count == 0 || exit_status != 0) return;
  fflush(NULL);
  _exit(EXIT_FAILURE);
}
