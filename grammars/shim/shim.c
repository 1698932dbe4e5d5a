#include "shim.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <tree_sitter/api.h>

/* The build defines LANGUAGE, the grammar's entry point, and SOURCE_HASH. */
const TSLanguage *LANGUAGE(void);

enum { KIND, FIELD, START, END, AFTER, NODE_SIZE };
enum { MISSING = 1 << 16, NOT_KEPT = -1 };

typedef struct {
  int32_t *items;
  uint32_t length, capacity;
} List;

/* Each worker thread has its own. */
static _Thread_local TSParser *parser;
static _Thread_local List nodes, ancestors;
static _Thread_local char *description;

static int32_t *grow(List *list, uint32_t count) {
  if (list->length + count > list->capacity) {
    list->capacity = list->capacity ? 2 * list->capacity : 4096;
    list->items = realloc(list->items, list->capacity * sizeof(int32_t));
    if (!list->items) abort();
  }
  list->length += count;
  return list->items + list->length - count;
}

/* Appends the cursor's node and returns its index, unless it is punctuation that nobody will ask for. */
static int32_t enter(const TSTreeCursor *cursor) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  int32_t field = ts_tree_cursor_current_field_id(cursor) | (ts_node_is_missing(node) ? MISSING : 0);
  if (!field && !ts_node_is_named(node)) return NOT_KEPT;
  int32_t *record = grow(&nodes, NODE_SIZE);
  record[KIND] = ts_node_is_error(node) ? ts_language_symbol_count(LANGUAGE()) : ts_node_symbol(node);
  record[FIELD] = field;
  record[START] = ts_node_start_byte(node);
  record[END] = ts_node_end_byte(node);
  return nodes.length - NODE_SIZE;
}

/* A loop, not recursion: a long else-if chain is a very deep tree. */
static void flatten(TSTreeCursor *cursor) {
  for (;;) {
    do *grow(&ancestors, 1) = enter(cursor);
    while (ts_tree_cursor_goto_first_child(cursor));
    for (;;) {
      int32_t finished = ancestors.items[--ancestors.length];
      if (finished != NOT_KEPT) nodes.items[finished + AFTER] = nodes.length;
      if (ts_tree_cursor_goto_next_sibling(cursor)) break;
      if (!ts_tree_cursor_goto_parent(cursor)) return;
    }
  }
}

typedef struct {
  const char *bytes;
  uint32_t length;
  /* When progress was last reported, and how many reports in a row have been late. */
  int64_t reported_at;
  uint32_t late_reports;
} Job;

static const char *read_input(void *payload, uint32_t offset, TSPoint point, uint32_t *count) {
  const Job *job = payload;
  *count = offset < job->length ? job->length - offset : 0;
  return *count ? job->bytes + offset : "";
}

/* Called every hundred steps, which take about 20 microseconds. Recovering from errors makes them ever slower on text
   that is all errors, such as a table of data. A busy machine makes some reports late, but not hundreds in a row. */
static bool has_stalled(TSParseState *state) {
  enum { LATE_NANOSECONDS = 2000000, MOST_LATE_REPORTS = 200 };
  Job *job = state->payload;
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  int64_t now = time.tv_sec * 1000000000LL + time.tv_nsec;
  job->late_reports = now - job->reported_at < LATE_NANOSECONDS ? 0 : job->late_reports + 1;
  job->reported_at = now;
  return job->late_reports > MOST_LATE_REPORTS;
}

const int32_t *shim_parse(char *input, uint32_t length) {
  if (!parser) {
    parser = ts_parser_new();
    ts_parser_set_language(parser, LANGUAGE());
  }
  /* Such bytes belong to names and strings, in any encoding. No keyword or number holds a capital Q. */
  for (uint32_t i = 0; i < length; i++) input[i] = input[i] & 0x80 ? 'Q' : input[i];
  Job job = {input, length};
  TSInput text = {.payload = &job, .read = read_input, .encoding = TSInputEncodingUTF8};
  TSTree *tree = ts_parser_parse_with_options(parser, NULL, text, (TSParseOptions){&job, has_stalled});
  nodes.length = 0;
  if (!tree) {
    ts_parser_reset(parser);
    return nodes.items;
  }
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
  flatten(&cursor);
  ts_tree_cursor_delete(&cursor);
  ts_tree_delete(tree);
  return nodes.items;
}

uint32_t shim_length(void) { return nodes.length; }

static char *put(char *out, const char *text) { return (char *)memcpy(out, text, strlen(text)) + strlen(text); }

/* Writes a JSON string and a comma. */
static char *put_name(char *out, const char *name) {
  static const char hex[] = "0123456789abcdef";
  *out++ = '"';
  for (; *name; name++) {
    unsigned char c = *name;
    if (c < ' ' || c == '"' || c == '\\') {
      out = put(out, "\\u00");
      *out++ = hex[c >> 4];
      *out++ = hex[c & 15];
    } else {
      *out++ = c;
    }
  }
  return put(out, "\",");
}

const char *shim_describe(void) {
  if (description) return description;
  enum { ROOM_PER_NAME = 256 };
  const TSLanguage *language = LANGUAGE();
  uint32_t kinds = ts_language_symbol_count(language), fields = ts_language_field_count(language);
  char *out = description = calloc(kinds + fields + 2, ROOM_PER_NAME);
  out = put(out, "{\"kinds\":[");
  for (uint32_t i = 0; i < kinds; i++) out = put_name(out, ts_language_symbol_name(language, i));
  out = put(out, "\"ERROR\"],\"fields\":[\"\",");
  for (uint32_t i = 1; i <= fields; i++) out = put_name(out, ts_language_field_name_for_id(language, i));
  put(out - 1, "],\"sourceHash\":\"" SOURCE_HASH "\"}");
  return description;
}
