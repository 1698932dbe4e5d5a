/* The routines that Fortran needs in another form than C's. */
#include "fortran-text.h"
#include "include/openacc.h"

void acc_get_property_string_descriptor(int number, acc_device_t type, acc_device_property_t property, Descriptor *string) {
  assign_text(string, acc_get_property_string(number, type, property));
}

static int from_one(int position) { return position < 0 ? position : position + 1; }

int acc_wait_any_from_one(int count, int queues[]) { return from_one(acc_wait_any(count, queues)); }
int acc_wait_any_device_from_one(int count, int queues[], int number) { return from_one(acc_wait_any_device(count, queues, number)); }

/* NVIDIA's additions. The last is advice on when to give memory back, which the runtime decides for itself. */
size_t __acc_f_get_memory(void) { return acc_get_property(0, acc_device_current, acc_property_memory); }
size_t __acc_f_get_free_memory(void) { return acc_get_property(0, acc_device_current, acc_property_free_memory); }
void __acc_f_clear_freelists(void) {}

/* For programs that declare a routine themselves, and so call it by Fortran's convention. */
#define QUERY(name) \
  int name##_(void) { return name(); }
#define QUERY_OF(name) \
  int name##_(const int *argument) { return name(*argument); }
#define ACTION_ON(name) \
  void name##_(const int *argument) { name(*argument); }

QUERY(acc_get_device_type)
QUERY(acc_get_default_async)
QUERY_OF(acc_get_num_devices)
QUERY_OF(acc_get_device_num)
ACTION_ON(acc_set_device_type)
ACTION_ON(acc_set_default_async)
ACTION_ON(acc_init)
ACTION_ON(acc_shutdown)
ACTION_ON(acc_wait)
ACTION_ON(acc_wait_all_async)
void acc_set_device_num_(const int *number, const int *type) { acc_set_device_num(*number, *type); }
void acc_wait_async_(const int *queue, const int *waiter) { acc_wait_async(*queue, *waiter); }
void acc_wait_all_(void) { acc_wait_all(); }
int acc_async_test_(const int *queue) { return acc_async_test(*queue) != 0; }
int acc_async_test_all_(void) { return acc_async_test_all() != 0; }
