/* What the devices that run on the CPU have in common. A gang is one call of the kernel, with one worker and one lane. */
#pragma once
#include "state.h"

/* Gives the launch a size in each dimension, and returns how many gangs that makes. */
int64_t __acc_size_launch(Launch *launch, int64_t default_gangs);
/* Runs gangs `first` up to `end` on this thread. */
void __acc_run_gangs(const Launch *launch, int64_t first, int64_t end);
bool __acc_in_kernel(void);

int __acc_one_device(void);
void __acc_use_nothing(int number);
size_t __acc_host_property(int number, acc_device_property_t property);
const char *__acc_cpu_description(const char *name, acc_device_property_t property);
