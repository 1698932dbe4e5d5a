/* The emulator's device memory: poisoned when fresh, and fenced, so that a stray access names the variable. */
#pragma once
#include "table.h"

/* The addresses that fault on each side of an allocation. */
enum { FENCE = 1 << 20 };
/* Each byte of fresh memory. As a float that is a NaN, and as a pointer, one that faults. */
enum { POISON = 0xFF };

void *__acc_emulator_allocate(size_t size, const void *host, const char *name);
void __acc_emulator_free(void *memory);
/* Under either sanitizer, the addresses of the last allocations to be freed are not used again, so that a late use names them. */
typedef struct {
  Range reserved, usable;
  const char *name;
  /* Our own sanitizer's number for the place that freed it. */
  uint32_t place;
} Freed;
Freed *__acc_emulator_freed_at(const void *address);
/* Stops the program unless this is the start of an allocation. */
void __acc_emulator_check_start(void *memory);
size_t __acc_emulator_bytes_in_use(void);
/* Whether it is in an allocation or its fences. */
bool __acc_emulator_owns(const void *address);
/* The start of that allocation, or null. */
const char *__acc_emulator_block_around(const void *address);
/* Addresses that fault, or null. */
char *__acc_emulator_reserve(size_t size);
/* Stops the program if a faulting address is in a fence. */
void __acc_emulator_explain_overrun(const char *address);

/* From emulator-pointers.c. A pointer into device memory stays as it is. Any other becomes one that faults when it is used. */
void *__acc_emulator_foreign_pointer(void *pointer, const char *name);
void *__acc_emulator_restore_pointer(void *pointer);
/* Stops the program if a faulting address comes from such a pointer. */
void __acc_emulator_explain_pointer(const char *address);
/* Whether device code may use an address that is in no allocation: one of its stack or its heap, or a constant. */
bool __acc_emulator_may_reach(const void *address);
/* A kernel's stack is all below this. */
extern const char *__acc_emulator_stack;

/* From emulator-devices.c. */
int __acc_emulator_count(void);
void __acc_emulator_use(int number);
