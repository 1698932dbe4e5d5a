/** The arithmetic of constants. Each function gives undefined where the program would have no defined result. */
import { wrapInteger } from "../../model/build.ts";
import type { ArithmeticOperator, ComparisonOperator } from "../../model/expressions.ts";
import type { IntegerType } from "../../model/types.ts";

const ON_INTEGERS: Record<ArithmeticOperator, (a: bigint, b: bigint) => bigint> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
};

export function isArithmeticOperator(operator: string): operator is ArithmeticOperator {
  return Object.hasOwn(ON_INTEGERS, operator);
}

export function foldIntegers(
  operator: ArithmeticOperator,
  a: bigint,
  b: bigint,
  type: IntegerType,
): bigint | undefined {
  if ((operator === "/" || operator === "%") && b === 0n) return undefined;
  if ((operator === "<<" || operator === ">>") && (b < 0n || b >= 8 * type.size)) return undefined;
  return wrapInteger(ON_INTEGERS[operator](a, b), type);
}

const ON_ORDER: Record<ComparisonOperator, (order: number) => boolean> = {
  "==": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

/** `order` is negative, zero or positive; NaN if the operands are unordered. */
export function foldComparison(operator: ComparisonOperator, order: number): boolean {
  return ON_ORDER[operator](order);
}

export function isComparison(operator: string): operator is ComparisonOperator {
  return Object.hasOwn(ON_ORDER, operator);
}

/** Folds `popcount`, `bswap`, `clz` or `ctz` of a constant. */
export function foldBits(name: string, value: bigint, type: IntegerType): bigint | undefined {
  const bits = BigInt.asUintN(8 * type.size, value)
    .toString(2)
    .padStart(8 * type.size, "0");
  if (name === "popcount") return BigInt(bits.replaceAll("0", "").length);
  if (name === "bswap") {
    const bytes = Array.from({ length: type.size }, (_, at) => bits.slice(8 * at, 8 * at + 8));
    return BigInt(`0b${bytes.reverse().join("")}`);
  }
  if (value === 0n) return undefined;
  if (name === "clz") return BigInt(bits.indexOf("1"));
  return name === "ctz" ? BigInt(bits.length - 1 - bits.lastIndexOf("1")) : undefined;
}
