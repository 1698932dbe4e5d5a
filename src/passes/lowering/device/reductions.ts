/** Queries on a materialized reduction that all devices share. */
import * as acc from "../../../dialects/acc/index.ts";
import type { KernelHost } from "../../../hosts/index.ts";
import type { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { OpOf } from "../../../ir/definition.ts";
import type { Value } from "../../../ir/operation.ts";
import { isPointerLike } from "../../../ir/types.ts";
import { viewsOf } from "../../analysis/variables.ts";
import { moveOps } from "../loops.ts";

export type Combine = OpOf<typeof acc.ReductionCombineOp>;

/** `GPU_MOST_EXCHANGED` in runtime/gpu. */
export const MOST_EXCHANGED_BYTES = 64;

/** Returns the size of a copy that threads can exchange whole, because it is small and holds no address. */
export function exchangedSize({ fields }: Combine, host: KernelHost): number | undefined {
  const init = fields.srcVar.definingOp;
  if (!init?.is(acc.ReductionInitOp) || init.regions[0].blocks.length > 1) return undefined;
  const views = viewsOf(init.body.lastOp.operands[0]);
  const storage = views[views.length - 1].definingOp;
  const handle = storage?.is(acc.PrivateLocalOp) ? storage.fields.privatized.type.as(acc.PrivateType) : undefined;
  const type = handle ?? (storage?.has("alloca") ? host.storedType(storage) : undefined);
  if (!type || acc.pointerOrMappable.test(type) || !views.every((view) => isPointerLike(view.type))) return undefined;
  return host.sizeOf(type) <= MOST_EXCHANGED_BYTES ? host.sizeOf(type) : undefined;
}

export function isSmallReduction(combine: Combine, host: KernelHost): boolean {
  return exchangedSize(combine, host) !== undefined;
}

/** Emits the combiner again, for another pair of variables. */
export function combineInto(builder: Builder, combine: Combine, total: Value, part: Value): void {
  const { destVar, srcVar } = combine.fields;
  const region = new Cloner(
    new Map([
      [destVar, total],
      [srcVar, part],
    ]),
  ).region(combine.regions[0]);
  moveOps(region.blocks[0], builder);
  region.blocks[0].lastOp.erase();
}
