/** Implicit conversion sequences, and their order (C++17 16.3.3). Each can be judged without being carried out. */
import type { Span } from "../../../../source/text.ts";
import { SyntaxNode } from "../../../../syntax/tree.ts";
import { addressOf, convert, integerExpr, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { PointerType, Type } from "../../../model/types.ts";
import { bitFieldWidth, promotedArgumentType } from "../../expressions/arithmetic.ts";
import { compatible } from "../../declarations/compatibility.ts";
import { valueOf } from "../../expressions/conversions.ts";
import { knownParts, type FunctionSet, type Operand } from "../../expressions/operands.ts";
import { bitCast } from "../../expressions/queries.ts";
import { isLaxConversion } from "../../expressions/vectors.ts";
import { involvesUnknown, quoted, type Sema } from "../../sema.ts";
import { checkBaseAccess } from "../classes/access.ts";
import { pointerToBase, toBase } from "../expressions/casts.ts";
import { decayed } from "../templates/deduction.ts";
import { about, enumerations, pathToBase } from "../entities.ts";
import { instancesWithoutCall } from "../templates/function-templates.ts";
import { functionWithType } from "../templates/ordering.ts";
import { copyClass, listConversion } from "./initialization.ts";
import { asMemberPointer, memberPointerConversion } from "../classes/member-pointers.ts";
import { temporary } from "../expressions/temporaries.ts";
import { functionValue } from "../declarations/usage.ts";
import { userConversion } from "./user-conversions.ts";

export const EXACT = 0;
const PROMOTION = 1;
export const CONVERSION = 2;
export const USER = 3;
export const ELLIPSIS = 4;

/** Within a rank, a base is worse by its distance, and these are worse than any base. */
const TO_VOID = 1000;
const TO_BOOL = 2000;

export interface Conversion {
  readonly rank: number;
  readonly penalty?: number;
  /** The reference that is bound, unless it is `this` of a function without a reference qualifier. */
  readonly reference?: PointerType;
  /** What a reference or pointer ends up referring to. */
  readonly target?: Type;
  /** For a user-defined conversion: its function, and what follows that. */
  readonly via?: FunctionSymbol;
  readonly after?: Conversion;
  readonly toList?: boolean;
  /** A prvalue; for a reference, the address. */
  apply(): Expr;
}

export interface ConversionOptions {
  /** Rules out user-defined conversions. */
  readonly standardOnly?: boolean;
  /** Lets in explicit constructors and conversion functions. */
  readonly direct?: boolean;
}

const covers = (wider: Type, narrower: Type): boolean => (narrower.qualifiers & ~wider.qualifiers) === 0;

function alike(a: Type, b: Type): boolean {
  return (
    types.mayThrow(a.unqualified) === types.mayThrow(b.unqualified) ||
    (a.kind === "array" && compatible(a.unqualified, b.unqualified))
  );
}

/** Whether one pointer's target becomes another's just by adding qualifiers, safely (C++17 7.5). */
function onlyQualifies(from: Type, to: Type, constSoFar = true): boolean {
  if (!covers(to, from) || (from.qualifiers !== to.qualifiers && !constSoFar)) return false;
  if (from.kind !== "pointer" || to.kind !== "pointer" || from.form !== to.form) return alike(from, to);
  return onlyQualifies(from.target, to.target, constSoFar && (to.qualifiers & types.CONST) !== 0);
}

export function isScopedEnum(type: Type): boolean {
  return type.kind === "integer" && type.enumeration?.scoped === true;
}

function arithmeticRank(from: Type, to: Type): Pick<Conversion, "rank" | "penalty"> | undefined {
  if (!types.isArithmetic(from) || !types.isArithmetic(to) || isScopedEnum(from)) return undefined;
  if (
    (to.kind === "integer" && to.enumeration) ||
    (from.kind === "complex" && to.kind !== "complex" && !types.isBool(to))
  )
    return undefined;
  if (from.kind === "integer" && from.enumeration) {
    const { fixed } = enumerations.get(from.enumeration)!;
    if (fixed ? to.kind === "integer" && !to.enumeration && to.name === from.name : to === promotedArgumentType(from))
      return { rank: PROMOTION };
    if (!fixed) return { rank: CONVERSION };
  }
  if (promotedArgumentType(from) === to) return { rank: PROMOTION, penalty: 1 };
  return { rank: CONVERSION, penalty: to.kind === "complex" && from.kind !== "complex" ? 1 : 0 };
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

function pointerRank(
  from: Expr,
  source: Type,
  to: PointerType,
): Pick<Conversion, "rank" | "penalty" | "target"> | undefined {
  if (isNullLiteral(from)) return { rank: CONVERSION };
  if (source.kind !== "pointer" || to.form === "nullptr") return undefined;
  const { target } = to;
  if (onlyQualifies(source.target, target)) return { rank: EXACT, penalty: 1, target };
  if (from.kind === "string" && alike(source.target, target)) return { rank: CONVERSION, penalty: TO_VOID - 1 };
  if (!covers(target, source.target)) return undefined;
  if (target.kind === "void")
    return source.target.kind === "function" ? undefined : { rank: CONVERSION, penalty: TO_VOID, target };
  const path = pathToBase(source.target, target);
  return path && { rank: CONVERSION, penalty: path.length, target };
}

/** To a type that is neither a class nor a reference. */
function standardConversion(sema: Sema, from: Expr, to: Type, direct = false): Conversion | undefined {
  const source = decayed(from.type);
  const apply = (): Expr => {
    if (source.kind === "pointer" && to.kind === "pointer" && source.target.unqualified !== to.target.unqualified)
      checkBaseAccess(sema, source.target, to.target, from.span);
    return pointerToBase(valueOf(sema, from), to) ?? convert(valueOf(sema, from), to);
  };
  if (source === to) return { rank: EXACT, apply };
  if (source === types.nullptrType && types.isBool(to) && !direct) return undefined;
  if (source.kind === "pointer" && types.isBool(to)) return { rank: CONVERSION, penalty: TO_BOOL, apply };
  const ranked = to.kind === "pointer" ? pointerRank(from, source, to) : arithmeticRank(source, to);
  return ranked && { ...ranked, apply };
}

/** The function in a set that has a type. */
function functionOfType(sema: Sema, set: FunctionSet, to: Type): FunctionSymbol | undefined {
  const inner = to.kind === "pointer" ? to.target : to;
  const type = types.mayThrow(inner.kind === "pointer" && types.isReference(to) ? inner.target : inner);
  const plain = instancesWithoutCall(sema, set).filter((symbol) => about(symbol).role === "function");
  if (type.kind !== "function") return plain.length === 1 ? plain[0] : undefined;
  const fits = (symbol: FunctionSymbol): boolean => symbol.type === type;
  return functionWithType(sema, set, type, fits) ?? (plain.length === 1 ? plain[0] : undefined);
}

function bindReference(
  sema: Sema,
  from: Expr | (Operand & { kind: "braces" }),
  reference: PointerType,
  options: ConversionOptions,
): Conversion | undefined {
  const { target, form } = reference;
  const takesRvalues =
    form === "rvalue-reference" || (target.qualifiers & (types.CONST | types.VOLATILE)) === types.CONST;
  if (from.kind === "braces") {
    const [only, other] = from.items;
    const related = only && !other && "type" in only.value && pathToBase(only.value.type, target);
    if (related) return implicitConversion(sema, only.value, reference, options);
  } else {
    const path = alike(from.type, target) ? [] : pathToBase(from.type, target);
    const categoryFits =
      from.category === "lvalue" ? form === "lvalue-reference" || target.kind === "function" : takesRvalues;
    if (path && (!covers(target, from.type) || !categoryFits)) return undefined;
    if (path && (from.category === "prvalue" || bitFieldWidth(from) === undefined)) {
      const apply = (): Expr => {
        if (path.length > 0) checkBaseAccess(sema, from.type, target, from.span);
        return convert(addressOf(toBase(temporary(sema, from), target)), types.pointerTo(target));
      };
      return { rank: path.length > 0 ? CONVERSION : EXACT, penalty: path.length, reference, target, apply };
    }
    const converted =
      from.type.kind === "record" && !options.standardOnly && userConversion(sema, from, reference, options);
    if (converted) return converted;
  }
  const copy = takesRvalues ? implicitConversion(sema, from, target.unqualified, options) : undefined;
  if (!copy) return undefined;
  const apply = (): Expr => convert(addressOf(temporary(sema, copy.apply())), types.pointerTo(target));
  return { ...copy, reference, target, after: copy.after && { ...copy.after, reference, target }, apply };
}

export function implicitConversion(
  sema: Sema,
  from: Operand,
  to: Type,
  options: ConversionOptions = {},
): Conversion | undefined {
  if (involvesUnknown(to) || ("type" in from && involvesUnknown(from.type))) {
    return { rank: EXACT, apply: () => unknownExpr(from.span, knownParts(from)) };
  }
  const ofMembers = from.kind !== "braces" && memberPointerConversion(sema, from, to.unqualified);
  if (ofMembers) return ofMembers;
  if (from.kind === "functions" && types.isReference(to) && asMemberPointer(to.target)) {
    const value = memberPointerConversion(sema, from, to.target.unqualified);
    return value && { rank: EXACT, reference: to, apply: () => addressOf(temporary(sema, value.apply())) };
  }
  if (from.kind === "functions") {
    const symbol = functionOfType(sema, from, to);
    const named = symbol && sema.withoutEvaluating(() => functionValue(sema, symbol, from.span));
    const conversion = named && implicitConversion(sema, named, to, options);
    return (
      conversion && {
        ...conversion,
        apply: () => implicitConversion(sema, functionValue(sema, symbol!, from.span), to, options)!.apply(),
      }
    );
  }
  if (types.isReference(to)) return bindReference(sema, from, to, options);
  const type = to.unqualified;
  if (from.kind === "braces") return listConversion(sema, from, type, options);
  if (type.kind !== "record" && from.type.kind !== "record")
    return standardConversion(sema, from, type, options.direct);
  if (isLaxConversion(from.type, type)) return { rank: CONVERSION, apply: () => bitCast(sema, type, from, from.span) };
  const path = pathToBase(from.type, type);
  if (path)
    return {
      rank: path.length > 0 ? CONVERSION : EXACT,
      penalty: path.length,
      apply: () => copyClass(sema, from, type),
    };
  return options.standardOnly ? undefined : userConversion(sema, from, type, options);
}

/** Positive if `a` is the better, and negative if `b` is. */
export function compareConversions(a: Conversion, b: Conversion): number {
  if (!a.toList !== !b.toList) return a.toList ? 1 : -1;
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

export function describeOperand(operand: Operand): string {
  return operand.kind === "braces"
    ? "a list in braces"
    : operand.kind === "functions"
      ? quoted(operand.name)
      : quoted(operand.type);
}

/** Copy-initializes, or with `direct` initializes directly, from one operand. */
export function convertOperand(sema: Sema, from: Operand, to: Type, options?: ConversionOptions): Expr {
  const conversion = implicitConversion(sema, from, to, options);
  if (conversion) return conversion.apply();
  const message = types.isReference(to)
    ? `${quoted(to)} cannot be bound to this ${describeOperand(from)}`
    : `${describeOperand(from)} cannot be converted to ${quoted(to.unqualified)}`;
  return sema.mistyped(from.span, message, ...knownParts(from));
}
