/** The attributes of C and C++ that we know. `__has_attribute` answers from here, and semantics gives the effects. */
import { treatmentsByName, type Treatment, type TreatmentRow } from "../source/treatment.ts";

// prettier-ignore
const effects = [
  "abi_tag", "alias", "aligned", "always_inline", "cleanup", "common", "constructor", "destructor", "gnu_inline", "init_priority",
  "may_alias", "mode", "no_unique_address", "nocommon", "noinline", "noreturn", "optimize", "packed", "returns_twice",
  "section", "transparent_union", "used", "vector_size", "visibility", "weak", "weakref",
] as const;

export type AttributeEffect = (typeof effects)[number];

/** The attributes of GCC and Clang, as in `__attribute__((name))` and `[[gnu::name]]`. Any other is an error. */
export const gnuAttributes: readonly TreatmentRow<AttributeEffect>[] = [
  ...effects.map((effect) => [effect, { effect }] as const),
  ["retain externally_visible", { effect: "used" }],
  ["weak_import", { effect: "weak" }],
  ["noipa", { effect: "noinline" }],
  [
    `deprecated unavailable unused maybe_unused nodiscard warn_unused warn_unused_result fallthrough format format_arg
     sentinel warning error diagnose_if diagnose_as_builtin nonstring designated_init warn_if_not_aligned flag_enum
     enum_extensibility availability annotate suppress analyzer_noreturn lifetimebound lifetime_capture_by reinitializes
     require_constant_initialization preferred_name preferred_type fd_arg fd_arg_read fd_arg_write tainted_args
     null_terminated_string_arg expected_throw format_matches noderef argument_with_type_tag pointer_with_type_tag
     type_tag_for_datatype ownership_holds ownership_returns ownership_takes consumable callable_when param_typestate
     return_typestate set_typestate test_typestate unsafe_buffer_usage no_specializations no_dangling`,
    { harmless: "it bears only on warnings" },
  ],
  [
    `capability shared_capability lockable scoped_lockable guarded_by guarded_var pt_guarded_by pt_guarded_var
     acquired_after acquired_before requires_capability requires_shared_capability exclusive_locks_required
     shared_locks_required acquire_capability acquire_shared_capability release_capability release_shared_capability
     release_generic_capability try_acquire_capability try_acquire_shared_capability assert_capability
     assert_shared_capability exclusive_lock_function shared_lock_function exclusive_trylock_function
     shared_trylock_function unlock_function assert_exclusive_lock assert_shared_lock lock_returned locks_excluded
     no_thread_safety_analysis`,
    { harmless: "it bears only on Clang's warnings about locks" },
  ],
  [
    `const pure nothrow leaf malloc nonnull nonnull_if_nonzero returns_nonnull alloc_size alloc_align assume_aligned
     align_value access assume counted_by sized_by strict_flex_array noescape callback reproducible unsequenced
     carries_dependency uninitialized noinit`,
    { harmless: "it is a promise that a compiler need not use" },
  ],
  [
    `hot cold likely unlikely flatten noclone no_icf noplt nomerge minsize optnone target target_clones simd tls_model
     min_vector_width no_reorder code_align disable_tail_calls not_tail_called exclude_from_explicit_instantiation nodirect_extern_access`,
    { harmless: "it bears only on speed or size" },
  ],
  [
    `artificial nodebug standalone_debug btf_decl_tag btf_type_tag no_instrument_function no_profile_instrument_function
     no_sanitize no_sanitize_address no_address_safety_analysis no_sanitize_thread no_sanitize_memory
     no_sanitize_undefined no_sanitize_coverage disable_sanitizer_instrumentation no_split_stack no_stack_limit
     stack_protect no_stack_protector nocf_check cf_check indirect_return indirect_branch function_return
     zero_call_used_regs patchable_function_entry ms_hook_prologue fentry_name fentry_section`,
    { harmless: "it bears only on debugging, or on checks that are not made" },
  ],
  [
    "sysv_abi gcc_struct cdecl stdcall fastcall thiscall regparm dllimport dllexport type_visibility",
    { harmless: "on our targets it asks for what is done anyway, or for nothing" },
  ],
  ["ext_vector_type matrix_type", { refused: "it makes one of Clang's own vector or matrix types" }],
  [
    "ms_struct scalar_storage_order address_space hardbool randomize_layout",
    { refused: "it changes how values are stored" },
  ],
  [
    `ms_abi vectorcall regcall preserve_most preserve_all preserve_none no_caller_saved_registers interrupt naked
     force_align_arg_pointer trivial_abi pass_object_size musttail`,
    { refused: "it changes how functions are called" },
  ],
  [
    "ifunc symver overloadable enable_if internal_linkage selectany cpu_dispatch cpu_specific",
    { refused: "it changes which definition a name stands for" },
  ],
  ["copy", { refused: "it copies another declaration's attributes" }],
  ["no_destroy", { refused: "it keeps a destructor from running" }],
];

/**
 * The standard attributes, which `[[name]]` gives without a prefix, each with its date in C++. Compilers ignore any
 * other that has no prefix.
 */
const STANDARD = new Map(
  Object.entries({
    ...{ assume: 202207, carries_dependency: 200809, deprecated: 201309, fallthrough: 201603, likely: 201803 },
    ...{ maybe_unused: 201603, no_unique_address: 201803, nodiscard: 201907, noreturn: 200809, unlikely: 201803 },
    ...{ reproducible: 202207, unsequenced: 202207 },
  }),
);

const byName = treatmentsByName(gnuAttributes);

const FOREIGN = { harmless: "GCC and Clang ignore it too, as the standards say they must" };

/** Turns `__name__` into `name`. */
export function withoutUnderscores(name: string): string {
  return name.length > 4 && name.startsWith("__") && name.endsWith("__") ? name.slice(2, -2) : name;
}

/**
 * Looks up an attribute, and returns undefined if it is unknown. `prefix` is the namespace before `::`, which is empty
 * if there is none, and `gnu` for `__attribute__`.
 */
export function attributeTreatment(prefix: string, written: string): Treatment<AttributeEffect> | undefined {
  const name = written === "_Noreturn" ? "noreturn" : withoutUnderscores(written);
  if (prefix === "") return STANDARD.has(name) ? byName.get(name) : FOREIGN;
  return /^(?:gnu|clang|_Clang)$/.test(withoutUnderscores(prefix)) ? byName.get(name) : FOREIGN;
}

/** Returns the value of `__has_attribute` and its variants. */
export function attributeVersion(prefix: string, name: string): number {
  const treatment = attributeTreatment(prefix, name);
  if (treatment === undefined || treatment === FOREIGN || "refused" in treatment) return 0;
  return (prefix === "" && STANDARD.get(withoutUnderscores(name))) || 1;
}
