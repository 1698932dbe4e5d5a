/** The names of the builtins that take types. `__has_builtin`, the parser and semantic analysis all use these lists. */

export const TRAITS = [
  ...["__has_trivial_assign", "__has_trivial_constructor", "__has_trivial_copy", "__has_trivial_destructor"],
  ...["__has_unique_object_representations", "__has_virtual_destructor", "__is_abstract", "__is_aggregate"],
  ...["__is_assignable", "__is_base_of", "__is_class", "__is_constructible", "__is_convertible_to", "__is_empty"],
  ...["__is_enum", "__is_final", "__is_literal_type", "__is_nothrow_assignable", "__is_nothrow_constructible"],
  ...["__is_pod", "__is_polymorphic", "__is_same", "__is_same_as", "__is_standard_layout", "__is_trivial"],
  ...["__is_array", "__is_const", "__is_volatile", "__is_function", "__is_object", "__is_pointer", "__is_void"],
  ...["__is_reference", "__is_lvalue_reference", "__is_rvalue_reference", "__is_member_pointer", "__is_convertible"],
  ...["__is_destructible", "__has_nothrow_assign", "__has_nothrow_constructor", "__has_nothrow_copy"],
  ...["__is_trivially_assignable", "__is_trivially_constructible", "__is_trivially_copyable"],
  ...["__is_trivially_destructible", "__is_union"],
] as const;

export type TraitName = (typeof TRAITS)[number];

/** These builtins are parsed like the traits, but yield a type, or a value that is not a boolean. */
export const TYPED_BUILTINS = ["__builtin_bit_cast", "__builtin_convertvector"];
export const TYPE_TRAITS = ["__underlying_type"];
