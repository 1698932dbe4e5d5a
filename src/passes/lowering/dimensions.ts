/** The launch dimensions that scheduled loops are spread over, and the parts that a compute construct runs in. */
import * as acc from "../../dialects/acc/index.ts";
import type { ParDim } from "../../dialects/acc/index.ts";
import { ArrayAttr, IntegerAttr } from "../../ir/attributes.ts";
import type { Operation } from "../../ir/operation.ts";

/** `gang(dim: 1)` is the first. */
export const GANG_DIMS: readonly ParDim[] = ["block_x", "block_y", "block_z"];
export const WORKER: ParDim = "thread_y";
export const VECTOR: ParDim = "thread_x";

/** On an `scf.execute_region` in a `kernels` construct: it is launched on its own. */
export const KERNEL = "acc.kernel";
/** On a gang loop: consecutive iterations go to consecutive gangs, whatever the trip count. */
export const CYCLIC = "acc.cyclic";

/** On the loop over a tile's elements: the tile's size at each level, which is the most iterations that the level has. */
export const TILE_SIZES = "acc.tile_sizes";

export function tileSizesOf(loop: Operation<unknown>): number[] | undefined {
  return loop.attributes
    ?.get(TILE_SIZES)
    ?.as(ArrayAttr)
    ?.map((size) => Number(size.as(IntegerAttr)!.value));
}

export function isGangDim(dim: ParDim): boolean {
  return GANG_DIMS.includes(dim);
}

export function isThreadDim(dim: ParDim): boolean {
  return dim === WORKER || dim === VECTOR;
}

/** None for what is sequential. */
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

/** The ops whose regions hold a construct's code: its kernels, if it was split, or else itself. */
export function bodiesOf(construct: Operation): Operation[] {
  const kernels: Operation[] = [];
  if (construct.is(acc.KernelsOp))
    construct.walk((op) => (op.attributes?.has(KERNEL) && kernels.push(op) ? "skip" : undefined));
  return kernels.length > 0 ? kernels : [construct];
}

/** The device versions of routines, in the module or in its device module. */
export function deviceRoutines(module: Operation): Operation[] {
  const symbols = module.body.ops.flatMap((op) => (op.has("symbolTable") ? op.body.ops : op));
  return symbols.filter((op) => acc.isSpecializedRoutine(op) && op.body);
}
