/*
 * The section that a construct's loops imply for a pointer in no clause. The loops need not use all of it, so it may take in
 * memory that is not the array's. Only what can be read is copied, and only the bytes that the device changes come back.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "operand.h"

enum { PAGE = 4096 };

/* Writing to a pipe fails, where a load would fault. A pipe holds at least a page. */
static ssize_t read_through_pipe(char *to, const struct iovec *parts, size_t count) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) __acc_fail("cannot make a pipe, to find out which memory can be read: %s", strerror(errno));
  size_t done = 0;
  bool is_readable = true;
  for (size_t i = 0; i < count && is_readable; i++) {
    for (char *at = parts[i].iov_base, *end = at + parts[i].iov_len; at < end && is_readable;) {
      size_t size = PAGE - (uintptr_t)at % PAGE;
      if (size > (size_t)(end - at)) size = end - at;
      is_readable = write(ends[1], at, size) == (ssize_t)size && read(ends[0], to + done, size) == (ssize_t)size;
      if (is_readable) at += size, done += size;
    }
  }
  close(ends[0]);
  close(ends[1]);
  return done;
}

/* Gathers parts of memory, up to the first byte that cannot be read. QEMU lacks the call for that, and some containers forbid it. */
static ssize_t read_parts(char *to, size_t size, const struct iovec *parts, size_t count) {
  ssize_t done = process_vm_readv(getpid(), &(struct iovec){to, size}, 1, parts, count, 0);
  return done < 0 && (errno == ENOSYS || errno == EPERM) ? read_through_pipe(to, parts, count) : done;
}

/* The system reads at most 2 GB in a call. */
size_t __acc_read_safely(const char *address, void *to, size_t size) {
  size_t done = 0;
  for (ssize_t count = 1; done < size && count > 0; done += count > 0 ? count : 0) {
    count = read_parts((char *)to + done, size - done, &(struct iovec){(char *)address + done, size - done}, 1);
  }
  return done;
}

/* The first stretch of a range that can be read, from one byte of each page. It must start by the pointer's own page. */
static Range readable_part(Range range, const char *origin) {
  enum { BATCH = 256 };
  char bytes[BATCH], *begin = range.begin, *end = end_of(range);
  while (begin < origin && !__acc_read_safely(begin, bytes, 1)) begin = (char *)((uintptr_t)begin | (PAGE - 1)) + 1;
  char *reached = (char *)((uintptr_t)begin & -PAGE);
  for (ssize_t count = BATCH; count == BATCH && reached < end; reached += count > 0 ? count * PAGE : 0) {
    struct iovec pages[BATCH];
    size_t wanted = 0;
    for (; wanted < BATCH && reached + wanted * PAGE < end; wanted++) pages[wanted] = (struct iovec){reached + wanted * PAGE, 1};
    count = read_parts(bytes, wanted, pages, wanted);
  }
  if (reached < end) end = reached;
  return (Range){begin, end > begin ? end - begin : 0};
}

static bool is_from_clause(const Piece *piece) { return !piece->implicit || !__acc_is_fresh(piece); }

/*
 * Whether a clause, here or elsewhere, has seen to the pointer's own data. A section of that which is too short is the program's fault.
 * A pointer such as `b - 1` may lie in a neighbour of its data, which its section then does not meet.
 */
static bool is_provided(Device *device, const Operand *section) {
  Shape start = dense_shape((Range){section->origin, 1});
  const Piece *holder = __acc_piece_holding(device, &start);
  bool is = holder && is_from_clause(holder) && __acc_shapes_meet(&holder->shape, &section->shape);
  for (const Piece *piece = __acc_pieces_from(device, section->origin); piece; piece = piece->same_origin) is |= is_from_clause(piece);
  return is;
}

static void imply(Device *device, Operand section, const Dimension *step, const Dimension *end, Operands *list) {
  if (!section.origin || step->extent <= 0 || __acc_find_by_device(device, section.origin)) return;
  Range range = {section.origin + step->lower, step->extent * step->stride};
  section.shape = dense_shape(range);
  section.element_size = step->stride;
  section.is_implied = true;
  const Piece *holder = __acc_piece_holding(device, &section.shape);
  if (holder && is_from_clause(holder)) {
    /* The pointer lies outside its data, as `b - 1` does. The operand copies nothing, and says where that data is. */
    if (holder->mapping != __acc_find_target(device, section.origin)) __acc_append_operand(list, section);
    return;
  }
  if (is_provided(device, &section)) return;
  if (device->driver->owns && device->driver->owns(section.origin)) return;
  section.shape = dense_shape(range = readable_part(range, section.origin));
  if (range.size == 0) return;
  if (!__acc_can_unite(device, range)) {
    /* The construct need not use the pointer, so this is no error yet. A section with no address says that the data has no place. */
    section.shape = dense_shape((Range){0});
    if (section.pointer.size == 0) __acc_append_operand(list, section);
    return;
  }
  section.snapshot = step->indirect & STEP_WRITES ? memcpy(__acc_new(range.size), range.begin, range.size) : NULL;
  __acc_append_operand(list, section);
  for (size_t at = 0; step + 1 < end && at + sizeof(char *) <= range.size; at += sizeof(char *)) {
    section.pointer = (Range){range.begin + at, sizeof(char *)};
    section.origin = *(char **)section.pointer.begin;
    imply(device, section, step + 1, end, list);
  }
}

void __acc_imply_section(Device *device, const Operand *path, Operands *list) {
  Operand section = {.origin = *(char **)path->origin, .type = MAP_PATH | MAP_IMPLICIT | MAP_REST | MAP_HOLD | MAP_TO, .name = path->name};
  imply(device, section, path->path->dimensions, path->path->dimensions + path->path->rank, list);
}

const Operand *__acc_implied_section(const Operands *list, const Operand *lookup) {
  int length = __acc_name_length(lookup->name);
  for (const Operand *each = list->items; each < list->items + list->count; each++) {
    if (!each->is_implied || each->origin != lookup->origin || each->pointer.size > 0) continue;
    if (__acc_name_length(each->name) == length && !memcmp(each->name, lookup->name, length + 1)) return each;
  }
  return NULL;
}

typedef struct {
  Device *device;
  const Operand *section;
  Queue *queue;
} Return;

static bool return_run(Range run, void *context) {
  const Return *back = context;
  char *now = __acc_new(run.size);
  const char *before = back->section->snapshot + (run.begin - back->section->shape.hull.begin);
  __acc_read(back->device, back->section->piece->mapping, run.begin, now, run.size, back->queue);
  size_t step = back->section->element_size;
  for (size_t at = 0, from = 0; at < run.size + step; at += step) {
    bool differs = at < run.size && memcmp(now + at, before + at, run.size - at < step ? run.size - at : step);
    if (differs) continue;
    if (from < at && from < run.size) memcpy(run.begin + from, now + from, (at < run.size ? at : run.size) - from);
    from = at + step;
  }
  free(now);
  return true;
}

void __acc_return_implied(Device *device, const Operand *section, Pieces skipped, Queue *queue) {
  const Shape **shapes = __acc_shapes_of(skipped);
  __acc_for_each_run_outside(&section->shape, shapes, skipped.count, return_run, &(Return){device, section, queue});
  free(shapes);
  __acc_trace("download '%.*s', %zu bytes", VARIABLE(section->name), section->shape.hull.size);
}
