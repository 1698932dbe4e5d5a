/* Numbers the places in the source, so that a cell can name one in a few bits. */
#define _GNU_SOURCE
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "sanitizer.h"

enum { MOST_PLACES = 1 << 24 };

typedef struct {
  char *text;
  uint32_t number;
} Known;

static Place *places;
static uint32_t count;
static void *by_text;

static int compare(const void *a, const void *b) { return strcmp(((const Known *)a)->text, ((const Known *)b)->text); }

Place *__acc_place(uint32_t number) { return &places[number - 1]; }

static uint32_t find(const char *text) {
  Known **known = tfind(&(Known){(char *)text}, &by_text, compare);
  return known ? (*known)->number : 0;
}

static uint32_t add(const char *text, Place place) {
  if (count == MOST_PLACES - 1) __acc_fail("the sanitizer cannot tell more than %d accesses apart", MOST_PLACES);
  places = __acc_grow(places, count, sizeof *places);
  places[count++] = place;
  Known *known = __acc_new(sizeof *known);
  *known = (Known){strdup(text), count};
  if (!tsearch(known, &by_text, compare)) __acc_fail("out of host memory");
  return count;
}

static Place place_at(Position position) { return (Place){strndup(position.file, position.file_length), .line = position.line, .column = position.column}; }

/* The text is a character for the flags, a digit for the rank, and a variable's name with its position. */
static uint32_t place_of_text(const char *text) {
  uint32_t number = find(text);
  if (number) return number;
  const char *name = text + 2;
  Place place = place_at(__acc_position_of_name(name));
  place.flags = (unsigned char)text[0] - '0';
  place.rank = text[1] - '0';
  place.name = __acc_name_length(name) > 0 ? strndup(name + 1, __acc_name_length(name)) : NULL;
  return add(text, place);
}

static _Thread_local Slot *library_call;
_Thread_local const char *__acc_library_operand;

void __acc_call_library(Slot *slot, const char *operand) {
  library_call = slot;
  __acc_library_operand = operand;
}

uint32_t __acc_place_of_slot(Slot *slot) {
  if (!slot->place) slot->place = place_of_text(slot->text), slot->flags = __acc_place(slot->place)->flags;
  return slot->flags & IS_IN_LIBRARY && library_call ? __acc_place_of_slot(library_call) : slot->place;
}

static _Thread_local Slot *routine;

void __acc_begin_routine(Slot *slot) {
  routine = slot;
  __acc_routine_argument = slot->text + 2;
}

void __acc_end_routine(void) {
  routine = NULL;
  __acc_routine_argument = NULL;
}

uint32_t __acc_place_of_call(void) {
  Site site = __acc_site();
  if (!site.ident && routine) return __acc_place_of_slot(routine);
  const char *text = site.ident ? site.ident->text : __acc_name_of_routine(site);
  uint32_t number = find(text);
  return number ? number : add(text, site.ident ? place_at(__acc_position_of_site(site.ident)) : (Place){strdup(text)});
}
