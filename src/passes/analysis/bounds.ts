/** The parts of an `acc.bounds`, any of which may have been left out. */
import * as acc from "../../dialects/acc/index.ts";
import type { Integers } from "../../dialects/integers.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";

export type Bounds = OpOf<typeof acc.BoundsOp>["fields"];
type Query = (math: Integers, bounds: Bounds) => Value;

export const lowerOf: Query = (math, { lowerbound }) => math.of(lowerbound ?? 0);

/** How many elements the section has. Where there is an upper bound, `extent` may be the whole array's. */
export const lengthOf: Query = (math, bounds) =>
  bounds.upperbound ? math.add(math.subtract(bounds.upperbound, lowerOf(math, bounds)), 1) : math.of(bounds.extent!);

export const upperOf: Query = (math, bounds) =>
  math.of(bounds.upperbound ?? math.subtract(math.add(lowerOf(math, bounds), bounds.extent!), 1));

/** What each of the `acc.get_...` ops gives. */
export const boundsQueries: ReadonlyMap<unknown, Query> = new Map<unknown, Query>([
  [acc.GetLowerboundOp, lowerOf],
  [acc.GetUpperboundOp, upperOf],
  [acc.GetExtentOp, (math, bounds) => math.of(bounds.extent ?? lengthOf(math, bounds))],
  [acc.GetStrideOp, (math, { stride }) => math.of(stride ?? 1)],
]);
