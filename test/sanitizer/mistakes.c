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

static void past_local(void) {
  int last = right ? 3 : 40;
#pragma acc parallel loop gang copy(a)
  for (int i = 0; i < N; i++) {
    double row[4] = {0};
    for (int k = 0; k <= last; k++) row[k] = k; // out-of-bounds: the device writes 'row[4]', past the end of 'row'
    a[i] = row[1];
  }
}

static void before_private_section(void) {
  int n = right ? 5 : 4, first = right ? 2 : 1;
  double *work = b;
#pragma acc parallel loop gang copy(a) private(work[2:n])
  for (int i = 0; i < N; i++) {
    work[first] = i; // out-of-bounds: the device writes 'work[1]', before the start of
    work[3] = i;
    a[i] = work[3];
  }
}

static void scanned(void) {
#pragma acc data copyin(a)
  {
    sscanf("1 99", "%lf %lf", &sink, &a[9]);
#pragma acc update device(a) if(right)
#pragma acc serial copy(sink)
    sink = a[8] + a[9]; // stale-read: the device reads 'a[9]' = Add 'update device(a)'
  }
}

static int descending(const void *left, const void *right) { return *(const double *)right - *(const double *)left; }

static void sorted(void) {
#pragma acc data copyin(a)
  {
    qsort(a, N, sizeof *a, descending);
#pragma acc update device(a) if(right)
#pragma acc serial copyout(b)
    memcpy(b, a, sizeof a); // stale-read: the device reads 'a', but the host has a newer value
  }
}

static void unset_member(void) {
  struct Point {
    double x, y;
  } points[4];
#pragma acc parallel loop copyout(points) firstprivate(right) // unwritten-read: this brings back 'points[2].y'
  for (int i = 0; i < 4; i++) {
    struct Point made, copy;
    made.x = i;
    if (right) made.y = i;
    copy = made;
    points[i] = copy;
  }
  sink = points[2].y;
}

static void used_after_free(void) {
  double *block = acc_malloc(sizeof a);
  acc_memcpy_to_device(block, a, sizeof a);
  if (!right) acc_free(block);
#pragma acc serial deviceptr(block) copy(b)
  b[0] = block[0]; // dangling-data: the device reads 'block[0]', whose device memory has been freed
  if (right) acc_free(block);
}

static void oversized_transfer(void) {
  static double plenty[N * N];
  double *block = acc_malloc(sizeof a);
  acc_memcpy_to_device(block, plenty, right ? sizeof a : sizeof plenty); // out-of-bounds: the device writes 'block'
  acc_free(block);
}

static double half(double x) { return x / 2; }

static void host_function(void) {
  double (*apply)(double) = half;
#pragma acc serial copy(sink) if(!right)
  sink = apply(3); // host-memory: device code calls through 'apply', which holds the host's address of 'half'
}

static void shift_into(double *to, const double *from) {
#pragma acc parallel loop gang present(to[0:8], from[0:8])
  for (int i = 0; i < 8; i++) to[i] = from[i] + 2; // race: one gang writes 'to[0]' while another reads it; it is part of 'a' = make the loop 'seq'
}

static void overlapping_arguments(void) {
#pragma acc data copy(a)
  shift_into(a + (right ? 8 : 7), a);
}

static void overlapping_output(void) {
  int width = right ? 1 : 2;
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; i++) a[i / width] = -i - 1; // race: one gang writes 'a[ = Give each iteration a part of 'a'
}

static void scratch_of_gang(void) {
  int lanes = right ? 1 : 8;
#pragma acc parallel loop gang copy(a)
  for (int i = 0; i < 8; i++) {
    double pair[2];
#pragma acc loop vector
    for (int j = 0; j < lanes; j++) {
      pair[0] = j; // race: one vector lane writes 'pair[0]' = add 'private(pair)'
      a[8 * i + j] = pair[0];
    }
  }
}

static void sum_through_pointer(void) {
  int lanes = right ? 1 : 8;
#pragma acc parallel loop gang copy(a)
  for (int i = 0; i < 8; i++) {
    double sum = 0, *to = &sum;
#pragma acc loop vector
    for (int j = 0; j < lanes; j++) *to += j + 1; // race: one vector lane reads '*to' = Make the update of '*to' 'atomic'
    a[i] = sum;
  }
}

static void repeated_read(void) {
  int step = right ? 0 : 1;
#pragma acc parallel loop copy(a) copyout(b)
  for (int i = 0; i < N; i++) {
    for (int pass = 0; pass < 2; pass++) {
      int at = i;
      b[i] = a[at];
      if (pass > 0 && i == 0) at += step * N;
      b[i] += a[i];
      at -= i;
      b[i] += a[at + i]; // out-of-bounds: the device reads 'a[64]', past the end
    }
  }
}

static void within_long_row(void) {
#pragma acc data copy(a, b)
  {
#pragma acc serial loop
    for (int i = 0; i < N; i++) b[i] = a[i] + 1;
#pragma acc update self(b[0:45], b[46:N - 46])
#pragma acc update self(b[45:1]) if(right)
    for (int i = 0; i < N; i++) a[i] = b[i]; // stale-read: the host reads 'b[45]'
#pragma acc update device(a)
  }
}

static void stale_in_long_row(void) {
#pragma acc data copyin(a) create(b)
  {
    a[43] = -1;
#pragma acc update device(a[43:1]) if(right)
#pragma acc serial loop
    for (int i = 0; i < N; i++) b[i] = a[i]; // stale-read: the device reads 'a[43]'
  }
}

int main(int argc, char **argv) {
  void (*cases[])(void) = {host_is_stale, device_is_stale, overwritten,  never_copied,   unset_local,  gangs_race, lanes_race, queues_race,
                           host_races,    host_pointer,    device_pointer, past_the_end, freed,        left,       written_by_library,
                           out_of_scope,  overwritten_by_routine, neighbours_race, rows_race, irregular_race, read_ahead, strided_write,
                           past_local,    before_private_section, scanned, sorted, unset_member, used_after_free, oversized_transfer,
                           host_function, overlapping_arguments, overlapping_output, scratch_of_gang, sum_through_pointer,
                           repeated_read, within_long_row, stale_in_long_row};
  right = argc > 2;
  for (int i = 0; i < N; i++) a[i] = i;
  cases[atoi(argv[1])]();
  puts("finished");
}
