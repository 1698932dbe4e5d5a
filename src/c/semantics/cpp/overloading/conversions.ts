/** Finds implicit conversion sequences (C++17 16.3.3). A conversion can be ranked without being applied. */
import { addressOf, convert, unknownExpr } from "../../../model/build.ts";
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
import { pointerToBase, toBase } from "../classes/bases.ts";
import { asMemberPointer } from "../classes/member-pointer-types.ts";
import { decayed } from "../expressions/objects.ts";
import { about, aboutEnumeration, pathToBase } from "../entities.ts";
import { memberPointerConversion } from "../classes/member-pointers.ts";
import { temporary } from "../expressions/temporaries.ts";
import { functionValue } from "../declarations/usage.ts";
import {
  CONVERSION,
  covers,
  describeOperand,
  EXACT,
  isNullLiteral,
  PROMOTION,
  TO_BOOL,
  TO_VOID,
  type Conversion,
  type ConversionOptions,
} from "./ranks.ts";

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
    const { fixed } = aboutEnumeration(from.enumeration);
    if (fixed ? to.kind === "integer" && !to.enumeration && to.name === from.name : to === promotedArgumentType(from))
      return { rank: PROMOTION };
    if (!fixed) return { rank: CONVERSION };
  }
  if (promotedArgumentType(from) === to) return { rank: PROMOTION, penalty: 1 };
  return { rank: CONVERSION, penalty: to.kind === "complex" && from.kind !== "complex" ? 1 : 0 };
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

/** Finds the standard conversion to a type that is neither a class nor a reference. */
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

/** Chooses the function in an overload set that suits a target type. */
function functionOfType(sema: Sema, set: FunctionSet, to: Type): FunctionSymbol | undefined {
  const inner = to.kind === "pointer" ? to.target : to;
  const type = types.mayThrow(inner.kind === "pointer" && types.isReference(to) ? inner.target : inner);
  const plain = sema.cppRecursion.instancesWithoutCall(sema, set).filter((symbol) => about(symbol).role === "function");
  if (type.kind !== "function") return plain.length === 1 ? plain[0] : undefined;
  const fits = (symbol: FunctionSymbol): boolean => symbol.type === type;
  return sema.cppRecursion.functionWithType(sema, set, type, fits) ?? (plain.length === 1 ? plain[0] : undefined);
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
      from.type.kind === "record" &&
      !options.standardOnly &&
      sema.cppRecursion.userConversion(sema, from, reference, options);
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
    if (!symbol) return undefined;
    const value = (): Expr => functionValue(sema, symbol, from.span);
    // The function is used only if the conversion is applied.
    const conversion = implicitConversion(sema, sema.withoutEvaluating(value), to, options);
    return conversion && { ...conversion, apply: () => convertOperand(sema, value(), to, options) };
  }
  if (types.isReference(to)) return bindReference(sema, from, to, options);
  const type = to.unqualified;
  if (from.kind === "braces") return sema.cppRecursion.listConversion(sema, from, type, options);
  if (type.kind !== "record" && from.type.kind !== "record")
    return standardConversion(sema, from, type, options.direct);
  if (isLaxConversion(from.type, type)) return { rank: CONVERSION, apply: () => bitCast(sema, type, from, from.span) };
  const path = pathToBase(from.type, type);
  if (path)
    return {
      rank: path.length > 0 ? CONVERSION : EXACT,
      penalty: path.length,
      apply: () => sema.cppRecursion.copyClass(sema, from, type),
    };
  return options.standardOnly ? undefined : sema.cppRecursion.userConversion(sema, from, type, options);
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
