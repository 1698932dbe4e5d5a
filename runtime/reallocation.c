/* Between two kernels of a `kernels` construct, the host may reallocate an allocatable that the construct has mapped. */
#include <string.h>

#include "operand.h"

static void perform(Action *action, const Ident *site, const char *name, void **base, int64_t async) {
  void *begin = *base;
  int64_t size = 0, type = MAP_DESCRIPTOR | MAP_THROUGH_POINTER | MAP_HOLD | MAP_RETURN;
  __acc_perform(action, site, DEVICE_CURRENT, 1, base, &begin, &size, &type, &name, NULL, async);
}

void __acc_before_reallocation(const Ident *site, const char *name, Descriptor *variable, int64_t is_copied_out,
                               int64_t async) {
  ENTER(site);
  Device *device = __acc_current();
  if (shares_memory(device)) return;
  /* Work that is under way may still use either copy. */
  __acc_await(device, __acc_queue(device, async));
  void *base = variable;
  if (is_copied_out) perform(__acc_exit_data, site, name, &base, acc_async_sync);
  if (!is_copied_out || (variable->base && __acc_find(device, variable->base, 0)))
    __acc_fail("this assignment would allocate '%.*s' while it is on the device", VARIABLE(name));
}

void __acc_after_reallocation(const Ident *site, const char *name, Descriptor *variable, Descriptor *for_kernels,
                              int64_t async) {
  void *base = variable;
  perform(__acc_enter_data, site, name, &base, async);
  memcpy(for_kernels, variable, sizeof *variable + variable->rank * sizeof *variable->dimensions);
  for_kernels->base = base;
}
