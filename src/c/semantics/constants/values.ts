/** The values of constant evaluation, and the operations on them. */
import { wrapInteger } from "../../model/build.ts";
import type { AddressTarget, Constant, StaticPart } from "../../model/constants.ts";
import type { ArithmeticOperator, ComparisonOperator } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import {
  compareReals,
  isRealOperator,
  realArithmetic,
  roundRatio,
  roundReal,
  truncateReal,
} from "../../model/reals.ts";
import { isBool, type Type } from "../../model/types.ts";
import { realPart } from "../expressions/arithmetic.ts";
import { foldComparison, foldIntegers } from "./fold.ts";

/**
 * Evaluation throws this when it cannot continue. It is not an `Error`, because capturing a stack would cost more
 * than the evaluation.
 */
export const NOT_CONSTANT = Symbol("not constant");

export function notConstant(): never {
  throw NOT_CONSTANT;
}

/** The storage of an object. Bytes that no cell covers are zero. */
export interface Storage {
  /** An object that exists only during evaluation has no target. */
  readonly target: AddressTarget | undefined;
  /** The keys are offsets in bits. The map is undefined if the contents are not known. */
  cells: Map<number, Cell> | undefined;
  /** Whether a cell may be a string or a bit-field, and so cannot be found by trying the offsets near a place. */
  isIrregular?: boolean;
  writable: boolean;
}

export interface Cell extends Omit<StaticPart, "value"> {
  readonly value: Scalar | (Constant & { kind: "bytes" });
}

/** An address. Without storage it is a plain number, as in the `offsetof` idiom. */
export interface Place {
  readonly kind: "place";
  readonly storage: Storage | undefined;
  readonly offset: number;
}

export type Scalar = (Constant & { kind: "integer" | "float" }) | Place;
export type Value = Scalar | { readonly kind: "complex"; readonly real: Scalar; readonly imaginary: Scalar };

export const integer = (value: bigint | boolean): Scalar => ({ kind: "integer", value: BigInt(value) });
export const zeroValue = (type: Type): Scalar => (type.kind === "float" ? { kind: "float", value: 0 } : integer(0n));
export const moved = (place: Place, bytes: number): Place => ({ ...place, offset: place.offset + bytes });

export function newPlace(target?: AddressTarget): Place {
  return { kind: "place", storage: { target, cells: new Map(), writable: true }, offset: 0 };
}

export function asInteger(value: Value): bigint {
  if (value.kind === "place" && !value.storage) return BigInt(value.offset);
  return value.kind === "integer" ? value.value : notConstant();
}

export function asScalar(value: Value): Scalar {
  return value.kind === "complex" ? notConstant() : value;
}

export function asPlace(value: Value): Place {
  return value.kind === "place" ? value : { kind: "place", storage: undefined, offset: Number(asInteger(value)) };
}

export function isTrue(value: Value): boolean {
  if (value.kind === "complex") return isTrue(value.real) || isTrue(value.imaginary);
  if (value.kind === "float") return value.value !== 0;
  if (value.kind === "integer") return value.value !== 0n;
  const target = value.storage?.target;
  if (target && "linkage" in target && target.linkage === "weak") notConstant();
  return value.storage !== undefined || value.offset !== 0;
}

export function partsOf(value: Value, type: Type): [Scalar, Scalar] {
  return value.kind === "complex" ? [value.real, value.imaginary] : [value, zeroValue(realPart(type))];
}

export function convertScalar(value: Scalar, to: Type): Scalar {
  if (value.kind === "place" && value.storage) return sizeOf(to) === 8 && to.kind !== "float" ? value : notConstant();
  if (to.kind === "float") {
    const real = value.kind === "float" ? roundReal(value.value, to) : roundRatio(asInteger(value), 1n, 0, to);
    return { kind: "float", value: real };
  }
  const whole = value.kind === "float" ? (truncateReal(value.value) ?? notConstant()) : asInteger(value);
  return integer(to.kind === "integer" ? wrapInteger(whole, to) : BigInt.asUintN(64, whole));
}

export function convertValue(value: Value, from: Type, to: Type): Value {
  if (isBool(to)) return integer(isTrue(value));
  if (to.kind !== "complex") return convertScalar(value.kind === "complex" ? value.real : value, to);
  const [real, imaginary] = partsOf(value, from).map((part) => convertScalar(part, to.element));
  return { kind: "complex", real, imaginary };
}

function scalarArithmetic(operator: ArithmeticOperator, a: Scalar, b: Scalar, type: Type): Scalar {
  if (type.kind === "float" && a.kind === "float" && b.kind === "float" && isRealOperator(operator)) {
    return { kind: "float", value: realArithmetic(operator, a.value, b.value, type) };
  }
  if (a.kind === "place" && b.kind === "place" && operator === "-") return integer(BigInt(distance(a, b)));
  if (b.kind === "place" && a.kind !== "place" && operator === "+") return scalarArithmetic(operator, b, a, type);
  if (a.kind === "place" && (operator === "+" || operator === "-")) {
    return moved(a, Number(BigInt.asIntN(64, asInteger(b))) * (operator === "+" ? 1 : -1));
  }
  if (type.kind !== "integer") notConstant();
  return integer(foldIntegers(operator, asInteger(a), asInteger(b), type) ?? notConstant());
}

export function arithmetic(operator: ArithmeticOperator, left: Value, right: Value, type: Type): Value {
  if (type.kind !== "complex") return scalarArithmetic(operator, asScalar(left), asScalar(right), type);
  const [a, b] = partsOf(left, type);
  const [c, d] = partsOf(right, type);
  const apply = (op: ArithmeticOperator, x: Scalar, y: Scalar): Scalar => scalarArithmetic(op, x, y, type.element);
  const pair = (real: Scalar, imaginary: Scalar): Value => ({ kind: "complex", real, imaginary });
  if (operator === "+" || operator === "-") {
    return pair(apply(operator, a, c), right.kind === "complex" ? apply(operator, b, d) : b);
  }
  if (right.kind !== "complex") return pair(apply(operator, a, c), apply(operator, b, c));
  if (operator === "*" && left.kind !== "complex") return pair(apply("*", a, c), apply("*", a, d));
  const [ac, bd, bc, ad] = [apply("*", a, c), apply("*", b, d), apply("*", b, c), apply("*", a, d)];
  if (operator === "*") return pair(apply("-", ac, bd), apply("+", bc, ad));
  const norm = apply("+", apply("*", c, c), apply("*", d, d));
  return pair(apply("/", apply("+", ac, bd), norm), apply("/", apply("-", bc, ad), norm));
}

/** Returns the distance in bytes between two addresses in the same object. */
export function distance(a: Place, b: Place): number {
  return a.storage === b.storage ? a.offset - b.offset : notConstant();
}

function order(a: Value, b: Value): number {
  if (a.kind === "complex" && b.kind === "complex") return order(a.real, b.real) || order(a.imaginary, b.imaginary);
  if (a.kind === "float" && b.kind === "float") return compareReals(a.value, b.value);
  if (a.kind === "integer" && b.kind === "integer") return Number(a.value - b.value);
  const [left, right] = [asPlace(a), asPlace(b)];
  if (left.storage === right.storage) return distance(left, right);
  return isTrue(left) === isTrue(right) && (!left.storage || !right.storage) ? notConstant() : NaN;
}

export function compare(operator: ComparisonOperator, a: Value, b: Value): Scalar {
  return integer(foldComparison(operator, order(a, b)));
}
