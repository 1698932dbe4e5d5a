/** The gamma and error functions, to within a few units in the last place, for constant expressions. */

/** The coefficients of Stirling's series: B(2k) / (2k (2k - 1)). */
const STIRLING = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156];
/** From here on, that many terms are enough. */
const STIRLING_FROM = 12;
const ROOT_PI = Math.sqrt(Math.PI);

const stirlingTail = (x: number): number => STIRLING.reduceRight((sum, term) => sum / (x * x) + term, 0) / x;

export function gamma(x: number): number | undefined {
  if (!(Math.abs(x) < 171) || (x <= 0 && Number.isInteger(x))) return undefined;
  let scale = 1;
  if (Number.isInteger(2 * x) && x > 0) {
    for (; x > 1; x--) scale *= x - 1;
    return x === 1 ? scale : scale * ROOT_PI;
  }
  for (; x < STIRLING_FROM; x++) scale *= x;
  const half = x ** (x / 2 - 0.25);
  return (half * Math.exp(-x) * half * Math.sqrt(2 * Math.PI) * Math.exp(stirlingTail(x))) / scale;
}

export function logGamma(x: number): number | undefined {
  if (x >= STIRLING_FROM) return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + stirlingTail(x);
  const value = gamma(x);
  return value && Math.log(Math.abs(value));
}

/** `exp(x * x) * erfc(x)` for x of at least 1, by its continued fraction. */
function scaledTail(x: number): number {
  let rest = 0;
  for (let term = 400; term > 0; term--) rest = term / 2 / (x + rest);
  return 1 / ((x + rest) * ROOT_PI);
}

export function erf(x: number): number {
  if (Math.abs(x) >= 1) return Math.sign(x) * (1 - erfc(Math.abs(x)));
  let sum = 0;
  for (let term = 24; term >= 0; term--) sum = 1 / (2 * term + 1) - (sum * x * x) / (term + 1);
  return (2 / ROOT_PI) * x * sum;
}

export function erfc(x: number): number {
  return x >= 1 ? Math.exp(-x * x) * scaledTail(x) : 1 - erf(x);
}

export function erfcScaled(x: number): number {
  return x >= 1 ? scaledTail(x) : Math.exp(x * x) * erfc(x);
}
