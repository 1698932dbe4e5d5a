#include "shape.h"

#include <stdlib.h>
#include <string.h>

#include "state.h"

static int compare_strides(const void *a, const void *b) {
  size_t x = ((const Level *)a)->stride, y = ((const Level *)b)->stride;
  return (x > y) - (x < y);
}

Shape __acc_copy_shape(const Shape *shape) {
  Shape copy = *shape;
  size_t size = shape->rank * sizeof(Level);
  copy.levels = size ? memcpy(__acc_new(size), shape->levels, size) : NULL;
  return copy;
}

Shape __acc_shape_of(char *origin, size_t element_size, int rank, const Dimension *dimensions) {
  if (!origin || !element_size) return dense_shape((Range){origin, 0});
  Level levels[rank + 1];
  int64_t first = 0;
  int count = 0;
  for (const Dimension *each = dimensions; each < dimensions + rank; each++) {
    if (each->extent <= 0) return dense_shape((Range){origin, 0});
    first += (each->lower + (each->stride < 0 ? each->extent - 1 : 0)) * each->stride;
    if (each->extent > 1) levels[count++] = (Level){each->extent, llabs(each->stride)};
  }
  bool is_sorted = true;
  for (int i = 1; i < count; i++) is_sorted &= levels[i - 1].stride <= levels[i].stride;
  if (!is_sorted) qsort(levels, count, sizeof *levels, compare_strides);

  Shape shape = {{origin + first, element_size}, element_size, 0, levels};
  for (const Level *level = levels; level < levels + count; level++) {
    size_t inner = shape.hull.size;
    shape.hull.size += (level->count - 1) * level->stride;
    /* Repeats overlap only if a C section runs past the end of its rows. */
    bool is_dense = level->stride < inner || (shape.rank == 0 && level->stride == inner);
    if (is_dense) shape = (Shape){shape.hull, shape.hull.size, 0, levels};
    else levels[shape.rank++] = *level;
  }
  return __acc_copy_shape(&shape);
}

static bool visit_level(const Shape *shape, int rank, char *begin, Visit *visit, void *context) {
  if (rank == 0) return visit((Range){begin, shape->run}, context);
  Level level = shape->levels[rank - 1];
  for (size_t at = 0; at < level.count; at++) {
    if (!visit_level(shape, rank - 1, begin + at * level.stride, visit, context)) return false;
  }
  return true;
}

bool __acc_for_each_run(const Shape *shape, Visit *visit, void *context) {
  return shape->hull.size == 0 || visit_level(shape, shape->rank, shape->hull.begin, visit, context);
}

/* How far it is from an address to the end of the run that it is inside, or else to the start of the next. */
static size_t distance_to_edge(const Shape *shape, const char *address, bool *inside) {
  *inside = false;
  if (address < shape->hull.begin) return shape->hull.begin - address;
  size_t offset = address - shape->hull.begin, next = SIZE_MAX;
  for (int d = shape->rank - 1; d >= 0; d--) {
    Level level = shape->levels[d];
    size_t index = offset / level.stride;
    if (index >= level.count) return next;
    offset %= level.stride;
    if (index + 1 < level.count) next = level.stride - offset;
  }
  *inside = offset < shape->run;
  return *inside ? shape->run - offset : next;
}

typedef struct {
  const Shape *const *others;
  size_t count;
  Visit *visit;
  void *context;
} Sieve;

static bool sift(Range run, void *context) {
  const Sieve *sieve = context;
  while (run.size > 0) {
    size_t length = run.size;
    bool inside = false;
    for (size_t i = 0; i < sieve->count && !inside; i++) {
      size_t distance = distance_to_edge(sieve->others[i], run.begin, &inside);
      if (inside) length = run.size;
      if (distance < length) length = distance;
    }
    if (!inside && !sieve->visit((Range){run.begin, length}, sieve->context)) return false;
    run = (Range){run.begin + length, run.size - length};
  }
  return true;
}

bool __acc_for_each_run_outside(const Shape *shape, const Shape *const *others, size_t count, Visit *visit, void *context) {
  if (count == 0) return __acc_for_each_run(shape, visit, context);
  return __acc_for_each_run(shape, sift, &(Sieve){others, count, visit, context});
}

static bool stop(Range run, void *context) {
  (void)run, (void)context;
  return false;
}

bool __acc_is_covered(const Shape *shape, const Shape *const *others, size_t count) {
  return __acc_for_each_run_outside(shape, others, count, stop, NULL);
}

bool __acc_shape_holds(const Shape *outer, const Shape *inner) {
  if (!range_holds(outer->hull, inner->hull)) return false;
  if (outer->rank == 0) return true;
  bool is_same = outer->hull.begin == inner->hull.begin && outer->run == inner->run && outer->rank == inner->rank &&
                 !memcmp(outer->levels, inner->levels, outer->rank * sizeof(Level));
  return is_same || __acc_is_covered(inner, &outer, 1);
}

size_t __acc_outer_gap(const Shape *shape) {
  if (shape->rank == 0) return 0;
  Level outer = shape->levels[shape->rank - 1];
  return outer.count * outer.stride - shape->hull.size;
}

/* Whether each repeat of one lies in a gap of the other, as two rows of a Fortran matrix do. */
static bool alternate(const Shape *first, const Shape *second) {
  size_t period = first->levels[first->rank - 1].stride;
  if (second->levels[second->rank - 1].stride != period) return false;
  size_t offset = (size_t)(second->hull.begin - first->hull.begin) % period;
  return offset >= period - __acc_outer_gap(first) && offset <= __acc_outer_gap(second);
}

static bool misses(Range run, void *shape) {
  bool inside;
  return distance_to_edge(shape, run.begin, &inside) >= run.size && !inside;
}

bool __acc_shapes_meet(const Shape *a, const Shape *b) {
  if (a->hull.begin > b->hull.begin) return __acc_shapes_meet(b, a);
  if (end_of(a->hull) <= b->hull.begin) return false;
  if (b->rank == 0) return !misses(b->hull, (Shape *)a);
  return !(a->rank > 0 && alternate(a, b)) && !__acc_for_each_run(a, misses, (Shape *)b);
}
