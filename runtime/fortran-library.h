/* What fortran-3f.c uses of fortran-library.c. */
#pragma once
#include "fortran-text.h"

float __acc_f_etime(float values[2]);
float __acc_f_dtime(float values[2]);
void __acc_f_time_of_day(int values[3]);
float __acc_f_rand(int *flag);
int __acc_f_system(const Descriptor *command);
int __acc_f_chdir_function(const Descriptor *name);
int __acc_f_getcwd_function(Descriptor *name);
int __acc_f_unlink_function(const Descriptor *name);
int __acc_f_rename_function(const Descriptor *old_name, const Descriptor *new_name);
void __acc_f_getenv(const Descriptor *name, Descriptor *value);
