/* A variable or section in a data clause, and the actions on a list of them (OpenACC 2.7.2). */
#pragma once
#include "table.h"

enum { MOST_DIMENSIONS = 15 };

typedef struct {
  /* Where the variable's first element is. */
  char *origin;
  Shape shape;
  /* Zero if it is not known. */
  size_t element_size;
  /* The pointer or descriptor through which it was reached; its size is zero if there is none. */
  Range pointer;
  int64_t type;
  size_t position;
  const char *name;
  /* Where its device origin goes, if anywhere. For a path, where what it has added is kept until the `end` call. */
  void **result;
  const Section *path;
  /* For a pointer on a path: whether device code may change it. */
  bool may_move;
  /* For a section that loops imply: its bytes at the start, if device code may write them. */
  bool is_implied;
  char *snapshot;
  /* The piece whose count it has changed. */
  Piece *piece;
} Operand;

typedef struct {
  Operand *items;
  size_t count, room;
} Operands;

void __acc_reserve_operands(Operands *list, size_t count);
/* The list takes over the operand's shape. */
void __acc_append_operand(Operands *list, Operand operand);
/* Adds one operand of a mapper call. A section through pointers becomes an operand for each block that it reaches. */
void __acc_add_operand(Operands *list, void **base, void *begin, int64_t size, int64_t type, const char *name,
                       const Section *section);
void __acc_free_operands(Operands *list);

/* The operands of a mapper call, as compiled code gives them. */
typedef struct {
  int count;
  void **bases, **begins;
  const int64_t *sizes, *types;
  const char *const *names;
  const Section *const *sections;
} Call;

void __acc_add_from_call(Operands *list, const Call *call, int position);
/* Each does all of a call, if it says so, and else nothing. */
bool __acc_enter_shortly(Device *device, const Call *call, Queue *queue);
bool __acc_exit_shortly(Device *device, const Call *call, Queue *queue);

/* In a type, it leaves out what the section's pointers lead to; rows.c says when. */
#define MAP_WITHOUT_ROWS (1LL << 62)
/* Each says whether an operand's rows need no action, in a `begin` call and in its `end` call. */
bool __acc_borrow_rows(Device *device, const Call *call, int position);
bool __acc_return_rows(Device *device, const Call *call, int position);
/* After a `begin` call that has acted on them. */
void __acc_remember_rows(Device *device, const Call *call, int position);
/* Before any data leaves. */
void __acc_call_in_loans(Device *device, bool is_structured, Queue *queue);

/* An action may add operands to the list. */
typedef void Action(Device *device, Operands *list, Queue *queue);
Action __acc_enter_data, __acc_exit_data, __acc_update_data;

/* Performs an action on the current device, unless it shares the host's memory. */
void __acc_perform(Action *action, MAPPER_PARAMETERS, int64_t async);

/* A `declare` of globals acts on each device when that starts, so that none starts before `main`. They take over the list. */
void __acc_declare(Operands list);
void __acc_undeclare(Operands list);

/* A piece is fresh from the call that makes it present until the next one starts. */
void __acc_start_call(void);
bool __acc_is_fresh(const Piece *piece);
/* Adds what device code needs in order to get along a path to data that is present. */
void __acc_follow_path(Device *device, Operand path, Operands *list, Queue *queue);
/* The same for the path of an implied section, which adds the section unless it is present. */
void __acc_imply_section(Device *device, const Operand *path, Operands *list);
/* The section that the list has for the pointer of a look-up, if any. */
const Operand *__acc_implied_section(const Operands *list, const Operand *lookup);
void __acc_return_implied(Device *device, const Operand *section, Pieces skipped, Queue *queue);
/* Reads memory that may not be there, and gives how many bytes were. */
size_t __acc_read_safely(const char *address, void *to, size_t size);

/* Starts a directive's `firstprivate` operands. */
void __acc_begin_privates(void);
/* Gives the device address of the operand's origin. */
void *__acc_enter_private(Device *device, const Operand *operand, Queue *queue);
/* Points a pointer in one of the directive's copies at the copy of its target. */
void __acc_attach_private(Device *device, const Operand *part, Queue *queue);
void __acc_exit_private(Device *device, Queue *queue);

/* Whether a member that no clause names is still as the host left it. */
bool __acc_awaits_attachment(Device *device, void **pointer, Queue *queue);
void __acc_attach(Device *device, Range pointer, Mapping *target, Queue *queue);
void __acc_detach(Device *device, Range pointer, bool finalize, Queue *queue);
/* The same for one that device code may have changed. If its data `leaves` the device, it gets the host's form of its new value. */
void __acc_detach_moved(Device *device, Range pointer, bool leaves, Queue *queue);
/* Downloads an operand that has MAP_HOST_ADDRESS. The host's copy holds the value that the pointer started with. */
void __acc_return_pointer(Device *device, const Operand *operand, Queue *queue);
/* Copies an operand, except for some pieces, and for its attached pointers, which keep their own value on each side. */
void __acc_transfer(Device *device, const Mapping *mapping, const Operand *operand, Pieces skipped, Direction direction,
                    Queue *queue);
/* Reads the device copy of some host memory, once the queue's work is done. */
void __acc_read(Device *device, const Mapping *mapping, const void *host, void *to, size_t size, Queue *queue);
/* Whether it lies in the read-only part of the program, or of a library that it started with. */
bool __acc_is_constant(const void *address);
