/*
 * The device library's variables. They are linked into a module after it is optimized, so that LLVM assumes nothing of
 * their values. Every module that uses one defines it weakly, and the modules of a program then share it.
 */
#include "device.h"

#define WEAK __attribute__((weak, aligned(8)))

WEAK int __acc_device_lock;
WEAK Status *__acc_status;
WEAK unsigned __acc_frees;
WEAK uint64_t __acc_own_begin = UINT64_MAX, __acc_own_end;
WEAK const int __acc_routines_use_arenas = 1;
WEAK const DeviceType *__acc_types;
