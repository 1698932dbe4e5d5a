/*
 * The emulator's devices, whose number ACCLOWER_EMULATOR_DEVICES sets. Device code has one symbol for each declared global, so
 * that holds the value of the device in use, and the others' values are put aside.
 */
#include <stdlib.h>
#include <string.h>

#include "cpu.h"
#include "emulator-memory.h"

enum { MOST_DEVICES = 64 };

typedef struct {
  void *symbol;
  /* Null for a device that has not been used, which is to start with `first`. */
  char *first, *values[MOST_DEVICES];
} Kept;

static Kept *kept;
static size_t kept_count;
static int in_use = -1;

int __acc_emulator_count(void) {
  static int count;
  if (count > 0) return count;
  const char *setting = getenv("ACCLOWER_EMULATOR_DEVICES");
  char *end = "";
  long wanted = setting && *setting ? strtol(setting, &end, 10) : 1;
  if (*end || wanted < 1 || wanted > MOST_DEVICES) __acc_fail("ACCLOWER_EMULATOR_DEVICES is '%s'; it must be from 1 to %d", setting, MOST_DEVICES);
  return count = wanted;
}

static Kept *kept_for(void *symbol, size_t size) {
  for (size_t i = 0; i < kept_count; i++) {
    if (kept[i].symbol == symbol) return &kept[i];
  }
  kept = __acc_grow(kept, kept_count, sizeof *kept);
  kept[kept_count] = (Kept){symbol, memcpy(__acc_new(size), symbol, size)};
  return &kept[kept_count++];
}

void __acc_emulator_use(int number) {
  if (number == in_use || __acc_emulator_count() == 1 || __acc_in_kernel()) return;
  void *symbol;
  size_t size;
  /* Several files may have registered one global, so all are put aside before any is replaced. */
  for (size_t i = 0; __acc_global_numbered(i, &symbol, &size); i++) {
    Kept *global = kept_for(symbol, size);
    if (in_use >= 0 && !global->values[in_use]) global->values[in_use] = __acc_new(size);
    if (in_use >= 0) memcpy(global->values[in_use], symbol, size);
  }
  for (size_t i = 0; __acc_global_numbered(i, &symbol, &size); i++) {
    const Kept *global = kept_for(symbol, size);
    memcpy(symbol, global->values[number] ? global->values[number] : global->first, size);
  }
  in_use = number;
}
