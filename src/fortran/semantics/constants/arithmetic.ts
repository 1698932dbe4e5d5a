/** The intrinsic operators on constant values, rounded as the program would round them. */
import { asComplex, asInteger, asText, isComplex } from "../../model/index.ts";
import type { ArithmeticOperator, BinaryOperator, Complex, Scalar, Type, Unary } from "../../model/index.ts";
import { compareValues, rounder } from "./index.ts";

type Round = (value: number) => number;
type Operation<T, Result = T> = (a: T, b: T, round: Round) => Result;

/** An operation is undefined where its result is. `Quotient` includes `undefined` only for integers. */
interface Operations<T, Quotient = T> {
  readonly "+": Operation<T>;
  readonly "-": Operation<T>;
  readonly "*": Operation<T>;
  readonly "/": Operation<T, Quotient>;
  readonly "**": Operation<T, T | undefined>;
}

function integerPower(base: bigint, exponent: bigint): bigint | undefined {
  if (exponent >= 0n) return raise(base, exponent, 1n, (a, b) => BigInt.asIntN(128, a * b));
  if (base === 0n) return undefined;
  return base === 1n || base === -1n ? base ** (-exponent % 2n) : 0n;
}

/**
 * Computes a power by repeated squaring. `combine` applies each needed square to the result, so it is division for a
 * negative exponent.
 */
function raise<T>(base: T, exponent: bigint, one: T, combine: (a: T, b: T) => T, multiply = combine): T {
  let result = one;
  for (let square = base; exponent > 0n; exponent >>= 1n) {
    if (exponent & 1n) result = combine(result, square);
    square = multiply(square, square);
  }
  return result;
}

const integers: Operations<bigint, bigint | undefined> = {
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
  const multiply = (a: T, b: T): T => operations["*"](a, b, round);
  const divide = (a: T, b: T): T => operations["/"](a, b, round);
  return exponent < 0n ? raise(base, -exponent, one, divide, multiply) : raise(base, exponent, one, multiply);
}

export function equalValues(a: Scalar, b: Scalar): boolean {
  return isComplex(a) && isComplex(b) ? a.re === b.re && a.im === b.im : compareValues(a, b) === 0;
}

function applyArithmetic(operator: ArithmeticOperator, a: Scalar, b: Scalar, round: Round): Scalar | undefined {
  if (typeof a === "bigint") return integers[operator](a, asInteger(b), round);
  if (typeof a === "number") {
    return typeof b === "bigint" ? powerOfInteger(a, b, 1, reals, round) : reals[operator](a, Number(b), round);
  }
  if (typeof b === "bigint") return powerOfInteger(asComplex(a), b, { re: 1, im: 0 }, complexes, round);
  return complexes[operator](asComplex(a), asComplex(b), round);
}

/** `type` is the left operand's. The result is undefined where Fortran's is, as after an integer division by zero. */
export function applyOperator(operator: BinaryOperator, a: Scalar, b: Scalar, type: Type): Scalar | undefined {
  switch (operator) {
    case "==":
      return equalValues(a, b);
    case "/=":
      return !equalValues(a, b);
    case "<":
      return compareValues(a, b) < 0;
    case "<=":
      return compareValues(a, b) <= 0;
    case ">":
      return compareValues(a, b) > 0;
    case ">=":
      return compareValues(a, b) >= 0;
    case ".and.":
      return a && b;
    case ".or.":
      return a || b;
    case ".eqv.":
      return a === b;
    case ".neqv.":
      return a !== b;
    case "//":
      return asText(a) + asText(b);
    default:
      return applyArithmetic(operator, a, b, rounder(type));
  }
}

export function applyUnaryOperator(operator: Unary["operator"], value: Scalar): Scalar {
  if (operator === "()") return value;
  if (operator === ".not.") return !value;
  if (isComplex(value)) return { re: -value.re, im: -value.im };
  return typeof value === "bigint" ? -value : -Number(value);
}
