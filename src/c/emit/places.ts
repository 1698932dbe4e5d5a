/** Emits lvalues, and reads and writes them. */
import * as cir from "../../dialects/cir/index.ts";
import type { InitialOf } from "../../ir/definition.ts";
import { nameOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import type { Type as IrType } from "../../ir/entity.ts";
import type { Span } from "../../source/text.ts";
import { lengthExpr } from "../model/build.ts";
import type { Expr, IndexExpr, MemberExpr, TemporaryExpr, VariableExpr } from "../model/expressions.ts";
import { alignOf, sizeOf } from "../model/layout.ts";
import { ATOMIC, isReference, isVariablySized, VOLATILE, type Field, type Type } from "../model/types.ts";
import { isThis, keyOf } from "./acc/paths.ts";
import { loadAtomic, storeAtomic } from "./atomics.ts";
import { emitCall } from "./calls.ts";
import { unsupported, type FunctionEmitter } from "./function.ts";
import { emitAssignment, emitModification } from "./assignments.ts";
import { initialize } from "./initializers.ts";
import { addTemporaryCleanup, emitChoice, emitThrough } from "./sequencing.ts";
import { bytesSpanned } from "./types.ts";
import { emitValue } from "./values.ts";

export interface Place {
  readonly address: Value;
  readonly type: Type;
  /** Set if the address may be less aligned than the type. */
  readonly alignment?: number;
  /** Whether it is within a union, whose memory may be read as any of its members. */
  readonly mayAlias?: boolean;
  readonly bits?: cir.BitField;
}

export function emitAddress(f: FunctionEmitter, expr: Expr): Value {
  const { address, bits } = emitPlace(f, expr);
  return bits ? unsupported(expr, "the address of a bit-field") : address;
}

/** Also puts a prvalue in memory. */
export function emitPlace(f: FunctionEmitter, expr: Expr): Place {
  const { type } = expr;
  const known = f.bindsPaths || f.captured.size > 0 || f.substitutes.size > 0 ? boundAddress(f, expr) : undefined;
  if (known) return { address: known, type };
  switch (expr.kind) {
    case "variable":
      return { address: variableAddress(f, expr), type, alignment: type.alignment };
    case "index":
      return elementPlace(f, expr);
    case "member":
      return memberPlace(f, expr);
    case "dereference":
      return {
        address: f.fit(emitValue(f, expr.operand), f.unit.types.pointerTo(type)),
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
    case "call":
      return { address: f.fit(emitCall(f, expr)!, f.unit.types.pointerTo(type)), type };
    case "conditional":
      return { address: emitChoice(f, expr, f.unit.types.pointerTo(type), (arm) => emitAddress(f, arm))!, type };
    default:
      return emitThrough(f, expr, (inner) => emitPlace(f, inner));
  }
}

/** The address that a compute construct has captured for something, or that a clause has given a member or element. */
function boundAddress(f: FunctionEmitter, expr: Expr): Value | undefined {
  const key = expr.kind === "variable" || expr.kind === "member" || expr.kind === "index" ? keyOf(expr) : undefined;
  if (key === undefined || isThis(expr)) return undefined;
  return f.substitutes.get(key)?.() ?? f.captured.get(key) ?? (typeof key === "string" ? f.addressOf(key) : undefined);
}

export function globalAddress(f: FunctionEmitter, op: Operation, { type, span }: Pick<Expr, "type" | "span">): Value {
  const own = (op.fields.sym_type ?? op.fields.function_type) as IrType;
  const fields = { name: nameOf(op)!, tls: op.fields.tls === true };
  return f.fit(f.at({ span }).value(cir.GetGlobalOp, fields, cir.pointerTo(own)), f.unit.types.pointerTo(type));
}

/** The variable's own storage, even if it is a reference. */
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

/** How many values of its CIR type make up a variable-length array, as a `size_t`. */
export function elementCount(f: FunctionEmitter, type: Type, span: Span): Value {
  let count: Value | undefined;
  for (; type.kind === "array" && isVariablySized(type); type = type.element) {
    const length = emitValue(f, lengthExpr(type, span));
    count = count ? cir.binary(f.builder, "mul", count, length) : length;
  }
  return count!;
}

/** `base + index`, where `base` points to a `type`. */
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
  const base = array ? decay(f, array.address, type) : emitValue(f, pointer);
  const address = advance(f, base, emitValue(f, index), type, span);
  return { address, type, alignment: array?.alignment ?? type.alignment, mayAlias: array?.mayAlias };
}

export function bitFieldPlace(
  f: FunctionEmitter,
  record: Value,
  { offset, bits, type, name }: Pick<Field, "offset" | "bits" | "type"> & { name?: string },
): Place {
  const storage = cir.int(false, 8 * bytesSpanned(bits!));
  const signed = type.kind === "integer" && type.signed;
  const info = { name: name ?? "init", storage, size: bits!.width, offset: bits!.start, signed };
  return { address: cir.atOffset(f.builder, record, offset, storage), type, bits: info };
}

/** The member's own storage, even if it is a reference. */
export function fieldPlace(f: FunctionEmitter, expr: MemberExpr): Place {
  const { field, type } = expr;
  const base = emitPlace(f, expr.base);
  const builder = f.at(expr);
  const addr = f.fit(base.address, f.unit.types.pointerTo(expr.base.type));
  if (field.bits) return bitFieldPlace(f, addr, { ...field, type });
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

function accessTo({ address, type, alignment, mayAlias }: Place): InitialOf<typeof cir.LoadOp> {
  return {
    addr: address,
    is_volatile: (type.qualifiers & VOLATILE) !== 0,
    alignment: alignment !== undefined && alignment < alignOf(type.unqualified) ? alignment : undefined,
    may_alias: mayAlias,
  };
}

export function load(f: FunctionEmitter, place: Place, at: Expr): Value {
  const builder = f.at(at);
  if (place.type.qualifiers & ATOMIC) return loadAtomic(f, place, at);
  if (!place.bits) return builder.value(cir.LoadOp, accessTo(place));
  const { addr, is_volatile } = accessTo(place);
  return builder.value(cir.GetBitfieldOp, { addr, is_volatile, bitfield_info: place.bits }, f.type(place.type));
}

/** Gives the value that the place then has. */
export function store(f: FunctionEmitter, place: Place, given: Value, at: Expr): Value {
  const builder = f.at(at);
  const { addr, is_volatile, alignment, may_alias } = accessTo(place);
  if (place.bits) {
    return builder.value(cir.SetBitfieldOp, { addr, is_volatile, src: given, bitfield_info: place.bits }, given.type);
  }
  const value = f.fit(given, cir.targetOf(addr.type));
  if (place.type.qualifiers & ATOMIC) storeAtomic(f, place, value, at);
  else builder.create(cir.StoreOp, { value, addr, is_volatile, alignment, may_alias });
  return value;
}
