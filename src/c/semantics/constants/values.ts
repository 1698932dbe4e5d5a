/** The values and objects of constant evaluation, and the operations on values. */
import { wrapInteger } from "../../model/build.ts";
import type { AddressTarget, Constant, StaticPart } from "../../model/constants.ts";
import type { ArithmeticOperator, ComparisonOperator } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import { compareReals, realArithmetic, roundRatio, roundReal, truncateReal } from "../../model/reals.ts";
import { isBool, type Field, type Type } from "../../model/types.ts";
import { realPart } from "../expressions/arithmetic.ts";
import { foldComparison, foldIntegers } from "./fold.ts";

/** Thrown where evaluation cannot go on. It is no `Error`, whose stack would cost more than the evaluation. */
export const NOT_CONSTANT = Symbol("not constant");

export function notConstant(): never {
  throw NOT_CONSTANT;
}

/** An object. What no cell covers is zero. */
export interface Storage {
  /** Undefined if it exists only during evaluation. */
  readonly target: AddressTarget | undefined;
  /** By bit offset. Undefined if its content is not known. */
  cells: Map<number, Cell> | undefined;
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
const zeroOf = (type: Type): Scalar => (type.kind === "float" ? { kind: "float", value: 0 } : integer(0n));
export const moved = (place: Place, bytes: number): Place => ({ ...place, offset: place.offset + bytes });

export function newPlace(target?: AddressTarget): Place {
  return { kind: "place", storage: { target, cells: new Map(), writable: true }, offset: 0 };
}

export function asInteger(value: Value): bigint {
  if (value.kind === "place" && !value.storage) return BigInt(value.offset);
  return value.kind === "integer" ? value.value : notConstant();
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
  return value.kind === "complex" ? [value.real, value.imaginary] : [value, zeroOf(realPart(type))];
}

function convertScalar(value: Scalar, to: Type): Scalar {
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
  if (type.kind === "float" && a.kind === "float" && b.kind === "float") {
    return { kind: "float", value: realArithmetic(operator as "+" | "-" | "*" | "/", a.value, b.value, type) };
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
  if (type.kind !== "complex") return scalarArithmetic(operator, left as Scalar, right as Scalar, type);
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

/** In bytes, within one object. */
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

const keyOf = (place: Place, bits: Field["bits"]): number => 8 * place.offset + (bits?.start ?? 0);

export function write(place: Place, type: Type, value: Value | Cell["value"], bits?: Field["bits"]): void {
  if (value.kind === "complex") {
    const element = realPart(type);
    write(place, element, value.real);
    return write(moved(place, element.size), element, value.imaginary);
  }
  if (!place.storage?.writable || !place.storage.cells) notConstant();
  const cut = bits && type.kind === "integer" && value.kind === "integer";
  const stored = cut ? integer((type.signed ? BigInt.asIntN : BigInt.asUintN)(bits.width, value.value)) : value;
  place.storage.cells.set(keyOf(place, bits), { offset: place.offset, type, value: stored, bits });
}

export function read(place: Place, type: Type, bits?: Field["bits"]): Value {
  if (type.kind === "complex") {
    const [real, imaginary] = [0, type.element.size].map((at) => read(moved(place, at), type.element) as Scalar);
    return { kind: "complex", real, imaginary };
  }
  const cells = place.storage?.cells ?? notConstant();
  const exact = cells.get(keyOf(place, bits));
  const size = sizeOf(type);
  if (exact && exact.value.kind !== "bytes") {
    const alike = (exact.type.kind === "float") === (type.kind === "float") && sizeOf(exact.type) === size;
    return alike && exact.bits?.width === bits?.width ? convertScalar(exact.value, type) : notConstant();
  }
  for (const { offset, type: held, value, bits: heldBits } of cells.values()) {
    if (offset >= place.offset + size || offset + sizeOf(held) <= place.offset || (bits && heldBits)) continue;
    if (value.kind !== "bytes" || type.kind !== "integer") notConstant();
    const bytes = value.bytes.slice(place.offset - offset, place.offset - offset + size);
    const whole = [...bytes].reduceRight((sum, byte) => (sum << 8n) | BigInt(byte.charCodeAt(0)), 0n);
    return integer(wrapInteger(whole, type));
  }
  return zeroOf(type);
}

export function copy(from: Place, to: Place, size: number): void {
  const within = (place: Place, { offset }: Cell): boolean => offset >= place.offset && offset < place.offset + size;
  const copied = [...(from.storage?.cells ?? notConstant()).values()].filter((cell) => within(from, cell));
  const cells = to.storage?.cells ?? notConstant();
  for (const [key, cell] of cells) if (within(to, cell)) cells.delete(key);
  for (const { offset, type, value, bits } of copied) write(moved(to, offset - from.offset), type, value, bits);
}

/** An object's content, as the linker can give it. */
export function staticParts(storage: Storage): StaticPart[] {
  const parts = [...storage.cells!].sort(([a], [b]) => a - b);
  return parts.map(([, cell]) => {
    const { value } = cell;
    if (value.kind !== "place") return cell as StaticPart;
    if (!value.storage) return { ...cell, value: { kind: "integer", value: BigInt(value.offset) } };
    const { target = notConstant() } = value.storage;
    if (target.kind === "variable" && target.storage !== "static") notConstant();
    return { ...cell, value: { kind: "address", target, offset: value.offset } };
  });
}
