// A clause or the API names a member, and nothing names the structure that holds it.
// devices: multicore emulator
#include <openacc.h>
#include <stdlib.h>

#include "expect.h"

enum { N = 16 };
typedef struct { int count, *depth, marks[4]; } Probe;
typedef struct { double price; Probe *probes, own[2]; } Ship;

static Probe new_probe(void) { return (Probe){N, calloc(N, sizeof(int))}; }

#pragma acc routine seq
static void sound(Probe *probe, int i) { probe->depth[i] += probe->count; }

static void through_pointer(void) {
  Probe *probe = malloc(sizeof *probe);
  *probe = new_probe();
#pragma acc parallel loop copy(probe->depth[0:N])
  for (int i = 0; i < probe->count; i++) probe->depth[i] = i;
#pragma acc data copy(probe->depth[2:4])
#pragma acc parallel loop
  for (int i = 2; i < 6; i++) sound(probe, i);
  EXPECT(probe->depth[1] == 1 && probe->depth[5] == 5 + N && probe->depth[N - 1] == N - 1);

  acc_copyin(probe->depth, N * sizeof(int));
#pragma acc kernels
  {
    probe->marks[3] = probe->depth[1];
    probe->depth[0] = 7;
  }
  acc_copyout(probe->depth, N * sizeof(int));
  EXPECT(probe->depth[0] == 7 && probe->marks[3] == 1);

#pragma acc serial copy(probe->marks[0:4])
  probe->marks[0] = probe->marks[3] + 1;
  EXPECT(probe->marks[0] == 2);
#pragma acc serial copy(probe->marks[1:2])
  probe->marks[2] = 5;
  EXPECT(probe->marks[2] == 5);
#pragma acc serial copy(probe->count)
  probe->count++;
  EXPECT(probe->count == N + 1);
}

typedef struct { int *cells, size; } View;

#pragma acc routine seq
static void bump(View view, int i) { view.cells[i]++; }

typedef struct { _Alignas(16) long size; int *cells; } AlignedView;

#pragma acc routine seq
static void bump_aligned(int i, AlignedView view) { view.cells[i]++; }

static void by_value(void) {
  int cells[N] = {0};
  View view = {cells, N};
#pragma acc parallel loop copy(cells)
  for (int i = 0; i < N; i++) bump(view, i);
  EXPECT(cells[N - 1] == 1);
  AlignedView aligned = {N, cells};
#pragma acc parallel loop copy(cells)
  for (int i = 0; i < N; i++) bump_aligned(i, aligned);
  EXPECT(cells[N - 1] == 2);
}

static void declared(Probe *probe) {
#pragma acc declare copy(probe->depth[0:N])
#pragma acc parallel loop
  for (int i = 0; i < N; i++) probe->depth[i] += 100;
}

static void through_subscripts(void) {
  Ship *ship = malloc(sizeof *ship);
  ship->probes = malloc(3 * sizeof(Probe));
  Probe fleet[3];
  for (int k = 0; k < 3; k++) fleet[k] = new_probe(), ship->probes[k] = new_probe(), ship->own[k % 2] = new_probe();
  for (int k = 2; k >= 0; k--) {
#pragma acc parallel loop copy(fleet[k].depth[0:N], ship->probes[k].depth[0:N])
    for (int i = 0; i < N; i++) fleet[k].depth[i] = ship->probes[k].depth[i] = k;
  }
  EXPECT(fleet[2].depth[5] == 2 && ship->probes[1].depth[N - 1] == 1);

  for (int k = 0; k < 3; k++) {
#pragma acc enter data copyin(fleet[k].depth[0:N], ship->probes[k].depth[0:N], ship->own[k % 2].depth[0:N])
  }
#pragma acc parallel loop collapse(2)
  for (int k = 0; k < 3; k++) {
    for (int i = 0; i < N; i++) {
      const Probe *each = &fleet[k];
      ship->probes[k].depth[i] += each->depth[i] + each->count + ship->own[k % 2].depth[i];
    }
  }
  for (int k = 0; k < 3; k++) {
#pragma acc exit data copyout(ship->probes[k].depth[0:N]) delete(fleet[k].depth[0:N], ship->own[k % 2].depth[0:N])
  }
  EXPECT(ship->probes[0].depth[0] == N && ship->probes[2].depth[3] == N + 4);
  EXPECT(acc_is_present(&ship, 1) || !(acc_is_present(ship, 1) || acc_is_present(ship->probes, 1)));
  declared(&fleet[1]);
  EXPECT(fleet[1].depth[2] == 101);
}

static void beside_other_members(void) {
  Probe probe = new_probe();
  int copied_in = 0;
#pragma acc serial copyin(probe.marks, copied_in)
  probe.count = probe.marks[1] = copied_in = 3;
  EXPECT(probe.count == 3 && probe.marks[1] == copied_in);
#pragma acc enter data copyin(probe.marks[0:2])
#pragma acc serial
  probe.marks[0] = probe.count + 1;
#pragma acc exit data copyout(probe.marks[0:2])
  EXPECT(probe.marks[0] == 4);
}

// The host must not trust a pointer just because the construct mentions it.
static void paths_not_taken(Probe *dangling, int k) {
  int taken = 0;
#pragma acc serial copy(taken)
  if (k < 0) taken = dangling[k].depth[0];
  EXPECT(!taken);
}

int main(void) {
  through_pointer();
  through_subscripts();
  beside_other_members();
  by_value();
  paths_not_taken((Probe *)64, 1 << 20);
  return verdict();
}
