/** The macros whose values depend on where or when they are used, and the `__has_` operators. */
import { renamedPath } from "../source/options.ts";
import { encode } from "../source/text.ts";
import { attributeVersion } from "./attribute-table.ts";
import { ComputedMacro } from "./expander.ts";
import { readHeaderName } from "./include.ts";
import { builtInMacro } from "./predefined.ts";
import type { Preprocessor } from "./preprocessor.ts";
import { firstWritten, lastWritten, quote, type Token } from "./token.ts";
import { TRAITS, TYPE_TRAITS } from "./traits.ts";

/** Computes a macro's value. A string becomes a string literal. */
type Compute = (preprocessor: Preprocessor, name: Token) => string | number | boolean;

/** Marks a macro whose value a cached header could not repeat. */
function volatile(compute: Compute): Compute {
  return (preprocessor, name) => {
    preprocessor.headers.forbidCaching();
    return compute(preprocessor, name);
  };
}

/** Returns the parts of the current time, such as `["Sat", "Jan", " 2", "2027", "07:04:53"]`. */
function now({ context }: Preprocessor): string[] {
  const fixed = context.environment.buildTime;
  const [weekday, day, month, year, time] = (fixed ?? new Date(Date.now() - new Date().getTimezoneOffset() * 60_000))
    .toUTCString()
    .split(/,? /);
  return [weekday, month, day.replace(/^0/, " "), year, time];
}

function currentPath(name: Token): string {
  const { source, start } = firstWritten(name);
  return source.presentedAt(start).path;
}

function currentLine(name: Token): number {
  const { source, start } = lastWritten(name);
  return source.lineAt(start);
}

function hasInclude(next: boolean): Compute {
  return (preprocessor, name) => {
    const header = readHeaderName(name, preprocessor.expander.operand(name), preprocessor.expander);
    return preprocessor.search.find(header, preprocessor.file.found, next) !== undefined;
  };
}

/**
 * Returns an operator that tests whether its operand, without any scope or surrounding underscores, is one of the
 * words.
 */
function has(words: string): Compute {
  return ({ expander }, name) => {
    const word = expander.operand(name).at(-1)?.text ?? "";
    return words.split(" ").includes(word.replace(/^__(\w+)__$/, "$1")) && word !== "";
  };
}

/** Returns an operator that tests for an attribute. `prefix` is assumed for one that is written without a namespace. */
function knowsAttribute(prefix: string): Compute {
  return ({ expander }, name) => {
    const words = expander.operand(name).filter(({ kind }) => kind === "word");
    return attributeVersion(words.length > 1 ? words[0].text : prefix, words.at(-1)?.text ?? "");
  };
}

const builtins = `add_overflow alloca assume assume_aligned bit_cast bswap16 bswap32 bswap64 choose_expr clz clzl clzll constant_p ctz ctzl
  ctzll expect expect_with_probability ffs ffsl ffsll isfinite isinf isnan memchr memcmp memcpy memmove memset mul_overflow offsetof parity
  parityl parityll popcount popcountl popcountll prefetch shuffle shufflevector convertvector strcmp strlen sub_overflow trap types_compatible_p unreachable`;
const cppBuiltins =
  "addressof is_constant_evaluated launder operator_new operator_delete source_location FILE FUNCTION LINE COLUMN";

const prefixed = (words: string): string[] => words.split(/\s+/).map((word) => `__builtin_${word}`);

const hasBuiltin: Compute = ({ expander, dialect }, name) => {
  const known = [...prefixed(builtins), ...(dialect.cpp ? [...prefixed(cppBuiltins), ...TRAITS, ...TYPE_TRAITS] : [])];
  return known.includes(expander.operand(name).at(-1)?.text ?? "");
};

const cFeatures = "c_alignas c_alignof c_generic_selections c_static_assert c_thread_local";
const cppFeatures = `alias_templates alignas alignof attributes auto_type constexpr decltype default_function_template_args defaulted_functions
  delegating_constructors deleted_functions exceptions explicit_conversions generalized_initializers generic_lambdas inheriting_constructors
  inline_namespaces lambdas noexcept nonstatic_member_init nullptr override_control range_for raw_string_literals reference_qualified_functions
  relaxed_constexpr return_type_deduction rtti rvalue_references static_assert strong_enums thread_local trailing_return unicode_literals
  unrestricted_unions user_literals variable_templates variadic_templates access_control_sfinae aggregate_nsdmi atomic binary_literals
  contextual_conversions decltype_auto decltype_incomplete_return_types implicit_moves init_captures local_type_template_args`;
/** A type trait is a feature under its name without the first underscores. */
const allCppFeatures = (): string =>
  cppFeatures.replace(/\s*(\w+)/g, "cxx_$1 ") + [...TRAITS, ...TYPE_TRAITS].map((name) => name.slice(2)).join(" ");

const hasFeature: Compute = (preprocessor, name) =>
  has(preprocessor.dialect.cpp ? allCppFeatures() : cFeatures)(preprocessor, name);

const computed: Readonly<Record<string, Compute>> = {
  __FILE__: ({ context }, name) => renamedPath(currentPath(name), context.options),
  __FILE_NAME__: (_, name) => currentPath(name).replace(/^.*\//s, ""),
  __LINE__: (_, name) => currentLine(name),
  __BASE_FILE__: volatile(({ main, context }) => renamedPath(main.path, context.options)),
  __COUNTER__: volatile((preprocessor) => preprocessor.counter++),
  __INCLUDE_LEVEL__: volatile(({ file }) => file.depth),
  __DATE__: volatile((preprocessor) => now(preprocessor).slice(1, 4).join(" ")),
  __TIME__: volatile((preprocessor) => now(preprocessor)[4]),
  __TIMESTAMP__: volatile((preprocessor) => [0, 1, 2, 4, 3].map((index) => now(preprocessor)[index]).join(" ")),
  __has_include: hasInclude(false),
  __has_include_next: hasInclude(true),
  __has_attribute: knowsAttribute("gnu"),
  __has_c_attribute: knowsAttribute(""),
  __has_cpp_attribute: knowsAttribute(""),
  __has_builtin: hasBuiltin,
  __has_feature: hasFeature,
  __has_extension: hasFeature,
  __has_declspec_attribute: has(""),
  __has_warning: has(""),
  // The scanner handles `_Pragma`. It is a macro only so that `defined` sees it, and so that no fast path skips it.
  _Pragma: () => "",
};

export function computedMacro(preprocessor: Preprocessor, name: string): ComputedMacro | undefined {
  if (name[0] !== "_" || !Object.hasOwn(computed, name)) return undefined;
  return new ComputedMacro(builtInMacro(name, ""), (token) => {
    if (name === "_Pragma") return token;
    const value = computed[name](preprocessor, token);
    if (typeof value !== "string") return token.replacedBy("number", String(Number(value)));
    const bytes = encode(value);
    return token.replacedBy(
      "string",
      preprocessor.dialect.traditional ? `"${bytes.replaceAll('"', '""')}"` : quote(bytes),
    );
  });
}
