/* What the runtime needs of a kind of device. Every call is made with the runtime's lock held; see `__acc_pause`. */
#pragma once
#include <stdbool.h>

#include "abi.h"

/* A device's own kind of queue. Null means that the work is done before the call returns. */
typedef struct Queue Queue;

struct Mapping;

typedef enum { TO_DEVICE, TO_HOST, ON_DEVICE } Direction;

typedef struct {
  void *symbol, *arguments;
  size_t size;
  int64_t gangs[3], workers, lanes;
  const void *plan;
} Launch;

/* A device that shares the host's memory, and so runs everything at once, leaves out all after `launch`. */
typedef struct {
  int (*count)(void);
  /* Makes a device the one that this thread's other calls are for, starting it if need be. */
  void (*use)(int number);
  size_t (*property)(int number, acc_device_property_t property);
  const char *(*describe)(int number, acc_device_property_t property);
  /* May fill in the sizes that are zero. Without a queue, the kernel may run on until `await`. */
  void (*launch)(Launch *launch, Queue *queue);

  /* These seven are optional. `stop` gives up all that the device has, its queues too. */
  void (*stop)(void);
  /* Waits for a queue, or for the work that has none, while other threads may use the device. */
  void (*await)(Queue *queue);
  /* Waits for the uploads that have no queue. */
  void (*settle)(void);
  /* Writes `__acc_nanoseconds` once the work now on a queue, or the work that has none, is done. */
  void (*stamp)(Queue *queue, _Atomic int64_t *time);
  /* Is told of each mapping that comes or goes. */
  void (*note_mapping)(const struct Mapping *mapping, bool arrives);
  /* Whether an address is of device memory that the host could read too. */
  bool (*owns)(const void *address);
  /* Memory for MAP_RESULT, or null. */
  void *(*allocate_result)(size_t size);

  /* `host` is what it is a copy of, if anything. Null if there is no room. */
  void *(*allocate)(size_t size, const void *host, const char *name);
  void (*release)(void *memory, Queue *queue);
  /* Memory that the host and the device both reach, which is never given back. Null if there is no room. */
  void *(*allocate_managed)(size_t size);
  /* The address that a kernel gets for a pointer that is not in the present table. */
  void *(*foreign_pointer)(void *pointer, const char *name);
  /* The reverse of that, if it gives other addresses than the host's. */
  void *(*restore_pointer)(void *pointer);
  void *(*global_address)(void *symbol);
  void (*copy)(void *to, const void *from, size_t size, Direction direction, Queue *queue);
  /* Between host and device: `count` rows of `size` bytes, whose starts are `pitch` apart on both sides. It is optional. */
  void (*copy_rows)(void *to, const void *from, size_t size, size_t count, size_t pitch, Queue *queue);
  /* A copy to the device whose source may change as soon as the call returns. */
  void (*write)(void *to, const void *from, size_t size, Queue *queue);
  void (*clear)(void *memory, size_t size, Queue *queue);

  Queue *(*create_queue)(void);
  /* Holds up `waiter`, or the host, until the work now on `queue` is done. */
  void (*wait)(Queue *queue, Queue *waiter);
  bool (*is_idle)(Queue *queue);
} Driver;

extern const Driver __acc_host_driver, __acc_multicore_driver, __acc_emulator_driver, __acc_unified_driver, __acc_cuda_driver;

/* Whether the mapping that this thread is making is for a section that loops imply, which may be longer than its array. */
extern _Thread_local bool __acc_is_implying;
/* Whether a file was built with `-fsanitize=openacc`. The emulator then has this driver, and calls the second before each gang. */
extern bool __acc_is_sanitizing;
const Driver *__acc_sanitizer_driver(void);
void __acc_sanitize_gang(void);
/* The variable and position of the call of the API that this thread is in, if a file with the sanitizer made it. */
extern _Thread_local const char *__acc_routine_argument;
/* The runtime has attached a pointer at this host address, which the program should have. */
void __acc_sanitize_attachment(const char *holder);
