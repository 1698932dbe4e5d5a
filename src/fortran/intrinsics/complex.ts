/** Functions of a complex constant. Branch cuts follow Kahan. */
import type { Complex } from "../model/index.ts";

type ComplexFunction = (z: Complex) => Complex;

export function withSign(value: number, sign: number): number {
  return sign < 0 || Object.is(sign, -0) ? -Math.abs(value) : Math.abs(value);
}

const timesI: ComplexFunction = ({ re, im }) => ({ re: -im, im: re });
const overI: ComplexFunction = ({ re, im }) => ({ re: im, im: -re });
/** Returns `f(iz) / i`, which turns a hyperbolic function into a circular one, or the reverse. */
const rotated =
  (f: ComplexFunction): ComplexFunction =>
  (z) =>
    overI(f(timesI(z)));

const sqrt: ComplexFunction = ({ re, im }) => {
  const larger = Math.sqrt((Math.hypot(re, im) + Math.abs(re)) / 2);
  const smaller = larger === 0 ? 0 : Math.abs(im) / (2 * larger);
  return re >= 0 ? { re: larger, im: withSign(smaller, im) } : { re: smaller, im: withSign(larger, im) };
};

const sinh: ComplexFunction = ({ re, im }) => ({ re: Math.sinh(re) * Math.cos(im), im: Math.cosh(re) * Math.sin(im) });
const cosh: ComplexFunction = ({ re, im }) => ({ re: Math.cosh(re) * Math.cos(im), im: Math.sinh(re) * Math.sin(im) });

const tanh: ComplexFunction = ({ re, im }) => {
  const [h, t] = [Math.tanh(re), Math.tan(im)];
  const scale = 1 + (h * t) ** 2;
  return { re: (h * (1 + t * t)) / scale, im: t / Math.cosh(re) ** 2 / scale };
};

/**
 * Builds a function from the real part, the square root of `1 - z` (or of `z - 1` if `sign` is 1), and that of `1 + z`.
 */
function ofRoots(sign: 1 | -1, compute: (x: number, a: Complex, b: Complex) => Complex): ComplexFunction {
  return ({ re, im }) => compute(re, sqrt({ re: sign * (re - 1), im: sign * im }), sqrt({ re: re + 1, im }));
}

const asin = ofRoots(-1, (x, a, b) => ({
  re: Math.atan2(x, a.re * b.re - a.im * b.im),
  im: Math.asinh(a.re * b.im - a.im * b.re),
}));

const atanh: ComplexFunction = ({ re, im }) => {
  const x = Math.abs(re);
  return {
    re: withSign(Math.log1p((4 * x) / ((1 - x) ** 2 + im * im)) / 4, re),
    im: Math.atan2(2 * im, (1 - x) * (1 + x) - im * im) / 2,
  };
};

export const complexFunctions = {
  sqrt,
  sinh,
  cosh,
  tanh,
  asin,
  atanh,
  sin: rotated(sinh),
  cos: (z) => cosh(timesI(z)),
  tan: rotated(tanh),
  atan: rotated(atanh),
  asinh: rotated(asin),
  acos: ofRoots(-1, (_, a, b) => ({ re: 2 * Math.atan2(a.re, b.re), im: Math.asinh(b.re * a.im - b.im * a.re) })),
  acosh: ofRoots(1, (_, a, b) => ({ re: Math.asinh(a.re * b.re + a.im * b.im), im: 2 * Math.atan2(a.im, b.re) })),
} satisfies Record<string, ComplexFunction>;
