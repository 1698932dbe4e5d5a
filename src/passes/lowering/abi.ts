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
  global: 2 ** 43,
  result: 2 ** 44,
  hostAddress: 2 ** 45,
};
export type MapBit = keyof typeof mapBits;

/** The bits of a step of a path. */
export const stepBits = { pointer: 1, descriptor: 2, writes: 4, copies: 8, moves: 16, implied: 32, beside: 64 };

export const CURRENT_DEVICE = -1;
export const HOST_DEVICE = -2;
export const ASYNC_NO_VALUE = -1;
export const ASYNC_SYNC = -2;
/** The queue of a launch that has no `async` clause, and that `__acc_finish` will wait for. */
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

/** `acc_construct_t`. */
export const constructCodes = {
  parallel: 0,
  kernels: 1,
  data: 3,
  enterData: 4,
  exitData: 5,
  hostData: 6,
  declare: 8,
  init: 9,
  shutdown: 10,
  set: 11,
  update: 12,
  wait: 14,
  serial: 16,
};
export type ConstructName = keyof typeof constructCodes;

/** The string in a host module that the toolchain replaces with its code for a GPU, and the section that holds it. */
export const GPU_CODE_PLACEHOLDER = "\x01PTX\x01";
export const GPU_CODE_SECTION = "acclower_gpu";
/**
 * The suffix of the name of a kernel's general version, which takes arrays of any stride and size and is seldom
 * launched.
 */
export const GENERAL_SUFFIX = "_general";

const MAPPER = "site i64 i32 ptr ptr ptr ptr ptr ptr";
const ACCESS = "ptr ptr i64 i64 i64 i64";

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
  __acc_wait_further: "site i64 i64 i64",
  __acc_wait_all: "site i64",
  __acc_init: "site i64 i64",
  __acc_shutdown: "site i64 i64",
  __acc_set_device: "site i64 i64",
  __acc_set_default_async: "site i64",
  __acc_register_module: "site i64 i64 ptr",
  __acc_register_global: "site ptr ptr i64 ptr i64",
  __acc_register_type: "ptr i64 i64 ptr",
  __acc_offloading: "-> i64",
  __acc_no_host_version: "site",
  __acc_begin_construct: "site i64",
  __acc_end_construct: "",
  __acc_bad_subscript: "ptr i64 i64 i64",
  __acc_launch: "site ptr ptr i64 i64 i64 i64 i64 i64 i64 ptr",
  __acc_guess: "site ptr ptr i64",
  __acc_peek: "site ptr ptr i64 i64 -> i64",
  __acc_are_apart: "site ptr i64 -> i64",
  __acc_flatten: "ptr ptr i64 i64 -> i64",
  __acc_are_disjoint: "ptr i64 i64 -> i64",
  __acc_note_moving_pointers: "",
  __acc_take_temporary: "site i64 -> ptr",
  __acc_give_temporary: "site ptr i64",

  __acc_finish: "site",
  __acc_fetch: "site ptr ptr i64 i64",
  __acc_before_reallocation: "site ptr ptr i64 i64",
  __acc_after_reallocation: "site ptr ptr ptr i64",
  // Device code calls these.
  __acc_gang_index: "i64 -> i64",
  __acc_gang_count: "i64 -> i64",
  __acc_lock: "",
  __acc_unlock: "",
  __acc_is_mapped: "ptr -> i64",

  // The emulator's device code calls these.
  __acc_follow: "ptr ptr -> ptr",
  __acc_note_heap: "ptr",
  // These belong to the sanitizer.
  __acc_start_sanitizer: "",
  __acc_host_read: ACCESS,
  __acc_host_write: ACCESS,
  __acc_device_read: ACCESS,
  __acc_device_write: ACCESS,
  __acc_add_sweep: "ptr ptr ptr ptr ptr i64",
  __acc_sweep: "i64 i64 -> i64",
  __acc_check_described: "ptr ptr i64",
  __acc_check_masked: "ptr ptr ptr",
  __acc_note_copy_in: "ptr ptr ptr",
  __acc_note_copy_out: "ptr ptr ptr",
  __acc_carry_unwritten: "ptr ptr i64",
  __acc_watch_buffer: "ptr ptr",
  __acc_check_namelist: "ptr ptr i64",
  __acc_end_watches: "",
  __acc_call_library: "ptr ptr",
  __acc_check_message: "ptr ptr i64 i64 i64",
  __acc_read_unset: "ptr",
  __acc_begin_loop: "i64 i64",
  __acc_begin_iteration: "",
  __acc_end_loop: "",
  __acc_begin_local: "ptr ptr i64 i64 -> ptr",
  __acc_note_temporary: "ptr",
  __acc_mark_locals: "-> i64",
  __acc_end_locals: "i64",
  __acc_call_indirectly: "ptr",
  __acc_enter_host_function: "ptr",
  __acc_begin_routine: "ptr",
  __acc_end_routine: "",
  __acc_note_allocation: "ptr ptr i64",
  __acc_note_release: "ptr ptr",
  __acc_end_variable: "ptr ptr i64",
  // Device code on a GPU calls these; see runtime/gpu. Scopes are the numbers of device/scopes.ts.
  __acc_assume_block: "i64 i64 i64",
  __acc_thread_index: "i64 i64 -> i64",
  __acc_thread_count: "i64 i64 -> i64",
  __acc_share: "i64 i64 i64 i64 -> i64",
  __acc_quotient: "i64 i64 -> i64",
  __acc_divide: "i64 i64 -> i64",
  __acc_first_iteration: "ptr -> i64",
  __acc_has_patches: "ptr -> i64",
  __acc_patch_column: "ptr -> i64",
  __acc_patch_row: "ptr i64 -> i64",
  __acc_opaque: "i64 -> i64",
  __acc_barrier: "i64 i64",
  __acc_is_local: "ptr -> i64",
  __acc_broadcast: "i64 ptr i64 i64",
  __acc_exchange: "i64 i64 i64 ptr ptr i64 i64 -> i64",
  __acc_post: "i64 i64 ptr i64 -> i64",
  __acc_exchange_posted: "i64 ptr ptr i64",
  __acc_agree: "i64 i64 ptr i64 i64",
  __acc_publish: "ptr i64 i64 ptr i64 -> i64",
  __acc_published: "ptr i64 i64 i64 -> ptr",
  __acc_dynamic_type: "ptr -> i64",
  __acc_is_of_type: "i64 i64 i64 -> i64",
  __acc_binding: "i64 i64 -> i64",
  __acc_window_size: "ptr i64 -> i64",
  __acc_window_offset: "ptr i64 ptr -> i64",
  __acc_in_window: "ptr i64 i64 -> ptr",
  __acc_behind_window: "ptr i64 i64 -> ptr",
  __acc_warp_agrees: "i64 -> i64",
  __acc_sum_warp: "ptr i64 -> i64",
  __acc_allocate: "i64 -> ptr",
  __acc_free: "ptr",
  __acc_note_own: "ptr i64",
  __acc_replace_on_heap: "i64 ptr i64 -> ptr",
  __acc_shared: "ptr i64 i64 i64 -> ptr",
  __acc_claim_room: "ptr -> i64",
  __acc_release_room: "ptr i64",
  __acc_room: "ptr i64 i64 i64 i64 -> ptr",
  __acc_stack_room: "ptr i64 -> i64",
  __acc_start_arenas: "ptr i64 ptr",
  __acc_start_worker_arena: "ptr ptr",
  __acc_take: "i64 i64 -> ptr",
  __acc_mark: "i64 -> i64",
  __acc_reset: "i64 i64",
} as const;

export type RuntimeFunction = keyof typeof signatures;

/** The functions that have a result. */
export type RuntimeQuery = {
  [Name in RuntimeFunction]: (typeof signatures)[Name] extends `${string}->${string}` ? Name : never;
}[RuntimeFunction];

/** The functions whose calls LLVM may move out of loops, or remove. */
export const pureFunctions: readonly RuntimeFunction[] = ["__acc_follow"];

/** The functions that change nothing that the program can see, so that loaded values stay valid across a call. */
export const observers: readonly RuntimeFunction[] = [
  ...(["__acc_host_read", "__acc_host_write", "__acc_device_read", "__acc_device_write"] as const),
  ...(["__acc_begin_loop", "__acc_begin_iteration", "__acc_end_loop", "__acc_add_sweep", "__acc_sweep"] as const),
  ...(["__acc_carry_unwritten", "__acc_call_library", "__acc_enter_host_function"] as const),
];

/**
 * This attribute marks a GPU module of FIR in which some function passes a value that Flang has no calling convention
 * for on that target.
 */
export const NEEDS_CONVENTION = "acclower.needs_convention";
