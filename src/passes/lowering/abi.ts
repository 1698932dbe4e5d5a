/** The compiler's side of `runtime/abi.h` and `runtime/gpu`. */
import type { DeviceType } from "../../dialects/acc/index.ts";

/** The bits of a map type. Those below 2^32 are upstream's. */
export const mapBits = {
  to: 0x1,
  from: 0x2,
  release: 0x8,
  throughPointer: 0x10,
  returned: 0x40,
  private: 0x80,
  implicit: 0x200,
  present: 0x1000,
  hold: 0x2000,
  attach: 0x4000,
  finalize: 2 ** 32,
  ifPresent: 2 ** 33,
  zero: 2 ** 34,
  alwaysTo: 2 ** 35,
  alwaysFrom: 2 ** 36,
  lookup: 2 ** 37,
  descriptor: 2 ** 38,
  rest: 2 ** 40,
  path: 2 ** 41,
  capture: 2 ** 42,
};
export type MapBit = keyof typeof mapBits;

/** The bits of a step of a path. */
export const stepBits = { pointer: 1, descriptor: 2, writes: 4, copies: 8, moves: 16 };

export const CURRENT_DEVICE = -1;
export const HOST_DEVICE = -2;
export const ASYNC_NO_VALUE = -1;
export const ASYNC_SYNC = -2;
/** For a launch that has no queue, and that `__acc_finish` will wait for. */
export const ASYNC_UNFINISHED = -(2 ** 40);

/** `acc_device_t`. A directive that names no type means the current one. */
export const deviceTypeCodes: Readonly<Record<DeviceType, number>> = {
  none: 7,
  star: 1,
  default: 1,
  host: 2,
  nvidia: 4,
  radeon: 5,
  multicore: 6,
};

export const GPU_TRIPLE = "nvptx64-nvidia-cuda";
/** The string in a host module that the toolchain replaces with its PTX. */
export const PTX_PLACEHOLDER = "\x01PTX\x01";

const MAPPER = "site i64 i32 ptr ptr ptr ptr ptr ptr";

/** Each function's parameters, and after an arrow its result. A `site` is filled in from the builder's location. */
export const signatures = {
  __tgt_target_data_begin_mapper: MAPPER,
  __tgt_target_data_end_mapper: MAPPER,
  __tgt_target_data_update_mapper: MAPPER,
  __acc_data_begin_async: `${MAPPER} i64`,
  __acc_data_end_async: `${MAPPER} i64`,
  __acc_data_update_async: `${MAPPER} i64`,
  __acc_copy_component: "site ptr i64",
  __acc_wait: "site i64 i64 i64",
  __acc_wait_all: "site i64",
  __acc_init: "site i64 i64",
  __acc_shutdown: "site i64 i64",
  __acc_set_device: "site i64 i64",
  __acc_set_default_async: "site i64",
  __acc_register_module: "site i64 i64 ptr",
  __acc_register_global: "site ptr ptr i64 ptr i64",
  __acc_offloading: "-> i64",
  __acc_no_host_version: "site",
  __acc_launch: "site ptr ptr i64 i64 i64 i64 i64 i64 i64",

  __acc_finish: "site",
  __acc_fetch: "site ptr ptr i64 i64",
  __acc_before_reallocation: "site ptr ptr i64 i64",
  __acc_after_reallocation: "site ptr ptr ptr i64",
  // For device code.
  __acc_gang_index: "i64 -> i64",
  __acc_gang_count: "i64 -> i64",
  __acc_lock: "",
  __acc_unlock: "",
  __acc_is_mapped: "ptr -> i64",

  // For the emulator's.
  __acc_follow: "ptr ptr -> ptr",
  __acc_note_heap: "ptr",
  // For device code on a GPU. The first two parameters of most are scopes: see device/scopes.ts.
  __acc_thread_index: "i64 i64 -> i64",
  __acc_thread_count: "i64 i64 -> i64",
  __acc_barrier: "i64",
  __acc_is_local: "ptr -> i64",
  __acc_broadcast: "i64 ptr i64",
  __acc_exchange_count: "i64 i64 -> i64",
  __acc_exchange: "i64 i64 i64 ptr ptr i64",
  __acc_publish: "i64 ptr i64 -> i64",
  __acc_published: "i64 i64 i64 -> ptr",
  __acc_allocate_shared: "i64 i64 -> ptr",
  __acc_free_shared: "i64 ptr",
  __acc_note_own: "ptr i64",
  __acc_start_kernel: "ptr",
};
export type RuntimeFunction = keyof typeof signatures;

/** Those whose calls LLVM may move out of loops, or drop. */
export const pureFunctions: readonly RuntimeFunction[] = ["__acc_follow"];
