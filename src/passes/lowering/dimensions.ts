/** The launch dimensions that scheduled loops are spread over, and the parts that a compute construct runs in. */
import * as acc from "../../dialects/acc/index.ts";
import type { ParDim } from "../../dialects/acc/index.ts";
import { ArrayAttr, IntegerAttr } from "../../ir/attributes.ts";
import type { Operation } from "../../ir/operation.ts";
import { outermostOpsWithin } from "../rewrite.ts";

/** The gang dimensions, starting with `gang(dim: 1)`. */
export const GANG_DIMS: readonly ParDim[] = ["block_x", "block_y", "block_z"];
export const WORKER: ParDim = "thread_y";
export const VECTOR: ParDim = "thread_x";

/** This attribute marks an `scf.execute_region` in a `kernels` construct that is launched as a kernel of its own. */
export const KERNEL = "acc.kernel";
/** This attribute marks a gang loop whose consecutive iterations go to consecutive gangs, whatever the trip count. */
export const CYCLIC = "acc.cyclic";

/**
 * This attribute, on the loop over a tile's elements, holds the tile's size at each level. No level has more iterations
 * than that.
 */
export const TILE_SIZES = "acc.tile_sizes";

export function tileSizesOf(loop: Operation<unknown>): number[] | undefined {
  return loop.attributes
    ?.get(TILE_SIZES)
    ?.as(ArrayAttr)
    ?.map((size) => Number(size.cast(IntegerAttr).value));
}

export function isGangDim(dim: ParDim): boolean {
  return GANG_DIMS.includes(dim);
}

export function isThreadDim(dim: ParDim): boolean {
  return dim === WORKER || dim === VECTOR;
}

/** Returns the dimensions that an op is spread over. A sequential op has none. */
export function dimsOf(op: Operation): readonly ParDim[] {
  return (
    op.attributes
      ?.get(acc.PAR_DIMS)
      ?.as(acc.ParDimsAttr)
      ?.filter((dim) => dim !== "sequential") ?? []
  );
}

export function setDims(op: Operation, dims: readonly ParDim[]): void {
  op.setAttribute(acc.PAR_DIMS, acc.ParDimsAttr.get(dims.length > 0 ? dims : ["sequential"]));
}

/** Returns the ops whose regions hold a construct's code: its kernels if it was split, or else the construct itself. */
export function bodiesOf(construct: Operation): Operation[] {
  if (!construct.is(acc.KernelsOp)) return [construct];
  const kernels = outermostOpsWithin(construct, (op) => op.attributes?.has(KERNEL));
  return kernels.length > 0 ? kernels : [construct];
}

/** Returns the device versions of routines, in the module or in its device module. */
export function deviceRoutines(module: Operation): Operation[] {
  const symbols = module.body.ops.flatMap((op) => (op.has("symbolTable") ? op.body.ops : op));
  return symbols.filter((op) => acc.isSpecializedRoutine(op) && op.body);
}
