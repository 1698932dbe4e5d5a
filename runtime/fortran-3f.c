/*
 * The 3F library of PGI's and NVIDIA's compilers, for programs that declare its procedures themselves, and so call them by
 * Fortran's convention. Each is weak, since a program may have its own of that name. Flang's runtime has some more.
 * src/fortran/intrinsics/library.ts states the arguments of each. An integer result has 64 bits, so that it suits either default kind.
 */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "fortran-library.h"
#include "weak.h"

/* The descriptor of a character argument, whose length comes after all the others. */
#define TEXT(name) (&(Descriptor){.base = name, .element_size = name##_length})

static double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

static double program_start;
__attribute__((constructor)) static void note_start(void) { program_start = seconds_now(); }

WEAK double dclock_(void) { return seconds_now() - program_start; }

/* The seconds since its first call. */
WEAK double timef_(void) {
  static double first;
  double now = seconds_now();
  if (first == 0) first = now;
  return now - first;
}

WEAK float etime_(float values[2]) { return __acc_f_etime(values); }
WEAK float dtime_(float values[2]) { return __acc_f_dtime(values); }
WEAK int64_t time_(void) { return time(NULL); }
WEAK void itime_(int values[3]) { __acc_f_time_of_day(values); }

WEAK void ctime_(char *result, size_t result_length, const int *seconds) {
  char text[26];
  ctime_r(&(time_t){*seconds}, text);
  assign_text(TEXT(result), strtok(text, "\n"));
}

/* As in 04-Jan-27. */
WEAK void date_(char *result, size_t result_length) {
  char text[16];
  strftime(text, sizeof text, "%d-%b-%y", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
  assign_text(TEXT(result), text);
}

/* The generator of VAX Fortran, whose whole state is the argument. */
WEAK float ran_(uint32_t *seed) {
  *seed = 69069 * *seed + 1;
  return (*seed >> 8) / (float)(1 << 24);
}

/* A flag other than zero starts the sequence anew, from that seed. */
static int next_random(const int *flag) {
  if (*flag != 0) srandom(*flag);
  return random();
}

WEAK double rand_(void) { return __acc_f_rand(NULL); }
WEAK int64_t irandm_(const int *flag) { return next_random(flag); }
WEAK double drandm_(const int *flag) { return next_random(flag) / 0x1p31; }
WEAK double drand_(const int *flag) { return next_random(flag) / 0x1p31; }
WEAK float random_(const int *flag) { return (next_random(flag) >> 7) / 0x1p24f; }

WEAK int64_t getpid_(void) { return getpid(); }
WEAK int64_t getuid_(void) { return getuid(); }
WEAK int64_t getgid_(void) { return getgid(); }
WEAK int64_t kill_(const int *process, const int *signal) { return kill(*process, *signal) == 0 ? 0 : errno; }
WEAK void sleep_(const int *seconds) { sleep(*seconds); }
WEAK void exit_(const int *status) { exit(*status); }
WEAK void abort_(void) { abort(); }

WEAK int64_t system_(char *command, size_t command_length) { return __acc_f_system(TEXT(command)); }
WEAK int64_t chdir_(char *path, size_t path_length) { return __acc_f_chdir_function(TEXT(path)); }
WEAK int64_t getcwd_(char *path, size_t path_length) { return __acc_f_getcwd_function(TEXT(path)); }
WEAK int64_t unlink_(char *path, size_t path_length) { return __acc_f_unlink_function(TEXT(path)); }
WEAK int64_t rename_(char *from, char *to, size_t from_length, size_t to_length) { return __acc_f_rename_function(TEXT(from), TEXT(to)); }
WEAK void getenv_(char *name, char *value, size_t name_length, size_t value_length) { __acc_f_getenv(TEXT(name), TEXT(value)); }

WEAK int64_t lnblnk_(const char *text, size_t length) {
  while (length > 0 && text[length - 1] == ' ') length--;
  return length;
}

WEAK int64_t putenv_(const char *setting, size_t length) { return putenv(strndup(setting, lnblnk_(setting, length))) == 0 ? 0 : errno; }
WEAK void perror_(const char *text, size_t length) { fprintf(stderr, "%.*s: %s\n", (int)lnblnk_(text, length), text, strerror(errno)); }
