/** The integer promotions and the usual arithmetic conversions (C17 6.3.1). */
import { known } from "../../../source/invariant.ts";
import { convert } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import type { TargetTypes } from "../../model/target-types.ts";
import * as types from "../../model/types.ts";
import type { FloatType, IntegerName, IntegerType, Type } from "../../model/types.ts";

/** The standard integer types by rank, signed then unsigned. */
export const INTEGER_PAIRS: readonly (readonly [IntegerType, IntegerType])[] = [
  [types.boolType, types.boolType],
  [types.signedCharType, types.unsignedCharType],
  [types.shortType, types.unsignedShortType],
  [types.intType, types.unsignedType],
  [types.longType, types.unsignedLongType],
  [types.longLongType, types.unsignedLongLongType],
  [types.int128Type, types.unsignedInt128Type],
];

const CHARACTER_TYPES = [types.char8Type, types.char16Type, types.char32Type];

export function integerNamed({ char, wchar }: TargetTypes, name: IntegerName): IntegerType {
  const all = [...INTEGER_PAIRS.flat(), char, wchar, ...CHARACTER_TYPES];
  return known(
    all.find((type) => type.name === name),
    `the type '${name}'`,
  );
}

export function integerOfSize(size: number, signed: boolean): IntegerType | undefined {
  return INTEGER_PAIRS.slice(1).find(([type]) => type.size === size)?.[signed ? 0 : 1];
}

function promotedType(type: Type): Type {
  if (type.kind !== "integer") return type.unqualified;
  if (type.enumeration?.promoted) return type.enumeration.promoted;
  return type.rank < types.intType.rank ? types.intType : INTEGER_PAIRS[type.rank][type.signed ? 0 : 1];
}

/** Applies the default argument promotions to a type. */
export function promotedArgumentType(type: Type): Type {
  return type.unqualified === types.floatType ? types.doubleType : promotedType(type);
}

/** Returns the width of the bit-field that an expression designates, or whose value it has. */
export function bitFieldWidth(expr: Expr): number | undefined {
  if (expr.kind === "member") return expr.field.bits?.width;
  if (expr.kind === "load") return bitFieldWidth(expr.operand);
  if (expr.kind === "comma") return bitFieldWidth(expr.right);
  return expr.kind === "assign" || (expr.kind === "modify" && !expr.postfix) ? bitFieldWidth(expr.target) : undefined;
}

export function promote(value: Expr, width = bitFieldWidth(value)): Expr {
  const { type } = value;
  if (width === undefined || width > 32 || type.kind !== "integer") return convert(value, promotedType(type));
  return convert(value, width < 32 || type.signed ? types.intType : types.unsignedType);
}

/** Returns the type of the real part of a complex type, or any other type unqualified. */
export function realPart(type: Type): Type {
  return type.kind === "complex" ? type.element : type.unqualified;
}

function arithmeticPart(type: Type): IntegerType | FloatType {
  const real = realPart(type);
  return known(
    real.kind === "integer" || real.kind === "float" ? real : undefined,
    "the arithmetic type of an operand",
  );
}

export function commonRealType(a: IntegerType | FloatType, b: IntegerType | FloatType): IntegerType | FloatType {
  if (a.kind === "float") return b.kind === "float" && b.precision > a.precision ? b : a;
  if (b.kind === "float") return b;
  const [lower, higher] = a.rank < b.rank ? [a, b] : [b, a];
  return higher.signed && !lower.signed && higher.size === lower.size ? INTEGER_PAIRS[higher.rank][1] : higher;
}

/** Returns the common type of two promoted arithmetic types. */
export function commonType(a: Type, b: Type): Type {
  if (a === b) return a;
  const real = commonRealType(arithmeticPart(a), arithmeticPart(b));
  return a.kind === "complex" || b.kind === "complex" ? types.complexOf(real) : real;
}
