/* The bytes that a variable or a section occupies, and how two such sets meet. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "abi.h"

/* The key of a search tree. Ranges that overlap compare equal, and an empty range is taken as one byte. */
typedef struct {
  char *begin;
  size_t size;
} Range;

static inline char *end_of(Range range) { return range.begin + range.size; }

static inline bool range_holds(Range outer, Range inner) {
  return inner.begin >= outer.begin && inner.size <= outer.size && (size_t)(inner.begin - outer.begin) <= outer.size - inner.size;
}

/* The smallest range that holds both. */
static inline Range range_around(Range a, Range b) {
  char *begin = a.begin < b.begin ? a.begin : b.begin, *end = end_of(a) > end_of(b) ? end_of(a) : end_of(b);
  return (Range){begin, end - begin};
}

typedef struct {
  size_t count, stride;
} Level;

/* Runs of `run` bytes, repeated at each level, innermost first. With no levels it is all of its hull. */
typedef struct {
  Range hull;
  size_t run;
  int rank;
  Level *levels;
} Shape;

static inline Shape dense_shape(Range range) { return (Shape){range, range.size, 0, NULL}; }

/* The dimensions' strides may have any sign and order. The caller frees the levels. */
Shape __acc_shape_of(char *origin, size_t element_size, int rank, const Dimension *dimensions);
Shape __acc_copy_shape(const Shape *shape);

/* A visit gives whether to go on, and so does a walk. */
typedef bool Visit(Range run, void *context);
bool __acc_for_each_run(const Shape *shape, Visit *visit, void *context);
/* Visits the parts of a shape that are in none of the others. */
bool __acc_for_each_run_outside(const Shape *shape, const Shape *const *others, size_t count, Visit *visit, void *context);

bool __acc_shapes_meet(const Shape *a, const Shape *b);
/* Whether each of its bytes is in one of the others. */
bool __acc_is_covered(const Shape *shape, const Shape *const *others, size_t count);
bool __acc_shape_holds(const Shape *outer, const Shape *inner);
/* The gap between the repeats at its outermost level. A section that interleaves with it reaches no further past its hull. */
size_t __acc_outer_gap(const Shape *shape);
