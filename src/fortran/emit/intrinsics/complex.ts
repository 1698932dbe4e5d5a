/** Functions of a complex number, in terms of real ones, so that they also run on a GPU. Branch cuts follow Kahan. */
import type { Value } from "../../../ir/operation.ts";
import type { Scalars } from "./scalars.ts";

type ComplexFunction = (m: Scalars, z: Value) => Value;

function fromParts(compute: (m: Scalars, x: Value, y: Value) => readonly [Value, Value]): ComplexFunction {
  return (m, z) => {
    const [x, y] = m.parts(z);
    return m.complex(...compute(m, x, y));
  };
}

/** This calls the C library, since MLIR's op of this name becomes `log(1 + x)`, which loses a small `x`. */
const log1p = (m: Scalars, x: Value): Value => m.libm("log1p", [x]);

const timesI = fromParts((m, x, y) => [m.neg(y), x]);
const overI = fromParts((m, x, y) => [y, m.neg(x)]);

/** Returns `f(iz) / i`, which turns a hyperbolic function into a circular one, or the reverse. */
function rotated(f: ComplexFunction): ComplexFunction {
  return (m, z) => overI(m, f(m, timesI(m, z)));
}

/** Returns a factor that keeps the magnitude of `x + iy` from overflowing, and that magnitude times the factor. */
function scaledSize(m: Scalars, x: Value, y: Value): [factor: Value, size: Value] {
  const factor = m.select(m.compare(m.max(m.abs(x), m.abs(y)), ">", 1e37), m.as(x.type, 0.25), 1);
  return [factor, m.libm("hypot", [m.mul(x, factor), m.mul(y, factor)])];
}

const sqrt = fromParts((m, x, y) => {
  const [factor, size] = scaledSize(m, x, y);
  const root = m.math("sqrt", m.mul(m.add(m.mul(m.abs(x), factor), size), 0.5));
  const large = m.select(m.compare(factor, "==", 1), root, m.mul(root, 2));
  const small = m.select(m.compare(large, "==", 0), large, m.div(m.abs(y), m.mul(large, 2)));
  const left = m.compare(x, "<", 0);
  return [m.select(left, small, large), m.copySign(m.select(left, large, small), y)];
});

const exp = fromParts((m, x, y) => {
  const size = m.math("exp", x);
  return [m.mul(size, m.math("cos", y)), m.select(m.compare(y, "==", 0), y, m.mul(size, m.math("sin", y)))];
});

const log = fromParts((m, x, y) => {
  const [factor, size] = scaledSize(m, x, y);
  const isScaled = m.compare(factor, "/=", 1);
  const plain = m.add(m.math("log", size), m.select(isScaled, m.as(x.type, 2 * Math.LN2), 0));
  const [large, small] = [m.max(m.abs(x), m.abs(y)), m.min(m.abs(x), m.abs(y))];
  // Near the unit circle, the logarithm of the rounded size would keep few digits.
  const near = m.and(m.compare(size, ">", 0.75), m.compare(size, "<", 1.25));
  const [a, b] = [m.select(near, large, 1), m.select(near, small, 0)];
  const excess = m.add(m.mul(m.sub(a, 1), m.add(a, 1)), m.mul(b, b));
  return [m.select(near, m.mul(log1p(m, excess), 0.5), plain), m.math2("atan2", y, x)];
});

function hyperbolic(even: "sinh" | "cosh", odd: "sinh" | "cosh"): ComplexFunction {
  return fromParts((m, x, y) => [m.mul(m.math(even, x), m.math("cos", y)), m.mul(m.math(odd, x), m.math("sin", y))]);
}

const sinh = hyperbolic("sinh", "cosh");
const cosh = hyperbolic("cosh", "sinh");

const tanh = fromParts((m, x, y) => {
  const [h, t] = [m.math("tanh", x), m.math("tan", y)];
  const secant = m.div(1, m.math("cosh", x));
  const scale = m.add(1, m.mul(m.mul(h, t), m.mul(h, t)));
  return [m.div(m.mul(h, m.add(1, m.mul(t, t))), scale), m.div(m.mul(t, m.mul(secant, secant)), scale)];
});

/**
 * Builds a function from `x` and the parts of two square roots: of `1 - z` (or of `z - 1` if `sign` is 1), and of `1 +
 * z`.
 */
function ofRoots(sign: 1 | -1, compute: (m: Scalars, x: Value, roots: Value[]) => [Value, Value]): ComplexFunction {
  return fromParts((m, x, y) => {
    const first = sign > 0 ? m.complex(m.sub(x, 1), y) : m.complex(m.sub(1, x), m.neg(y));
    return compute(m, x, [...m.parts(sqrt(m, first)), ...m.parts(sqrt(m, m.complex(m.add(x, 1), y)))]);
  });
}

const asin = ofRoots(-1, (m, x, [a, b, c, d]) => [
  m.math2("atan2", x, m.sub(m.mul(a, c), m.mul(b, d))),
  m.math("asinh", m.sub(m.mul(a, d), m.mul(b, c))),
]);

const acos = ofRoots(-1, (m, _, [a, b, c, d]) => [
  m.mul(m.math2("atan2", a, c), 2),
  m.math("asinh", m.sub(m.mul(c, b), m.mul(d, a))),
]);

const acosh = ofRoots(1, (m, _, [a, b, c, d]) => [
  m.math("asinh", m.add(m.mul(a, c), m.mul(b, d))),
  m.mul(m.math2("atan2", b, c), 2),
]);

const atanh = fromParts((m, signed, y) => {
  const x = m.abs(signed);
  const [rest, square] = [m.sub(1, x), m.mul(y, y)];
  const distance = m.libm("hypot", [rest, y]);
  const re = m.mul(log1p(m, m.mul(m.div(m.div(x, distance), distance), 4)), 0.25);
  return [m.copySign(re, signed), m.mul(m.math2("atan2", m.mul(y, 2), m.sub(m.mul(rest, m.add(1, x)), square)), 0.5)];
});

export const complexFunctions = {
  sqrt,
  exp,
  log,
  sinh,
  cosh,
  tanh,
  sin: rotated(sinh),
  cos: (m, z) => cosh(m, timesI(m, z)),
  tan: rotated(tanh),
  asin,
  acos,
  atan: rotated(atanh),
  asinh: rotated(asin),
  acosh,
  atanh,
} satisfies Record<string, ComplexFunction>;
