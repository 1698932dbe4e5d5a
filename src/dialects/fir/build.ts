/** Short ways to build common runs of FIR ops. */
import { IntegerAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Attribute, Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { i1, i64, index } from "../../ir/types.ts";
import { boolConstant, CmpIOp, indexConstant, integerConstant } from "../arith.ts";
import { DoLoopOp, IfOp, IterWhileOp, ResultOp } from "./control.ts";
import { BoxAddrOp, BoxDimsOp } from "./descriptors.ts";
import { CoordinateOp, LoadOp, StoreOp } from "./memory.ts";
import { dataType, isBox, ref } from "./type-helpers.ts";
import { RecordType } from "./types.ts";
import { ConvertOp, InsertValueOp, UndefOp, ZeroOp } from "./values.ts";

export function convert(builder: Builder, value: Value, type: Type): Value {
  return value.type === type ? value : builder.value(ConvertOp, { value }, type);
}

export function zero(builder: Builder, type: Type): Value {
  return builder.value(ZeroOp, {}, type);
}

export function load(builder: Builder, memref: Value): Value {
  return builder.value(LoadOp, { memref });
}

export function store(builder: Builder, value: Value, memref: Value): void {
  builder.create(StoreOp, { value, memref });
}

/** Returns the `coor` that selects a part of an aggregate value. */
export function partPath(position: number): Attribute[] {
  return [IntegerAttr.get({ value: BigInt(position), type: index })];
}

/**
 * Emits a record, tuple, complex number or one-dimensional array. A part that is undefined keeps its value in `start`.
 */
export function aggregate(builder: Builder, type: Type, parts: readonly (Value | undefined)[], start?: Value): Value {
  return parts.reduce<Value>(
    (adt, val, at) => (val ? builder.value(InsertValueOp, { adt, val, coor: partPath(at) }) : adt),
    start ?? builder.value(UndefOp, {}, type),
  );
}

/** Emits the address of a member of the record at an address. */
export function memberAddress(builder: Builder, record: Value, position: number): Value {
  const { type } = dataType(record.type).cast(RecordType).members[position];
  return builder.value(CoordinateOp, { ref: record, baseType: record.type, field_indices: [position] }, ref(type));
}

export interface Dimension {
  readonly lower: Value;
  readonly extent: Value;
  readonly byteStride: Value;
}

/** Emits the bounds of one of a descriptor's dimensions, counting from zero. */
export function boxDimension(builder: Builder, box: Value, dimension: number | Value): Dimension {
  const dim = typeof dimension === "number" ? indexConstant(builder, dimension) : dimension;
  const [lower, extent, byteStride] = builder.create(BoxDimsOp, { val: box, dim }).results;
  return { lower, extent, byteStride };
}

/** Converts an address, or the one in a descriptor, to an `i64`. */
export function addressBits(builder: Builder, value: Value): Value {
  return convert(builder, isBox(value.type) ? builder.value(BoxAddrOp, { val: value }) : value, i64);
}

/** Emits a test of whether an address, or the one in a descriptor, is not null. */
export function isAllocated(builder: Builder, value: Value): Value {
  const lhs = addressBits(builder, value);
  return builder.value(CmpIOp, { predicate: "ne", lhs, rhs: integerConstant(builder, 0, i64) });
}

export function buildIf(builder: Builder, condition: Value, then: () => void, otherwise?: () => void): void {
  const { regions } = builder.create(IfOp, { condition });
  [then, otherwise].forEach((emit, at) => {
    if (!emit) return;
    builder.fill(regions[at], [], () => {
      emit();
      builder.create(ResultOp, {});
    });
  });
}

/** Emits a `fir.if` with one result, whose type is that of the value that `then` returns. */
export function choose(builder: Builder, condition: Value, then: () => Value, otherwise: (type: Type) => Value): Value {
  const op = builder.create(IfOp, { condition }, [i1]);
  builder.fill(op.regions[0], [], () => {
    const value = then();
    op.result.type = value.type;
    builder.create(ResultOp, { results: [value] });
  });
  builder.fill(op.regions[1], [], () => builder.create(ResultOp, { results: [otherwise(op.result.type)] }));
  return op.result;
}

/** The first and last values of a loop's `index` counter, and its step. */
export type Steps = readonly [first: Value | number, last: Value | number, step?: Value | number];

function rangeOf(builder: Builder, [first, last, by = 1]: Steps): Record<"lowerBound" | "upperBound" | "step", Value> {
  const [lowerBound, upperBound, step] = [first, last, by].map((each) =>
    typeof each === "number" ? indexConstant(builder, each) : convert(builder, each, index),
  );
  return { lowerBound, upperBound, step };
}

/** Emits a `fir.do_loop` that carries values from one iteration to the next. */
export function buildLoop(
  builder: Builder,
  steps: Steps,
  initArgs: readonly Value[],
  body: (counter: Value, carried: readonly Value[]) => readonly Value[] | void,
): readonly Value[] {
  const loop = builder.create(DoLoopOp, { ...rangeOf(builder, steps), initArgs });
  builder.fill(loop.regions[0], [index, ...initArgs.map(({ type }) => type)], ([counter, ...carried]) =>
    builder.create(ResultOp, { results: body(counter, carried) ?? [] }),
  );
  return loop.results;
}

/** Emits a nest of loops, with the first range innermost. `body` receives the counters in the order of the ranges. */
export function buildNest(
  builder: Builder,
  ranges: readonly Steps[],
  initArgs: readonly Value[],
  body: (counters: readonly Value[], carried: readonly Value[]) => readonly Value[] | void,
): readonly Value[] {
  const outermost = ranges.at(-1);
  if (!outermost) return body([], initArgs) ?? [];
  return buildLoop(builder, outermost, initArgs, (outer, carried) =>
    buildNest(builder, ranges.slice(0, -1), carried, (inner, values) => body([...inner, outer], values)),
  );
}

/**
 * Emits a loop that ends early once the first value that `body` returns is false. Its results are the last values that
 * `body` returned.
 */
export function buildWhile(
  builder: Builder,
  steps: Steps,
  initArgs: readonly Value[],
  body: (counter: Value, carried: readonly Value[]) => readonly Value[],
): readonly Value[] {
  const fields = { ...rangeOf(builder, steps), iterateIn: boolConstant(builder, true), initArgs };
  const loop = builder.create(IterWhileOp, fields);
  builder.fill(loop.regions[0], [index, i1, ...initArgs.map(({ type }) => type)], ([counter, , ...carried]) =>
    builder.create(ResultOp, { results: body(counter, carried) }),
  );
  return loop.results;
}
