/** Sequentially consistent accesses, for `_Atomic` and GNU's builtins. Any value is handled as an integer of its size. */
import * as cir from "../../dialects/cir/index.ts";
import type { Type as IrType } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import type { BuiltinExpr, BuiltinName, Expr } from "../model/expressions.ts";
import { sizeOf } from "../model/layout.ts";
import type { Place } from "./access.ts";
import { unsupported, type FunctionEmitter } from "./function.ts";
import { targetOf } from "./types.ts";

const ORDER = "seq_cst";

type AtomicName = Extract<BuiltinName, `atomic_${string}`>;

const fetchKinds = {
  atomic_fetch_add: "add",
  atomic_fetch_sub: "sub",
  atomic_fetch_and: "and",
  atomic_fetch_or: "or",
  atomic_fetch_xor: "xor",
  atomic_fetch_nand: "nand",
} as const;

/** Returns a place's address as a pointer to an integer of the same size. */
function bitsAt(f: FunctionEmitter, { address, type }: Place, at: Expr): Value {
  const size = sizeOf(type);
  if (![1, 2, 4, 8, 16].includes(size)) unsupported(at, `an atomic object of ${size} bytes`);
  return cir.targetOf(address.type).is(cir.IntType) ? address : f.fit(address, cir.pointerTo(cir.int(false, 8 * size)));
}

/** Reinterprets a value's bytes as another type. Padding becomes zero, so that equal values compare equal. */
function reinterpret(f: FunctionEmitter, value: Value, type: IrType): Value {
  const { builder } = f;
  const isPlain = (each: IrType): boolean => each.is(cir.IntType) || each.is(cir.PointerType) || each === cir.bool;
  if (isPlain(type) && isPlain(value.type)) return f.fit(value, type);
  const bits = type.is(cir.IntType) ? type : value.type;
  const slot = f.allocate(bits, "atomic.tmp");
  const access = (as: IrType): { addr: Value; may_alias: true } => ({
    addr: f.fit(slot, cir.pointerTo(as)),
    may_alias: true,
  });
  if (bits === type) builder.create(cir.StoreOp, { value: cir.number(builder, 0, bits), ...access(bits) });
  builder.create(cir.StoreOp, { value, ...access(value.type) });
  return builder.value(cir.LoadOp, access(type));
}

export function loadAtomic(f: FunctionEmitter, place: Place, at: Expr): Value {
  const bits = f.builder.value(cir.LoadOp, { addr: bitsAt(f, place, at), mem_order: ORDER });
  return reinterpret(f, bits, f.type(place.type));
}

export function storeAtomic(f: FunctionEmitter, place: Place, given: Value, at: Expr): void {
  const addr = bitsAt(f, place, at);
  f.builder.create(cir.StoreOp, { value: reinterpret(f, given, cir.targetOf(addr.type)), addr, mem_order: ORDER });
}

/** Stores `desired` if `ptr` holds what `slot` does, and puts what it held in `slot`. Says whether it stored. */
function compareExchange(f: FunctionEmitter, ptr: Value, slot: Value, desired: (expected: Value) => Value): Value {
  const { builder } = f;
  const expected = builder.value(cir.LoadOp, { addr: slot, may_alias: true });
  const fields = { ptr, expected, desired: reinterpret(f, desired(expected), expected.type) };
  const [old, success] = builder.create(cir.AtomicCmpXchgOp, {
    ...fields,
    succ_order: ORDER,
    fail_order: ORDER,
  }).results;
  const condition = builder.value(cir.UnaryOp, { kind: "not", input: success });
  f.fill(builder.create(cir.IfOp, { condition }).regions[0], () => {
    builder.create(cir.StoreOp, { value: old, addr: slot, may_alias: true });
  });
  return success;
}

/** Updates a place in a compare-and-exchange loop, and returns the old value. */
export function updateAtomic(f: FunctionEmitter, place: Place, compute: (old: Value) => Value, at: Expr): Value {
  const builder = f.at(at);
  const type = f.type(place.type);
  const ptr = bitsAt(f, place, at);
  const addr = f.allocate(cir.targetOf(ptr.type), "atomic.old");
  builder.create(cir.StoreOp, { value: builder.value(cir.LoadOp, { addr: ptr, mem_order: ORDER }), addr });
  const { regions } = builder.create(cir.WhileOp, {});
  builder.fill(regions[0], [], () => {
    const input = compareExchange(f, ptr, addr, (old) => compute(reinterpret(f, old, type)));
    builder.create(cir.ConditionOp, { condition: builder.value(cir.UnaryOp, { kind: "not", input }) });
  });
  f.fill(regions[1], () => {});
  return reinterpret(f, builder.value(cir.LoadOp, { addr }), type);
}

export function emitAtomicBuiltin(
  f: FunctionEmitter,
  name: AtomicName,
  expr: BuiltinExpr,
  values: readonly Value[],
): Value | undefined {
  const { builder } = f;
  if (name === "atomic_fence") return void builder.create(cir.AtomicFenceOp, { ordering: ORDER });
  const place = { address: values[0], type: targetOf(expr.arguments[0].type) };
  if (name === "atomic_load") return loadAtomic(f, place, expr);
  if (name === "atomic_store") return void storeAtomic(f, place, values[1], expr);
  const ptr = bitsAt(f, place, expr);
  if (name === "atomic_compare_exchange") {
    return f.fit(
      compareExchange(f, ptr, f.fit(values[1], ptr.type), () => values[2]),
      f.type(expr.type),
    );
  }
  const type = f.type(place.type);
  const binop = name === "atomic_exchange" ? undefined : fetchKinds[name];
  if (binop && cir.floatFormat(type)) {
    if (binop !== "add" && binop !== "sub") unsupported(expr, `an atomic '${binop}' of a floating-point object`);
    return updateAtomic(f, place, (old) => cir.binary(builder, binop, old, values[1]), expr);
  }
  const fields = { ptr, val: reinterpret(f, values[1], cir.targetOf(ptr.type)), mem_order: ORDER } as const;
  const old = binop ? builder.value(cir.AtomicFetchOp, { ...fields, binop }) : builder.value(cir.AtomicXchgOp, fields);
  return reinterpret(f, old, type);
}
