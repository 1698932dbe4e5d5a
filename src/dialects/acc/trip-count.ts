/** The arithmetic of one level of an `acc.loop`. */
import type { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";
import { Integers } from "../integers.ts";
import type { LoopOp } from "./loop-op.ts";

/** Three values of one builtin integer type, read as signed. The step may be negative. */
export interface Range {
  readonly lower: Value;
  readonly upper: Value;
  readonly step: Value;
  readonly inclusive: boolean;
}

/** Outermost first. */
export function rangesOf({ fields }: OpOf<typeof LoopOp>): Range[] {
  return fields.step.map((step, level) => ({
    lower: fields.lowerbound[level],
    upper: fields.upperbound[level],
    step,
    inclusive: fields.inclusiveUpperbound?.[level] ?? false,
  }));
}

/** An `i64`. */
export function tripCount(builder: Builder, { lower, upper, step, inclusive }: Range): Value {
  const math = new Integers(builder);
  const direction = math.select(math.compare("slt", step, 0), -1, 1);
  const distance = math.multiply(math.subtract(upper, lower), direction);
  const stride = math.multiply(step, direction);
  return math.max(math.divide(math.add(distance, inclusive ? stride : math.subtract(stride, 1)), stride), 0);
}

/** Of all of a loop's levels together, to within one a level. Undefined unless its bounds are constants. */
export function constantTripCount(loop: OpOf<typeof LoopOp>): number | undefined {
  let product = 1;
  for (const { lower, upper, step } of rangesOf(loop)) {
    if (lower.constant === undefined || upper.constant === undefined || !step.constant) return undefined;
    product *= Math.max(Number((upper.constant - lower.constant) / step.constant) + 1, 0);
  }
  return product;
}

/** The induction variable in the iteration with this number, counting from zero. */
export function valueAt(builder: Builder, { lower, step }: Range, iteration: Value): Value {
  const math = new Integers(builder, lower.type);
  return math.add(lower, math.multiply(iteration, step));
}

/** The induction variable once the loop has ended. */
export function finalValue(builder: Builder, range: Range): Value {
  return valueAt(builder, range, tripCount(builder, range));
}
