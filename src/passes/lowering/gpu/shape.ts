/** Describes a kernel's loops and calls in its plan. runtime/cuda/geometry.c chooses the launch's sizes from that. */
import * as acc from "../../../dialects/acc/index.ts";
import type { ParDim } from "../../../dialects/acc/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { index } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import { libraryCallee } from "../../analysis/callees.ts";
import { containsOp, opsWithin } from "../../rewrite.ts";
import { HostValues, type Certainty } from "../device/host-values.ts";
import { findWidth } from "../device/outline.ts";
import { dimsOf, GANG_DIMS, isGangDim, tileSizesOf, VECTOR, WORKER } from "../dimensions.ts";
import type { Parallel } from "../loops.ts";
import { rankOf, SEQUENTIAL } from "../schedule/levels.ts";
import type { LaunchPlan } from "./plan.ts";
import type { GpuTools } from "./threads.ts";

const WARP = 32;
/** The threads of a larger tile each take several of its elements. */
const MOST_LANES_FOR_TILE = 256;
/** Roughly how many iterations a gang takes of a loop that is also spread over its lanes. */
const USUAL_LANES = 128;
/**
 * The points in a loop at which data-dependent bounds are sampled, in 1024ths. They avoid the rows at the edges of a
 * regular grid.
 */
const SAMPLES = [243, 541, 839];

export function describeShape(plan: LaunchPlan, tools: GpuTools): void {
  const { kernel, traits } = plan;
  const loops = kernel.collect(scf.ParallelOp);
  const overGangs = loops.filter((loop) => dimsOf(loop).some(isGangDim));
  const within = (dim: ParDim): Parallel[] =>
    loops.filter((loop) => !overGangs.includes(loop) && dimsOf(loop).includes(dim));
  const allHave = (dim: ParDim): boolean =>
    overGangs.length > 0 && overGangs.every((loop) => dimsOf(loop).includes(dim));
  const hasWorkers = findWidth(kernel, WORKER) !== undefined;
  if (allHave(VECTOR)) traits.add("gangsHaveLanes");
  if (allHave(WORKER) || (allHave(VECTOR) && hasWorkers)) traits.add("gangsHaveWorkers");
  noteCalls(plan, tools);
  for (const dims of kernel.collect(acc.ReductionCombineOp).map(dimsOf)) {
    if (dims.some(isGangDim)) traits.add("lastingGangs");
    if (dims.includes(VECTOR)) traits.add("lanesReduce");
  }
  if (!hasWorkers && !traits.has("fewWorkers") && !allHave(VECTOR)) fixLanes(plan, within(VECTOR));

  const perGang = (loop: Parallel): number => (dimsOf(loop).includes(VECTOR) && !allHave(VECTOR) ? USUAL_LANES : 1);
  plan.numbers.gangIterations = longest(plan, overGangs, tools, perGang);
  plan.numbers.workerIterations = longest(plan, within(WORKER), tools);
  if (!traits.has("fewWorkers")) plan.numbers.laneIterations = longest(plan, within(VECTOR), tools);
  if (overGangs.some((loop) => hasLongLoop(loop))) traits.add("longIterations");
  if (overGangs.length === 1) cover(plan, overGangs[0]);
  assumeBlock(plan, tools);
}

/** Whether a loop holds a sequential loop that is not known to be short. */
function hasLongLoop(outer: Operation): boolean {
  let found = false;
  outer.walk((op) => {
    found ||= op.has("loop") && !op.is(scf.ParallelOp) && op.operands.some(({ constant }) => constant === undefined);
  });
  return found;
}

/**
 * Records whether the launch can have a thread or a gang for each iteration. The kernel then needs no loop, which would
 * cost registers.
 */
function cover({ kernel, traits, values, updated, numbers, math }: LaunchPlan, loop: Parallel): void {
  const widths = GANG_DIMS.map((dim) => findWidth(kernel, dim));
  const isFree = widths[0] && !widths[0].fields.launchArg && !widths[1] && !widths[2];
  const lasts = traits.has("lastingGangs") || traits.has("oneGangABlock") || updated.length > 0;
  const areBounds = (certainty: Certainty): boolean => loop.operands.every((bound) => values.has(bound, certainty));
  if (isFree && traits.has("gangsHaveLanes")) traits.add("freeGangs");
  if (!isFree || lasts || tileSizesOf(loop) || !areBounds("guessed")) return;
  if (areBounds("exact")) traits.add("covers");
  if (loop.fields.step.length < 2 || !traits.has("gangsHaveLanes") || findWidth(kernel, WORKER)) return;
  const counts = values.counts(loop, "guessed");
  if (!counts) return;
  traits.add("patches");
  numbers.rowLength = math.max(counts[counts.length - 1], 1);
  // The kernel receives exactly these counts, so the plan must not use a mean of samples.
  numbers.gangIterations = counts.reduce((product, count) => math.multiply(product, count));
}

/** Returns the calls of the program's own procedures. */
export function routineCallsIn(code: Operation, { levels }: GpuTools): Operation[] {
  return opsWithin(code, (op) => op.definition.roles.callee && !libraryCallee(op, levels.symbols));
}

function noteCalls({ kernel, traits }: LaunchPlan, tools: GpuTools): void {
  for (const call of routineCallsIn(kernel, tools)) {
    const rank = tools.levels.calledRank(call);
    traits.add("calls");
    if (rank < SEQUENTIAL) traits.add("fewWorkers");
    if (rank < rankOf(VECTOR)) traits.add("oneGangABlock");
  }
  const usesHeap = (op: Operation): boolean =>
    op.has("allocates") || libraryCallee(op, tools.levels.symbols)?.heap !== undefined;
  if (containsOp(kernel, usesHeap)) traits.add("calls");
}

/** Gives a tiled kernel a constant number of lanes, so that the loop over a thread's elements can be unrolled. */
function fixLanes(plan: LaunchPlan, loops: readonly Parallel[]): void {
  const sizes = loops.map((loop) => tileSizesOf(loop)?.reduce((product, size) => product * size) ?? 0);
  const width = findWidth(plan.kernel, VECTOR);
  if (!width || sizes.length === 0 || Math.min(...sizes) <= WARP) return;
  plan.lanes = Math.min(2 ** Math.ceil(Math.log2(Math.max(...sizes))), MOST_LANES_FOR_TILE);
  plan.traits.add("fixedLanes");
  const launchArg = new Integers(plan.builder, index).of(plan.lanes);
  plan.builder.insert(width);
  width.set({ launchArg });
}

function longest(
  plan: LaunchPlan,
  loops: readonly Parallel[],
  tools: GpuTools,
  unit = (_: Parallel): number => 1,
): Term {
  const isKnown = (loop: Parallel): boolean => loop.operands.every((operand) => plan.values.has(operand, "guessed"));
  if (loops.length === 0 || !loops.every(isKnown)) return -1;
  const counts = loops.map((loop) => plan.math.divideUp(usualIterations(plan, loop, tools), unit(loop)));
  return counts.reduce<Term>((most, count) => plan.math.max(most, count), 0);
}

function usualIterations({ kernel, builder, math, values }: LaunchPlan, loop: Parallel, { runtime }: GpuTools): Value {
  const iterationsBy = (source: HostValues): Value => known(source.iterations(loop), "a guess at a loop's length");
  if (loop.operands.every((operand) => values.has(operand, "exact"))) return iterationsBy(values);
  const counts: Value[] = [];
  for (const sample of SAMPLES) {
    const sampled = new HostValues(kernel, builder, { runtime, sample });
    counts.push(iterationsBy(sampled));
    if (!sampled.hasSampled) break;
  }
  return math.divideUp(
    counts.reduce((sum, count) => math.add(sum, count)),
    counts.length,
  );
}

/**
 * Tells LLVM what the launch is certain to choose, so that it can drop the device library's code for the other cases.
 */
function assumeBlock({ kernel, traits, lanes }: LaunchPlan, { runtime }: GpuTools): void {
  const least = traits.has("gangsHaveLanes") ? -WARP : 0;
  const hasOneGang = (["gangsHaveLanes", "gangsHaveWorkers", "fixedLanes", "oneGangABlock"] as const).some((trait) =>
    traits.has(trait),
  );
  const facts = [
    findWidth(kernel, VECTOR) ? (lanes ?? least) : 1,
    Number(findWidth(kernel, WORKER) !== undefined),
    Number(!hasOneGang),
  ];
  runtime.call(Builder.atStart(kernel.body, kernel.location), "__acc_assume_block", facts);
}
