/** Computes the parts of an `acc.bounds`, any of which the op may omit. */
import * as acc from "../../dialects/acc/index.ts";
import type { Integers } from "../../dialects/integers.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";

export type Bounds = OpOf<typeof acc.BoundsOp>["fields"];
/** Returns the parts of a data op's bounds operand. Lowering refuses one that is not the result of an `acc.bounds`. */
export function boundsOfOperand(operand: Value): Bounds {
  return operand.producer.cast(acc.BoundsOp).fields;
}

type Query = (math: Integers, bounds: Bounds) => Value;

/** The verifier requires an extent of bounds that have no upper bound. */
const extentOf = ({ extent }: Bounds): Value => known(extent, "the extent of bounds without an upper bound");

export const lowerOf: Query = (math, { lowerbound }) => math.of(lowerbound ?? 0);

/**
 * Emits the number of elements in the section. If there is an upper bound, `extent` may be the whole array's, and is
 * not used.
 */
export const lengthOf: Query = (math, bounds) =>
  bounds.upperbound ? math.add(math.subtract(bounds.upperbound, lowerOf(math, bounds)), 1) : math.of(extentOf(bounds));

export const upperOf: Query = (math, bounds) =>
  math.of(bounds.upperbound ?? math.subtract(math.add(lowerOf(math, bounds), extentOf(bounds)), 1));

/** Maps each `acc.get_...` op to the query that computes its result. */
export const boundsQueries: ReadonlyMap<unknown, Query> = new Map<unknown, Query>([
  [acc.GetLowerboundOp, lowerOf],
  [acc.GetUpperboundOp, upperOf],
  [acc.GetExtentOp, (math, bounds) => math.of(bounds.extent ?? lengthOf(math, bounds))],
  [acc.GetStrideOp, (math, { stride }) => math.of(stride ?? 1)],
]);
