// What a lambda or a function object refers to follows the clauses of the construct that calls it.
// devices: host multicore emulator
#include <memory>
#include <vector>

#include "../c/expect.h"

constexpr int N = 64;
static bool separate;

template <class F> void for_each(int n, F f) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) f(i);
}

static void data_clauses() {
  int in[2] = {1, 1}, out[2] = {0, 0}, scalar = 1, *heap = new int[N]();
  auto inner = [&] { in[0] = 2, scalar = 2; };
  auto outer = [&, inner](int k) { inner(), out[k] = in[0] + scalar, heap[5] = 3; };
  auto outermost = [&outer, &alias = out] { outer(0), alias[1] = 9; };
#pragma acc serial copyin(in, scalar) copyout(out) copy(heap[4:4])
  outermost();
  EXPECT(out[0] == 4 && out[1] == 9 && heap[5] == 3 && in[0] == (separate ? 1 : 2) && scalar == in[0]);

  in[0] = 1;
  [&] {
#pragma acc kernels copyin(in)
    inner();
  }();
  EXPECT(in[0] == (separate ? 1 : 2) && scalar == 2);
  delete[] heap;
}

static void copies() {
  int i, sum = 0, work[2] = {7, 7}, base = 10, seen = 0, squares[N];
  auto step = [&] {
    work[0] = i, work[1] = base;
    squares[i] = i * i;
    sum += work[0] + work[1];
  };
#pragma acc parallel loop private(work) reduction(+:sum)
  for (i = 0; i < N; i++) step();
  EXPECT(sum == N * (N - 1) / 2 + 10 * N && work[0] == 7 && squares[N - 1] == (N - 1) * (N - 1));

  auto raise = [&](auto by) { base += by; };
#pragma acc serial firstprivate(base) copyout(seen)
  {
    raise(1), raise(2);
    seen = base;
  }
  EXPECT(seen == 13 && base == 10);
#pragma acc serial copyout(seen)
  {
    raise(5);
    seen = base;
  }
  EXPECT(seen == 15 && base == 15);

  int hits = 0;
  for_each(N, [&](int) {
#pragma acc atomic
    hits++;
  });
  EXPECT(hits == N);
}

static void own_state() {
  int got[4] = {0}, *cursor = got, limit = 2;
  auto next = [count = 0]() mutable { return ++count; };
  auto record = [&limit, &got, cursor, calls = 0]() mutable {
    if (calls < limit) cursor[calls] = got[3] + 1;
    return ++calls;
  };
  auto twice = [&] { next(), next(); };
#pragma acc serial copy(got)
  {
    got[3] = next() + next();
    twice();
    for (int k = 0; k < limit + 1; k++) record();
  }
  EXPECT(next() == 5 && record() == 4 && got[0] == 4 && got[1] == 4 && got[2] == 0);
#pragma acc kernels
  got[0] = next() + record();
  EXPECT(got[0] == 11 && next() == 7);

  struct Counter {
    mutable int calls = 0;
    int operator()() const { return ++calls; }
  };
  auto count = [counter = Counter()] { return counter(); };
#pragma acc serial
  count(), count();
  EXPECT(count() == 3);

  auto put = [cursor](int value) mutable { *cursor++ = value; };
  for (int k = 0; k < 2; k++) {
#pragma acc serial copy(got)
    put(k), put(-k);
  }
  EXPECT(got[1] == 0 && got[2] == 1 && got[3] == -1);

  int sum = 0;
  auto add = [&sum, weight = 1]() mutable { sum += weight++; };
#pragma acc serial loop firstprivate(add) reduction(+:sum)
  for (int k = 0; k < 4; k++) add();
  add();
  EXPECT(sum == 11);

  auto ticket = [issued = 0]() mutable {
    int mine;
#pragma acc atomic capture
    mine = issued++;
    return mine;
  };
#pragma acc parallel loop
  for (int k = 0; k < N; k++) ticket();
  EXPECT(ticket() == N);
}

struct Scale {
  int (&values)[N];
  const int &by;
  int *offsets;
  void operator()(int i) const { values[i] = values[i] * by + offsets[i]; }
};

template <class F> struct Twice {
  F f;
  void operator()(int i) { f(i), f(i); }
};

struct Field {
  std::vector<int> cells = std::vector<int>(N, 1);
  int *data = cells.data(), gain = 3;
  int &shift;
  explicit Field(int &shift) : shift(shift) {}
  int shifted(int value) const { return value + shift; }
  void amplify() {
    auto one = [this](int i) { data[i] = shifted(data[i] * gain); };
#pragma acc parallel loop copy(data[0:N])
    for (int i = 0; i < N; i++) one(i);
    auto mute = [this] { gain = 0; };
#pragma acc serial copyin(this[0:1])
    mute();
    EXPECT(gain == (separate ? 3 : 0));
  }
};

static void objects() {
  int values[N], offsets[N], by = 2;
  for (int i = 0; i < N; i++) values[i] = 1, offsets[i] = i;
  Scale scale{values, by, offsets};
#pragma acc data copyin(offsets)
  {
    // Only the device's copy may be read.
    if (separate) offsets[1] = -1000;
    for_each(N, scale);
    for_each(N, [=](int i) { scale(i); });
    EXPECT(values[1] == 7);
#pragma acc parallel loop copyin(values)
    for (int i = 0; i < N; i++) scale(i);
    EXPECT(values[1] == (separate ? 7 : 15));
  }
  auto clear = [&](int i) { values[i] = values[i] > 0 ? 0 : -by; };
  for_each(N, Twice<decltype(clear)>{clear});
  EXPECT(values[N - 1] == -2);

  Field field(by);
  field.amplify();
  EXPECT(field.cells[N - 1] == 5);

  auto owned = std::make_unique<Field>(by);
  int *cells = owned->data;
#pragma acc parallel loop copy(cells[0:N])
  for (int i = 0; i < N; i++) owned->data[i] = owned->gain;
  EXPECT(cells[N - 1] == 3);
}

int main() {
  int probe = 0;
#pragma acc serial copyin(probe)
  probe = 1;
  separate = probe == 0;
  data_clauses();
  copies();
  own_state();
  objects();
  return verdict();
}
