/** Floating-point values of every width, with exact rounding. */
import type { FloatType } from "./types.ts";

/** `significand * 2 ** exponent`, which is not zero. */
export interface WideReal {
  readonly significand: bigint;
  readonly exponent: number;
}

/** A NaN that `NaN` does not stand for, since it signals, is negative or has a payload. Arithmetic makes it the plain one. */
export interface MarkedNan {
  readonly isNegative: boolean;
  readonly isQuiet: boolean;
  readonly payload: bigint;
  /** That of the format whose low bits hold the payload. */
  readonly precision: number;
}

/** A `number` wherever a double holds it. */
export type Real = number | WideReal | MarkedNan;

const isMarked = (value: Real): value is MarkedNan => typeof value !== "number" && "payload" in value;

function withoutMarks(value: Real): number | WideReal {
  return isMarked(value) ? NaN : value;
}

export function nanWith(isQuiet: boolean, given: bigint, { precision }: Format): Real {
  const payload = BigInt.asUintN(precision - 2, given);
  if (payload !== 0n) return { isNegative: false, isQuiet, payload, precision };
  // With no bit set, a signalling NaN would be an infinity. GCC and Clang then set the first bit of the payload.
  return isQuiet ? NaN : { isNegative: false, isQuiet, payload: 1n << BigInt(precision - 3), precision };
}

type Format = Pick<FloatType, "precision" | "exponentBits">;

const abs = (value: bigint): bigint => (value < 0n ? -value : value);
const bitLength = (value: bigint): number => abs(value).toString(2).length;
const bias = (format: Format): number => 2 ** (format.exponentBits - 1) - 1;
const shifted = (value: bigint, by: number): bigint => value << BigInt(by);

/** Converts a finite value to a significand and an exponent. */
function widen(value: number | WideReal): WideReal {
  if (typeof value !== "number") return value;
  let exponent = 0;
  for (; !Number.isInteger(value); exponent -= 32) value *= 2 ** 32;
  return { significand: BigInt(value), exponent };
}

function narrow(significand: bigint, exponent: number): Real {
  for (; (significand & 1n) === 0n; exponent++) significand >>= 1n;
  const length = bitLength(significand);
  const fits = length <= 53 && exponent >= -1074 && exponent + length <= 1024;
  return fits ? Number(significand) * 2 ** exponent : { significand, exponent };
}

/**
 * Rounds `numerator / denominator * 2 ** scale` to the nearest value of a format, with ties to even. The
 * denominator must be positive. The code finds the exponent of the leading bit, and from it that of the last bit,
 * which stops falling at the subnormal range. One exact integer division then gives the significand, and its
 * remainder decides the rounding. So the value is rounded only once.
 */
export function roundRatio(numerator: bigint, denominator: bigint, scale: number, format: Format): Real {
  if (numerator === 0n) return 0;
  const sign = numerator < 0n ? -1 : 1;
  const size = abs(numerator);
  const guess = bitLength(size) - bitLength(denominator);
  const below = shifted(size, Math.max(-guess, 0)) < shifted(denominator, Math.max(guess, 0));
  const leading = guess - (below ? 1 : 0) + scale;
  if (leading < -bias(format) - format.precision) return sign * 0;
  const exponent = Math.max(leading, 1 - bias(format)) - format.precision + 1;
  const top = shifted(size, Math.max(scale - exponent, 0));
  const bottom = shifted(denominator, Math.max(exponent - scale, 0));
  let significand = top / bottom;
  const twiceRest = 2n * (top % bottom);
  if (twiceRest > bottom || (twiceRest === bottom && significand & 1n)) significand++;
  if (significand === 0n) return sign * 0;
  if (bitLength(significand) + exponent > bias(format) + 1) return sign * Infinity;
  return narrow(BigInt(sign) * significand, exponent);
}

function isSpecial(value: Real): value is number {
  return typeof value === "number" && (value === 0 || !Number.isFinite(value));
}

/** As on a processor, a NaN that changes its format becomes quiet, and keeps the high bits of its payload. */
export function roundReal(value: Real, format: Format): Real {
  if (isMarked(value)) {
    const { precision } = format;
    if (precision === value.precision) return value;
    return { ...value, isQuiet: true, payload: shifted(value.payload, precision - value.precision), precision };
  }
  if (typeof value === "number") {
    if (format.precision >= 53 || isSpecial(value)) return value;
    if (format.precision === 24) return Math.fround(value);
  }
  const { significand, exponent } = widen(value);
  return roundRatio(significand, 1n, exponent, format);
}

/** Truncates towards zero. Returns undefined for an infinity or a NaN. */
export function truncateReal(given: Real): bigint | undefined {
  const value = withoutMarks(given);
  if (typeof value === "number") return Number.isFinite(value) ? BigInt(Math.trunc(value)) : undefined;
  const { significand, exponent } = value;
  return exponent >= 0 ? shifted(significand, exponent) : significand / shifted(1n, -exponent);
}

export function hasSignBit(value: Real): boolean {
  if (isMarked(value)) return value.isNegative;
  return typeof value === "number" ? value < 0 || Object.is(value, -0) : value.significand < 0n;
}

export function negateReal(value: Real): Real {
  if (isMarked(value)) return { ...value, isNegative: !value.isNegative };
  if (Number.isNaN(value)) return { isNegative: true, isQuiet: true, payload: 0n, precision: 53 };
  return typeof value === "number" ? -value : { significand: -value.significand, exponent: value.exponent };
}

const onDoubles = {
  "+": (a: number, b: number): number => a + b,
  "-": (a: number, b: number): number => a - b,
  "*": (a: number, b: number): number => a * b,
  "/": (a: number, b: number): number => a / b,
};

const signOf = ({ significand }: WideReal): number => (significand < 0n ? -1 : 1);

export function isRealOperator(operator: string): operator is keyof typeof onDoubles {
  return Object.hasOwn(onDoubles, operator);
}

export function realArithmetic(operator: keyof typeof onDoubles, left: Real, right: Real, format: Format): Real {
  if (isMarked(left) || isMarked(right)) return NaN;
  if (operator === "-" && format.precision > 53) return realArithmetic("+", left, negateReal(right), format);
  if (operator === "+" && (left === 0 || right === 0) && typeof left !== typeof right) return left === 0 ? right : left;
  if (format.precision <= 53 || isSpecial(left) || isSpecial(right)) {
    // Beside a zero, an infinity or a NaN, only the sign of a wide value matters.
    const plain = (value: number | WideReal): number => (typeof value === "number" ? value : signOf(value));
    const result = onDoubles[operator](plain(left), plain(right));
    return Number.isNaN(result) ? NaN : roundReal(result, format);
  }
  const a = widen(left);
  const b = widen(right);
  if (operator === "*") return roundRatio(a.significand * b.significand, 1n, a.exponent + b.exponent, format);
  if (operator === "/") {
    const numerator = b.significand < 0n ? -a.significand : a.significand;
    return roundRatio(numerator, abs(b.significand), a.exponent - b.exponent, format);
  }
  const scale = Math.min(a.exponent, b.exponent);
  const sum = shifted(a.significand, a.exponent - scale) + shifted(b.significand, b.exponent - scale);
  return roundRatio(sum, 1n, scale, format);
}

/** Returns a negative number, zero or a positive number, or NaN if the operands are unordered. */
export function compareReals(left: Real, right: Real): number {
  if (withoutMarks(left) === withoutMarks(right)) return 0;
  const difference = withoutMarks(realArithmetic("-", left, right, { precision: 113, exponentBits: 20 }));
  return typeof difference === "number" ? difference : signOf(difference);
}

/** Only the x87's format, whose significand has 64 bits, stores the leading one. */
function storedBits({ precision }: FloatType): number {
  return precision === 64 ? precision : precision - 1;
}

/** Encodes a value in its type's format, which has 80 bits on the x87. The plain NaN is positive and quiet. */
export function realBits(value: Real, type: FloatType): bigint {
  const stored = storedBits(type);
  const leadingOne = shifted(1n, type.precision - 1);
  const pack = (negative: boolean, exponent: number, significand: bigint): bigint =>
    shifted(BigInt((negative ? 2 ** type.exponentBits : 0) + exponent), stored) | BigInt.asUintN(stored, significand);
  if (value === 0) return pack(Object.is(value, -0), 0, 0n);
  if (isMarked(value)) {
    const fraction = (value.isQuiet ? leadingOne >> 1n : 0n) | value.payload;
    return pack(value.isNegative, 2 ** type.exponentBits - 1, leadingOne | fraction);
  }
  if (isSpecial(value)) {
    return pack(
      value < 0,
      2 ** type.exponentBits - 1,
      Number.isNaN(value) ? leadingOne | (leadingOne >> 1n) : leadingOne,
    );
  }
  const { significand, exponent } = widen(value);
  const biased = Math.max(exponent + bitLength(significand) - 1 + bias(type), 0);
  const unit = Math.max(biased, 1) - bias(type) - type.precision + 1;
  return pack(significand < 0n, biased, shifted(abs(significand), exponent - unit));
}

export function realFromBits(bits: bigint, type: FloatType): Real {
  const stored = storedBits(type);
  const biased = Number(BigInt.asUintN(type.exponentBits, bits >> BigInt(stored)));
  const isNegative = ((bits >> BigInt(stored + type.exponentBits)) & 1n) === 1n;
  const fraction = BigInt.asUintN(type.precision - 1, bits);
  if (biased === 2 ** type.exponentBits - 1) {
    if (fraction === 0n) return isNegative ? -Infinity : Infinity;
    if (bits === realBits(NaN, type)) return NaN;
    const payload = BigInt.asUintN(type.precision - 2, fraction);
    return { isNegative, isQuiet: payload !== fraction, payload, precision: type.precision };
  }
  const significand = biased === 0 ? fraction : fraction | shifted(1n, type.precision - 1);
  const size = roundRatio(significand, 1n, Math.max(biased, 1) - bias(type) - type.precision + 1, type);
  return isNegative ? negateReal(size) : size;
}
