/** Conversions, and the numeric and mathematical functions. */
import { characterType, constantLength, DOUBLE, integerValue, REAL } from "../model/index.ts";
import type { Complex, Expr, Scalar } from "../model/index.ts";
import { complexExp, complexLog } from "../semantics/constants/arithmetic.ts";
import { BOZ, compareValues, constant, convert, rounder } from "../semantics/constants/index.ts";
import { intrinsicOf } from "../semantics/expressions/index.ts";
import { binaryOperation } from "../semantics/expressions/operators.ts";
import { complexFunctions, withSign } from "./complex.ts";
import {
  defaultInteger,
  defaultLogical,
  elemental,
  integerOfKind,
  kindOf,
  likeFirst,
  ofKind,
  realLikeFirst,
  unknownExtents,
} from "./definition.ts";
import type { Definition, Definitions, Reference, TypeRule } from "./definition.ts";
import { erf, erfc, erfcScaled, gamma, logGamma } from "./special.ts";

/** The model of each real kind (Fortran 2018, 16.4). */
export const realModels: Readonly<
  Record<number, { digits: number; maxExponent: number; precision: number; range: number }>
> = {
  4: { digits: 24, maxExponent: 128, precision: 6, range: 37 },
  8: { digits: 53, maxExponent: 1024, precision: 15, range: 307 },
  10: { digits: 64, maxExponent: 16384, precision: 18, range: 4931 },
  16: { digits: 113, maxExponent: 16384, precision: 33, range: 4931 },
};

const modelOf = ({ args }: Reference): (typeof realModels)[number] => realModels[kindOf(args[0])];
const DEGREE = Math.PI / 180;

function conversion(parameters: string, type: TypeRule): Definition {
  return {
    parameters,
    elemental: true,
    type,
    fold: ({ args }, result) => ({ ...valueOf(convert(args[0], result.type)), span: result.span }),
  };
}

/** Turns the result of a conversion into a value, as even a conversion to the same type does to a variable. */
function valueOf(expr: Expr): Expr {
  if (expr.kind === "array-constant") return { ...expr, symbol: undefined };
  const { kind, type, shape, span } = expr;
  return kind === "convert" || kind === "constant"
    ? expr
    : { kind: "unary", operator: "()", operand: expr, type, shape, span };
}

function mathematical(real?: (x: number) => number, complex?: (z: Complex) => Complex): Definition {
  const fold = ([x]: (number | Complex)[]): Scalar | undefined => (typeof x === "number" ? real?.(x) : complex?.(x));
  return elemental(complex ? "x:rz" : "x:r", likeFirst, fold);
}

/**
 * Defines a special function. In double precision the C library is more exact, so we fold only where a constant is
 * needed.
 */
function special(real: (x: number) => number | undefined): Definition {
  return elemental("x:r", likeFirst, ([x]: number[], { scope, args }) =>
    scope.analysis.constantWanted || kindOf(args[0]) === 4 ? real(x) : undefined,
  );
}

/** Defines `sinpi` or the like, in terms of the function of radians. */
function inHalfTurns(name: string, parameters = "x:r"): Definition {
  return {
    ...elemental(parameters, likeFirst),
    fold({ args, scope }, { type, span }) {
      const pi = constant(type, rounder(type)(Math.PI), span);
      const apply = (values: readonly Expr[]): Expr => intrinsicOf(name, values, span, scope);
      return name[0] === "a"
        ? binaryOperation("/", apply(args), pi, span, scope)
        : apply([binaryOperation("*", args[0], pi, span, scope)]);
    },
  };
}

function nearestWhole(x: number): number {
  return withSign(Math.abs(x - Math.trunc(x)) >= 0.5 ? Math.abs(Math.trunc(x)) + 1 : Math.trunc(x), x);
}

function toInteger(whole: (x: number) => number): Definition {
  return elemental("a:r kind?", integerOfKind, ([a]: number[]) => (Number.isFinite(a) ? BigInt(whole(a)) : undefined));
}

/** Multiplies by a power of two that may itself be out of range. */
function scaled(x: number, power: number): number {
  return x * 2 ** Math.trunc(power / 2) * 2 ** (power - Math.trunc(power / 2));
}

function exponentOf(x: number): number {
  if (x === 0) return 0;
  const estimate = Math.floor(Math.log2(Math.abs(x))) + 1;
  const fraction = Math.abs(scaled(x, -estimate));
  if (fraction >= 1) return estimate + 1;
  return fraction < 0.5 ? estimate - 1 : estimate;
}

const fractionOf = (x: number): number => scaled(x, -exponentOf(x));

function nearest([x, direction]: number[], reference: Reference): number {
  const { digits, maxExponent } = modelOf(reference);
  const inward = x !== 0 && x < 0 !== direction < 0 && Math.abs(fractionOf(x)) === 0.5;
  const exponent = Math.max(x === 0 ? -Infinity : exponentOf(x) - Number(inward), 3 - maxExponent);
  return x + withSign(scaled(1, exponent - digits), direction);
}

/** Defines an elemental function that is folded only for a finite first argument. */
function foldedIfFinite(
  parameters: string,
  type: TypeRule,
  fold: (values: number[], reference: Reference) => Scalar,
): Definition {
  return elemental(parameters, type, (values: Scalar[], reference) =>
    Number.isFinite(values[0]) ? fold(values.map(Number), reference) : undefined,
  );
}

function extremum(sign: number): Definition {
  const type: TypeRule = ({ args }) => {
    if (args[0].type.category !== "character") return args[0].type;
    const lengths = args.map((arg) => constantLength(arg.type));
    return characterType(
      lengths.every((length) => typeof length === "number") ? Math.max(...lengths) : "*",
      kindOf(args[0]),
    );
  };
  return elemental("a1:irc a2:irc= ...", type, (values: Scalar[]) =>
    values.some(Number.isNaN)
      ? undefined
      : values.reduce((best, value) => (compareValues(value, best) * sign > 0 ? value : best)),
  );
}

function remainder(adjust: boolean): Definition {
  return elemental("a:ir p:ir=", likeFirst, ([a, p]: number[]) => {
    if (Number(p) === 0) return undefined;
    const rest = a % p;
    if (!adjust) return rest;
    if (Number(rest) === 0) return typeof rest === "number" ? withSign(0, p) : rest;
    return rest < 0 !== p < 0 ? rest + p : rest;
  });
}

/** `cmplx(x, y, kind)` has both parts of the result's kind; with no `y` it is a conversion. */
function complexFromParts(
  { args: [x, y, kind] }: Reference,
  { type, shape, span }: Pick<Expr, "type" | "shape" | "span">,
): Expr {
  if (!y) return valueOf(convert(x, type));
  const parts = [x, y].map((part) => convert(part, { ...REAL, kind: "kind" in type ? type.kind : 4 }));
  return { kind: "intrinsic", name: "cmplx", elemental: true, args: [...parts, kind], type, shape, span };
}

function magnitude([a]: (bigint | number | Complex)[]): Scalar {
  if (typeof a === "object") return Math.hypot(a.re, a.im);
  if (typeof a === "number") return Math.abs(a);
  return a < 0n ? -a : a;
}

function transferSign([a, b]: (number | bigint)[]): Scalar {
  if (typeof a === "number") return withSign(a, Number(b));
  return a < 0n === b < 0n ? a : -a;
}

// prettier-ignore
const REAL_OR_COMPLEX = [
  "sqrt", "sinh", "cosh", "tanh", "asin", "atanh", "sin", "cos", "tan", "atan", "asinh", "acos", "acosh",
] as const;

function bessel(): Definition {
  return elemental("n:i x:r", ({ args }) => args[1].type);
}

/** The transformational `bessel_jn(n1, n2, x)` and `bessel_yn`. */
export const besselRange: Definition = {
  parameters: "n1:i0 n2:i0 x:r0",
  type: ({ args }) => args[2].type,
  shape({ args }) {
    const [first, last] = args.map(integerValue);
    return first === undefined || last === undefined ? unknownExtents(1) : [Math.max(last - first + 1, 0)];
  },
};

export const numeric = (): Definitions => ({
  int: conversion("a:irzl kind?", integerOfKind),
  int2: conversion(
    "a:irz",
    ofKind("integer", () => 2),
  ),
  int8: conversion(
    "a:irz",
    ofKind("integer", () => 8),
  ),
  real: conversion(
    "a:irz kind?",
    ofKind("real", (a) => (a.type.category === "complex" ? kindOf(a) : undefined)),
  ),
  dble: conversion("a:irz", () => DOUBLE),
  logical: conversion("l:l kind?", ofKind("logical")),
  cmplx: {
    ...elemental("x:irz y?:ir kind?", ofKind("complex"), ([x, y]: Scalar[], { args }, type) =>
      y === undefined || args.some((arg) => arg?.type === BOZ) || typeof x === "object"
        ? undefined
        : { re: rounder(type)(Number(x)), im: Number(y) },
    ),
    fold: complexFromParts,
  },

  abs: elemental(
    "a:irz",
    (reference) => (reference.args[0].type.category === "complex" ? realLikeFirst : likeFirst)(reference),
    magnitude,
  ),
  aimag: elemental("z:z", realLikeFirst, ([z]: Complex[]) => z.im),
  conjg: elemental("z:z", likeFirst, ([z]: Complex[]) => ({ re: z.re, im: -z.im })),
  aint: elemental("a:r kind?", ofKind("real", kindOf), ([a]: number[]) => Math.trunc(a)),
  anint: elemental("a:r kind?", ofKind("real", kindOf), ([a]: number[]) => nearestWhole(a)),
  nint: toInteger(nearestWhole),
  floor: toInteger(Math.floor),
  ceiling: toInteger(Math.ceil),
  dim: elemental("x:ir y:ir=", likeFirst, ([x, y]: number[]) => (x > y ? x - y : y - y)),
  dprod: elemental(
    "x:r y:r",
    () => DOUBLE,
    ([x, y]: number[]) => x * y,
  ),
  max: extremum(1),
  min: extremum(-1),
  mod: remainder(false),
  modulo: remainder(true),
  sign: elemental("a:ir b:ir=", likeFirst, transferSign),
  isnan: elemental("x:r", defaultLogical, ([x]: number[]) => Number.isNaN(x)),
  out_of_range: elemental("x:ir mold:ir round?:l0", defaultLogical),

  ...Object.fromEntries(REAL_OR_COMPLEX.map((name) => [name, mathematical(Math[name], complexFunctions[name])])),
  exp: mathematical(Math.exp, complexExp),
  log: mathematical(Math.log, complexLog),
  log10: mathematical(Math.log10),
  sind: mathematical((x) => Math.sin(x * DEGREE)),
  cosd: mathematical((x) => Math.cos(x * DEGREE)),
  tand: mathematical((x) => Math.tan(x * DEGREE)),
  asind: mathematical((x) => Math.asin(x) / DEGREE),
  acosd: mathematical((x) => Math.acos(x) / DEGREE),
  atand: mathematical((x) => Math.atan(x) / DEGREE),
  atan2: elemental("y:r x:r=", likeFirst, ([y, x]: number[]) => Math.atan2(y, x)),
  atan2d: elemental("y:r x:r=", likeFirst, ([y, x]: number[]) => Math.atan2(y, x) / DEGREE),
  ...Object.fromEntries(["sin", "cos", "tan", "asin", "acos", "atan"].map((name) => [`${name}pi`, inHalfTurns(name)])),
  atan2pi: inHalfTurns("atan2", "y:r x:r="),
  hypot: elemental("x:r y:r=", likeFirst, ([x, y]: number[]) => Math.hypot(x, y)),
  erf: special(erf),
  erfc: special(erfc),
  erfc_scaled: special(erfcScaled),
  gamma: special(gamma),
  log_gamma: special(logGamma),
  bessel_j0: mathematical(),
  bessel_j1: mathematical(),
  bessel_y0: mathematical(),
  bessel_y1: mathematical(),
  bessel_jn: bessel(),
  bessel_yn: bessel(),

  exponent: foldedIfFinite("x:r", defaultInteger, ([x]) => BigInt(exponentOf(x))),
  fraction: foldedIfFinite("x:r", likeFirst, ([x]) => fractionOf(x)),
  nearest: foldedIfFinite("x:r s:r", likeFirst, nearest),
  rrspacing: foldedIfFinite("x:r", likeFirst, ([x], reference) =>
    scaled(Math.abs(fractionOf(x)), modelOf(reference).digits),
  ),
  scale: foldedIfFinite("x:r i:i", likeFirst, ([x, power]) => scaled(x, power)),
  set_exponent: foldedIfFinite("x:r i:i", likeFirst, ([x, power]) => scaled(fractionOf(x), power)),
  spacing: foldedIfFinite("x:r", likeFirst, ([x], reference) => {
    const { digits, maxExponent } = modelOf(reference);
    return scaled(1, Math.max(x === 0 ? -Infinity : exponentOf(x) - digits, 2 - maxExponent));
  }),
});
