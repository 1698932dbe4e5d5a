/* The emulator's device memory: poisoned when fresh, and fenced, so that a stray access names the variable. */
#pragma once
#include "table.h"

void *__acc_emulator_allocate(size_t size, const void *host, const char *name);
void __acc_emulator_free(void *memory);
/* Stops the program unless this is the start of an allocation. */
void __acc_emulator_check_start(void *memory);
size_t __acc_emulator_bytes_in_use(void);
/* A pointer into device memory stays as it is. Any other becomes one that faults when it is used. */
void *__acc_emulator_foreign_pointer(void *pointer, const char *name);
/* Stops the program with an explanation if a faulting address is one of ours. */
void __acc_emulator_explain_fault(const char *address);
