/** Creates the most common expressions. These functions do not check their operands. */
import type { Span } from "../../source/text.ts";
import type { ArithmeticOperator, BuiltinName, Expr, HeldExpr, IntegerExpr, UnknownExpr } from "./expressions.ts";
import { sizeOf } from "./layout.ts";
import type { FunctionSymbol, Variable } from "./symbols.ts";
import {
  boolType,
  isBool,
  isVariablySized,
  pointerTo,
  referent,
  sizeType,
  unknownType,
  type IntegerType,
  type Type,
} from "./types.ts";

/** Brings a value into a type's range, as a conversion does. */
export function wrapInteger(value: bigint, type: IntegerType): bigint {
  if (type.name === "bool") return value === 0n ? 0n : 1n;
  if (value >= 0n && value < 128n) return value;
  return type.signed ? BigInt.asIntN(8 * type.size, value) : BigInt.asUintN(8 * type.size, value);
}

export function integerExpr(value: bigint | number, type: Type, span: Span): IntegerExpr {
  return { kind: "integer", type, category: "prvalue", span, value: BigInt(value) };
}

export function boolExpr(value: boolean, span: Span): IntegerExpr {
  return integerExpr(value ? 1n : 0n, boolType, span);
}

export function variableExpr(symbol: Variable, span: Span): Expr {
  return { kind: "variable", type: referent(symbol.type), category: "lvalue", span, symbol };
}

export function functionExpr(symbol: FunctionSymbol, span: Span): Expr {
  return { kind: "function", type: symbol.type, category: "lvalue", span, symbol };
}

export function load(operand: Expr): Expr {
  return { kind: "load", type: operand.type.unqualified, category: "prvalue", span: operand.span, operand };
}

export function addressOf(operand: Expr, span = operand.span): Expr {
  return { kind: "address", type: pointerTo(operand.type), category: "prvalue", span, operand };
}

export function dereference(operand: Expr, span = operand.span): Expr {
  const type = operand.type.kind === "pointer" ? operand.type.target : unknownType;
  return { kind: "dereference", type, category: "lvalue", span, operand };
}

/** Converts a scalar prvalue implicitly. Returns the operand itself if it has the type already. */
export function convert(operand: Expr, to: Type): Expr {
  const type = to.unqualified;
  if (operand.type === type) return operand;
  if (operand.kind === "integer" && type.kind === "integer") {
    return integerExpr(wrapInteger(operand.value, type), type, operand.span);
  }
  // C's comparisons are widened to int, and most are then tested.
  const widenedBool = operand.kind === "convert" && operand.operand.type === boolType;
  if (widenedBool && isBool(type) && !operand.explicit) return convert(operand.operand, type);
  return { kind: "convert", type, category: "prvalue", span: operand.span, operand, explicit: false };
}

export function builtinExpr(name: BuiltinName, type: Type, given: readonly Expr[], span: Span): Expr {
  return { kind: "builtin", type, category: "prvalue", span, name, arguments: given };
}

function binaryExpr(operator: ArithmeticOperator, left: Expr, right: Expr, span = left.span): Expr {
  return { kind: "binary", type: left.type, category: "prvalue", span, operator, left, right };
}

export function heldExpr(type: Type, span: Span): HeldExpr {
  return { kind: "held", type: type.unqualified, category: "prvalue", span };
}

export function unknownExpr(span: Span, parts: readonly Expr[] = []): UnknownExpr {
  return { kind: "unknown", type: unknownType, category: "lvalue", span, parts };
}

/** Returns the number of elements in a complete array, as a `size_t`. */
export function lengthExpr(type: Type & { kind: "array" }, span: Span): Expr {
  return type.extent ? load(variableExpr(type.extent, span)) : integerExpr(type.length ?? 0, sizeType, span);
}

/** Returns the size of any complete type, as a `size_t`. */
export function sizeExpr(type: Type, span: Span): Expr {
  if (type.kind !== "array" || !isVariablySized(type)) return integerExpr(sizeOf(type), sizeType, span);
  return binaryExpr("*", lengthExpr(type, span), sizeExpr(type.element, span));
}
