/*
 * Checks the regular accesses of a whole inner loop at once; src/passes/lowering/sanitizer/sweeps.ts says which those are. Nothing is
 * reported here. If anything is unusual the answer is no, and the loop then runs with a check at each access.
 *
 * The whole loop counts as one iteration, and its accesses are stamped with one new time. In a parallel loop, a write that meets a
 * cell with that stamp has met another iteration, since accesses at one address come as one sweep.
 */
#include "sanitizer.h"

typedef struct {
  /* With both, the read comes first. */
  Slot *reader, *writer;
  char *first, *second, *last;
  size_t size;
  /* Its cells, of which there are none in memory that is not tracked. */
  Area *area;
  Cell *cells;
  ptrdiff_t step;
  size_t count;
  /* Whether a write changes which side has the newest value. */
  bool turns_sides;
} Sweep;

/* What a sweep leaves in its cells. The `window` times from `settled` on may be of concurrent accesses. */
typedef struct {
  uint32_t now, settled, window;
  uint32_t reader, writer;
  bool has_host_side;
} Stamp;

static Sweep *sweeps;
static size_t sweep_count, room;

void __acc_add_sweep(Slot *reader, Slot *writer, void *first, void *second, void *last, int64_t size) {
  if (sweep_count == room) sweeps = __acc_grow(sweeps, room++, sizeof *sweeps);
  Sweep *sweep = &sweeps[sweep_count++];
  sweep->reader = reader;
  sweep->writer = writer;
  sweep->first = first;
  sweep->second = second;
  sweep->last = last;
  sweep->size = size;
}

/* For a slot that has been filled in. */
static inline uint32_t place_of(Slot *slot) { return slot->flags & IS_IN_LIBRARY ? __acc_place_of_slot(slot) : slot->place; }

static bool is_plain(Slot *slot) { return !slot || ((slot->place || __acc_place_of_slot(slot)) && !(slot->flags & IS_ATOMIC)); }

static bool find_cells(Sweep *sweep, size_t iterations, bool is_parallel) {
  ptrdiff_t stride = sweep->second - sweep->first;
  if (sweep->last - sweep->first != stride * (ptrdiff_t)(iterations - 1) || !is_plain(sweep->reader) || !is_plain(sweep->writer)) return false;
  if (stride == 0 && sweep->writer && is_parallel) return false;
  char *lowest = stride < 0 ? sweep->last : sweep->first;
  size_t distance = stride < 0 ? -stride : stride;
  Range hull = {lowest, distance * (iterations - 1) + sweep->size};
  Slot *slot = sweep->reader ? sweep->reader : sweep->writer;
  Area *area = sweep->area = __acc_area_of_access(slot, lowest);
  sweep->count = 0;
  sweep->turns_sides = false;
  if (!area) return !sweep->writer && __acc_is_unwatched(lowest, slot->flags) && __acc_is_unwatched(end_of(hull) - 1, slot->flags);
  if (area->kind != ON_DEVICE_SIDE || !range_holds(area->range, hull)) return false;

  const Shadow *shadow = area->shadow;
  size_t offset = lowest - area->range.begin;
  bool is_dense = distance == 0 || distance == sweep->size;
  if ((offset | distance | sweep->size) & (shadow->cell_size - 1) || (!is_dense && sweep->size != shadow->cell_size)) return false;
  sweep->cells = shadow->cells + (offset >> shadow->shift);
  sweep->step = is_dense ? 1 : distance >> shadow->shift;
  sweep->count = is_dense ? hull.size >> shadow->shift : iterations;
  return true;
}

/* A stencil reads nearly the same row several times, so the part that the array's last sweep covered is left out. */
static void skip_repeated(Sweep *sweep) {
  Shadow *shadow = sweep->area->shadow;
  Cell *begin = sweep->cells, *end = begin + sweep->count;
  if (sweep->step != 1) return;
  if (shadow->swept.time == __acc_clock.now) {
    if (begin >= shadow->swept.begin && begin < shadow->swept.end) begin = end < shadow->swept.end ? end : shadow->swept.end;
    else if (end > shadow->swept.begin && end <= shadow->swept.end) end = shadow->swept.begin;
  }
  if (begin == sweep->cells && end == begin + sweep->count) shadow->swept = (struct Swept){__acc_clock.now, begin, end};
  sweep->cells = begin;
  sweep->count = end - begin;
}

/* A cell's bytes, which the processor compares and copies at once. */
typedef uint64_t Bits __attribute__((vector_size(sizeof(Cell)), aligned(_Alignof(Cell)), may_alias));

enum { BATCH = 4 };

static inline bool are_zero(Bits bits) { return !(bits[0] | bits[1]); }

static inline bool is_batch_of(const Cell *cells, Bits bits) {
  Bits difference = {0};
  for (int i = 0; i < BATCH; i++) difference |= *(const Bits *)&cells[i] ^ bits;
  return are_zero(difference);
}

/* Given what a cell was before it was swept, this sweeps the batches of equal ones after it by copying. It gives how many cells those have. */
static inline size_t sweep_equals(Cell *swept, Bits before, size_t left) {
  if (left < BATCH || !is_batch_of(swept + 1, before)) return 0;
  const Bits after = *(Bits *)swept;
  const bool has_changed = !are_zero(before ^ after);
  size_t done = 0;
  do {
    for (int i = 1; i <= BATCH && has_changed; i++) *(Bits *)&swept[done + i] = after;
    done += BATCH;
  } while (left - done >= BATCH && is_batch_of(swept + done + 1, before));
  return done;
}

/* Gives each of a sweep's cells to `visit`, for as long as that says yes. It must treat equal cells alike. */
static inline __attribute__((always_inline)) bool visit_cells(Sweep *sweep, bool (*visit)(Cell *, Sweep *, const Stamp *), Stamp stamp) {
  enum { FEWEST_FOR_RUNS = 16, MOST_MISSES = 2 * BATCH };
  const ptrdiff_t step = sweep->step;
  Cell *cell = sweep->cells;
  size_t left = sweep->count;
  /* A long row is mostly a few runs of equal cells. One that turns out not to be is done a cell at a time. */
  for (int misses = 0; step == 1 && left >= FEWEST_FOR_RUNS && misses < MOST_MISSES; left--, cell++) {
    const Bits before = *(Bits *)cell;
    if (!visit(cell, sweep, &stamp)) return false;
    size_t done = sweep_equals(cell, before, left - 1);
    misses = done > 0 ? 0 : misses + 1;
    cell += done;
    left -= done;
  }
  for (; left > 0; left--, cell += step) {
    if (!visit(cell, sweep, &stamp)) return false;
  }
  return true;
}

static inline bool read_cell(Cell *cell, Sweep *sweep, const Stamp *stamp) {
  if (cell->device != FRESH || cell->read_is_atomic || cell->write_time - stamp->settled < stamp->window) return false;
  uint32_t time = cell->read_time;
  if (time >= stamp->settled) {
    if (time == stamp->now) return true;
    if (time < __acc_clock.task) return false;
    /* Of two concurrent reads the earlier is kept. */
    if (time >= __acc_clock.loop ? time < __acc_clock.iteration : __acc_is_of_earlier_iteration(time, sweep->area->shadow->owner)) return true;
  }
  cell->read_time = stamp->now;
  cell->reader = stamp->reader;
  return true;
}

static inline bool write_cell(Cell *cell, Sweep *sweep, const Stamp *stamp) {
  if (cell->write_time - stamp->settled < stamp->window || cell->read_time - stamp->settled < stamp->window) return false;
  if (cell->device == FRESH && (cell->host == STALE || !stamp->has_host_side) && !cell->write_is_atomic) cell->writer = stamp->writer;
  else if (stamp->reader && cell->device != FRESH) return false;
  else sweep->turns_sides = true;
  cell->write_time = stamp->now;
  if (stamp->reader) cell->reader = stamp->reader;
  return true;
}

/* With `meets_own`, an access that has the sweeps' own time is another iteration's. */
static inline Stamp stamp_of(const Sweep *sweep, bool meets_own) {
  Stamp stamp = {__acc_clock.now, __acc_clock.settled, __acc_clock.iteration - __acc_clock.settled + meets_own};
  stamp.reader = sweep->reader ? place_of(sweep->reader) : 0;
  stamp.writer = sweep->writer ? place_of(sweep->writer) : 0;
  stamp.has_host_side = sweep->area->shadow->host_areas;
  return stamp;
}

/* The loop is about to make the same accesses one by one, and these stamps would seem to be another iteration's. */
static void remove_stamps(const Sweep *sweep) {
  Cell *cell = sweep->cells;
  for (size_t left = sweep->count; left > 0; left--, cell += sweep->step) {
    if (cell->write_time == __acc_clock.now) cell->write_time = 0;
    if (cell->read_time == __acc_clock.now) cell->read_time = 0;
  }
}

static void turn_sides(const Sweep *sweep) {
  const Shadow *shadow = sweep->area->shadow;
  size_t run = sweep->step == 1 ? sweep->count : 1;
  for (size_t i = 0; i < sweep->count; i += run) {
    char *address = sweep->area->range.begin + ((sweep->cells + i * sweep->step - shadow->cells) << shadow->shift);
    __acc_device_access(&(Access){place_of(sweep->writer), sweep->writer->flags, address, run << shadow->shift}, sweep->area, true);
  }
}

int64_t __acc_sweep(int64_t iterations, int64_t is_parallel) {
  Sweep *const end = sweeps + sweep_count;
  sweep_count = 0;
  __acc_settle_write();
  if (__acc_clock.depth > MOST_LOOPS || __acc_clock.now >= UINT32_MAX - 1) return false;
  for (Sweep *sweep = sweeps; sweep < end; sweep++) {
    if (!find_cells(sweep, iterations, is_parallel)) return false;
  }
  if (is_parallel) __acc_begin_iteration();
  else __acc_clock.now++;

  bool is_clean = true;
  for (Sweep *sweep = sweeps; sweep < end && is_clean; sweep++) {
    if (sweep->writer || sweep->count == 0) continue;
    skip_repeated(sweep);
    is_clean = visit_cells(sweep, read_cell, stamp_of(sweep, false));
  }
  for (Sweep *sweep = sweeps; sweep < end && is_clean; sweep++) {
    if (sweep->writer) is_clean = visit_cells(sweep, write_cell, stamp_of(sweep, is_parallel));
  }
  for (Sweep *sweep = sweeps; sweep < end; sweep++) {
    if (!is_clean && is_parallel) remove_stamps(sweep);
    if (is_clean && sweep->turns_sides) turn_sides(sweep);
  }
  return is_clean;
}
