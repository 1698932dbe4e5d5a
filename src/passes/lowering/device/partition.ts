/** Distributes the iterations of an `scf.parallel` among gangs or threads. */
import type { ParDim } from "../../../dialects/acc/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Value } from "../../../ir/operation.ts";
import { index } from "../../../ir/types.ts";
import { GANG_DIMS } from "../dimensions.ts";
import { countOf, levelsOf, moveOps, openLoop, type Parallel } from "../loops.ts";
import type { Runtime } from "../runtime.ts";

/** One of `count` gangs or threads that share a loop, numbered from zero. */
export interface Taker {
  readonly index: Term;
  readonly count: Term;
}

/** Emits the running gang's index and the number of gangs in a dimension. */
export function gangOf(builder: Builder, runtime: Runtime, dim: ParDim): Taker {
  const [index, count] = (["__acc_gang_index", "__acc_gang_count"] as const).map((query) =>
    runtime.call(builder, query, [GANG_DIMS.indexOf(dim)]),
  );
  return { index, count };
}

/** Whether a taker gets one run of consecutive iterations, or every `count`th iteration. */
export type Share = "block" | "cyclic";

/**
 * Replaces the loop with this taker's part of it. The first `levels` levels are distributed as one, and the rest run in
 * full.
 */
export function partition(parallel: Parallel, taker: Taker, share: Share, levels: number): void {
  const builder = Builder.before(parallel);
  const math = new Integers(builder, index);
  const all = levelsOf(parallel);
  const counters = parallel.body.arguments;
  const counts = all.slice(0, levels).map((steps) => countOf(builder, steps));
  const total = counts.reduce((product, count) => math.multiply(product, count));

  // A single level keeps its own counter. Several levels are counted together from zero.
  const [origin, unit]: Term[] = levels === 1 ? [all[0].start, all[0].step] : [0, 1];
  const at = (iteration: Term): Value => math.add(origin, math.multiply(iteration, unit));
  const boundary = (position: Term): Value => {
    const even = math.divide(total, taker.count);
    return at(
      math.add(
        math.multiply(even, position),
        math.min(position, math.subtract(total, math.multiply(even, taker.count))),
      ),
    );
  };
  const steps =
    share === "block"
      ? { start: boundary(taker.index), end: boundary(math.add(taker.index, 1)), step: math.of(unit) }
      : { start: at(taker.index), end: levels === 1 ? all[0].end : total, step: math.multiply(taker.count, unit) };
  let rest = openLoop(builder, steps, levels === 1 ? counters[0] : undefined);
  for (let level = levels - 1; levels > 1 && level >= 0; level--) {
    const quotient = level > 0 ? math.divideUnsigned(rest, counts[level]) : math.of(0);
    const iteration = math.subtract(rest, math.multiply(quotient, counts[level]));
    counters[level].replaceUsesWith(math.add(all[level].start, math.multiply(iteration, all[level].step)));
    rest = quotient;
  }
  for (let level = levels; level < all.length; level++) openLoop(builder, all[level], counters[level]);
  moveOps(parallel.body, builder);
  parallel.erase();
}
