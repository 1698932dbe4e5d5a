/* What compiled code calls. docs/runtime.md describes it; src/passes/lowering/abi.ts is the compiler's side. */
#pragma once
#include <stdint.h>

#include "include/openacc.h"

/* Where a directive is. The text is ";file;function;line;column;;". */
typedef struct {
  /* One more than its `acc_construct_t`, or zero. */
  int32_t construct;
  int32_t flags, unused, length;
  const char *text;
} Ident;

/* The bits of a map type. Those below 1 << 32 are upstream's. */
#define MAP_TO 0x1
#define MAP_FROM 0x2
#define MAP_RELEASE 0x8
#define MAP_THROUGH_POINTER 0x10 /* The base is the address of a pointer to attach. */
#define MAP_RETURN 0x40          /* The base is to be replaced by its device address. */
#define MAP_PRIVATE 0x80         /* A fresh copy that is not entered in the present table. */
#define MAP_IMPLICIT 0x200
#define MAP_PRESENT 0x1000
#define MAP_HOLD 0x2000   /* Uses the structured count. */
#define MAP_ATTACH 0x4000 /* Attaches or detaches, and moves no data. */
#define MAP_FINALIZE (1LL << 32)
#define MAP_IF_PRESENT (1LL << 33)
#define MAP_ZERO (1LL << 34)
#define MAP_ALWAYS_TO (1LL << 35)
#define MAP_ALWAYS_FROM (1LL << 36)
#define MAP_LOOKUP (1LL << 37)     /* Only finds the device address. */
#define MAP_DESCRIPTOR (1LL << 38) /* The beginning is the address of a Fortran descriptor, or null. */
#define MAP_REST (1LL << 40)       /* Its actions leave out the parts of it that have clauses of their own. */
#define MAP_PATH (1LL << 41)       /* The section is a path from the base. The beginning is the runtime's own, and starts null. */
#define MAP_CAPTURE (1LL << 42)    /* It needs a copy apart from the host's data. */
#define MAP_GLOBAL (1LL << 43)     /* It comes from a `declare` of a global, before `main` or after it. */
#define MAP_RESULT (1LL << 44)     /* One thread uses it once or twice, so the device copy may be in the host's memory. */
#define MAP_HOST_ADDRESS (1LL << 45) /* It is one pointer, which comes back as the host's address for its target. */

/* One dimension of a section. A descriptor supplies the stride itself. */
typedef struct {
  int64_t lower, extent, stride;
  int64_t indirect; /* Whether it is reached through the pointers of the dimension outside it. */
} Dimension;

/* The parts of a variable that an operand covers, where they need not be contiguous. Innermost first. */
typedef struct {
  char *origin;
  int64_t rank, element_size;
  Dimension dimensions[];
} Section;

/*
 * The dimensions of a path are its steps, first to last, and `indirect` holds these bits. A step with none goes `lower`
 * bytes on, to each of `extent` elements that are `stride` apart; an extent of zero is not known.
 */
enum {
  STEP_POINTER = 1,    /* The same, from where the pointer here points. */
  STEP_DESCRIPTOR = 2, /* To each element of the descriptor here. `extent` is its rank, and `stride` its type's size. */
  STEP_WRITES = 4,     /* Device code may write the elements that it comes to. */
  STEP_COPIES = 8,     /* They are copied if they are absent, whatever lies beyond. */
  STEP_MOVES = 16,     /* Device code may change the pointer itself. */
  STEP_IMPLIED = 32,   /* The elements are a section that loops imply; see implied.c. All of a path's steps have this, or none. */
  STEP_BESIDE = 64,    /* A last step. The pointer here keeps its distance from the target of the one `lower` bytes on. */
};

/* Flang's descriptor. */
typedef struct {
  char *base;
  size_t element_size;
  int32_t version;
  uint8_t rank, type, attribute, extra;
  struct {
    int64_t lower, extent, stride;
  } dimensions[];
} Descriptor;

/* The bytes that say what it describes. With the first bit of `extra`, the address of the dynamic type follows the dimensions. */
static inline size_t descriptor_size(const Descriptor *descriptor) {
  return sizeof *descriptor + descriptor->rank * sizeof *descriptor->dimensions + (descriptor->extra & 1) * sizeof(void *);
}

/* The `device_id` of a mapper call. */
enum { DEVICE_CURRENT = -1, DEVICE_HOST = -2 };

#define MAPPER_PARAMETERS                                                                               \
  const Ident *site, int64_t device_id, int32_t count, void **bases, void **begins, const int64_t *sizes, \
      const int64_t *types, const char *const *names, const Section *const *sections

void __tgt_target_data_begin_mapper(MAPPER_PARAMETERS);
void __tgt_target_data_end_mapper(MAPPER_PARAMETERS);
void __tgt_target_data_update_mapper(MAPPER_PARAMETERS);
void __acc_data_begin_async(MAPPER_PARAMETERS, int64_t async);
void __acc_data_end_async(MAPPER_PARAMETERS, int64_t async);
void __acc_data_update_async(MAPPER_PARAMETERS, int64_t async);

/* After the `begin` call for a `firstprivate` variable: copies one of its allocatable components, outer before inner. */
void __acc_copy_component(const Ident *site, Descriptor *component, int64_t async);

/* For these, a device number of -1 means the current or default one. */
void __acc_wait(const Ident *site, int64_t queue, int64_t async, int64_t device_number);
/* The same, for each queue of a list but the first. */
void __acc_wait_further(const Ident *site, int64_t queue, int64_t async, int64_t device_number);
void __acc_wait_all(const Ident *site, int64_t async);
void __acc_init(const Ident *site, int64_t type, int64_t device_number);
void __acc_shutdown(const Ident *site, int64_t type, int64_t device_number);
void __acc_set_device(const Ident *site, int64_t type, int64_t device_number);
void __acc_set_default_async(const Ident *site, int64_t async);

typedef enum { TARGET_HOST, TARGET_MULTICORE, TARGET_EMULATOR, TARGET_NVIDIA } Target;

/* Each object file with directives says, before `main`, what it was built for, and gives its PTX if it has any. */
void __acc_register_module(const Ident *site, int64_t target, int64_t type, const char *code);
/* What the link adds to an image with code for GPUs. Both lists end in zeros. */
typedef struct {
  int64_t arch;
  const char *bytes;
} MachineCode;

typedef struct {
  /* Where the code of the image's files lies. */
  const char *begin, *end;
  const char *const *inlined;
  const MachineCode *machine_code;
} LinkedCode;

void __acc_register_linked_code(const LinkedCode *code);
/* A file's device code may assign to a Fortran pointer in mapped data. */
void __acc_note_moving_pointers(void);
/* For a GPU: one of Fortran's derived types, its parent or zero, and the names of its bindings' procedures, each before a space. */
void __acc_register_type(const void *tag, int64_t id, int64_t parent, const char *bindings);
/* What to be for, unless such a file says otherwise before the first use. */
void __acc_prefer_target(int64_t target, int64_t type);
/* A shared library with these addresses is about to go. */
void __acc_unload(const void *begin, int64_t size);
/* On a CPU a device symbol is an address; on a GPU it is a name. */
void __acc_register_global(const Ident *site, const char *name, void *host, int64_t size, void *symbol, int64_t is_link);

/* Whether compute constructs go to a device, and not to their host versions. */
int64_t __acc_offloading(void);
/* Stops the program: the construct was to run on the host, and calls a `nohost` routine. */
void __acc_no_host_version(const Ident *site);

/* Around all that a compute construct does on a device, for tools. */
void __acc_begin_construct(const Ident *site, int64_t async);
void __acc_end_construct(void);

/* A size of zero leaves the choice to the device. The arguments are copied before this returns. A GPU needs a `Plan` too. */
void __acc_launch(const Ident *site, void *symbol, void *arguments, int64_t size, int64_t gangs_x, int64_t gangs_y,
                  int64_t gangs_z, int64_t workers, int64_t lanes, int64_t async, const void *plan);
/* Gives the host's copy of some of the device's memory, which may be stale, or else zeros. */
void __acc_guess(const Ident *site, void *to, const void *address, int64_t size);
/* Gives a descriptor or a pointer as a kernel would find it in the device's memory, and says whether that is certain. */
int64_t __acc_peek(const Ident *site, void *to, const void *address, int64_t size, int64_t is_pointer);
/* Whether each of some device addresses that the runtime has given out is null, or leads into a block of its own. */
int64_t __acc_are_apart(const Ident *site, char *const *addresses, int64_t count);
/*
 * Gives the address that an array's element would have if all its subscripts were zero, and then each later dimension's stride
 * in elements. Says whether the first stride is one element, and above rank one, whether offsets from there fit in 32 bits.
 */
int64_t __acc_flatten(const Descriptor *array, int64_t *words, int64_t rank, int64_t element_size);
/* Whether each of the first `written` of some arrays shares no bytes with any other. */
int64_t __acc_are_disjoint(const Descriptor *const *arrays, int64_t written, int64_t count);

/* As a launch's `async`: it has no queue, but need not end before the next launch without one, or `__acc_finish`, returns. */
#define ASYNC_UNFINISHED (-(1LL << 40))
void __acc_finish(const Ident *site);
/* Reads a variable's device copy once the queue's work is done, or the variable itself if it has none. */
void __acc_fetch(const Ident *site, void *to, const void *variable, int64_t size, int64_t async);

/* Device memory for a temporary array that several kernels of a construct use. */
void *__acc_take_temporary(const Ident *site, int64_t size);
void __acc_give_temporary(const Ident *site, void *memory, int64_t async);
/* Around the host's reallocation of a variable that the construct has mapped, and whose descriptor the kernels have a copy of. */
void __acc_before_reallocation(const Ident *site, const char *name, Descriptor *variable, int64_t is_copied_out,
                               int64_t async);
void __acc_after_reallocation(const Ident *site, const char *name, Descriptor *variable, Descriptor *for_kernels,
                              int64_t async);

/* For device code on a CPU. Dimensions count from zero. */
int64_t __acc_gang_index(int64_t dimension);
int64_t __acc_gang_count(int64_t dimension);
void __acc_lock(void);
void __acc_unlock(void);

/* For the emulator's device code. A pointer that was loaded from `holder` becomes one that faults, if it is the host's. */
void *__acc_follow(const void *holder, void *pointer);
void __acc_note_heap(void *memory);
/* Whether it is memory that the runtime has put on the device, and not device code's own. */
int64_t __acc_is_mapped(const void *address);

/* Prints the present table of the current device. */
void __acc_present_dump(void);

/* A program calls these as it starts, if its flags ask for them; see src/toolchain/settings.ts. */
void __acc_unify_memory(void);
void __acc_zero_new_memory(void);

/* For heap-calls.c. The first says whether the program has managed memory, and the second is zero for any other. */
int64_t __acc_allocate_managed(size_t size, size_t alignment, void **memory);
size_t __acc_managed_size(const void *memory);
void __acc_free_managed(void *memory);

/*
 * For code that `acc-sanitize` has instrumented. The last three numbers of an access are its subscripts.
 */
typedef struct Slot Slot;
void __acc_start_sanitizer(void);
void __acc_host_read(Slot *place, void *address, int64_t size, int64_t a, int64_t b, int64_t c);
void __acc_host_write(Slot *place, void *address, int64_t size, int64_t a, int64_t b, int64_t c);
void __acc_device_read(Slot *place, void *address, int64_t size, int64_t a, int64_t b, int64_t c);
void __acc_device_write(Slot *place, void *address, int64_t size, int64_t a, int64_t b, int64_t c);
/* The accesses of a whole loop at one moving address. The second says whether the loop may now run without checks. */
void __acc_add_sweep(Slot *reader, Slot *writer, void *first, void *second, void *last, int64_t size);
int64_t __acc_sweep(int64_t iterations, int64_t is_parallel);
void __acc_check_described(Slot *place, const Descriptor *array, int64_t writes);
void __acc_check_masked(Slot *place, const Descriptor *array, const Descriptor *mask);
/* For the contiguous copy of an argument. An array that the callee may not change is null on the way out. */
void __acc_note_copy_in(Slot *place, const Descriptor *array, const Descriptor *copy);
void __acc_note_copy_out(Slot *place, const Descriptor *array, const Descriptor *copy);
/* After device code has copied bytes: those that nothing had written are as unwritten in the copy. */
void __acc_carry_unwritten(void *to, void *from, int64_t size);
/* Around a call that writes an unknown part of its buffers. What it changes, it has written. */
struct Namelist;
void __acc_watch_buffer(Slot *place, void *buffer);
void __acc_check_namelist(Slot *place, const struct Namelist *group, int64_t writes);
void __acc_end_watches(void);
/* Before the program's own code calls a function of a system header. */
void __acc_call_library(Slot *place, const char *operand);
void __acc_check_message(Slot *place, void *buffer, int64_t count, int64_t datatype, int64_t writes);
void __acc_read_unset(Slot *place);
/* A level is 1 for gangs, 2 for workers and 3 for lanes. An `owner` is the level that has a copy each. */
void __acc_begin_loop(int64_t coarsest, int64_t finest);
void __acc_begin_iteration(void);
void __acc_end_loop(void);
/* It gives the address at which the variable is to be used. */
void *__acc_begin_local(const char *name, void *address, int64_t size, int64_t owner);
void __acc_note_temporary(const Descriptor *array);
int64_t __acc_mark_locals(void);
void __acc_end_locals(int64_t mark);
void __acc_call_indirectly(Slot *place);
void __acc_enter_host_function(Slot *place);
/* Around a call of the API. */
void __acc_begin_routine(Slot *place);
void __acc_end_routine(void);
void __acc_note_allocation(Slot *place, void *memory, int64_t size);
void __acc_note_release(Slot *place, void *memory);
void __acc_end_variable(Slot *place, void *address, int64_t size);
