// A tool on the callback interface, which prints each event.
#include <acc_callback.h>
#include <stdio.h>

static const char *const names[] = {
    [acc_ev_device_init_end] = "init",           [acc_ev_runtime_shutdown] = "end",
    [acc_ev_create] = "create",                  [acc_ev_delete] = "delete",
    [acc_ev_compute_construct_start] = "begin",  [acc_ev_compute_construct_end] = "finish",
    [acc_ev_enqueue_launch_start] = "launch",    [acc_ev_enqueue_upload_start] = "upload",
    [acc_ev_enqueue_download_start] = "download", [acc_ev_wait_start] = "wait",
    [acc_ev_error] = "error",
};

static void show(acc_callback_info *common, acc_event_info *event, acc_api_info *api) {
  acc_event_t type = common->event_type;
  printf("%s", names[type]);
  if (type != acc_ev_device_init_end && type != acc_ev_runtime_shutdown) printf(" at %d", common->line_no);
  if (event->other_event.valid_bytes == sizeof event->data_event && type != acc_ev_enqueue_launch_start)
    printf(": %s, %zu bytes", event->data_event.var_name, event->data_event.bytes);
  if (type == acc_ev_enqueue_launch_start) printf(": %zu gangs, queue %ld", event->launch_event.num_gangs, common->async);
  if (type == acc_ev_error) printf(": %s", event->error_event.error_code == acc_error_not_present ? "not present" : "other");
  if (type == acc_ev_compute_construct_start) event->other_event.tool_info = ", as begun";
  puts(type == acc_ev_compute_construct_end ? event->other_event.tool_info : "");
}

void acc_register_library(acc_callback_reg add, acc_callback_reg drop, acc_callback_lookup_func lookup) {
  for (acc_event_t type = 0; type < acc_ev_last; type++) {
    if (names[type]) add(type, show, acc_reg);
  }
}
