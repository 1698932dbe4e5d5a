/** Turns an `acc.loop` into `scf` loops. */
import * as acc from "../../dialects/acc/index.ts";
import { rangesOf, tripCount, valueAt, type Range } from "../../dialects/acc/trip-count.ts";
import * as arith from "../../dialects/arith.ts";
import { Integers } from "../../dialects/integers.ts";
import * as scf from "../../dialects/scf.ts";
import { unit } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Block, Operation, Value } from "../../ir/operation.ts";
import { i32, i64, index, widthOf } from "../../ir/types.ts";
import { inlineRegion, outermostOpsWithin } from "../rewrite.ts";

export type Loop = OpOf<typeof acc.LoopOp>;
export type Parallel = OpOf<typeof scf.ParallelOp>;

/** This attribute marks an `scf.for` whose carried value is its counter as an `i32`. */
export const CARRIES_COUNTER = "acc.carries_counter";

/** A range of `index` values. The step is positive, and the end is exclusive. */
export interface Steps {
  readonly start: Value;
  readonly end: Value;
  readonly step: Value;
}

/** Returns the outermost loops within an op. */
export function loopsIn(outer: Operation): Loop[] {
  return outermostOpsWithin(outer, (op) => op.is(acc.LoopOp)).map((op) => op.cast(acc.LoopOp));
}

/** A gang's stride is the step times the number of gangs and threads, which must not overflow. */
const LARGEST_OWN_STEP = 1024n;

/**
 * Whether a loop clearly ascends, from a start and by a step that are small enough for an `index` to follow its
 * counter.
 */
function keepsCounter({ lower, step }: Range): boolean {
  const isSmall = widthOf(lower.type) <= 32 || BigInt.asIntN(32, lower.constant ?? 2n ** 32n) === lower.constant;
  const size = step.constant ?? 0n;
  return isSmall && widthOf(lower.type) <= 64 && size > 0n && size <= LARGEST_OWN_STEP;
}

function isNormal({ lower, step }: Range): boolean {
  return lower.constant === 0n && step.constant === 1n;
}

/** Emits the range of one level. A loop that does not keep its own counter counts iterations from zero. */
function stepsOf(builder: Builder, range: Range, keeps: boolean): Steps {
  const math = new Integers(builder, index);
  if (!keeps) return { start: math.of(0), step: math.of(1), end: math.of(tripCount(builder, range)) };
  return {
    start: math.of(range.lower),
    // An end far below the start would make their distance overflow.
    end: math.add(
      range.upper.type !== i64 ? range.upper : math.max(range.upper, math.subtract(range.lower, 1)),
      Number(range.inclusive),
    ),
    step: math.of(range.step),
  };
}

/**
 * Replaces a counted loop with an `scf.parallel` over its first `collapsed` levels, and `scf.for` loops over the rest.
 * If it `normalizes`, as upstream does, every level starts at zero and has a step of one.
 */
export function toParallel(loop: Loop, collapsed: number, normalizes = false): Parallel {
  const keeps = (range: Range): boolean => keepsCounter(range) && (!normalizes || isNormal(range));
  const builder = Builder.before(loop);
  const ranges = rangesOf(loop);
  const steps = ranges.map((range) => stepsOf(builder, range, keeps(range)));
  const counters: Value[] = [];
  const nest = [steps.slice(0, collapsed), steps.slice(collapsed)].filter((part) => part.length > 0);
  const [outer, inner] = nest.map((part) => {
    const [lowerBound, upperBound, step] = (["start", "end", "step"] as const).map((key) =>
      part.map((each) => each[key]),
    );
    const parallel = builder.create(scf.ParallelOp, { lowerBound, upperBound, step }, []);
    builder.fill(
      parallel.regions[0],
      lowerBound.map(() => index),
      (values) => {
        counters.push(...values);
        builder.create(scf.ReduceOp, {});
      },
    );
    builder.moveTo(parallel.body, parallel.body.last);
    return parallel;
  });
  loop.body.arguments.splice(0).forEach((induction, level) => {
    const range = ranges[level];
    const counter = counters[level];
    induction.replaceUsesWith(
      keeps(range) ? arith.castInteger(builder, counter, induction.type) : valueAt(builder, range, counter),
    );
  });
  builder.insert(loop);
  inlineRegion(loop);
  if (inner) serialize(inner);
  return outer;
}

export function levelsOf({ fields }: Parallel): Steps[] {
  return fields.step.map((step, level) => ({ start: fields.lowerBound[level], end: fields.upperBound[level], step }));
}

/** Emits the number of iterations of one level, as an `index`. */
export function countOf(builder: Builder, { start, end, step }: Steps): Value {
  const math = new Integers(builder, index);
  return math.divideUp(math.max(math.subtract(end, start), 0), step);
}

/**
 * Creates an `scf.for` whose counter replaces `counter`, and leaves the builder inside it. If the program's own loop
 * variable is an `i32`, the loop carries that too, so that LLVM knows that it does not overflow.
 */
export function openLoop(builder: Builder, { start, end, step }: Steps, counter?: Value): Value {
  const narrowed = counter?.users.filter((user) => user.is(arith.IndexCastOp) && user.result.type === i32) ?? [];
  const narrow = new Integers(builder, i32);
  const [first, stride] = narrowed.length > 0 ? [narrow.of(start), narrow.of(step)] : [];
  const loop = builder.create(scf.ForOp, { lowerBound: start, upperBound: end, step, initArgs: first && [first] });
  builder.fill(loop.regions[0], first ? [index, i32] : [index], ([wide, carried]) => {
    for (const cast of narrowed) cast.replaceWith([carried]);
    counter?.replaceUsesWith(wide);
    const results = stride && [builder.value(arith.AddIOp, { lhs: carried, rhs: stride, overflowFlags: ["nsw"] })];
    builder.create(scf.YieldOp, { results });
  });
  if (first) loop.setAttribute(CARRIES_COUNTER, unit);
  builder.moveTo(loop.body, loop.body.first);
  return loop.body.arguments[0];
}

/** Moves all of a block's ops, except for its terminator, to the builder's position. */
export function moveOps(block: Block, builder: Builder): void {
  for (const op of block.ops) if (op !== block.terminator) builder.insert(op);
}

/** Replaces an `scf.parallel` with `scf.for` loops, and returns them. */
export function serialize(parallel: Parallel): Operation[] {
  const builder = Builder.before(parallel);
  const counters = levelsOf(parallel).map((steps, level) => openLoop(builder, steps, parallel.body.arguments[level]));
  moveOps(parallel.body, builder);
  parallel.erase();
  return counters.flatMap(({ block }) => block?.region?.owner ?? []);
}

/** Replaces an `acc.loop` with sequential code. Its clauses must already have been lowered. */
export function toSequential(loop: Loop): void {
  if (loop.fields.step.length === 0) inlineRegion(loop);
  else serialize(toParallel(loop, loop.fields.step.length));
}
