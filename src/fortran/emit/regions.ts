/** Structured conditionals and loops. Each region is `scoped`, so its clean-ups stay inside it. */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Region, Value } from "../../ir/operation.ts";
import { index } from "../../ir/types.ts";
import type { Context } from "./context.ts";

function fillRegion(
  cx: Context,
  region: Region,
  types: readonly Type[],
  emit: (values: readonly Value[]) => readonly Value[],
): void {
  cx.builder.fill(region, types, (values) =>
    cx.builder.create(fir.ResultOp, { results: cx.scoped(() => emit(values)) }),
  );
}

function withoutResults(emit: () => void): () => readonly Value[] {
  return () => {
    emit();
    return [];
  };
}

export function buildIf(cx: Context, condition: Value, then: () => void, otherwise?: () => void): void {
  const { regions } = cx.builder.create(fir.IfOp, { condition });
  fillRegion(cx, regions[0], [], withoutResults(then));
  if (otherwise) fillRegion(cx, regions[1], [], withoutResults(otherwise));
}

/** Emits a conditional that yields the value of one of two computations. */
export function choose(cx: Context, condition: Value, type: Type, then: () => Value, otherwise: () => Value): Value {
  const op = cx.builder.create(fir.IfOp, { condition }, [type]);
  fillRegion(cx, op.regions[0], [], () => [then()]);
  fillRegion(cx, op.regions[1], [], () => [otherwise()]);
  return op.result;
}

/** The values all have the type `index`, and the upper bound is included. */
export interface Range {
  readonly lower: Value;
  readonly upper: Value;
  readonly step?: Value;
  /** Whether the iterations are independent. */
  readonly unordered?: boolean;
}

/** Emits a loop that carries values from each iteration to the next, and returns the last. */
export function buildFold(
  cx: Context,
  { lower, upper, step = cx.index(1), unordered }: Range,
  initial: readonly Value[],
  body: (counter: Value, carried: readonly Value[]) => readonly Value[],
): readonly Value[] {
  const op = cx.builder.create(fir.DoLoopOp, {
    lowerBound: lower,
    upperBound: upper,
    step,
    unordered,
    initArgs: initial,
  });
  const types = [index, ...initial.map(({ type }) => type)];
  fillRegion(cx, op.regions[0], types, ([counter, ...carried]) => body(counter, carried));
  return op.results;
}

export function buildLoop(cx: Context, range: Range, body: (counter: Value) => void): void {
  buildFold(cx, range, [], (counter) => {
    body(counter);
    return [];
  });
}

/** Visits the one-based indices of an array, in array element order unless `unordered`. */
export function forEachIndex(
  cx: Context,
  extents: readonly Value[],
  body: (indices: readonly Value[]) => void,
  unordered = false,
): void {
  const nest = (outer: readonly Value[]): void => {
    const upper = extents[extents.length - outer.length - 1];
    if (upper) buildLoop(cx, { lower: cx.index(1), upper, unordered }, (counter) => nest([counter, ...outer]));
    else body(outer);
  };
  nest([]);
}
