/* The procedures of runtime/fortran/__library.f90. A status is 0, or else the error's number. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "fortran-library.h"

/* From Flang's runtime, which every program that calls these is linked with. */
float _FortranARand(int *flag, const char *file, int line);
int _FortranAIrand(int *flag);
void flush_(const int *unit);

/* Declares `name`: a character value without its trailing blanks, as a C string. */
#define C_STRING(name, value)                                              \
  char name[(value)->element_size + 1];                                    \
  {                                                                        \
    size_t length = (value)->element_size;                                 \
    while (length > 0 && (value)->base[length - 1] == ' ') length--;       \
    *((char *)memcpy(name, (value)->base, length) + length) = '\0';        \
  }

/* An element of a vector, or a scalar as element 0. Null if there is no such element. */
static void *element_of(const Descriptor *variable, int index) {
  if (variable->rank == 0) return index == 0 ? variable->base : NULL;
  int64_t extent = variable->dimensions[0].extent;
  return extent < 0 || index < extent ? variable->base + index * variable->dimensions[0].stride : NULL;
}

/* The low bytes come first, so they are the value in any kind. */
static void store_integer(Descriptor *variable, int index, __int128 value) {
  void *element = element_of(variable, index);
  if (element) memcpy(element, &value, variable->element_size);
}

static void store_real(Descriptor *variable, int index, float value) {
  void *element = element_of(variable, index);
  if (!element) return;
  if (variable->element_size == sizeof(double)) *(double *)element = value;
  else *(float *)element = value;
}

/* The subroutine that gives a function's result as an optional last argument. */
#define WITH_STATUS(name, parameters, ...)                 \
  void __acc_f_##name##_subroutine parameters {            \
    int result = __acc_f_##name##_function(__VA_ARGS__);   \
    if (status) store_integer(status, 0, result);          \
  }

static int status_of(int result) { return result == 0 ? 0 : errno; }
static float seconds(struct timeval time) { return time.tv_sec + time.tv_usec / 1e6; }

float __acc_f_etime(float values[2]) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  values[0] = seconds(usage.ru_utime);
  values[1] = seconds(usage.ru_stime);
  return values[0] + values[1];
}

float __acc_f_dtime(float values[2]) {
  static float before[2];
  __acc_f_etime(values);
  for (int i = 0; i < 2; i++) before[i] += values[i] -= before[i];
  return values[0] + values[1];
}

static float store_times(Descriptor *values, float (*measure)(float[2])) {
  float times[2], total = measure(times);
  for (int i = 0; i < 2; i++) store_real(values, i, times[i]);
  return total;
}

float __acc_f_etime_function(Descriptor *values) { return store_times(values, __acc_f_etime); }
float __acc_f_dtime_function(Descriptor *values) { return store_times(values, __acc_f_dtime); }
float __acc_f_second_function(void) { return __acc_f_etime((float[2]){0}); }
void __acc_f_etime_subroutine(Descriptor *values, Descriptor *time) { store_real(time, 0, __acc_f_etime_function(values)); }
void __acc_f_dtime_subroutine(Descriptor *values, Descriptor *time) { store_real(time, 0, __acc_f_dtime_function(values)); }
void __acc_f_second_subroutine(Descriptor *time) { store_real(time, 0, __acc_f_second_function()); }
int64_t __acc_f_time(void) { return time(NULL); }

static struct tm now(void) { return *localtime_r(&(time_t){time(NULL)}, &(struct tm){0}); }

void __acc_f_time_of_day(int values[3]) {
  struct tm time = now();
  memcpy(values, (int[]){time.tm_hour, time.tm_min, time.tm_sec}, 3 * sizeof(int));
}

void __acc_f_itime(Descriptor *values) {
  int parts[3];
  __acc_f_time_of_day(parts);
  for (int i = 0; i < 3; i++) store_integer(values, i, parts[i]);
}

void __acc_f_idate(Descriptor *values) {
  struct tm time = now();
  store_integer(values, 0, time.tm_mday);
  store_integer(values, 1, time.tm_mon + 1);
  store_integer(values, 2, time.tm_year + 1900);
}

/* DEC's form, whose year has two digits. */
void __acc_f_idate_parts(Descriptor *month, Descriptor *day, Descriptor *year) {
  struct tm time = now();
  store_integer(month, 0, time.tm_mon + 1);
  store_integer(day, 0, time.tm_mday);
  store_integer(year, 0, time.tm_year % 100);
}

int __acc_f_hostnm_function(Descriptor *name) {
  char host[HOST_NAME_MAX + 1] = "";
  int status = status_of(gethostname(host, sizeof host));
  assign_text(name, host);
  return strlen(host) > name->element_size ? ENAMETOOLONG : status;
}

int __acc_f_chdir_function(const Descriptor *name) {
  C_STRING(path, name);
  return status_of(chdir(path));
}

int __acc_f_getcwd_function(Descriptor *name) {
  char path[name->element_size + 1];
  const char *found = getcwd(path, sizeof path);
  assign_text(name, found);
  return status_of(!found);
}

int __acc_f_unlink_function(const Descriptor *name) {
  C_STRING(path, name);
  return status_of(unlink(path));
}

int __acc_f_rename_function(const Descriptor *old_name, const Descriptor *new_name) {
  C_STRING(from, old_name);
  C_STRING(to, new_name);
  return status_of(rename(from, to));
}

int __acc_f_access(const Descriptor *name, const Descriptor *letters) {
  C_STRING(path, name);
  C_STRING(mode, letters);
  return status_of(access(path, (strchr(mode, 'r') ? R_OK : 0) | (strchr(mode, 'w') ? W_OK : 0) | (strchr(mode, 'x') ? X_OK : 0)));
}

WITH_STATUS(chdir, (const Descriptor *name, Descriptor *status), name)
WITH_STATUS(getcwd, (Descriptor * name, Descriptor *status), name)
WITH_STATUS(hostnm, (Descriptor * name, Descriptor *status), name)
WITH_STATUS(unlink, (const Descriptor *name, Descriptor *status), name)
WITH_STATUS(rename, (const Descriptor *from, const Descriptor *to, Descriptor *status), from, to)

void __acc_f_getenv(const Descriptor *name, Descriptor *value) {
  C_STRING(variable, name);
  assign_text(value, getenv(variable));
}

int __acc_f_system(const Descriptor *command) {
  C_STRING(line, command);
  return system(line);
}

/* With no unit, standard output. */
void __acc_f_flush(const int *unit) { flush_(unit ? unit : &(int){6}); }
float __acc_f_rand(int *flag) { return _FortranARand(flag ? flag : &(int){0}, NULL, 0); }
int __acc_f_irand(int *flag) { return _FortranAIrand(flag ? flag : &(int){0}); }
