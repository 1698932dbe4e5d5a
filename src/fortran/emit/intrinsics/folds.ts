/** The loops of a reduction, over a whole array or along one dimension. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { known } from "../../../source/invariant.ts";
import type { Expr } from "../../model/index.ts";
import type { Context } from "../context.ts";
import { arrayExtents, elementsOfEntity, prepare, type Elements } from "../elements.ts";
import { load } from "../entity.ts";
import { emitIndex } from "../expressions.ts";
import { buildIf } from "../regions.ts";
import { isTrivial } from "../types.ts";
import { elementsOr } from "./arguments.ts";
import { vectorOf } from "./results.ts";
import type { Scalars } from "./scalars.ts";

type Values = readonly Value[];

/** `positions` has an index for each dimension that is being reduced. */
type Step = (element: Value, carried: Values, positions: Values) => Values;

/** The elements that go into one element of the result. */
export interface Lane {
  /** The length of the elements, if they are strings. */
  readonly length?: Value;
  /** Runs `step` on each element that the mask selects, in order. */
  fold(initial: Values, step: Step): Values;
  /**
   * Works like `fold`, for a step that combines each carried value by an OpenACC reduction operator, and so may run in
   * parallel.
   */
  accumulate(initial: Values, step: Step): Values;
}

/** The arguments of a reduction. */
export interface Reduced {
  readonly source: Elements;
  readonly dim?: Expr;
  readonly mask?: Expr;
}

export function reduced(cx: Context, [array, dim, mask]: readonly Expr[]): Reduced {
  return { source: prepare(cx, array), dim, mask };
}

/** Removes the item at a one-based position, which may be known only at run time. */
export function without(m: Scalars, position: Value, items: Values): Value[] {
  return items.slice(1).map((_, at) =>
    m.pick(
      position,
      items.map((_, gone) => items.toSpliced(gone, 1)[at]),
    ),
  );
}

/** Inserts an item at a one-based position, which may be known only at run time. */
export function inserted(m: Scalars, position: Value, items: Values, item: Value): Value[] {
  const places = [...items, item].map((_, at) => at);
  return places.map((at) =>
    m.pick(
      position,
      places.map((added) => items.toSpliced(added, 0, item)[at]),
    ),
  );
}

function conditionally(cx: Context, condition: Value | undefined, next: () => Values, carried: Values): Values {
  if (!condition) return next();
  const op = cx.builder.create(
    fir.IfOp,
    { condition },
    carried.map(({ type }) => type),
  );
  [next, () => carried].forEach((give, at) =>
    cx.builder.fill(op.regions[at], [], () => cx.builder.create(fir.ResultOp, { results: cx.scoped(give) })),
  );
  return op.results;
}

/** Emits a reduction. `compute` returns one element of the result or, without `dim`, all the elements of a vector. */
export function reduce(m: Scalars, { source, dim, mask }: Reduced, compute: (lane: Lane) => Value | Value[]): Elements {
  const { cx } = m;
  const masks = mask && elementsOr(cx, mask, cx.bool(true));
  const extents = arrayExtents(source);
  const length = source.length?.();
  const selected = (indices: Values): Value | undefined => masks && m.truth(masks(indices));
  const element = (indices: Values): Value => load(cx, source.at(indices));

  const sequential = (counts: Values, locate: (positions: Values) => Values): Lane => {
    const fold: Lane["fold"] = (initial, step) =>
      fir.buildNest(
        cx.builder,
        counts.map((count) => [1, count]),
        initial,
        (positions, carried) =>
          cx.scoped(() => {
            const indices = locate(positions);
            return conditionally(cx, selected(indices), () => step(element(indices), carried, positions), carried);
          }),
      );
    return { length, fold, accumulate: fold };
  };

  // In `kernels`, the scheduler finds the reductions in a loop that updates variables.
  const inParallel: Lane["accumulate"] = (initial, step) => {
    const totals = initial.map(({ type }) => cx.alloca(type));
    const read = (): Values => totals.map((total) => fir.load(cx.builder, total));
    const write = (values: Values): void => values.forEach((value, at) => fir.store(cx.builder, value, totals[at]));
    write(initial);
    known(cx.spread, "the loop builder of 'kernels'")(extents, false, (indices) => {
      const update = (): void => write(step(element(indices), read(), indices));
      const condition = selected(indices);
      if (condition) buildIf(cx, condition, update);
      else update();
    });
    return read();
  };

  if (!dim || extents.length === 1) {
    const lane = sequential(extents, (positions) => positions);
    const result = compute(cx.spread && !source.ordered ? { ...lane, accumulate: inParallel } : lane);
    if (!Array.isArray(result)) return elementsOfEntity(cx, result);
    return dim ? elementsOfEntity(cx, result[0]) : vectorOf(m, result);
  }
  const which = emitIndex(cx, dim);
  return {
    extents: () => without(m, which, extents),
    length: length && m.result.is(fir.CharacterType) ? () => length : undefined,
    ordered: source.ordered,
    at(rest) {
      const lane = sequential([m.pick(which, extents)], ([position]) => inserted(m, which, rest, position));
      const [result] = [compute(lane)].flat();
      return isTrivial(result.type) ? m.as(m.result, result) : result;
    },
  };
}
