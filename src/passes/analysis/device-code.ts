/** Finds the code that runs on a device: compute constructs, and the functions that are routines. */
import * as acc from "../../dialects/acc/index.ts";
import type { DeviceType } from "../../dialects/acc/index.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Operation } from "../../ir/operation.ts";
import type { PassOption } from "../pass.ts";

export type Routine = OpOf<typeof acc.RoutineOp>;

export const deviceTypeOption: PassOption<DeviceType> = {
  summary: "the device whose `device_type` clauses apply",
  initial: "none",
  choices: ["none", "host", "multicore", "nvidia", "radeon"],
};

export const gpuDeviceTypeOption: PassOption<DeviceType> = { ...deviceTypeOption, initial: "nvidia" };

/**
 * Returns the outermost compute constructs within an op, whether or not they have been lowered to `acc.compute_region`.
 */
export function offloadRegions(root: Operation): Operation[] {
  const regions: Operation[] = [];
  root.walkDialect("acc", (op) => {
    if (!acc.isComputeOp(op) && !op.is(acc.ComputeRegionOp)) return;
    regions.push(op);
    return "skip";
  });
  return regions;
}

export function computeConstructs(root: Operation): acc.ComputeOp[] {
  return offloadRegions(root).filter(acc.isComputeOp);
}

export function isRoutine(op: Operation): boolean {
  return op.attributes?.has(acc.ROUTINE_INFO) === true || acc.isSpecializedRoutine(op);
}

/** Returns a function's `acc.routine` ops. */
export function routinesOf(procedure: Operation, symbols: ReadonlyMap<string, Operation>): Routine[] {
  const names = procedure.attributes?.get(acc.ROUTINE_INFO)?.as(acc.RoutineInfoAttr) ?? [];
  return names.flatMap((name) => symbols.get(name) ?? []).filter((op) => op.is(acc.RoutineOp));
}

/** Returns the symbol that a device calls in place of a function with these routines, if `bind` names one. */
export function boundName(routines: readonly Routine[], device: DeviceType): string | undefined {
  const binds = routines.flatMap(({ fields }) => {
    const names = ["bindIdName", "bindStrName"].flatMap((field) => acc.withDevices<string>(fields, field));
    return acc.selectFor(fields, names, device);
  });
  return binds[0]?.value;
}

/** A loop with fewer iterations than a warp has lanes is left to one thread, unless its directive says otherwise. */
export const FEWEST_FOR_LANES = 32;

/**
 * Whether an op is a loop in `parallel` that may be partitioned, and neither it nor an enclosing loop uses the vector
 * level.
 */
export function leavesLanesFree(op: Operation | undefined): boolean {
  if (!op?.is(acc.LoopOp) || op.fields.seq?.length || !op.closest(acc.isComputeOp)?.is(acc.ParallelOp)) return false;
  const takesLanes = (loop: Operation): boolean =>
    loop.is(acc.LoopOp) && Boolean(loop.fields.vector?.length || loop.fields.tileOperands.length);
  return !takesLanes(op) && !op.closest(takesLanes);
}
