/** GCC's builtin functions. Most are expanded here into ordinary expressions and library calls. */
import type { CpuTarget } from "../../../source/cpu-targets.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { addressOf, builtinExpr, convert, integerExpr, unknownExpr } from "../../model/build.ts";
import { asWritten, type BuiltinName, type ComparisonOperator, type Expr } from "../../model/expressions.ts";
import { nanWith, negateReal, roundRatio, type Real } from "../../model/reals.ts";
import type { TargetTypes } from "../../model/target-types.ts";
import * as types from "../../model/types.ts";
import type { FloatType, Type } from "../../model/types.ts";
import { constantValue, requireInteger } from "../constants/evaluate.ts";
import { quoted, type Sema } from "../sema.ts";
import { commonRealType, promote } from "./arithmetic.ts";
import { atomicBuiltin } from "./atomic-builtins.ts";
import { takes, type Builtin } from "./builtin-definition.ts";
import { callLibrary, describeArity } from "./calls.ts";
import { convertImplicitly, discarded, valueOf } from "./conversions.ts";
import { expression, rvalue } from "./expressions.ts";
import { libraryType, precisions } from "./library.ts";
import { arithmetic, choice, comparison, holding, logical, sequence, unaryOperation } from "./operators.ts";
import { shuffledByConstants, shuffledByMask } from "./vectors.ts";

const int = (value: number, span: Span): Expr => integerExpr(value, types.intType, span);
const real = (value: Real, type: Type, span: Span): Expr => ({ kind: "float", type, category: "prvalue", span, value });
const not = (operand: Expr): Expr => ({
  kind: "not",
  type: types.boolType,
  category: "prvalue",
  span: operand.span,
  operand,
});

/** Returns the address of the record in a `va_list`. */
export function vaListOf(sema: Sema, expr: Expr): Expr {
  const isRecord = expr.type.unqualified === sema.types.vaListRecord && expr.category === "lvalue";
  const list = isRecord ? addressOf(expr) : valueOf(sema, expr);
  if (list.type.kind === "pointer" && list.type.target.unqualified === sema.types.vaListRecord) return list;
  return sema.mistyped(list.span, `this must be a 'va_list', not ${quoted(list.type)}`, list);
}

function startList(sema: Sema, [list]: Expr[], span: Span): Expr {
  if (sema.body && !sema.body.symbol.type.variadic)
    sema.error("type", span, "'va_start' needs a function whose parameters end in '...'");
  return builtinExpr("va_start", types.voidType, [vaListOf(sema, list)], span);
}

function onLists(name: BuiltinName, count: number): Builtin {
  const lists = (sema: Sema, given: Expr[]): Expr[] => given.map((list) => vaListOf(sema, list));
  return takes(count, (sema, given, span) => builtinExpr(name, types.voidType, lists(sema, given), span));
}

/** Creates the tests that classify a floating value. Each is a `bool`. */
function testsOf(
  sema: Sema,
  x: Expr,
  type: FloatType,
): Record<"nan" | "infinite" | "finite" | "normal" | "zero" | "negative", Expr> {
  const { span } = x;
  const is = (operator: ComparisonOperator, value: Real): Expr =>
    comparison(sema, operator, x, real(value, type, span), span);
  const smallest = roundRatio(1n, 1n, 2 - 2 ** (type.exponentBits - 1), type);
  const finite = logical("and", is("<", Infinity), is(">", -Infinity), span);
  return {
    nan: comparison(sema, "!=", x, x, span),
    infinite: logical("or", is("==", Infinity), is("==", -Infinity), span),
    finite,
    normal: logical("and", finite, logical("or", is(">=", smallest), is("<=", negateReal(smallest)), span), span),
    zero: is("==", 0),
    negative: is("<", 0),
  };
}

function classifying(
  count: number,
  answer: (tests: ReturnType<typeof testsOf>, given: Expr[], span: Span) => Expr,
): Builtin {
  return takes(count, (sema, given, span) => {
    const x = given[given.length - 1];
    const { type } = x;
    if (type.kind !== "float") return sema.mistyped(x.span, `this must be a floating value, not ${quoted(type)}`, x);
    return holding(x, (held) => convert(answer(testsOf(sema, held, type), given, span), types.intType));
  });
}

function comparing(test: (is: (operator: ComparisonOperator) => Expr, span: Span) => Expr): Builtin {
  return takes(2, (sema, [left, right], span) =>
    holding(left, (a) =>
      holding(right, (b) =>
        convert(
          test((operator) => comparison(sema, operator, a, b, span), span),
          types.intType,
        ),
      ),
    ),
  );
}

/** `operands` is the type that both operands and the result must have, if there is one. */
function overflowing(name: BuiltinName, operands?: Type): Builtin {
  return takes(3, (sema, [a, b, result], span) => {
    const given = operands ? [a, b].map((operand) => convertImplicitly(sema, operand, operands)) : [a, b];
    const target = result.type.kind === "pointer" ? result.type.target : types.voidType;
    if ([target, ...given.map(({ type }) => type)].every(({ kind }) => kind === "integer")) {
      return builtinExpr(name, types.boolType, [...given, result], span);
    }
    return sema.mistyped(span, "this takes two integers and a pointer to an integer", a, b, result);
  });
}

/** The values of GCC's `type_class`. */
const TYPE_CLASSES = {
  void: 0,
  integer: 1,
  pointer: 5,
  float: 8,
  complex: 9,
  function: 10,
  record: 12,
  array: 14,
  unknown: -1,
};

const first = (least: number, most: number, type: Type): Builtin =>
  takes(
    least,
    (sema, [value, ...rest]) =>
      rest.reduce((result, other) => sequence(other, result), convertImplicitly(sema, value, type)),
    most,
  );

function plainBuiltins(): Record<string, Builtin> {
  return {
    va_start: takes(1, startList, 2),
    va_end: onLists("va_end", 1),
    va_copy: onLists("va_copy", 2),
    unreachable: takes(0, (_, __, span) => builtinExpr("unreachable", types.voidType, [], span)),
    trap: takes(0, (_, __, span) => builtinExpr("trap", types.voidType, [], span)),
    alloca: takes(1, (sema, [size], span) =>
      builtinExpr("alloca", types.voidPointerType, [convertImplicitly(sema, size, types.sizeType)], span),
    ),
    expect: first(2, 2, types.longType),
    expect_with_probability: first(3, 3, types.longType),
    assume_aligned: first(2, 3, types.voidPointerType),
    ia32_pause: takes(0, (_, __, span) => discarded(int(0, span))),
    shuffle: takes(2, shuffledByMask, 3),
    shufflevector: takes(3, shuffledByConstants, Infinity),
    launder: takes(1, (_, [pointer]) => pointer),
    prefetch: takes(1, (_, [address]) => discarded(address), 3),
    complex: takes(2, (sema, [x, y], span) => {
      if (x.type.kind !== "float" || y.type.kind !== "float")
        return sema.mistyped(span, "both parts must be floating values", x, y);
      const type = commonRealType(x.type, y.type);
      return {
        kind: "complex",
        type: types.complexOf(type),
        category: "prvalue",
        span,
        real: convert(x, type),
        imaginary: convert(y, type),
      };
    }),
    isnan: classifying(1, ({ nan }) => nan),
    isinf: classifying(1, ({ infinite }) => infinite),
    isfinite: classifying(1, ({ finite }) => finite),
    isnormal: classifying(1, ({ normal }) => normal),
    isinf_sign: classifying(1, ({ infinite, negative }, _, span) =>
      choice(infinite, choice(negative, int(-1, span), int(1, span), span), int(0, span), span),
    ),
    fpclassify: classifying(6, (tests, given, span) => {
      const [nan, infinite, normal, subnormal, zero] = given.map((value) => convert(value, types.intType));
      const small = choice(tests.zero, zero, subnormal, span);
      return choice(
        tests.nan,
        nan,
        choice(tests.infinite, infinite, choice(tests.normal, normal, small, span), span),
        span,
      );
    }),
    isgreater: comparing((is) => is(">")),
    isgreaterequal: comparing((is) => is(">=")),
    isless: comparing((is) => is("<")),
    islessequal: comparing((is) => is("<=")),
    islessgreater: comparing((is, span) => logical("or", is("<"), is(">"), span)),
    isunordered: comparing((is, span) => not(logical("or", is("<"), is(">="), span))),
  };
}

const WIDTHS: Readonly<Record<string, readonly [types.IntegerType, types.IntegerType]>> = {
  "": [types.intType, types.unsignedType],
  l: [types.longType, types.unsignedLongType],
  ll: [types.longLongType, types.unsignedLongLongType],
};

/**
 * Defines `clzg`, `ctzg` or `popcountg`. These take any unsigned type, and the first two may also take the result
 * for zero.
 */
function countingAnyWidth(name: "clz" | "ctz" | "popcount"): Builtin {
  const expand: Builtin["expand"] = (sema, [value, ifZero], span) => {
    if (value.type.kind !== "integer" || value.type.signed)
      return sema.mistyped(value.span, "this must be an unsigned integer", value);
    const count = (bits: Expr): Expr => convert(builtinExpr(name, bits.type, [bits], span), types.intType);
    if (!ifZero) return count(value);
    return holding(value, (bits) =>
      choice(convert(bits, types.boolType), count(bits), convertImplicitly(sema, ifZero, types.intType), span),
    );
  };
  return takes(1, expand, name === "popcount" ? 1 : 2);
}

function bitBuiltins(table: Record<string, Builtin>): void {
  for (const name of ["clz", "ctz", "popcount"] as const) table[`${name}g`] = countingAnyWidth(name);
  for (const [suffix, [signed, unsigned]] of Object.entries(WIDTHS)) {
    const count = (name: BuiltinName, value: Expr, span: Span): Expr =>
      convert(builtinExpr(name, unsigned, [value], span), types.intType);
    const onBits = (answer: (sema: Sema, value: Expr, span: Span) => Expr): Builtin =>
      takes(1, (sema, [value], span) => answer(sema, convertImplicitly(sema, value, unsigned), span));
    for (const name of ["clz", "ctz", "popcount"] as const)
      table[name + suffix] = onBits((_, value, span) => count(name, value, span));
    table[`parity${suffix}`] = onBits((sema, value, span) =>
      arithmetic(sema, "&", count("popcount", value, span), int(1, span), span),
    );
    table[`ffs${suffix}`] = onBits((sema, value, span) =>
      holding(value, (x) =>
        choice(
          convert(x, types.boolType),
          arithmetic(sema, "+", count("ctz", x, span), int(1, span), span),
          int(0, span),
          span,
        ),
      ),
    );
    for (const name of ["add", "sub", "mul"] as const) {
      table[`${name}_overflow`] = overflowing(`${name}_overflow`);
      table[`s${name}${suffix}_overflow`] = overflowing(`${name}_overflow`, signed);
      table[`u${name}${suffix}_overflow`] = overflowing(`${name}_overflow`, unsigned);
    }
  }
  for (const type of [types.unsignedShortType, types.unsignedType, types.unsignedLongType]) {
    table[`bswap${8 * type.size}`] = takes(1, (sema, [value], span) =>
      builtinExpr("bswap", type, [convertImplicitly(sema, value, type)], span),
    );
  }
}

/** The payload is a string that holds an integer as C writes one, or nothing. */
function nanBuiltin(sema: Sema, isQuiet: boolean, payload: Expr, type: FloatType, span: Span): Expr {
  const literal = asWritten(payload);
  const text = literal.kind === "string" ? literal.bytes : "";
  const digits = /^(0x[\da-f]+|0[0-7]*|[1-9]\d*|)\0/i.exec(text)?.[1];
  if (digits === undefined) {
    sema.diagnostics.unsupported(payload.span, "a NaN's payload that is not a string literal of digits");
    return unknownExpr(span);
  }
  return real(nanWith(isQuiet, BigInt(digits.replace(/^0(?=\d)/, "0o")), type), type, span);
}

function floatBuiltins(table: Record<string, Builtin>, own: TargetTypes): void {
  const named = {
    f16: types.halfType,
    f32: types.floatType,
    f64: types.doubleType,
    f32x: types.doubleType,
    f64x: own.longDouble,
  };
  for (const [suffix, type] of Object.entries({ ...precisions(own), ...named })) {
    const infinity = takes(0, (_, __, span) => real(Infinity, type, span));
    for (const name of ["huge_val", "inf"]) table[name + suffix] = infinity;
    table[`nan${suffix}`] = takes(1, (sema, [payload], span) => nanBuiltin(sema, true, payload, type, span));
    table[`nans${suffix}`] = takes(1, (sema, [payload], span) => nanBuiltin(sema, false, payload, type, span));
    table[`powi${suffix}`] = takes(2, (sema, [x, power], span) =>
      callLibrary(sema, `pow${suffix}`, [x, convertImplicitly(sema, power, types.intType)], span),
    );
    table[`signbit${suffix}`] = takes(1, (sema, [x], span) =>
      convert(
        builtinExpr("signbit", types.boolType, [x.type.kind === "float" ? x : convertImplicitly(sema, x, type)], span),
        types.intType,
      ),
    );
    for (const [name, operator] of Object.entries({ creal: "__real", cimag: "__imag", conj: "~" })) {
      table[name + suffix] = takes(1, (sema, [z], span) =>
        unaryOperation(sema, operator, convertImplicitly(sema, z, types.complexOf(type)), span),
      );
    }
  }
}

const tables = new Map<CpuTarget, Record<string, Builtin>>();

function builtinNamed(sema: Sema, name: string): Builtin | undefined {
  let builtins = tables.get(sema.target);
  if (!builtins) {
    builtins = plainBuiltins();
    bitBuiltins(builtins);
    floatBuiltins(builtins, sema.types);
    tables.set(sema.target, builtins);
  }
  return Object.hasOwn(builtins, name) ? builtins[name] : undefined;
}

/** Expands the builtins that do not evaluate all their arguments. */
function lazyBuiltin(sema: Sema, name: string, nodes: readonly SyntaxNode[], span: Span): Expr | undefined {
  const peek = (): Expr => sema.withoutEvaluating(() => rvalue(sema, nodes[0]));
  switch (`${name}/${nodes.length}`) {
    case "constant_p/1": {
      const value = peek();
      return int(Number(types.isArithmetic(value.type) && constantValue(sema, value) !== undefined), span);
    }
    case "classify_type/1":
      return int(TYPE_CLASSES[promote(peek()).type.kind], span);
    case "assume/1":
      peek();
      return discarded(int(0, span));
    case "choose_expr/3": {
      const value = requireInteger(sema, peek(), "the condition");
      return value === undefined ? unknownExpr(span) : expression(sema, nodes[value ? 1 : 2]);
    }
    case "object_size/2":
    case "dynamic_object_size/2": {
      const atLeast = (requireInteger(sema, rvalue(sema, nodes[1]), "the kind of size") ?? 0n) >= 2n;
      return convert(int(atLeast ? 0 : -1, span), types.sizeType);
    }
    default:
      return undefined;
  }
}

/** Expands a call of a builtin. Returns undefined if the name is not a builtin's. */
export function builtinCall(sema: Sema, written: string, nodes: readonly SyntaxNode[], span: Span): Expr | undefined {
  const [, family, name = ""] =
    /^__(builtin|atomic|sync)_(.*)/.exec(written) ?? (written === "alloca" ? ["", "builtin", written] : []);
  if (!family) return undefined;
  const lazy = family === "builtin" && lazyBuiltin(sema, name, nodes, span);
  if (lazy) return lazy;
  // The builtins for variable arguments change their lists, which are records on some targets.
  const given = nodes.map((node) => (name.startsWith("va_") ? expression(sema, node) : rvalue(sema, node)));
  const builtin = family === "builtin" ? builtinNamed(sema, name) : atomicBuiltin(written);
  if (!builtin) {
    return family === "builtin" && libraryType(name, sema.types)
      ? callLibrary(sema, name, given, span)
      : sema.unsupported(span, quoted(written), ...given);
  }
  const [least, most] = builtin.arity;
  if (given.length < least || given.length > most) {
    return sema.mistyped(span, `${quoted(written)} ${describeArity(least, most > least, given.length)}`);
  }
  return given.some(({ type }) => type.kind === "unknown")
    ? unknownExpr(span, given)
    : builtin.expand(sema, given, span);
}
