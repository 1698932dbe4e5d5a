/** Implicit conversion sequences as data, and the order among them (C++17 16.3.3). */
import type { Span } from "../../../../source/text.ts";
import { SyntaxNode } from "../../../../syntax/tree.ts";
import { integerExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { PointerType, Type } from "../../../model/types.ts";
import type { Operand } from "../../expressions/operands.ts";
import { quoted } from "../../sema.ts";

export const EXACT = 0;
export const PROMOTION = 1;
export const CONVERSION = 2;
export const USER = 3;
export const ELLIPSIS = 4;

/**
 * A penalty orders conversions of one rank. That of a conversion to a base is the base's distance, and these two are
 * worse than any base.
 */
export const TO_VOID = 1000;
export const TO_BOOL = 2000;

export interface Conversion {
  readonly rank: number;
  readonly penalty?: number;
  /** The type of the reference that is bound. It is absent for the object of a function without a ref-qualifier. */
  readonly reference?: PointerType;
  /** The type that a reference or a pointer refers to after the conversion. */
  readonly target?: Type;
  /** The function of a user-defined conversion. `after` is the standard conversion that follows it. */
  readonly via?: FunctionSymbol;
  readonly after?: Conversion;
  readonly toList?: boolean;
  /** The length of the array that a braced list initializes. A shorter array is the better target. */
  readonly arrayLength?: number;
  /** Builds the converted prvalue, or the address for a reference. */
  apply(): Expr;
}

export interface ConversionOptions {
  /** Rules out user-defined conversions. */
  readonly standardOnly?: boolean;
  /** Allows explicit constructors and conversion functions. */
  readonly direct?: boolean;
}

export const covers = (wider: Type, narrower: Type): boolean => (narrower.qualifiers & ~wider.qualifiers) === 0;

/** Returns a positive number if `a` is the better conversion, and a negative one if `b` is. */
export function compareConversions(a: Conversion, b: Conversion): number {
  if (!a.toList !== !b.toList) return a.toList ? 1 : -1;
  if (a.rank === b.rank && a.arrayLength && b.arrayLength && a.arrayLength !== b.arrayLength)
    return b.arrayLength - a.arrayLength;
  if (a.rank !== b.rank) return b.rank - a.rank;
  if (a.rank === USER) return a.via === b.via && a.after && b.after ? compareConversions(a.after, b.after) : 0;
  const penalties = (b.penalty ?? 0) - (a.penalty ?? 0);
  if (penalties !== 0) return penalties;
  if (a.reference && b.reference && a.reference.form !== b.reference.form) {
    return (a.reference.form === "rvalue-reference") === (a.reference.target.kind !== "function") ? 1 : -1;
  }
  if (!a.target || !b.target || a.target.unqualified !== b.target.unqualified) return 0;
  return Number(covers(b.target, a.target)) - Number(covers(a.target, b.target));
}

/** Returns a zero that the compiler writes for the program, and that converts to a null pointer as the literal does. */
export function literalZero({ source, start, end }: Span): Expr {
  return integerExpr(0, types.intType, { source, start, end });
}

/** Tests for a null pointer constant. A zero is one only if it is a literal, and not a name or a folded expression. */
export function isNullLiteral(from: Expr): boolean {
  const { type, span } = from;
  const isZero =
    from.kind === "integer" &&
    from.value === 0n &&
    type.kind === "integer" &&
    !type.enumeration &&
    !types.isBool(type) &&
    (!(span instanceof SyntaxNode) || span.kind === "number_literal" || span.kind === "keyword_literal");
  return isZero || type.unqualified === types.nullptrType;
}

export function describeOperand(operand: Operand): string {
  if (operand.kind === "braces") return "a list in braces";
  return quoted(operand.kind === "functions" ? operand.name : operand.type);
}
