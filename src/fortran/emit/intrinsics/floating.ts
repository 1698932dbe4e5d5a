/** The elemental functions that take reals apart, in the terms of Fortran's model: a fraction in [0.5, 1) and an exponent. */
import type { Value } from "../../../ir/operation.ts";
import { FloatType, i32, i64, IntegerType, widthOf } from "../../../ir/types.ts";
import { realModels } from "../../intrinsics/numeric.ts";
import type { ScalarFunction, Scalars } from "./scalars.ts";

interface RealModel {
  readonly digits: number;
  readonly minExponent: number;
}

function modelOf({ type }: Value): RealModel {
  const { digits, maxExponent } = realModels[widthOf(type) / 8];
  return { digits, minExponent: 3 - maxExponent };
}

/** Any larger change of exponent has the same effect. */
const LARGEST_SCALE = 100_000;

export function scale(m: Scalars, x: Value, by: Value): Value {
  const bounded = widthOf(by.type) > 32 ? m.max(m.min(by, LARGEST_SCALE), -LARGEST_SCALE) : by;
  return m.libm("scalbn", [x, m.as(i32, bounded)]);
}

/** The least positive normal number of a real's kind. */
export function tiny(m: Scalars, x: Value): Value {
  return m.as(x.type, 2 ** (modelOf(x).minExponent - 1));
}

/** The exponent of a real, which is zero for zero, an infinity or a NaN. */
function exponentOf(m: Scalars, x: Value): Value {
  const ordinary = m.and(m.isFinite(x), m.compare(x, "/=", 0));
  return m.add(m.libm("ilogb", [m.select(ordinary, x, 0.5)], i32), 1);
}

function ifFinite(m: Scalars, x: Value, value: Value): Value {
  return m.select(m.isFinite(x), value, NaN);
}

function fraction(m: Scalars, x: Value): Value {
  return ifFinite(m, x, scale(m, x, m.neg(exponentOf(m, x))));
}

function spacing(m: Scalars, x: Value): Value {
  const { digits, minExponent } = modelOf(x);
  const exponent = m.select(
    m.compare(x, "==", 0),
    minExponent - 1,
    m.max(m.sub(exponentOf(m, x), digits), minExponent - 1),
  );
  return ifFinite(m, x, scale(m, m.as(x.type, 1), exponent));
}

export function nextAfter(m: Scalars, x: Value, towards: Value): Value {
  return m.libm("nextafter", [x, m.as(x.type, towards)]);
}

function outOfRange(m: Scalars, x: Value, { type }: Value, round?: Value): Value {
  if (type.is(FloatType)) {
    const overflows = m.not(m.isFinite(m.as(type, x)));
    return x.type.is(FloatType) ? m.and(m.isFinite(x), overflows) : overflows;
  }
  if (x.type.is(IntegerType)) return m.compare(x, "/=", m.as(type, x));
  const whole = round ? m.select(m.truth(round), m.math("round", x), m.math("trunc", x)) : m.math("trunc", x);
  const limit = 2 ** (widthOf(type) - 1);
  return m.not(m.and(m.compare(whole, ">=", -limit), m.compare(whole, "<", limit)));
}

export const floatingFunctions: Readonly<Record<string, ScalarFunction>> = {
  exponent: (m, x) => m.select(m.isFinite(x), exponentOf(m, x), 2 ** 31 - 1),
  fraction,
  nearest: (m, x, direction) => nextAfter(m, x, m.copySign(Infinity, direction)),
  rrspacing: (m, x) => m.mul(m.abs(fraction(m, x)), 2 ** modelOf(x).digits),
  scale,
  set_exponent: (m, x, exponent) => scale(m, fraction(m, x), m.as(i64, exponent)),
  spacing,
  out_of_range: outOfRange,
};
