/**
 * Reports the form that a kernel has been given for a GPU, and why. The launch chooses the sizes, which
 * `ACCLOWER_TRACE` shows.
 */
import * as scf from "../../../dialects/scf.ts";
import { spanOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { dimsOf, isGangDim, tileSizesOf, VECTOR } from "../dimensions.ts";
import type { Parallel } from "../loops.ts";
import type { LaunchPlan } from "./plan.ts";

export function remark(diagnostics: Diagnostics, place: Operation, message: string): void {
  diagnostics.report({ rule: "gpu-mapping", severity: "remark", span: spanOf(place), message });
}

/** Reports a plan's remarks. The plan must already have its shape and its memory. */
export function remarkOnPlan(plan: LaunchPlan, diagnostics: Diagnostics): void {
  const { kernel, numbers, updated } = plan;
  for (const loop of kernel.collect(scf.ParallelOp)) {
    const message = dimsOf(loop).some(isGangDim) ? gangLoopText(plan, loop) : innerLoopText(plan, loop);
    if (message) remark(diagnostics, loop, message);
  }
  const shared = Number(numbers.gangShared) + Number(numbers.workerShared);
  const messages = [
    shared > 0 && `${shared} bytes of private data are in shared memory, since several lanes use them`,
    (numbers.gangRoom !== 0 || numbers.workerRoom !== 0) &&
      "private data that lanes share is in shared memory if it fits, and else in a workspace that the launch sizes",
    numbers.threadRoom !== 0 && "private arrays of varying size are on each thread's stack, which the launch sizes",
    updated.length > 0 &&
      "each block collects its atomic updates in shared memory, if the array fits and is updated often",
  ];
  for (const message of messages) if (message) remark(diagnostics, kernel, message);
}

function gangLoopText({ traits, updated }: LaunchPlan, loop: Parallel): string | undefined {
  const taker = dimsOf(loop).includes(VECTOR) ? "thread" : "gang";
  if (traits.has("patches"))
    return "a thread for each iteration, in blocks that span several rows, whose data is often the same";
  if (traits.has("covers")) return `a ${taker} for each iteration, since the host knows how many there are`;
  if (traits.has("lastingGangs") || updated.length > 0)
    return `each ${taker} takes many iterations, since a block combines its results at its end`;
  return undefined;
}

function innerLoopText({ lanes, numbers }: LaunchPlan, loop: Parallel): string | undefined {
  const sizes = tileSizesOf(loop);
  if (sizes && lanes) return `a block of ${lanes} threads for each tile of ${sizes.toReversed().join(" by ")}`;
  if (!dimsOf(loop).includes(VECTOR)) return undefined;
  return numbers.laneIterations === -1
    ? "a warp for this loop, or more if there are few gangs, since the host cannot tell its length"
    : "the launch fits the lanes to this loop's length, and puts gangs that need a warp or less together in a block";
}
