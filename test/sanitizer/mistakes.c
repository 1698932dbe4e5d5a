// Each case is a mistake if `right` is false, and a right program if not. A comment gives the report that its line gets.
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 64 };
static double a[N], b[N], sink;
static int right;

static void host_is_stale(void) {
#pragma acc data copyin(a)
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) a[i] = i + 2;
#pragma acc update self(a) if(right)
    sink = a[5]; // stale-read: the host reads 'a[5]', but the device has a newer value
  }
}

static void device_is_stale(void) {
#pragma acc data copy(a)
  {
    a[7] = 9;
#pragma acc update device(a[7:1]) if(right)
#pragma acc parallel loop
    for (int i = 0; i < N; i++) a[i] *= 2; // stale-read: the device reads 'a[7]', but the host has a newer value
  }
}

static void overwritten(void) {
#pragma acc data copyin(a)
  {
#pragma acc serial
    a[3] = 5;
#pragma acc update self(a) if(right)
#pragma acc update device(a) // lost-write: this overwrites the device's newer value of 'a'
  }
}

static void never_copied(void) {
#pragma acc data create(a) copyout(b)
  {
#pragma acc update device(a) if(right)
#pragma acc serial loop
    for (int i = 0; i < N; i++) b[i] = a[i] > 0; // unwritten-read: the device reads 'a[0]', which nothing has written there
  }
}

static void unset_local(void) {
#pragma acc serial copy(sink) firstprivate(right)
  {
    double total;
    if (right) total = 0;
    sink = total; // unwritten-read: the device reads 'total', which nothing has written
  }
}

static void gangs_race(void) {
  int stride = right ? 1 : 0;
#pragma acc parallel loop gang copy(a)
  for (int i = 0; i < N; i++) a[i * stride] += 1; // race: one gang reads 'a[0]' while another writes it
}

static void lanes_race(void) {
  int shift = right ? 0 : 1;
#pragma acc parallel loop gang copy(a)
  for (int row = 0; row < 2; row++) {
#pragma acc loop vector
    for (int i = 0; i < 8; i++) a[32 * row + i] = a[32 * row + i + shift] + 1; // race: one vector lane
  }
}

static void queues_race(void) {
#pragma acc data copy(a, b)
  {
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++) a[i] = 3;
#pragma acc wait(1) async(2) if(right)
#pragma acc serial loop async(2)
    for (int i = 0; i < N; i++) b[i] = a[i]; // queue-race: queue 2 reads 'a[0]' while queue 1 writes it
#pragma acc wait
  }
}

static void host_races(void) {
#pragma acc data copyin(a)
  {
#pragma acc update self(a) async(1)
#pragma acc wait(1) if(right)
    sink = a[1]; // queue-race: the host reads 'a[1]' while queue 1 copies it from the device
#pragma acc wait
  }
}

static void host_pointer(void) {
  double *rows[1] = {a};
#pragma acc data copyin(a)
  {
    if (right) rows[0] = acc_deviceptr(a);
#pragma acc serial copyin(rows) copyout(sink)
    sink = rows[0][2]; // host-memory:
  }
}

static void device_pointer(void) {
#pragma acc data copyin(a)
  memcpy(b, right ? a : acc_deviceptr(a), sizeof b); // device-memory: host code reads the device's copy of 'a'
}

static void past_the_end(void) {
  double *p = a;
  int count = right ? 9 : 8;
#pragma acc serial copyin(p[0:count]) copyout(sink)
  sink = p[8]; // out-of-bounds: the device reads 'p[8]', past the end of 'p[0:count]'
}

static void freed(void) {
  double *p = calloc(N, sizeof *p);
#pragma acc enter data copyin(p[0:N])
#pragma acc exit data delete(p[0:N]) if(right)
  free(p); // dangling-data: 'p' is freed while it is on the device
}

static void left(void) {
#pragma acc enter data copyin(a) // left-data: 'a' is still on the device when the program ends
#pragma acc exit data delete(a) if(right)
}

/* A library that is not instrumented may write stale data, which is then fresh. */
static void written_by_library(void) {
  int count = 0;
#pragma acc data copyin(count)
  {
#pragma acc serial present(count)
    count = 4;
    if (right) sscanf("12", "%d", &count);
    sink = count; // stale-read: the host reads 'count'
  }
}

static void out_of_scope(void) {
  double local[4] = {0};
#pragma acc enter data copyin(local)
#pragma acc exit data delete(local) if(right)
  return; // dangling-data: 'local' goes out of scope while it is on the device
}

static void overwritten_by_routine(void) {
  acc_copyin(a, sizeof a);
#pragma acc serial
  a[3] = 5;
  if (right) acc_update_self(a, sizeof a);
  acc_update_device(a, sizeof a); // lost-write: this overwrites the device's newer value of 'a', 24 bytes into 'a'
  acc_delete(a, sizeof a);
}

// The next five are in loops whose accesses are checked in bulk.
static void neighbours_race(void) {
  int step = !right;
#pragma acc parallel loop vector num_gangs(1) copy(a)
  for (int i = 0; i < N - 1; i++) a[i] = a[i + step] + 1; // race: one gang writes 'a[1]' while another reads it
}

static void rows_race(void) {
  int width = right ? 8 : 7;
#pragma acc parallel loop collapse(2) num_gangs(1) copy(a)
  for (int j = 0; j < 8; j++) {
    for (int i = 0; i < 8; i++) a[j * width + i] = 100 * j + i; // race: one gang writes 'a[7]' while another writes it
  }
}

static void irregular_race(void) {
#pragma acc parallel loop vector num_gangs(1) copy(a)
  for (int i = 0; i < N; i++) {
    a[i] = -i;
    if (i == 40) sink = a[right ? i : i / 2]; // race: one gang reads 'a[20]' while another writes it
  }
}

static void read_ahead(void) {
  int step = right ? -1 : 1;
#pragma acc serial create(b)
  {
    b[0] = 1;
    for (int i = 1; i < N - 1; i++) {
      b[i] = i;
      b[i] += b[i + step]; // unwritten-read: the device reads 'b[2]'
    }
  }
}

static void strided_write(void) {
#pragma acc data copyin(a)
  {
#pragma acc parallel loop vector
    for (int i = N - 1; i >= 0; i -= 3) a[i] = -1;
    sink = a[right ? 31 : 30]; // stale-read: the host reads 'a[30]'
  }
}

int main(int argc, char **argv) {
  void (*cases[])(void) = {host_is_stale, device_is_stale, overwritten,  never_copied,   unset_local,  gangs_race, lanes_race, queues_race,
                           host_races,    host_pointer,    device_pointer, past_the_end, freed,        left,       written_by_library,
                           out_of_scope,  overwritten_by_routine, neighbours_race, rows_race, irregular_race, read_ahead, strided_write};
  right = argc > 2;
  for (int i = 0; i < N; i++) a[i] = i;
  cases[atoi(argv[1])]();
  puts("finished");
}
