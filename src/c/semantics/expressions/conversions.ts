/** Loads values, and converts them as assignments, conditions and casts do. */
import type { Span } from "../../../source/text.ts";
import { addressOf, convert, load, unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import * as types from "../../model/types.ts";
import { isArithmetic, isBool, isScalar, type Type } from "../../model/types.ts";
import { integerValue } from "../constants/evaluate.ts";
import { compatible } from "../declarations/compatibility.ts";
import { involvesUnknown, quoted, type Sema } from "../sema.ts";
import { promote } from "./arithmetic.ts";
import { asExpression, type Operand } from "./operands.ts";

/** Materializes a prvalue in a temporary object. Returns a glvalue unchanged. */
export function materialize(value: Expr): Expr {
  if (value.category !== "prvalue") return value;
  if (value.kind === "member") return { ...value, base: materialize(value.base), category: "lvalue" };
  return { kind: "temporary", type: value.type, category: "lvalue", span: value.span, value };
}

/** Converts an expression to a prvalue. An array or a function decays to a pointer, and any other lvalue is loaded. */
export function valueOf(sema: Sema, expr: Expr): Expr {
  const { type, span } = expr;
  if (expr.kind === "section") return sema.mistyped(span, "a section cannot be part of an expression", expr);
  const known = sema.cpp && (expr.kind === "variable" ? sema.cpp.foldedConstant(sema, expr.symbol) : undefined);
  if (known) return { ...known, span };
  if (expr.kind === "conditional" && expr.category !== "prvalue" && isScalar(type)) {
    // Each arm is read on its own, since a constant one may have no definition to take the address of.
    const [then, otherwise] = [expr.then, expr.otherwise].map((arm) =>
      valueOf(sema, arm.kind === "convert" && arm.operand.type.unqualified === type.unqualified ? arm.operand : arm),
    );
    return { ...expr, type: type.unqualified, category: "prvalue", then, otherwise };
  }
  const scalar = sema.cpp && type.kind === "record" && sema.cpp.scalarOf(sema, expr);
  if (scalar) return valueOf(sema, scalar);
  if (type.kind === "array") {
    return {
      kind: "decay",
      type: types.pointerTo(type.element),
      category: "prvalue",
      span,
      operand: materialize(expr),
    };
  }
  if (expr.category === "prvalue" || type.kind === "unknown") return expr;
  if (type.kind === "function") return expr.kind === "dereference" ? expr.operand : addressOf(expr);
  if (type.kind === "void") return discarded(expr);
  if (type.kind === "record" && !types.isComplete(type)) {
    return sema.incomplete ? unknownExpr(span, [expr]) : sema.mistyped(span, `${quoted(type)} is incomplete`, expr);
  }
  return load(expr);
}

/** Discards an expression's value. A volatile scalar is still loaded. */
export function discarded(expr: Expr): Expr {
  const reads = expr.type.qualifiers & types.VOLATILE && isScalar(expr.type);
  const operand =
    reads && expr.kind !== "assign" && expr.kind !== "modify" && expr.category !== "prvalue" ? load(expr) : expr;
  return { kind: "convert", type: types.voidType, category: "prvalue", span: expr.span, operand, explicit: false };
}

export function isNullPointerConstant(sema: Sema, value: Expr): boolean {
  if (value.type === types.nullptrType) return true;
  if (value.type === types.voidPointerType && value.kind === "convert") value = value.operand;
  return value.type.kind === "integer" && integerValue(sema, value) === 0n;
}

/** Converts an expression to `bool`, as a condition does. */
export function truthOf(sema: Sema, expr: Expr): Expr {
  if (sema.cpp && expr.type.kind === "record")
    return sema.cpp.convertOperand(sema, expr, types.boolType, { direct: true });
  const value = valueOf(sema, expr);
  if (isScalar(value.type)) return convert(value, types.boolType);
  return sema.mistyped(value.span, `${quoted(value.type)} cannot be used as a condition`, value);
}

/** Applies the default argument promotions to an argument that has no parameter. */
export function promoteArgument(sema: Sema, expr: Expr): Expr {
  const value = valueOf(sema, expr);
  if (value.type.kind === "record" && value.type.record.indirect && !sema.frame.unevaluated)
    return sema.mistyped(value.span, `${quoted(value.type)} cannot be passed through '...'`, value);
  if (value.type.kind === "void") return sema.mistyped(value.span, "an argument cannot be 'void'", value);
  if (value.type === types.floatType) return convert(value, types.doubleType);
  return value.type.kind === "integer" ? promote(value) : value;
}

function warnOfPointers(sema: Sema, from: types.PointerType, to: types.PointerType, span: Span): void {
  const [source, target] = [from.target.unqualified, to.target.unqualified];
  if (source.kind === "void" || target.kind === "void" || compatible(source, target)) return;
  if (source.kind === "integer" && target.kind === "integer" && source.rank === target.rank) return;
  sema.extension(span, `${quoted(from)} is converted to ${quoted(to)} without a cast`, "incompatible-pointer-types");
}

/** Converts as assignment does (C17 6.5.16.1). What GCC only warns of is a warning here. */
export function convertImplicitly(sema: Sema, source: Operand, target: Type): Expr {
  if (sema.cpp) return sema.cpp.convertOperand(sema, source, target);
  const value = valueOf(sema, asExpression(sema, source));
  const { type: from, span } = value;
  const to = target.unqualified;
  if (from === to) return value;
  if (sema.vectors.isLaxConversion(from, to)) return sema.vectors.bitCast(sema, to, value, span);
  if (isArithmetic(from) && isArithmetic(to)) return convert(value, to);
  if (from.kind === "pointer" && to.kind === "pointer") {
    warnOfPointers(sema, from, to, span);
    return convert(value, to);
  }
  if ((from.kind === "pointer" && to.kind === "integer") || (from.kind === "integer" && to.kind === "pointer")) {
    const natural = isBool(to) || (to.kind === "pointer" && isNullPointerConstant(sema, value));
    if (!natural && !involvesUnknown(to))
      sema.extension(span, `${quoted(from)} is converted to ${quoted(to)} without a cast`, "int-conversion");
    return convert(value, to);
  }
  if (involvesUnknown(to)) return unknownExpr(span, [value]);
  return sema.mistyped(span, `${quoted(from)} cannot be converted to ${quoted(to)}`, value);
}

/** Converts as a C cast does. */
export function convertExplicitly(sema: Sema, expr: Expr, target: Type, span: Span): Expr {
  const type = target.unqualified;
  if (type.kind === "void") return { ...discarded(expr), span };
  const operand = valueOf(sema, expr);
  const from = operand.type;
  if (type.kind === "unknown") return unknownExpr(span, [operand]);
  if (from === type && !isScalar(type)) return operand;
  if (sema.vectors.isVectorCast(from, type)) return sema.vectors.bitCast(sema, type, operand, span);
  const pointerAndReal =
    [from, type].some((one) => one.kind === "pointer") &&
    [from, type].some((one) => one.kind === "float" || one.kind === "complex");
  if (isScalar(type) && (from.kind === "unknown" || (isScalar(from) && !pointerAndReal))) {
    if (operand.kind === "integer" && type.kind === "integer") return { ...convert(operand, type), span };
    return { kind: "convert", type, category: "prvalue", span, operand, explicit: true };
  }
  const isUnion = type.kind === "record" && type.record.tag === "union";
  if (isUnion && type.record.fields.some((field) => !field.bits && compatible(field.type.unqualified, from))) {
    return { kind: "aggregate", type, category: "prvalue", span, elements: [{ offset: 0, value: operand }] };
  }
  return sema.mistyped(span, `${quoted(from)} cannot be cast to ${quoted(type)}`, operand);
}
