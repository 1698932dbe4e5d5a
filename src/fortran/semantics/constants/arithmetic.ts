/** The intrinsic operators on constant values, rounded as the program would round them. */
import type { ArithmeticOperator, BinaryOperator, Complex, Scalar, Type } from "../../model/index.ts";
import { compareValues, rounder } from "./index.ts";

type Round = (value: number) => number;
type Operations<T> = Readonly<Record<ArithmeticOperator, (a: T, b: T, round: Round) => T | undefined>>;

function integerPower(base: bigint, exponent: bigint): bigint | undefined {
  if (exponent >= 0n) return raise(base, exponent, 1n, (a, b) => BigInt.asIntN(128, a * b));
  if (base === 0n) return undefined;
  return base === 1n || base === -1n ? base ** (-exponent % 2n) : 0n;
}

/** By repeated squaring. */
function raise<T>(base: T, exponent: bigint, one: T, combine: (a: T, b: T) => T, multiply = combine): T {
  let result = one;
  for (let square = base; exponent > 0n; exponent >>= 1n, square = multiply(square, square)) {
    if (exponent & 1n) result = combine(result, square);
  }
  return result;
}

const integers: Operations<bigint> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0n ? undefined : a / b),
  "**": integerPower,
};

const reals: Operations<number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b, round) => round(a * b),
  "/": (a, b, round) => round(a / b),
  "**": (a, b) => (a === 1 ? 1 : a ** b),
};

export const complexExp = ({ re, im }: Complex): Complex => ({
  re: Math.exp(re) * Math.cos(im),
  im: Math.exp(re) * Math.sin(im),
});
export const complexLog = ({ re, im }: Complex): Complex => ({
  re: Math.log(Math.hypot(re, im)),
  im: Math.atan2(im, re),
});

function complexProduct(a: Complex, b: Complex, round: Round): Complex {
  return { re: round(round(a.re * b.re) - round(a.im * b.im)), im: round(round(a.re * b.im) + round(a.im * b.re)) };
}

function complexQuotient(a: Complex, b: Complex): Complex {
  const scale = 2 ** -Math.round(Math.log2(Math.max(Math.abs(b.re), Math.abs(b.im))));
  const [re, im] = [b.re * scale, b.im * scale];
  const norm = re * re + im * im;
  return { re: ((a.re * re + a.im * im) / norm) * scale, im: ((a.im * re - a.re * im) / norm) * scale };
}

const complexes: Operations<Complex> = {
  "+": (a, b) => ({ re: a.re + b.re, im: a.im + b.im }),
  "-": (a, b) => ({ re: a.re - b.re, im: a.im - b.im }),
  "*": complexProduct,
  "/": complexQuotient,
  "**": (a, b) => (a.re === 0 && a.im === 0 ? undefined : complexExp(complexProduct(b, complexLog(a), Number))),
};

function powerOfInteger<T>(base: T, exponent: bigint, one: T, operations: Operations<T>, round: Round): T {
  const multiply = (a: T, b: T): T => operations["*"](a, b, round)!;
  const divide = (a: T, b: T): T => operations["/"](a, b, round)!;
  return exponent < 0n ? raise(base, -exponent, one, divide, multiply) : raise(base, exponent, one, multiply);
}

export function equalValues(a: Scalar, b: Scalar): boolean {
  if (typeof a !== "object") return compareValues(a, b) === 0;
  return (a as Complex).re === (b as Complex).re && (a as Complex).im === (b as Complex).im;
}

const others: Readonly<Record<Exclude<BinaryOperator, ArithmeticOperator>, (a: Scalar, b: Scalar) => Scalar>> = {
  "==": equalValues,
  "/=": (a, b) => !equalValues(a, b),
  "<": (a, b) => compareValues(a, b) < 0,
  "<=": (a, b) => compareValues(a, b) <= 0,
  ">": (a, b) => compareValues(a, b) > 0,
  ">=": (a, b) => compareValues(a, b) >= 0,
  ".and.": (a, b) => a && b,
  ".or.": (a, b) => a || b,
  ".eqv.": (a, b) => a === b,
  ".neqv.": (a, b) => a !== b,
  "//": (a, b) => (a as string) + (b as string),
};

/** `type` is that of the left operand. Undefined if the result is, as after an integer division by zero. */
export function applyOperator(operator: BinaryOperator, a: Scalar, b: Scalar, type: Type): Scalar | undefined {
  if (operator in others) return others[operator as keyof typeof others](a, b);
  const arithmetic = operator as ArithmeticOperator;
  const round = rounder(type);
  if (typeof a === "bigint") return integers[arithmetic](a, b as bigint, round);
  if (typeof a === "number") {
    return typeof b === "bigint" ? powerOfInteger(a, b, 1, reals, round) : reals[arithmetic](a, b as number, round);
  }
  if (typeof b === "bigint") return powerOfInteger(a as Complex, b, { re: 1, im: 0 }, complexes, round);
  return complexes[arithmetic](a as Complex, b as Complex, round);
}

export function negate(value: Scalar): Scalar {
  return typeof value === "object" ? { re: -(value as Complex).re, im: -(value as Complex).im } : -(value as number);
}
