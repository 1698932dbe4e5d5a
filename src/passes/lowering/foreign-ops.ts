/**
 * Refuses the ops that MLIR's lowering creates and ours does not. We parse and verify them, but cannot generate code
 * for them.
 */
import * as acc from "../../dialects/acc/index.ts";
import * as scf from "../../dialects/scf.ts";
import { spanOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { dimsOf, isThreadDim } from "./dimensions.ts";

const foreign = new Set<unknown>([
  acc.MapInfoOp,
  acc.OnDeviceOp,
  acc.PredicateRegionOp,
  acc.GpuSharedMemoryOp,
  acc.ReductionCombineByOperatorOp,
  acc.ReductionAccumulateOp,
  acc.ReductionAccumulateArrayOp,
]);

const ADVICE = "('acc-compute-lowering=schedule' and 'acc-routine-lowering=plain' make none)";

/** Describes what is unsupported about an op, if anything is. */
function describe(op: Operation): string | undefined {
  if (foreign.has(op.definition)) return `'${op.name}'`;
  if (op.is(acc.BoundsOp) && op.fields.sourceExtent) return "bounds with a 'sourceExtent'";
  if (op.is(acc.ParWidthOp) && op.fields.par_dim === "sequential") return `a sequential launch ${ADVICE}`;
  if (op.is(acc.ComputeRegionOp) && acc.sourceOf(op) === "routine") return `a routine's region ${ADVICE}`;
  if (!op.is(scf.ParallelOp)) return undefined;
  if (op.resultCount > 0) return "an 'scf.parallel' with results";
  const region = op.closest((outer) => outer.is(acc.ComputeRegionOp));
  if (!region?.is(acc.ComputeRegionOp)) return undefined;
  const launched = region.fields.launchArgs.map(({ definingOp }) => definingOp?.fields.par_dim);
  const lacks = dimsOf(op).some((dim) => isThreadDim(dim) && !launched.includes(dim));
  return lacks ? `a loop over a dimension that its launch lacks ${ADVICE}` : undefined;
}

/** Reports the first such op in a module, and returns whether there is one. */
export function refuseForeignOps(module: Operation, diagnostics: Diagnostics): boolean {
  let found = false;
  module.walk((op) => {
    const what = found ? undefined : describe(op);
    if (what === undefined) return;
    diagnostics.unsupported(spanOf(op), `lowering ${what}`);
    found = true;
  });
  return found;
}
