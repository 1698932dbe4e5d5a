/**
 * Estimates whether consecutive iterations of a loop write adjacent elements, so that a GPU can coalesce the stores.
 */
import type { Operation } from "../../ir/operation.ts";
import { isPrivatizing } from "./accesses.ts";
import type { PlacedEffect } from "./effects.ts";
import type { LoopValues } from "./loop-values.ts";
import { pathOf } from "./paths.ts";
import { Subscripts, type Subscript } from "./subscripts.ts";

/** With a greater stride than this, in elements, the stores of two lanes hardly ever share a memory transaction. */
const MOST_STRIDE = 4n;

/**
 * Whether the loop writes arrays that are not private to its construct, and writes each along its contiguous dimension.
 */
export function writesAdjacently(values: LoopValues, construct: Operation): boolean {
  const subscripts = new Subscripts(values);
  const isConstant = (subscript: Subscript | undefined): boolean =>
    subscript?.every((term) => typeof term === "number" || term.constant !== undefined) === true;
  const isAdjacent = (write: PlacedEffect): boolean => {
    const varying = pathOf(write, values).parts.map(
      (part) => part.subscripts?.filter((each) => !isConstant(each)) ?? [],
    );
    // A section whose first subscript is fixed is a row of a Fortran array.
    if (varying.some((each) => each.includes(undefined) && each[0] !== undefined)) return false;
    const fastest = varying.findLast((each) => each.length > 0)?.[0];
    const stride = fastest && subscripts.strideOf(fastest);
    return stride !== undefined && stride !== 0n && stride <= MOST_STRIDE && stride >= -MOST_STRIDE;
  };
  const isPrivate = (write: PlacedEffect): boolean =>
    isPrivatizing(write.origin.root.definingOp) || values.memory.isLocal(write, construct);
  const writes = values.effects.flatMap((effect) =>
    effect.address && effect.writes && !isPrivate(effect) ? effect : [],
  );
  return writes.length > 0 && writes.every(isAdjacent);
}
