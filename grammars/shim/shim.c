#include "shim.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <tree_sitter/api.h>

#include "arena.h"
/* These are tree-sitter's private headers. Its public cursor takes a third as long as the parse. */
#include "language.h"
#include "subtree.h"
#include "tree.h"

/* The build defines LANGUAGE, the grammar's entry point, and SOURCE_HASH. */
const TSLanguage *LANGUAGE(void);

enum { KIND, FIELD, START, END, AFTER, NODE_SIZE };
enum { MISSING = 1 << 16, NOT_KEPT = -1 };

typedef struct {
  int32_t *items;
  uint32_t length, capacity;
} List;

/* Each worker thread has its own. */
static _Thread_local List nodes;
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

/* A subtree whose children are being visited. Hidden ones are among these, since they hold visible nodes. */
typedef struct {
  const Subtree *child, *end;
  /* The next child's offset, before its padding, and its position among the children that are no extras. */
  uint32_t offset, position;
  uint16_t production;
  /* A hidden subtree's field is that of the nodes within it. */
  TSFieldId inherited_field;
  int32_t record;
} Ancestor;

static TSFieldId field_at(const TSLanguage *language, const Ancestor *parent) {
  const TSFieldMapEntry *entry, *end;
  ts_language_field_map(language, parent->production, &entry, &end);
  for (; entry < end; entry++) {
    if (!entry->inherited && entry->child_index == parent->position) return entry->field_id;
  }
  return parent->inherited_field;
}

/* Appends a visible node and returns its index, unless it is punctuation that nobody will ask for. */
static int32_t append(const TSLanguage *language, List *list, Subtree tree, TSSymbol alias, TSFieldId field, uint32_t offset) {
  bool is_named = alias ? language->symbol_metadata[alias].named : ts_subtree_named(tree);
  if (!field && !is_named && !ts_subtree_missing(tree)) return NOT_KEPT;
  TSSymbol symbol = alias ? alias : ts_subtree_symbol(tree);
  int32_t *record = grow(list, NODE_SIZE);
  record[KIND] = symbol == ts_builtin_sym_error ? ts_language_symbol_count(language) : language->public_symbol_map[symbol];
  record[FIELD] = field | (ts_subtree_missing(tree) ? MISSING : 0);
  record[START] = offset + ts_subtree_padding(tree).bytes;
  record[END] = offset + ts_subtree_total_bytes(tree);
  record[AFTER] = list->length;
  return list->length - NODE_SIZE;
}

/* A loop, not recursion: a long else-if chain is a very deep tree. */
static void flatten(const TSLanguage *language, const Subtree *root, List *list) {
  Array(Ancestor) ancestors = array_new();
  Ancestor parent = {root, root + 1, .record = NOT_KEPT};
  for (;;) {
    while (parent.child == parent.end) {
      if (parent.record != NOT_KEPT) list->items[parent.record + AFTER] = list->length;
      if (ancestors.size == 0) return;
      parent = array_pop(&ancestors);
    }
    Subtree tree = *parent.child++;
    bool is_extra = ts_subtree_extra(tree);
    TSSymbol alias = is_extra ? 0 : ts_language_alias_at(language, parent.production, parent.position);
    TSFieldId field = is_extra ? 0 : field_at(language, &parent);
    bool is_visible = alias || ts_subtree_visible(tree) || ancestors.size == 0;
    uint32_t offset = parent.offset;
    int32_t record = is_visible ? append(language, list, tree, alias, field, offset) : NOT_KEPT;
    parent.offset += ts_subtree_total_bytes(tree);
    parent.position += !is_extra;
    if (ts_subtree_child_count(tree) == 0) continue;
    array_push(&ancestors, parent);
    const Subtree *children = ts_subtree_children(tree);
    parent = (Ancestor){children, children + tree.ptr->child_count, offset, 0, tree.ptr->production_id, is_visible ? 0 : field, record};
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
  ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free);
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, LANGUAGE());
  /* Such bytes belong to names and strings, in any encoding. No keyword or number holds a capital Q. */
  for (uint32_t i = 0; i < length; i++) input[i] = input[i] & 0x80 ? 'Q' : input[i];
  Job job = {input, length};
  TSInput text = {.payload = &job, .read = read_input, .encoding = TSInputEncodingUTF8};
  TSTree *tree = ts_parser_parse_with_options(parser, NULL, text, (TSParseOptions){&job, has_stalled});
  nodes.length = 0;
  if (tree) flatten(LANGUAGE(), &tree->root, &nodes);
  ts_parser_delete(parser);
  arena_reset();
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
