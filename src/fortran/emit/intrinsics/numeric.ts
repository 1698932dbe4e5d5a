/** The numeric and mathematical elemental functions. */
import * as fir from "../../../dialects/fir/index.ts";
import type * as math from "../../../dialects/math.ts";
import type { Value } from "../../../ir/operation.ts";
import { ComplexType, f32, f64, FloatType, i32 } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import { addressOf, boxOf, isPolymorphicEntity, isString, typeParametersOf } from "../entity.ts";
import { callRuntime } from "../runtime/index.ts";
import { declareTemporary, toValue, toVariable } from "../temporaries.ts";
import { isTrivial } from "../types.ts";
import { complexFunctions } from "./complex.ts";
import type { ScalarFunction, Scalars } from "./scalars.ts";
import { extremeString } from "./strings.ts";

function realOrComplex(name: keyof typeof complexFunctions): ScalarFunction {
  return (m, x) => (x.type.is(ComplexType) ? complexFunctions[name](m, x) : m.math(name, x));
}

function real(name: keyof typeof math.unary): ScalarFunction {
  return (m, x) => m.math(name, x);
}

function fromC(name: string): ScalarFunction {
  return (m, ...args) => m.libm(name, args);
}

const DEGREE = Math.PI / 180;

/**
 * Defines a function of an angle in degrees. Single precision is computed in double, which hides the error of scaling.
 */
function ofDegrees(name: "sin" | "cos" | "tan"): ScalarFunction {
  return (m, x) => m.math(name, m.mul(x.type === f32 ? m.as(f64, x) : x, DEGREE));
}

function inDegrees(inverse: ScalarFunction): ScalarFunction {
  return (m, ...args) => m.div(inverse(m, ...args.map((x) => (x.type === f32 ? m.as(f64, x) : x))), DEGREE);
}

const atan2: ScalarFunction = (m, y, x) => m.math2("atan2", y, x);

/** A real remainder calls `fmod`, since a GPU's own instruction is inexact. */
function remainder(m: Scalars, a: Value, p: Value): Value {
  return a.type.is(FloatType) ? m.libm("fmod", [a, p]) : m.rem(a, p);
}

function modulo(m: Scalars, a: Value, p: Value): Value {
  const rest = remainder(m, a, p);
  const wraps = m.and(m.compare(rest, "/=", 0), m.xor(m.compare(rest, "<", 0), m.compare(p, "<", 0)));
  const result = m.select(wraps, m.add(rest, p), rest);
  return a.type.is(FloatType) ? m.copySign(result, p) : result;
}

function sign(m: Scalars, a: Value, b: Value): Value {
  if (a.type.is(FloatType)) return m.copySign(a, m.as(a.type, b));
  const size = m.abs(a);
  return m.select(m.compare(b, "<", 0), m.neg(size), size);
}

function extremum(predicate: "max" | "min"): ScalarFunction {
  return (m, ...args) => {
    const given = args.filter((argument) => argument !== undefined);
    return isString(given[0])
      ? extremeString(m, predicate, given)
      : given.reduce((best, each) => m[predicate](best, each));
  };
}

function merge(m: Scalars, whenTrue: Value, whenFalse: Value, mask: Value): Value {
  const { cx } = m;
  if (isTrivial(m.result)) return m.select(m.truth(mask), m.as(m.result, whenTrue), whenFalse);
  const [a, b] = [whenTrue, whenFalse].map((source) => toVariable(cx, source));
  if (isPolymorphicEntity(a)) return toValue(cx, m.select(m.truth(mask), a, boxOf(cx, b, a.type)));
  const address = m.select(m.truth(mask), m.as(fir.ref(m.result), addressOf(cx, a)), addressOf(cx, b));
  return toValue(cx, declareTemporary(cx, address, { extents: [], length: typeParametersOf(cx, a)[0] }));
}

function cmplx(m: Scalars, x: Value, y?: Value): Value {
  const part = known(m.result.as(ComplexType), "a complex type");
  return x.type.is(ComplexType) ? x : m.complex(m.as(part, x), y ?? 0);
}

export const numericFunctions: Readonly<Record<string, ScalarFunction>> = {
  abs: (m, x) => (x.type.is(ComplexType) ? m.libm("hypot", m.parts(x)) : m.abs(x)),
  aimag: (m, z) => m.parts(z)[1],
  aint: real("trunc"),
  anint: real("round"),
  ceiling: real("ceil"),
  floor: real("floor"),
  nint: real("round"),
  cmplx,
  conjg: (m, z) => m.conjugate(z),
  dim: (m, x, y) => m.select(m.compare(x, ">", y), m.sub(x, y), 0),
  dprod: (m, x, y) => m.mul(m.as(m.result, x), y),
  mod: remainder,
  modulo,
  max: extremum("max"),
  min: extremum("min"),
  merge,
  sign,

  sqrt: realOrComplex("sqrt"),
  exp: realOrComplex("exp"),
  log: realOrComplex("log"),
  log10: real("log10"),
  sin: realOrComplex("sin"),
  cos: realOrComplex("cos"),
  tan: realOrComplex("tan"),
  asin: realOrComplex("asin"),
  acos: realOrComplex("acos"),
  atan: realOrComplex("atan"),
  atan2,
  sinh: realOrComplex("sinh"),
  cosh: realOrComplex("cosh"),
  tanh: realOrComplex("tanh"),
  asinh: realOrComplex("asinh"),
  acosh: realOrComplex("acosh"),
  atanh: realOrComplex("atanh"),
  sind: ofDegrees("sin"),
  cosd: ofDegrees("cos"),
  tand: ofDegrees("tan"),
  asind: inDegrees(real("asin")),
  acosd: inDegrees(real("acos")),
  atand: inDegrees(real("atan")),
  atan2d: inDegrees(atan2),
  erf: real("erf"),
  erfc: real("erfc"),
  erfc_scaled: (m, x) => callRuntime(m.cx, x.type === f32 ? "ErfcScaled4" : "ErfcScaled8", [x]),
  gamma: fromC("tgamma"),
  log_gamma: fromC("lgamma"),
  hypot: fromC("hypot"),
  bessel_j0: fromC("j0"),
  bessel_j1: fromC("j1"),
  bessel_y0: fromC("y0"),
  bessel_y1: fromC("y1"),
  bessel_jn: (m, n, x) => m.libm("jn", [m.as(i32, n), x]),
  bessel_yn: (m, n, x) => m.libm("yn", [m.as(i32, n), x]),

  isnan: (m, x) => m.isNaN(x),
  is_iostat_end: (m, status) => m.compare(status, "==", -1),
  is_iostat_eor: (m, status) => m.compare(status, "==", -2),
};
