/** The types of Fortran data and procedures. Compare them with `sameType`, not `===`. */
import { known } from "../../source/invariant.ts";
import type { Expr } from "./expressions.ts";
import type { DerivedType, Signature } from "./symbols.ts";

export type NumericCategory = "integer" | "real" | "complex";

/** A kind is a size in bytes, as in Flang. A complex number's kind is the size of one part. */
export interface NumericType {
  readonly category: NumericCategory;
  readonly kind: number;
}

export interface LogicalType {
  readonly category: "logical";
  readonly kind: number;
}

/**
 * A number is never negative. Only a declaration has `:` or a specification expression, which is evaluated on entry to
 * its scope. In the type of an expression, a length that is not a number is known from the value at run time.
 */
export type Length = number | Expr | "*" | ":";

export interface CharacterType {
  readonly category: "character";
  readonly kind: number;
  readonly length: Length;
}

/** `type(t)`, or `class(t)` if it is polymorphic. */
export interface RecordType {
  readonly category: "derived";
  readonly derived: DerivedType;
  readonly polymorphic: boolean;
}

/** `type(*)`, or `class(*)` if it is polymorphic. */
export interface AnyType {
  readonly category: "any";
  readonly polymorphic: boolean;
}

export interface ProcedureType {
  readonly category: "procedure";
  /** An implicit interface has no signature. */
  readonly signature?: Signature;
  /** The result of a function with an implicit interface. */
  readonly result?: Type;
}

/**
 * The type of anything that is in error, unsupported, or from a missing module. No rule reports it, and it is never
 * emitted.
 */
export interface UnknownType {
  readonly category: "unknown";
}

export type IntrinsicType = NumericType | LogicalType | CharacterType;
export type Type = IntrinsicType | RecordType | AnyType | ProcedureType | UnknownType;
export type Category = Type["category"];

/** The extent of each dimension, where it is constant. A scalar has none. */
export type Shape = readonly (number | undefined)[];

export const SCALAR: Shape = [];
/** The shape of an assumed-rank variable. Only its identity distinguishes it from `SCALAR`. */
export const ANY_RANK: Shape = [];

export const UNKNOWN: UnknownType = { category: "unknown" };
export const INTEGER: NumericType = { category: "integer", kind: 4 };
export const INTEGER8: NumericType = { category: "integer", kind: 8 };
export const REAL: NumericType = { category: "real", kind: 4 };
export const DOUBLE: NumericType = { category: "real", kind: 8 };
export const LOGICAL: LogicalType = { category: "logical", kind: 4 };

export function characterType(length: Length, kind = 1): CharacterType {
  return { category: "character", kind, length };
}

export function isNumeric(type: Type): type is NumericType {
  return type.category === "integer" || type.category === "real" || type.category === "complex";
}

/** The kind of a type that the caller knows to be intrinsic. */
export function kindOfType(type: Type): number {
  if ("kind" in type) return type.kind;
  throw new Error(`${describeType(type)} has no kind`);
}

/** The length of a character type, if it is constant. */
export function constantLength(type: Type): number | undefined {
  return type.category === "character" && typeof type.length === "number" ? type.length : undefined;
}

/** The extents of a shape that the caller knows to be constant, such as a component's or a named constant's. */
export function constantExtents(shape: Shape): readonly number[] {
  if (shape.every((extent) => extent !== undefined)) return shape;
  throw new Error("a shape is not constant");
}

export function isPolymorphic(type: Type): boolean {
  return (type.category === "derived" || type.category === "any") && type.polymorphic;
}

/** Whether a type is `c_ptr` or `c_funptr`. */
export function isCAddress(type: Type): boolean {
  return type.category === "derived" && /^__builtin_c_(fun)?ptr$/.test(type.derived.name);
}

/** Whether the declared types and kinds agree. Lengths and polymorphism do not count. */
export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.category !== b.category) return false;
  if ("kind" in a && "kind" in b) return a.kind === b.kind;
  return a.category !== "derived" || b.category !== "derived" || sameDerived(a.derived, b.derived);
}

/** Sequence and `bind(c)` types may be declared more than once (Fortran 2018, 7.5.2.4). */
function sameDerived(a: DerivedType, b: DerivedType): boolean {
  if (a === b) return true;
  const repeatable = (a.sequence && b.sequence) || (a.bindC && b.bindC);
  return repeatable && a.name === b.name && a.components.length === b.components.length;
}

/** Whether `type` is `ancestor` or an extension of it. */
export function extendsType(type: DerivedType, ancestor: DerivedType): boolean {
  for (let each: DerivedType | undefined = type; each; each = each.parent) if (sameDerived(each, ancestor)) return true;
  return false;
}

/** The number of elements, if every extent is constant. */
export function elementCount(shape: Shape): number | undefined {
  let count = 1;
  for (const extent of shape) {
    if (extent === undefined) return undefined;
    count *= extent;
  }
  return shape === ANY_RANK ? undefined : count;
}

/** The number of elements of a shape that the caller knows to be constant. */
export function constantCount(shape: Shape): number {
  return known(elementCount(shape), "the size of a constant shape");
}

/** Spells a type for a message. */
export function describeType(type: Type): string {
  switch (type.category) {
    case "derived":
      return `${type.polymorphic ? "class" : "type"}(${type.derived.name.replace("__builtin_", "")})`;
    case "any":
      return type.polymorphic ? "class(*)" : "type(*)";
    case "character":
      return type.kind === 1 ? "character" : `character(kind=${type.kind})`;
    case "procedure":
    case "unknown":
      return type.category;
    default:
      return `${type.category}(${type.kind})`;
  }
}
