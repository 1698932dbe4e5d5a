/**
 * Finds the scalars in which a construct only returns a result, such as a reduction's. The runtime keeps their device
 * copies in host memory. That saves a transfer each way, and costs the one thread that uses them an access over the
 * bus.
 */
import * as acc from "../../../dialects/acc/index.ts";
import { hostOf } from "../../../hosts/index.ts";
import { unit } from "../../../ir/attributes.ts";
import type { Operation, Use } from "../../../ir/operation.ts";
import { dataEntriesOf } from "../../analysis/visible-clauses.ts";
import { queueOf } from "../data/executable.ts";
import { RESULT } from "../data/map-types.ts";
import { gatheredIn } from "./reductions.ts";
import type { GpuTools } from "./threads.ts";

export function markResults(environment: Operation, tools: GpuTools): void {
  if (queueOf(environment, tools.levels.device) !== undefined) return;
  for (const entry of dataEntriesOf(environment)) {
    const { var: variable, varType, bounds } = entry.fields;
    const isScalar = bounds.length === 0 && hostOf(variable.type)?.category(variable, varType) === "scalar";
    const isCopiedOut = entry.result.users.some(({ definition }) => definition === acc.exitOps.copyout);
    if (isScalar && isCopiedOut && entry.result.uses.every((use) => isSparing(use, tools)))
      entry.setAttribute(RESULT, unit);
  }
}

function isSparing(use: Use, tools: GpuTools): boolean {
  const kernel = use.owner;
  if (!kernel.is(acc.ComputeRegionOp)) return true;
  if (kernel.fields.launchArgs.length === 0) return isBrief(kernel);
  const gathered: readonly Operation[] = gatheredIn(kernel, tools);
  const isOfReduction = (op: Operation): boolean => op.is(acc.ReductionInitOp) || gathered.includes(op);
  const { users } = kernel.body.arguments[kernel.uses.indexOf(use)];
  return users.every((user) => isOfReduction(user) || user.closest(isOfReduction));
}

/** Whether no access in a kernel can repeat, and none is atomic, which the bus may not support. */
function isBrief(kernel: Operation): boolean {
  let found = false;
  kernel.walk((op) => {
    found ||= op.has("loop") || op.has("atomic") || op.definition.roles.callee !== undefined;
    found ||= op.regions.some(({ blocks }) => blocks.length > 1);
  });
  return !found;
}
