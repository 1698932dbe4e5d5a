/** Makes constants, and converts and combines them. */
import type { Span } from "../../../source/text.ts";
import {
  asComplex,
  asInteger,
  asText,
  byPosition,
  characterType,
  elementCount,
  INTEGER,
  isComplex,
  sameType,
  SCALAR,
} from "../../model/index.ts";
import type { ArrayConstant, Constant, Expr, NumericType, Scalar, Shape, Type } from "../../model/index.ts";
import { chargeFor, mayFold } from "./budget.ts";
import { reinterpret } from "./bytes.ts";

export type Folded = Constant | ArrayConstant;

/** The type of a BOZ literal. Only its identity distinguishes it from `integer(8)`. Converting it keeps its bits. */
export const BOZ: NumericType = { category: "integer", kind: 8 };

export function isFolded(expr: Expr | undefined): expr is Folded {
  return expr?.kind === "constant" || expr?.kind === "array-constant";
}

export function isFoldedOrOmitted(expr: Expr | undefined): expr is Folded | undefined {
  return !expr || isFolded(expr);
}

export function valuesOf(expr: Folded): readonly Scalar[] {
  return expr.kind === "constant" ? [expr.value] : expr.values;
}

export function constant(type: Type, value: Scalar, span: Span): Constant {
  return { kind: "constant", type, shape: SCALAR, span, value };
}

export function integer(value: number, span: Span, type: Type = INTEGER): Constant {
  return constant(type, BigInt(value), span);
}

export function text(value: string, span: Span, kind = 1): Constant {
  return constant(characterType(value.length, kind), value, span);
}

export function folded(type: Type, shape: Shape, values: readonly Scalar[], span: Span): Folded {
  return shape.length === 0 ? constant(type, values[0], span) : { kind: "array-constant", type, shape, span, values };
}

/** Broadcasts a scalar constant to an array of this shape. */
export function broadcast(value: Folded, shape: Shape): Folded {
  if (value.kind === "array-constant" || shape.length === 0) return value;
  const count = elementCount(shape) ?? 0;
  chargeFor("stored", count, value.span, value.type);
  return folded(value.type, shape, new Array<Scalar>(count).fill(value.value), value.span);
}

export function integersOf(expr: Expr | undefined): number[] | undefined {
  return isFolded(expr) && expr.type.category === "integer" ? valuesOf(expr).map(Number) : undefined;
}

export function rounder(type: Type): (value: number) => number {
  return "kind" in type && type.kind === 4 ? Math.fround : Number;
}

/** Wraps, rounds, pads or cuts a value to fit a type. */
export function fit(value: Scalar, type: Type): Scalar {
  switch (type.category) {
    case "integer":
      return BigInt.asIntN(8 * type.kind, asInteger(value));
    case "real":
      return rounder(type)(Number(value));
    case "complex":
      return { re: rounder(type)(asComplex(value).re), im: rounder(type)(asComplex(value).im) };
    case "character":
      return typeof type.length === "number" ? asText(value).slice(0, type.length).padEnd(type.length) : value;
    default:
      return value;
  }
}

/**
 * Applies `compute` to each set of corresponding elements. It returns undefined unless the operands and all results are
 * constant. An operand that is undefined gives `compute` undefined.
 */
export function foldElements(
  operands: readonly (Expr | undefined)[],
  { type, shape, span }: Pick<Expr, "type" | "shape" | "span">,
  compute: (values: readonly Scalar[]) => Scalar | undefined,
): Folded | undefined {
  if (!operands.every(isFoldedOrOmitted)) return undefined;
  const count = elementCount(shape);
  if (count === undefined || !mayFold(count, span, type)) return undefined;
  const values: Scalar[] = [];
  for (let index = 0; index < count; index++) {
    const elements = operands.map((each) => (each?.kind === "array-constant" ? each.values[index] : each?.value));
    const value = compute(byPosition(elements));
    if (value === undefined) return undefined;
    values.push(fit(value, type));
  }
  return folded(type, shape, values, span);
}

/**
 * Converts an integer to a real with one rounding.
 *
 * Rounding to a double and then to a single could round twice. So a long integer is first cut to 50 bits, with the last
 * bit set if any nonzero bit was dropped. That value is exact as a double, and rounds to the same single as the
 * original.
 */
function integerToReal(value: bigint, type: Type): number {
  const magnitude = value < 0n ? -value : value;
  if (rounder(type) === Number || magnitude < 1n << 53n) return Number(value);
  const dropped = BigInt(magnitude.toString(2).length - 50);
  const kept = magnitude >> dropped;
  return Math.sign(Number(value)) * Number((kept << dropped === magnitude ? kept : kept | 1n) << dropped);
}

function convertValue(value: Scalar, from: Type, to: Type): Scalar | undefined {
  if (from === BOZ && to.category === "real") return reinterpret(value, from, to);
  const real = isComplex(value) ? value.re : value;
  switch (to.category) {
    case "integer":
      if (typeof real === "object") return undefined;
      if (typeof real !== "number") return BigInt(real);
      return Math.abs(real) <= 2 ** (8 * to.kind - 1) ? BigInt(Math.trunc(real)) : undefined;
    case "real":
      return typeof real === "bigint" ? integerToReal(real, to) : real;
    case "complex":
      if (isComplex(value)) return value;
      return { re: typeof real === "bigint" ? integerToReal(real, to) : Number(real), im: 0 };
    case "logical":
      return Boolean(real);
    default:
      return value;
  }
}

/** Converts to another intrinsic type or kind. A character keeps its length. */
export function convert(expr: Expr, to: Type): Expr {
  const from = expr.type;
  if ((sameType(from, to) && from !== BOZ) || !("kind" in from) || !("kind" in to)) return expr;
  const type = from.category === "character" ? characterType(from.length, to.kind) : { ...to };
  const result = { kind: "convert", type, shape: expr.shape, span: expr.span, operand: expr } as const;
  const known = foldElements([expr], result, ([value]) => convertValue(value, from, to));
  if (known || from !== BOZ || to.category !== "real") return known ?? result;
  // The bits of a NaN that a constant cannot hold are moved when the program runs.
  const args = [convert(expr, { category: "integer", kind: to.kind }), constant(to, 0, expr.span), undefined];
  return { kind: "intrinsic", name: "transfer", args, elemental: false, type, shape: expr.shape, span: expr.span };
}

/** Gives a constant the length of a character type. */
export function withLength(value: Folded, type: Type): Folded {
  if (type.category === "character") chargeFor("stored", valuesOf(value).length, value.span, type);
  return type.category === "character" && typeof type.length === "number"
    ? folded(
        type,
        value.shape,
        valuesOf(value).map((each) => fit(each, type)),
        value.span,
      )
    : value;
}

/** Returns the order of two numbers or two character values as -1, 0 or 1. It is NaN if either is. */
export function compareValues(a: Scalar, b: Scalar): number {
  if (typeof a === "string" && typeof b === "string") [a, b] = [a.padEnd(b.length), b.padEnd(a.length)];
  if (a < b) return -1;
  if (a > b) return 1;
  return a === b ? 0 : NaN;
}

/** The type in which two numbers are combined. */
export function widerType(a: NumericType, b: NumericType): NumericType {
  if (a === BOZ || b === BOZ) return a === BOZ ? b : a;
  if (a.category === b.category) return a.kind >= b.kind ? a : b;
  if (a.category === "integer" || b.category === "integer") return a.category === "integer" ? b : a;
  return { category: "complex", kind: Math.max(a.kind, b.kind) };
}
