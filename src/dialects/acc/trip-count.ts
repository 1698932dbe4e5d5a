/** The arithmetic of one level of an `acc.loop`. */
import type { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";
import { i64, widthOf } from "../../ir/types.ts";
import { Integers } from "../integers.ts";
import type { LoopOp } from "./loop-op.ts";

/** Three values of one builtin integer type, read as signed. The step may be negative. */
export interface Range {
  readonly lower: Value;
  readonly upper: Value;
  readonly step: Value;
  readonly inclusive: boolean;
}

/** Returns a range for each level of a loop, outermost first. */
export function rangesOf({ fields }: OpOf<typeof LoopOp>): Range[] {
  return fields.step.map((step, level) => ({
    lower: fields.lowerbound[level],
    upper: fields.upperbound[level],
    step,
    inclusive: fields.inclusiveUpperbound?.[level] ?? false,
  }));
}

/**
 * Emits the number of iterations, as an `i64`. The distance between two signed numbers always fits in an unsigned one of their width, and one less than the
 * count does too, so nothing here overflows unless the loop has 2^63 iterations or more.
 */
export function tripCount(builder: Builder, { lower, upper, step, inclusive }: Range): Value {
  const isNarrow = widthOf(lower.type) < 64;
  const math = new Integers(builder, widthOf(lower.type) > 64 ? lower.type : i64);
  const descends = math.compare("slt", step, 0);
  const low = math.select(descends, upper, lower);
  const high = math.select(descends, lower, upper);
  const stride =
    step.constant === undefined ? math.select(descends, math.subtract(0, step), step) : math.of(abs(step.constant));
  const distance = math.subtract(high, low);
  if (isNarrow && stride.constant === 1n) return math.max(math.add(distance, Number(inclusive)), 0);
  // A step of zero is allowed in a loop that does not run.
  const divisor = stride.constant ? stride : math.select(math.compare("eq", stride, 0), 1, stride);
  const count = math.add(math.divideUnsigned(math.subtract(distance, Number(!inclusive)), divisor), 1);
  return new Integers(builder).of(math.select(math.compare(inclusive ? "sle" : "slt", low, high), count, 0));
}

const abs = (number: bigint): bigint => (number < 0n ? -number : number);

/**
 * Estimates the iterations of all of a loop's levels, to within one for each level. Only constant bounds give an
 * answer.
 */
export function constantTripCount(loop: OpOf<typeof LoopOp>): number | undefined {
  let product = 1;
  for (const { lower, upper, step } of rangesOf(loop)) {
    if (lower.constant === undefined || upper.constant === undefined || !step.constant) return undefined;
    product *= Math.max(Number((upper.constant - lower.constant) / step.constant) + 1, 0);
  }
  return product;
}

/** Emits the induction variable's value in a given iteration, counting from zero. */
export function valueAt(builder: Builder, { lower, step }: Range, iteration: Value): Value {
  const math = new Integers(builder, lower.type);
  return math.add(lower, math.multiply(iteration, step));
}

/** Emits the induction variable's value after the loop has ended. */
export function finalValue(builder: Builder, range: Range): Value {
  return valueAt(builder, range, tripCount(builder, range));
}
