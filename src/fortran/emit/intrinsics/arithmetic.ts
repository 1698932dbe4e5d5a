/** Powers and complex division, inline: Flang's own calls for them do not exist on a GPU. */
import * as arith from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { ComplexType, f32, f64, FloatType, IntegerType, widthOf } from "../../../ir/types.ts";
import type { Context } from "../context.ts";
import { complexFunctions } from "./complex.ts";
import { Scalars } from "./scalars.ts";

/**
 * Divides complex numbers. Single precision is divided in double, which cannot overflow. Double precision uses Smith's
 * method, which scales by the divisor's larger part.
 */
export function complexDivide(cx: Context, dividend: Value, divisor: Value): Value {
  const m = new Scalars(cx, dividend.type);
  const parts = [...m.parts(dividend), ...m.parts(divisor)];
  if (parts[0].type === f32) {
    const [a, b, c, d] = parts.map((part) => m.as(f64, part));
    const norm = m.add(m.mul(c, c), m.mul(d, d));
    const [re, im] = [m.add(m.mul(a, c), m.mul(b, d)), m.sub(m.mul(b, c), m.mul(a, d))];
    return m.complex(m.as(f32, m.div(re, norm)), m.as(f32, m.div(im, norm)));
  }
  const [a, b, c, d] = parts;
  // Multiplying both numbers by -i makes the divisor's real part the larger.
  const turn = m.compare(m.abs(c), "<", m.abs(d));
  const [x, y] = [m.select(turn, b, a), m.select(turn, m.neg(a), b)];
  const [large, small] = [m.select(turn, d, c), m.select(turn, m.neg(c), d)];
  const ratio = m.div(small, large);
  const scale = m.add(large, m.mul(small, ratio));
  return m.complex(m.div(m.add(x, m.mul(y, ratio)), scale), m.div(m.sub(y, m.mul(x, ratio)), scale));
}

/** Raises to a constant power by repeated squaring, from the exponent's lowest bit. */
function constantPower(m: Scalars, base: Value, exponent: bigint): Value {
  let result: Value | undefined;
  for (let square = base; exponent > 0n; exponent >>= 1n) {
    if (exponent & 1n) result = result ? m.mul(result, square) : square;
    if (exponent > 1n) square = m.mul(square, square);
  }
  return result ?? m.as(base.type, 1);
}

function variablePower(m: Scalars, base: Value, exponent: Value): Value {
  const start = [m.as(base.type, 1), base, exponent];
  const [, result] = fir.buildWhile(m.builder, [1, widthOf(exponent.type)], start, (_, [product, square, bits]) => {
    const rest = m.binary(arith.ShRUIOp, bits, 1);
    const more = m.compare(rest, "/=", 0);
    const odd = m.compare(m.and(bits, 1), "/=", 0);
    // A square that is not needed could overflow, and raise that flag.
    const factor = m.select(more, square, 1);
    return [more, m.select(odd, m.mul(product, square), product), m.mul(factor, factor), rest];
  });
  return result;
}

function reciprocal(m: Scalars, value: Value): Value {
  if (value.type.is(ComplexType)) return complexDivide(m.cx, m.as(value.type, 1), value);
  return m.div(1, value);
}

/** Emits `base ** exponent`. The exponent is an integer, or has the base's type. */
export function power(cx: Context, base: Value, exponent: Value): Value {
  const m = new Scalars(cx, base.type);
  if (exponent.type.is(FloatType)) return m.math2("powf", base, exponent);
  if (exponent.type.is(ComplexType)) {
    const value = complexFunctions.exp(m, m.mul(exponent, complexFunctions.log(m, base)));
    const ofZero = m.select(m.compare(exponent, "==", 0), m.as(base.type, 1), 0);
    return m.select(m.compare(base, "==", 0), ofZero, value);
  }
  const known = exponent.constant;
  const size = known !== undefined && known < 0n ? -known : known;
  const magnitude = size === undefined ? variablePower(m, base, m.abs(exponent)) : constantPower(m, base, size);
  if (known !== undefined && known >= 0n) return magnitude;
  const negative = m.compare(exponent, "<", 0);
  if (base.type.is(IntegerType)) return m.select(m.and(negative, m.compare(m.abs(base), "/=", 1)), 0, magnitude);
  if (known !== undefined) return reciprocal(m, magnitude);
  return fir.choose(
    m.builder,
    negative,
    () => reciprocal(m, magnitude),
    () => magnitude,
  );
}
