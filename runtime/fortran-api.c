/* The routines that the `openacc` module needs in another form than C's. */
#include "fortran-text.h"
#include "include/openacc.h"

void acc_get_property_string_descriptor(int number, acc_device_t type, acc_device_property_t property, Descriptor *string) {
  assign_text(string, acc_get_property_string(number, type, property));
}

static int from_one(int position) { return position < 0 ? position : position + 1; }

int acc_wait_any_from_one(int count, int queues[]) { return from_one(acc_wait_any(count, queues)); }
int acc_wait_any_device_from_one(int count, int queues[], int number) { return from_one(acc_wait_any_device(count, queues, number)); }
