/* The pointers into the host's memory that reach the emulator's device code, where a GPU would fault. */
#include <malloc.h>
#include <search.h>
#include <stdlib.h>

#include "emulator-memory.h"
#include "operand.h"

enum { TRAPS = 256, REMEMBERED = 1 << 16, NOTED = 1 << 10 };
#define TRAP_SIZE (1ULL << 32)

/* Each such pointer is replaced by one into the middle of one of these ranges, in turn. A range is reserved when first used. */
typedef struct {
  char *range;
  const char *name;
  char *pointer;
  bool is_member;
} Trap;
static Trap traps[TRAPS];
static unsigned next_trap;

/* What device code has allocated. */
static void *heap;
static Range noted[NOTED];
/* A cache of the stretches of a fence's size in which a device allocation was seen. */
static uintptr_t on_device[REMEMBERED];

const char *__acc_emulator_stack;

static void *trap(void *pointer, const char *name, bool is_member) {
  Trap *used = &traps[(next_trap - 1) % TRAPS];
  if (!used->range || used->name != name || used->is_member != is_member || (!is_member && used->pointer != pointer)) used = &traps[next_trap++ % TRAPS];
  if (!used->range) used->range = __acc_emulator_reserve(TRAP_SIZE);
  if (!used->range) return (void *)~(uintptr_t)pointer;
  *used = (Trap){used->range, name, pointer, is_member};
  return used->range + TRAP_SIZE / 2;
}

static const Trap *trap_holding(const void *address) {
  for (unsigned at = 0; at < TRAPS && at < next_trap; at++) {
    if (traps[at].range && (uintptr_t)address - (uintptr_t)traps[at].range < TRAP_SIZE) return &traps[at];
  }
  return NULL;
}

int64_t __acc_is_mapped(const void *address) { return __acc_emulator_owns(address) || __acc_find_by_device(__acc_current(), address); }

static bool is_device_memory(Device *device, const void *pointer) {
  return __acc_emulator_owns(pointer) || __acc_find_by_device(device, pointer) || __acc_find_range(&heap, pointer, 0);
}

void *__acc_emulator_foreign_pointer(void *pointer, const char *name) {
  return is_device_memory(__acc_current(), pointer) ? pointer : trap(pointer, name, false);
}

void *__acc_emulator_restore_pointer(void *pointer) {
  const Trap *found = trap_holding(pointer);
  return found ? (void *)((uintptr_t)found->pointer + ((char *)pointer - found->range) - TRAP_SIZE / 2) : pointer;
}

static Range *lately_noted(const void *memory) { return &noted[(uintptr_t)memory / 16 % NOTED]; }

/* A private array of run-time size is allocated for each iteration, mostly at the address that it had in the last. */
void __acc_note_heap(void *memory) {
  Range range = {memory, malloc_usable_size(memory) + 1}, *stale;
  if (!memory || (lately_noted(memory)->begin == memory && lately_noted(memory)->size == range.size)) return;
  while ((stale = __acc_find_range(&heap, range.begin, range.size))) {
    *lately_noted(stale->begin) = (Range){0};
    tdelete(stale, &heap, __acc_compare_ranges);
    free(stale);
  }
  Range *block = __acc_new(sizeof *block);
  *block = *lately_noted(memory) = range;
  if (!tsearch(block, &heap, __acc_compare_ranges)) __acc_fail("out of host memory");
}

static bool is_on_stack(const char *address) { return address > (char *)__builtin_frame_address(0) && address < __acc_emulator_stack; }

bool __acc_emulator_may_reach(const void *address) {
  return is_on_stack(address) || __acc_find_range(&heap, address, 0) || __acc_is_managed(address) || __acc_is_constant(address);
}

void *__acc_follow(const void *holder, void *pointer) {
  uintptr_t stretch = (uintptr_t)pointer / FENCE, *remembered = &on_device[stretch % REMEMBERED];
  if (*remembered == stretch || !pointer || is_on_stack(holder) || lately_noted(pointer)->begin == pointer) return pointer;
  if (__acc_emulator_owns(pointer)) return *remembered = stretch, pointer;
  if (is_on_stack(pointer) || __acc_is_managed(pointer) || __acc_is_sanitizing) return pointer;
  Device *device = __acc_current();
  Mapping *parent = __acc_find_by_device(device, holder);
  if (!parent || is_device_memory(device, pointer) || __acc_is_constant(pointer)) return pointer;
  /* The origin of a section may lie anywhere. */
  char *member = parent->host.begin + ((const char *)holder - parent->device.begin);
  return __acc_find_range(&device->attachments, member, 0) ? pointer : trap(pointer, parent->name, true);
}

void __acc_emulator_explain_pointer(const char *address) {
  const Trap *found = trap_holding(address);
  if (!found || !found->name) return;
  if (found->is_member) __acc_fail_with_table("device code followed a pointer in '%.*s' that is not attached", VARIABLE(found->name));
  __acc_fail_with_table("device code used '%.*s', whose data is not present on the device", VARIABLE(found->name));
}
