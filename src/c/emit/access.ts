/** Places, which are the results of lvalues, and the loads and stores that access them. */
import * as cir from "../../dialects/cir/index.ts";
import type { InitialOf } from "../../ir/definition.ts";
import { definedName } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import type { Expr } from "../model/expressions.ts";
import { alignOf } from "../model/layout.ts";
import { ATOMIC, VOLATILE, type Field, type Type } from "../model/types.ts";
import { loadAtomic, storeAtomic } from "./atomics.ts";
import { unsupported, type FunctionEmitter } from "./function.ts";
import { bytesSpanned } from "./types.ts";

export interface Place {
  readonly address: Value;
  readonly type: Type;
  /** The address's alignment, if it may be less than the type's. */
  readonly alignment?: number;
  /** Whether the place is within a union, whose memory may be read as any of its members. */
  readonly mayAlias?: boolean;
  readonly bits?: cir.BitField;
}

export function emitAddress(f: FunctionEmitter, expr: Expr): Value {
  const { address, bits } = f.place(expr);
  return bits ? unsupported(expr, "the address of a bit-field") : address;
}

export function globalAddress(f: FunctionEmitter, op: Operation, { type, span }: Pick<Expr, "type" | "span">): Value {
  const own = op.is(cir.GlobalOp) ? op.fields.sym_type : op.cast(cir.FuncOp).fields.function_type;
  const fields = { name: definedName(op), tls: op.is(cir.GlobalOp) && op.fields.tls === true };
  return f.fit(f.at({ span }).value(cir.GetGlobalOp, fields, cir.pointerTo(own)), f.unit.types.pointerTo(type));
}

export function bitFieldPlace(
  f: FunctionEmitter,
  record: Value,
  { offset, type, name }: Pick<Field, "offset" | "type"> & { name?: string },
  bits: NonNullable<Field["bits"]>,
): Place {
  const storage = cir.int(false, 8 * bytesSpanned(bits));
  const signed = type.kind === "integer" && type.signed;
  const info = { name: name ?? "init", storage, size: bits.width, offset: bits.start, signed };
  return { address: cir.atOffset(f.builder, record, offset, storage), type, bits: info };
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

/** Stores a value in a place, and returns the value that the place then has. */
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
