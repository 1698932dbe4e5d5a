/**
 * The macros that describe the language and the target. We take Clang's dialect and ABI, and say so, which is how
 * libc's headers and build systems learn what they may use. The macros for vector extensions are left out.
 */
import { cpuTargets, type CpuTarget } from "../source/cpu-targets.ts";
import { type Dialect } from "./dialect.ts";
import { Macro } from "./macro.ts";
import type { MacroLayer } from "./macro-table.ts";
import { syntheticSource } from "./source.ts";

type Definitions = Record<string, string | number | undefined>;

/** The version of the Clang and Flang whose dialects we accept. */
export const LLVM_VERSION = [22, 1, 0] as const;
const [major, minor, patch] = LLVM_VERSION;

const everyLanguage: Definitions = {
  __ACCLOWER__: 1,
  __linux__: 1,
};

const fortran: Definitions = {
  __flang__: 1,
  __flang_major__: major,
  __flang_minor__: minor,
  __flang_patchlevel__: patch,
};

/** The 25.1 release of NVIDIA's compilers, under their present name and their old one. */
const nvidia: Definitions = {
  ...{ __NVCOMPILER: 1, __NVCOMPILER_MAJOR__: 25, __NVCOMPILER_MINOR__: 1, __NVCOMPILER_PATCHLEVEL__: 0 },
  ...{ __PGI: 1, __PGIC__: 25, __PGIC_MINOR__: 1, __PGIC_PATCHLEVEL__: 0 },
};

const cFamily: Definitions = {
  __STDC__: 1,
  __STDC_HOSTED__: 1,
  __STDC_UTF_16__: 1,
  __STDC_UTF_32__: 1,
  __GNUC__: 4,
  __GNUC_MINOR__: 2,
  __GNUC_PATCHLEVEL__: 1,
  __GXX_ABI_VERSION: 1002,
  __clang__: 1,
  __llvm__: 1,
  __clang_major__: major,
  __clang_minor__: minor,
  __clang_patchlevel__: patch,
  __clang_version__: `"${LLVM_VERSION.join(".")}"`,
  __VERSION__: '"acclower"',
  __linux: 1,
  __gnu_linux__: 1,
  __unix: 1,
  __unix__: 1,
  __ELF__: 1,
  _LP64: 1,
  __LP64__: 1,
  __PIC__: 2,
  __pic__: 2,
  __NO_INLINE__: 1,
  __FINITE_MATH_ONLY__: 0,
  __FLT_EVAL_METHOD__: 0,
  __USER_LABEL_PREFIX__: "",
  __ORDER_LITTLE_ENDIAN__: 1234,
  __ORDER_BIG_ENDIAN__: 4321,
  __ORDER_PDP_ENDIAN__: 3412,
  __BYTE_ORDER__: "__ORDER_LITTLE_ENDIAN__",
  __LITTLE_ENDIAN__: 1,
  __ATOMIC_RELAXED: 0,
  __ATOMIC_CONSUME: 1,
  __ATOMIC_ACQUIRE: 2,
  __ATOMIC_RELEASE: 3,
  __ATOMIC_ACQ_REL: 4,
  __ATOMIC_SEQ_CST: 5,
  __CHAR_BIT__: 8,
  __BIGGEST_ALIGNMENT__: 16,
  __POINTER_WIDTH__: 64,
  __LLONG_WIDTH__: 64,
  __FLT_RADIX__: 2,
  __DECIMAL_DIG__: "__LDBL_DECIMAL_DIG__",
  __SIZEOF_SHORT__: 2,
  __SIZEOF_INT__: 4,
  __SIZEOF_LONG__: 8,
  __SIZEOF_LONG_LONG__: 8,
  __SIZEOF_INT128__: 16,
  __SIZEOF_POINTER__: 8,
  __SIZEOF_FLOAT__: 4,
  __SIZEOF_DOUBLE__: 8,
  __SIZEOF_LONG_DOUBLE__: 16,
  __SIZEOF_SIZE_T__: 8,
  __SIZEOF_PTRDIFF_T__: 8,
  __SIZEOF_WCHAR_T__: 4,
  __SIZEOF_WINT_T__: 4,
};

/** Each row gives `__NAME_TYPE__`, `__NAME_MAX__` and `__NAME_WIDTH__` for each of its names. */
const integers: readonly (readonly [names: string, type: string, width: number, max: string])[] = [
  ["SCHAR INT8 INT_LEAST8 INT_FAST8", "signed char", 8, "127"],
  ["UINT8 UINT_LEAST8 UINT_FAST8", "unsigned char", 8, "255"],
  ["SHRT INT16 INT_LEAST16 INT_FAST16", "short", 16, "32767"],
  ["CHAR16 UINT16 UINT_LEAST16 UINT_FAST16", "unsigned short", 16, "65535"],
  ["INT SIG_ATOMIC INT32 INT_LEAST32 INT_FAST32", "int", 32, "2147483647"],
  ["WINT CHAR32 UINT32 UINT_LEAST32 UINT_FAST32", "unsigned int", 32, "4294967295U"],
  ["LONG PTRDIFF INTPTR INTMAX INT64 INT_LEAST64 INT_FAST64", "long int", 64, "9223372036854775807L"],
  ["SIZE UINTPTR UINTMAX UINT64 UINT_LEAST64 UINT_FAST64", "long unsigned int", 64, "18446744073709551615UL"],
  ["LONG_LONG", "long long int", 64, "9223372036854775807LL"],
];

/** Each row gives `__FLT_NAME__`, `__DBL_NAME__`, and `__LDBL_NAME__` for the extended format and for the quad one. */
const floats: Readonly<Record<string, readonly (string | number)[] | undefined>> = {
  MANT_DIG: [24, 53, 64, 113],
  DIG: [6, 15, 18, 33],
  DECIMAL_DIG: [9, 17, 21, 36],
  MIN_EXP: ["(-125)", "(-1021)", "(-16381)", "(-16381)"],
  MIN_10_EXP: ["(-37)", "(-307)", "(-4931)", "(-4931)"],
  MAX_EXP: [128, 1024, 16384, 16384],
  MAX_10_EXP: [38, 308, 4932, 4932],
  MAX: [
    "3.40282347e+38F",
    "1.7976931348623157e+308",
    "1.18973149535723176502e+4932L",
    "1.18973149535723176508575932662800702e+4932L",
  ],
  MIN: [
    "1.17549435e-38F",
    "2.2250738585072014e-308",
    "3.36210314311209350626e-4932L",
    "3.36210314311209350626267781732175260e-4932L",
  ],
  EPSILON: [
    "1.19209290e-7F",
    "2.2204460492503131e-16",
    "1.08420217248550443401e-19L",
    "1.92592994438723585305597794258492732e-34L",
  ],
  DENORM_MIN: [
    "1.40129846e-45F",
    "4.9406564584124654e-324",
    "3.64519953188247460253e-4951L",
    "6.47517511943802511092443895822764655e-4966L",
  ],
  HAS_DENORM: [1, 1, 1, 1],
  HAS_INFINITY: [1, 1, 1, 1],
  HAS_QUIET_NAN: [1, 1, 1, 1],
};

function arithmeticFact(name: string, { longDouble }: CpuTarget): string | number | undefined {
  if (!name.startsWith("__") || !name.endsWith("__")) return undefined;
  const [, float, property] = /^__(FLT|DBL|LDBL)_(\w+)__$/.exec(name) ?? [];
  if (float) {
    const format = ["FLT", "DBL", "extended", "quad"].indexOf(float === "LDBL" ? longDouble : float);
    return Object.hasOwn(floats, property) ? floats[property]?.[format] : undefined;
  }
  const [, integer, column] = /^__(\w+)_(TYPE|WIDTH|MAX)__$/.exec(name) ?? [];
  if (!integer) return undefined;
  return integers.find(([names]) => names.split(" ").includes(integer))?.[["TYPE", "WIDTH", "MAX"].indexOf(column) + 1];
}

/**
 * The feature-test macros that we support, with their values, by the standard that introduces them. A later row
 * overrides an earlier one.
 */
const cppFeatures: readonly (readonly [since: number, features: Record<string, number>])[] = [
  [199711, { rtti: 199711, exceptions: 199711, threadsafe_static_init: 200806 }],
  [
    201103,
    {
      ...{
        alias_templates: 200704,
        attributes: 200809,
        constexpr: 200704,
        decltype: 200707,
        delegating_constructors: 200604,
      },
      ...{
        inheriting_constructors: 201511,
        initializer_lists: 200806,
        lambdas: 200907,
        nsdmi: 200809,
        range_based_for: 200907,
      },
      ...{
        raw_strings: 200710,
        ref_qualifiers: 200710,
        rvalue_references: 200610,
        static_assert: 200410,
        unicode_characters: 200704,
      },
      ...{ unicode_literals: 200710, user_defined_literals: 200809, variadic_templates: 200704 },
    },
  ],
  [
    201402,
    {
      ...{
        aggregate_nsdmi: 201304,
        binary_literals: 201304,
        constexpr: 201304,
        decltype_auto: 201304,
        digit_separators: 201309,
      },
      ...{ generic_lambdas: 201304, init_captures: 201304, return_type_deduction: 201304, variable_templates: 201304 },
    },
  ],
  [
    201703,
    {
      ...{
        aggregate_bases: 201603,
        aligned_new: 201606,
        capture_star_this: 201603,
        constexpr: 201603,
        deduction_guides: 201703,
      },
      ...{
        enumerator_attributes: 201411,
        fold_expressions: 201603,
        guaranteed_copy_elision: 201606,
        hex_float: 201603,
      },
      ...{
        if_constexpr: 201606,
        inline_variables: 201606,
        namespace_attributes: 201411,
        nested_namespace_definitions: 201411,
      },
      ...{ noexcept_function_type: 201510, nontype_template_args: 201411, nontype_template_parameter_auto: 201606 },
      ...{ range_based_for: 201603, static_assert: 201411, structured_bindings: 201606, template_auto: 201606 },
      ...{ template_template_args: 201611, variadic_using: 201611 },
    },
  ],
  [
    202002,
    {
      ...{
        aggregate_paren_init: 201902,
        char8_t: 201811,
        concepts: 202002,
        conditional_explicit: 201806,
        consteval: 201811,
      },
      ...{ constexpr: 202002, constexpr_dynamic_alloc: 201907, constexpr_in_decltype: 201711, constinit: 201907 },
      ...{
        deduction_guides: 201907,
        designated_initializers: 201707,
        generic_lambdas: 201707,
        impl_three_way_comparison: 201907,
      },
      ...{ init_captures: 201803, nontype_template_args: 201911, using_enum: 201907 },
    },
  ],
];

function cppFacts(version: number): Definitions {
  const features = cppFeatures.flatMap(([since, row]) => (since <= version ? Object.entries(row) : []));
  return {
    ...Object.fromEntries(features.map(([name, date]) => [`__cpp_${name}`, `${date}L`])),
    __STDCPP_DEFAULT_NEW_ALIGNMENT__: "16UL",
    __STDCPP_THREADS__: 1,
    __GXX_WEAK__: 1,
    __GXX_EXPERIMENTAL_CXX0X__: version >= 201103 ? 1 : undefined,
    __DEPRECATED: 1,
  };
}

/** C23 lets these be macros for their older spellings. */
const c23Keywords: Definitions = {
  ...{ static_assert: "_Static_assert", alignas: "_Alignas", alignof: "_Alignof", thread_local: "_Thread_local" },
  ...{ constexpr: "__constexpr", typeof_unqual: "__typeof_unqual__" },
};

/** Atomic operations on each of these take no lock. */
const lockFree = [
  "BOOL",
  "CHAR",
  "CHAR8_T",
  "CHAR16_T",
  "CHAR32_T",
  "WCHAR_T",
  "SHORT",
  "INT",
  "LONG",
  "LLONG",
  "POINTER",
];

const atomics: Definitions = {
  ...Object.fromEntries(lockFree.map((type) => [`__GCC_ATOMIC_${type}_LOCK_FREE`, 2])),
  ...Object.fromEntries([1, 2, 4, 8].map((size) => [`__GCC_HAVE_SYNC_COMPARE_AND_SWAP_${size}`, 1])),
  __GCC_ATOMIC_TEST_AND_SET_TRUEVAL: 1,
  __GCC_CONSTRUCTIVE_SIZE: 64,
};

function dialectFacts({ cpp, strict, version }: Dialect): Definitions {
  const extensions = strict ? { __STRICT_ANSI__: 1 } : { linux: 1, unix: 1 };
  if (cpp)
    return {
      ...extensions,
      __cplusplus: `${version}L`,
      ...cppFacts(version),
      __GNUG__: 4,
      __EXCEPTIONS: 1,
      __GXX_RTTI: 1,
      __GNUC_GNU_INLINE__: 1,
      ...(strict ? {} : { __GLIBCXX_TYPE_INT_N_0: "__int128", __GLIBCXX_BITSIZE_INT_N_0: 128 }),
      _GNU_SOURCE: 1,
    };
  return {
    ...extensions,
    ...(version >= 202311 ? c23Keywords : {}),
    __STDC_VERSION__: version ? `${version}L` : undefined,
    [version ? "__GNUC_STDC_INLINE__" : "__GNUC_GNU_INLINE__"]: 1,
  };
}

function targetFacts({ target, signedChar }: Dialect): Definitions {
  const { cMacros, hasSignedWchar } = cpuTargets[target];
  const wchar = hasSignedWchar
    ? { __WCHAR_TYPE__: "int", __WCHAR_MAX__: "2147483647" }
    : { __WCHAR_TYPE__: "unsigned int", __WCHAR_MAX__: "4294967295U", __WCHAR_UNSIGNED__: 1 };
  return { ...cMacros, ...wchar, __WCHAR_WIDTH__: 32, __CHAR_UNSIGNED__: signedChar ? undefined : 1 };
}

export function builtInMacro(name: string, value: string | number): Macro {
  return new Macro(` ${value}`, syntheticSource("<built-in>", `#define ${name} ${value}`), `#define ${name}`.length);
}

function listedFor(dialect: Dialect): Definitions {
  const { traditional, isNvidiaDialect } = dialect;
  return Object.assign(
    Object.create(null),
    everyLanguage,
    cpuTargets[dialect.target].macros,
    // OpenACC 3.4 and OpenMP 4.5.
    { _OPENACC: dialect.openacc ? 202506 : undefined, _OPENMP: dialect.openmp === "all" ? 201511 : undefined },
    { __OPTIMIZE__: dialect.optimizes ? 1 : undefined },
    isNvidiaDialect ? nvidia : {},
    ...(traditional
      ? [isNvidiaDialect ? {} : fortran]
      : [cFamily, atomics, targetFacts(dialect), dialectFacts(dialect)]),
  );
}

/** Lists the names of the predefined macros. The list includes some that the dialect leaves undefined. */
export function predefinedNames(dialect: Dialect): string[] {
  const named = (kinds: readonly string[], facts: readonly string[]): string[] =>
    kinds.flatMap((kind) => facts.map((fact) => `__${kind}_${fact}__`));
  const kinds = integers.flatMap(([names]) => names.split(" "));
  return [
    ...Object.keys(listedFor(dialect)),
    ...named(kinds, ["TYPE", "WIDTH", "MAX"]),
    ...named(["FLT", "DBL", "LDBL"], Object.keys(floats)),
  ];
}

export function predefinedMacros(dialect: Dialect): MacroLayer {
  const listed = listedFor(dialect);
  return (name) => {
    const value = listed[name] ?? (dialect.traditional ? undefined : arithmeticFact(name, cpuTargets[dialect.target]));
    return value === undefined ? undefined : builtInMacro(name, value);
  };
}
