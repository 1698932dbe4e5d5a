/** Emits lvalues, and the address arithmetic that they need. */
import * as cir from "../../dialects/cir/index.ts";
import type { Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import type { Span } from "../../source/text.ts";
import { lengthExpr } from "../model/build.ts";
import type { Expr, IndexExpr, MemberExpr, TemporaryExpr, VariableExpr } from "../model/expressions.ts";
import { sizeOf } from "../model/layout.ts";
import { isReference, isVariablySized, type Type } from "../model/types.ts";
import { isThis, keyOf } from "./acc/paths.ts";
import { bitFieldPlace, emitAddress, globalAddress, type Place } from "./access.ts";
import { emitAssignment, emitModification } from "./assignments.ts";
import { emitCall } from "./calls.ts";
import { unsupported, type FunctionEmitter } from "./function.ts";
import { initialize } from "./initializers.ts";
import { addTemporaryCleanup, emitChoice, emitResultOf } from "./sequencing.ts";

/** Emits the place of an lvalue. If the expression is a prvalue, this builds it in a temporary. */
export function emitPlace(f: FunctionEmitter, expr: Expr): Place {
  const { type } = expr;
  const bound = f.bindsPaths || f.captured.size > 0 || f.substitutes.size > 0 ? boundAddress(f, expr) : undefined;
  if (bound) return { address: bound, type };
  switch (expr.kind) {
    case "variable":
      return { address: variableAddress(f, expr), type, alignment: type.alignment };
    case "index":
      return elementPlace(f, expr);
    case "member":
      return memberPlace(f, expr);
    case "dereference":
      return {
        address: f.fit(f.value(expr.operand), f.unit.types.pointerTo(type)),
        type,
        alignment: type.alignment,
      };
    case "function":
      return { address: globalAddress(f, f.unit.exposedOp(expr.symbol), expr), type };
    case "string":
      return { address: globalAddress(f, f.unit.stringOp(expr), expr), type };
    case "temporary":
      return { address: emitTemporary(f, expr), type };
  }
  if (expr.category === "prvalue") {
    const address = f.temporary(type);
    initialize(f, address, expr);
    return { address, type };
  }
  switch (expr.kind) {
    case "real":
    case "imaginary":
    case "convert": {
      const whole = emitPlace(f, expr.operand);
      if (whole.bits) return whole;
      const offset = expr.kind === "imaginary" ? sizeOf(type) : 0;
      return { ...whole, type, address: cir.atOffset(f.at(expr), whole.address, offset, f.type(type)) };
    }
    case "assign":
      return emitAssignment(f, expr).place;
    case "modify":
      return emitModification(f, expr).place;
    case "call": {
      const reference = known(emitCall(f, expr), "the reference that a call returns");
      return { address: f.fit(reference, f.unit.types.pointerTo(type)), type };
    }
    case "conditional":
      return { address: emitChoice(f, expr, f.unit.types.pointerTo(type), (arm) => emitAddress(f, arm)), type };
    default:
      return emitResultOf(f, expr, (inner) => emitPlace(f, inner));
  }
}

/**
 * Returns the address that a compute construct has captured for an lvalue, or that a clause has bound to a member or
 * element.
 */
function boundAddress(f: FunctionEmitter, expr: Expr): Value | undefined {
  const key = expr.kind === "variable" || expr.kind === "member" || expr.kind === "index" ? keyOf(expr) : undefined;
  if (key === undefined || isThis(expr)) return undefined;
  return f.substitutes.get(key)?.() ?? f.captured.get(key) ?? (typeof key === "string" ? f.addressOf(key) : undefined);
}

/** Returns the address of a variable's own storage, even if the variable is a reference. */
export function storageOf(f: FunctionEmitter, expr: VariableExpr): Value {
  const { symbol, span } = expr;
  const bound = f.addressOf(symbol);
  if (bound) return bound;
  if (symbol.storage === "automatic" || symbol.storage === "parameter") {
    return unsupported(expr, "using a local variable here");
  }
  return globalAddress(f, f.unit.symbolOp(symbol), { type: symbol.type, span });
}

function variableAddress(f: FunctionEmitter, expr: VariableExpr): Value {
  if (!isReference(expr.symbol.type)) {
    const address = storageOf(f, expr);
    return expr.type === expr.symbol.type ? address : f.fit(address, f.unit.types.pointerTo(expr.type));
  }
  return f.builder.value(cir.LoadOp, { addr: storageOf(f, expr) });
}

/** Emits the number of values of its CIR type that make up a variable-length array, as a `size_t`. */
export function elementCount(f: FunctionEmitter, type: Type, span: Span): Value {
  let count: Value | undefined;
  for (; type.kind === "array" && isVariablySized(type); type = type.element) {
    const length = f.value(lengthExpr(type, span));
    count = count ? cir.binary(f.builder, "mul", count, length) : length;
  }
  return known(count, "the length of a variable-length array");
}

/** Emits `base + index`, where `base` points to a `type`. */
export function advance(f: FunctionEmitter, base: Value, index: Value, type: Type, span: Span): Value {
  const scale = isVariablySized(type) ? f.fit(elementCount(f, type, span), index.type) : undefined;
  const stride = scale ? cir.binary(f.builder, "mul", index, scale, true) : index;
  return f.at({ span }).value(cir.PtrStrideOp, { base, stride }, base.type);
}

export function decay(f: FunctionEmitter, array: Value, element: Type): Value {
  const pointer = f.unit.types.pointerTo(element);
  return array.type === pointer
    ? array
    : f.builder.value(cir.CastOp, { kind: "array_to_ptrdecay", src: array }, pointer);
}

function elementPlace(f: FunctionEmitter, { pointer, index, type, span }: IndexExpr): Place {
  const array = pointer.kind === "decay" ? emitPlace(f, pointer.operand) : undefined;
  const base = array ? decay(f, array.address, type) : f.value(pointer);
  const address = advance(f, base, f.value(index), type, span);
  return { address, type, alignment: array?.alignment ?? type.alignment, mayAlias: array?.mayAlias };
}

/** Emits the place of a member's own storage, even if the member is a reference. */
export function fieldPlace(f: FunctionEmitter, expr: MemberExpr): Place {
  const { field, type } = expr;
  const base = emitPlace(f, expr.base);
  const builder = f.at(expr);
  const addr = f.fit(base.address, f.unit.types.pointerTo(expr.base.type));
  if (field.bits) return bitFieldPlace(f, addr, { ...field, type }, field.bits);
  const index = f.unit.types.memberIndex(field);
  const address =
    index === undefined
      ? cir.atOffset(builder, addr, field.offset, f.type(field.type))
      : builder.value(cir.GetMemberOp, { addr, index, name: field.name ?? "" });
  const inUnion = expr.base.type.kind === "record" && expr.base.type.record.tag === "union";
  const alignment = Math.min(field.alignment, base.alignment ?? Infinity);
  return { address, type, alignment, mayAlias: base.mayAlias || inUnion };
}

function memberPlace(f: FunctionEmitter, expr: MemberExpr): Place {
  const place = fieldPlace(f, expr);
  return isReference(expr.field.type)
    ? { address: f.builder.value(cir.LoadOp, { addr: place.address }), type: expr.type }
    : place;
}

function emitTemporary(f: FunctionEmitter, expr: TemporaryExpr): Value {
  const address = f.temporary(expr.type, "ref.tmp");
  initialize(f, address, expr.value);
  if (expr.cleanup) addTemporaryCleanup(f, expr.cleanup, address);
  return address;
}
