/*
 * The sanitizer keeps a cell for each element of device memory. A cell says which side has the newest value, and who last read
 * and wrote the device's copy. docs/sanitizer.md describes the reports.
 */
#pragma once
#include "../operand.h"

/* For a variable that the hooks use, so that they need not load its address. */
#define NEARBY __attribute__((visibility("hidden")))

/* What is known of one side's copy. The last is for a pointer that no directive has attached, so that the runtime had to. */
typedef enum { FRESH, STALE, UNWRITTEN, UNATTACHED } Condition;

typedef struct {
  /* The times of the device's last accesses; see order.c. */
  uint32_t write_time, read_time;
  /* `writer` is the place of the last write on either side, or of the transfer that brought back unwritten bytes. */
  uint32_t writer : 24, host : 2, device : 2, write_is_atomic : 1, read_is_atomic : 1;
  uint32_t reader;
} Cell;

/* The finest level of parallelism that spreads a loop, or that has its own copy of some memory. */
typedef enum { LEVEL_DEVICE, LEVEL_GANG, LEVEL_WORKER, LEVEL_LANE } Parallelism;

/* A transfer on a queue, which the host must wait for before it uses these bytes. */
typedef struct {
  Range host;
  bool writes;
  Queue *queue;
  uint32_t time, place;
} Pending;

/* The cells of one block of device memory, or of host memory whose device copy has gone. */
typedef struct {
  Range memory;
  Cell *cells;
  /* A cell stands for `1 << shift` bytes. Cells are split when a smaller part of one is used. */
  int shift;
  /* Those bytes, and how many bytes of cells there are for each byte of memory. */
  size_t cell_size, scale;
  Parallelism owner;
  /* Whether its device memory has gone, so that it lasts only as long as its host areas. */
  bool is_released;
  /*
   * The value that a stale copy had when it became so. If it has another now, code that we do not see has written it. This is
   * allocated when it is first needed.
   */
  char *snapshot;
  const char *name;
  struct Area *host_areas;
  /* The cells that the last sweep read, and when; see sweeps.c. */
  struct Swept {
    uint32_t time;
    Cell *begin, *end;
  } swept;
} Shadow;

/* Addresses that are tracked: a block of device memory, or host memory that has or had a device copy. */
typedef struct Area {
  Range range;
  Shadow *shadow;
  /* Where it starts within the shadow's memory. */
  size_t offset;
  enum { ON_DEVICE_SIDE, PRESENT, DEPARTED } kind;
  /* The rest is for the host's. `place` is that of the directive which made it present, or which removed it. */
  const char *name;
  uint32_t place;
  bool is_reported;
  /* Whether it is Fortran's contiguous copy of an argument whose data is present. */
  bool is_argument_copy;
  Pending *pending;
  size_t pending_count;
  struct Area *next;
} Area;

/* The flags of an access, which src/passes/lowering/sanitizer/places.ts writes. */
enum {
  IS_ATOMIC = 1,
  IS_AGGREGATE = 2, /* It copies a structure, whose padding, or one byte if it is empty, nothing need have written. */
  IS_OF_GLOBAL = 4,
  IS_FORTRAN = 8,
  IS_UPDATE = 16, /* It is the read or the write of an assignment that computes an element from its own value. */
  IS_IN_LIBRARY = 32, /* It is in a system header. */
  MAY_BE_UNUSED = 64, /* It copies an argument for a procedure that may only set it. */
};

/* Somewhere in the source: an access or a directive. Places are numbered from one. */
typedef struct {
  char *file, *name;
  int line, column;
  int flags, rank;
  /* A bit for each rule that has been reported here. */
  unsigned reported;
} Place;

/* One access in the source, and what it touched last. The compiler writes the text, and zeros before it. */
struct Slot {
  Area *area;
  uint32_t place;
  int flags;
  /* Untracked addresses that it touched on the host, while `generation` is that of the areas. */
  Range gap;
  uint64_t generation;
  char text[];
};

typedef struct {
  uint32_t place;
  int flags;
  char *address;
  size_t size;
  /* Three subscripts, or six of 32 bits each, of which the lower in each word has 2^31 added. */
  int64_t subscripts[3];
} Access;

/* areas.c */

/* It changes when an area comes, so that a gap between areas may be remembered. */
extern uint64_t __acc_area_generation;
/* The area that holds an address. If there is none, `gap` is set to the untracked addresses around it. */
Area *__acc_area_at(const void *address, Range *gap);
/* The lowest area that meets a range. */
Area *__acc_area_meeting(Range range);
Area *__acc_add_area(Area area);
/* The area becomes empty, and may be used again for another. */
void __acc_remove_area(Area *area);
/* Gives each area in turn, and then null. */
Area *__acc_area_numbered(size_t number);
Shadow *__acc_new_shadow(Range memory, Cell first, const char *name);
void __acc_free_shadow(Shadow *shadow);
/* The cells of some bytes of a shadow, which it splits so that these bytes are whole cells. */
Cell *__acc_cells_of(Shadow *shadow, size_t offset, size_t size);
char *__acc_snapshot_of(Shadow *shadow);
/* The host's area and address for a byte of a shadow, if it has them. */
Area *__acc_host_side(const Shadow *shadow, size_t offset, char **address);
/* The name that a directive gave a byte of a shadow, or else the shadow's own. */
const char *__acc_name_of_byte(const Shadow *shadow, size_t offset);

/* Compares the bytes of one cell, which is mostly a word. */
static inline bool __acc_differ(const char *left, const char *right, size_t size) {
  if (size != sizeof(uint64_t)) return __builtin_memcmp(left, right, size);
  /* LLVM would join two calls of `memcmp` into one, of unknown size. */
  uint64_t words[2];
  __builtin_memcpy(&words[0], left, sizeof *words);
  __builtin_memcpy(&words[1], right, sizeof *words);
  return words[0] != words[1];
}

/* locals.c */

/* The private variable of the running kernel that holds an address. */
Area *__acc_local_at(const void *address);
/* The one that an address lies just outside. */
Area *__acc_local_around(const void *address);
bool __acc_is_temporary(const char *address);

/* order.c */

enum { MOST_LOOPS = 32 };

typedef struct {
  uint32_t now;
  /* An access before `settled`, or from `iteration` on, is ordered before what runs now. */
  uint32_t settled, iteration;
  /* When the running task began, and its innermost running loop. */
  uint32_t task, loop;
  /* The parallel loops that are running, outermost first. A kernel is a loop over its gangs. */
  int depth;
  struct RunningLoop {
    uint32_t begin, iteration;
    Parallelism coarsest, finest;
  } loops[MOST_LOOPS];
} Clock;
extern Clock __acc_clock NEARBY;

/* The innermost running loop that had begun by a time within the running kernel. */
static inline const struct RunningLoop *__acc_loop_at(uint32_t time) {
  int at = __acc_clock.depth < MOST_LOOPS ? __acc_clock.depth : MOST_LOOPS;
  while (at > 0 && time < __acc_clock.loops[at - 1].begin) at--;
  return at > 0 ? &__acc_clock.loops[at - 1] : NULL;
}

/* Whether another thread could be at a time within the running task, and share memory with this owner. */
static inline __attribute__((always_inline)) bool __acc_is_of_earlier_iteration(uint32_t time, Parallelism owner) {
  const struct RunningLoop *loop = __acc_loop_at(time);
  return loop && time < loop->iteration && loop->finest > owner;
}

typedef struct {
  /* What the two accesses were made by: gangs, workers or lanes of one kernel, or else two queues. */
  Parallelism level;
  const Queue *earlier_queue, *queue;
} Rivals;

Queue *__acc_new_timeline(void);
/* A task is a kernel or a transfer. A null queue is the host's own order. */
void __acc_begin_task(Queue *queue);
void __acc_end_task(void);
void __acc_order_after(Queue *queue, Queue *waiter);
bool __acc_is_ordered_after(const Queue *waiter, const Queue *queue, uint32_t time);
/* Whether nothing orders an access at this time, to memory with this owner, before what runs now. */
bool __acc_is_concurrent(uint32_t time, Parallelism owner, Rivals *rivals);

/* races.c */

/* Checks and records a use of the device's copy for races alone. */
void __acc_order_access(const Access *access, Shadow *shadow, Cell *cell, bool writes);
/* Decides a race that waits to see whether a write changes the value. */
void __acc_settle_write(void);
extern bool __acc_has_doubt NEARBY;
/* Reports the queued transfers that race with a use of the host's bytes by `queue`, or by the host itself. */
void __acc_check_pending(const Access *access, Area *area, bool writes, const Queue *queue);
const char *__acc_queue_text(const Queue *queue);
const char *__acc_advice_to_wait(const Queue *queue);

/* strays.c */

/* Whether device code may use an address that is in no area, as it may a constant or its own arguments. */
bool __acc_is_unwatched(const char *address, int flags);
/* For an access by device code that is in no device memory. `area` is the host's, or null. */
void __acc_reach_outside(const Access *access, const Area *area, bool writes);
void __acc_report_out_of_bounds(const Access *access, const Shadow *shadow, bool writes);

/* accesses.c */

void __acc_device_access(const Access *access, Area *area, bool writes);
void __acc_host_access(const Access *access, Area *area, bool writes);
/* For bytes that may lie in any number of areas. */
void __acc_access_range(Access access, bool writes, bool is_on_device);
bool __acc_is_poison(const char *bytes, size_t size);
/* Whether a host's cell, for the bytes at an address, lacks the newest value. */
bool __acc_is_behind(const Area *area, const Cell *cell, const char *address);
/* Whether a side's stale cell still has its snapshot's value, and the other side, if there is one, has another. */
bool __acc_is_outdated(const Shadow *shadow, size_t offset, const char *own, const char *other);

/* arrays.c */

/* The bytes from the lowest element to the highest, of which there are none if the array is absent or empty. */
Range __acc_hull_of(const Descriptor *array);

/* hooks.c */

/* Call it from each way into the sanitizer that holds the lock. Once a second thread has, the host's accesses take the lock too. */
void __acc_note_thread(void);
/* The area that device code reaches at an address, which the slot then remembers. */
Area *__acc_area_of_access(Slot *slot, const char *address);

/* lifetimes.c */

void __acc_note_mapping(const Mapping *mapping, bool arrives);
void __acc_end_memory(Slot *slot, Range memory, const char *how);
void __acc_report_leftovers(void);

/* places.c */

/* It also fills in the slot. For one in a system header, it gives the place of the program's last call into such a header. */
uint32_t __acc_place_of_slot(Slot *slot);
static inline Access __acc_access_at(Slot *slot, void *address, size_t size) {
  uint32_t place = __acc_place_of_slot(slot);
  return (Access){place, slot->flags, address, size};
}
/* The designator that such a call starts with, or null. It names data that nothing else does. */
extern _Thread_local const char *__acc_library_operand;
uint32_t __acc_place_of_call(void);
Place *__acc_place(uint32_t number);

/* reports.c */

typedef enum {
  STALE_READ, LOST_WRITE, UNWRITTEN_READ, RACE, QUEUE_RACE, HOST_MEMORY, DEVICE_MEMORY, OUT_OF_BOUNDS, DANGLING_DATA, LEFT_DATA,
  RULE_COUNT
} Rule;

/* The text of these is never freed, so call them only for a report that is news. */
const char *__acc_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The variable in a clause's name, without its section. */
const char *__acc_variable_in(const char *name);
/* The variable by which the code at a place knows the data that has this name in a clause. Either may be missing. */
const char *__acc_variable_at(uint32_t place, const char *name);
/* What an access names, with its subscripts; or if its place names nothing, that variable. */
const char *__acc_element_of(const Access *access, const char *name);

typedef struct {
  Rule rule;
  uint32_t place;
  const char *message;
  /* These may be left out. */
  uint32_t other_place;
  const char *note, *fix;
  /* The data's name in a clause, which the message gains if its place has another for it. */
  const char *data;
} Report;

/* Whether this is the first report of a rule at a place, which `__acc_report` must then make. */
bool __acc_is_news(Rule rule, uint32_t place);
void __acc_report(Report report);
