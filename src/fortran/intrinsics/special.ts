/** The gamma and error functions, to within a few units in the last place, for constant expressions. */

/** The coefficients of Stirling's series: B(2k) / (2k (2k - 1)). */
const STIRLING = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156];
/** From this argument on, those terms are enough. */
const STIRLING_FROM = 12;
const ROOT_PI = Math.sqrt(Math.PI);

const stirlingTail = (x: number): number => STIRLING.reduceRight((sum, term) => sum / (x * x) + term, 0) / x;

const ONE_LESS_EULER = 0.42278433509846713;
/** The terms of a sum that are added one by one. The formula of Euler and Maclaurin gives the rest. */
const SUMMED = 100;

/** Riemann's zeta function less its first term. */
function zetaLessOne(k: number): number {
  const slope =
    k / 12 / SUMMED -
    (k * (k + 1) * (k + 2)) / 720 / SUMMED ** 3 +
    (k * (k + 1) * (k + 2) * (k + 3) * (k + 4)) / 30240 / SUMMED ** 5;
  let sum = SUMMED ** -k * (SUMMED / (k - 1) + 0.5 + slope);
  for (let n = SUMMED - 1; n > 1; n--) sum += n ** -k;
  return sum;
}

/** The logarithm of gamma at `2 + z`, by its Taylor series, for `z` of at most a half. */
function logGammaNearTwo(z: number): number {
  let sum = 0;
  for (let k = 30; k > 1; k--) sum = zetaLessOne(k) / k - sum * z;
  return z * (ONE_LESS_EULER + z * sum);
}

/** Reduces the argument by the recurrence: gamma of `x` is `above / below` times gamma of `2 + z`. */
function reduced(x: number): { z: number; above: number; below: number } {
  const whole = Math.round(x);
  let [above, below] = [1, 1];
  for (let step = 1; step <= whole - 2; step++) above *= x - step;
  for (let step = 0; step < 2 - whole; step++) below *= x + step;
  return { z: x - whole, above, below };
}

export function gamma(x: number): number | undefined {
  if (!(Math.abs(x) < 170) || (x <= 0 && Number.isInteger(x))) return undefined;
  const { z, above, below } = reduced(x);
  return (Math.exp(logGammaNearTwo(z)) * above) / below;
}

export function logGamma(x: number): number | undefined {
  if (x >= STIRLING_FROM) return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + stirlingTail(x);
  if (gamma(x) === undefined) return undefined;
  const { z, above, below } = reduced(x);
  return logGammaNearTwo(z) + Math.log(above) - Math.log(Math.abs(below));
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
