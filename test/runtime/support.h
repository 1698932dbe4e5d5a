/* For tests that call the runtime as compiled code does. */
#include <stdio.h>
#include <stdlib.h>

#include "abi.h"

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : (void)(printf("line %d: %s\n", __LINE__, #__VA_ARGS__), exit(1)))

static const Ident here = {.text = ";test.c;main;1;1;;"};

typedef void Mapper(MAPPER_PARAMETERS);

/* A directive with one operand. Gives its device address. */
static inline void *map(Mapper *mapper, int64_t type, void *base, void *begin, int64_t size, const Section *section) {
  const char *name = ";x;test.c;1;1;;";
  mapper(&here, DEVICE_CURRENT, 1, &base, &begin, &size, &(int64_t){type | MAP_RETURN}, &name, &section);
  return base;
}

#define ENTER_DATA(...) map(__tgt_target_data_begin_mapper, __VA_ARGS__)
#define EXIT_DATA(...) map(__tgt_target_data_end_mapper, __VA_ARGS__)
#define UPDATE(...) map(__tgt_target_data_update_mapper, __VA_ARGS__)

static inline size_t device_bytes_in_use(void) {
  return acc_get_property(0, acc_device_current, acc_property_memory) -
         acc_get_property(0, acc_device_current, acc_property_free_memory);
}
