/** Chooses the sizes of a kernel's launch that the program leaves open. Any choice gives the same results. */
import * as acc from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import type { Value } from "../../../ir/operation.ts";
import { index } from "../../../ir/types.ts";
import { allocatesOnHeap, type Symbols } from "../../analysis/callees.ts";
import { HostEstimate } from "../device/estimate.ts";
import { findWidth } from "../device/outline.ts";
import { isSmallReduction } from "../device/reductions.ts";
import { dimsOf, GANG_DIMS, isGangDim, VECTOR, WORKER } from "../dimensions.ts";
import type { Parallel } from "../loops.ts";
import { isGatherable } from "./reductions.ts";
import type { GpuTools } from "./threads.ts";

type Kernel = OpOf<typeof acc.ComputeRegionOp>;

const WARP = 32;
const THREADS = 128;
/** For a loop that is spread over gangs and lanes at once, where starting a block is much of the work. */
const THREADS_OF_FLAT_LOOP = 256;
/** `GPU_MOST_GATHERED_GANGS` in runtime/gpu. */
const MOST_GATHERED_GANGS = 4096n;
/** Enough to fill a large GPU a few times over. A gang that ends in a reduction should do many iterations first. */
const THREADS_WITH_REDUCTION = Number(MOST_GATHERED_GANGS) * THREADS;
/** Gangs that queue for the lock or the heap only get in each other's way. */
const GANGS_THAT_QUEUE = 128;
const MOST_GANGS = 2 ** 30;

/** Says whether the kernel is sure to have few enough gangs for their reductions to be gathered. */
export function chooseLaunchSizes(kernel: Kernel, tools: GpuTools): boolean {
  const [lanes, workers] = [findWidth(kernel, VECTOR), findWidth(kernel, WORKER)];
  const gangs = GANG_DIMS.flatMap((dim) => findWidth(kernel, dim) ?? []);
  const builder = Builder.before(kernel);
  const math = new Integers(builder, index);
  const settle = (width: OpOf<typeof acc.ParWidthOp>, launchArg: Value): void => {
    builder.insert(width);
    width.set({ launchArg });
  };

  const loops = kernel.collect(scf.ParallelOp).filter((loop) => dimsOf(loop).some(isGangDim));
  const isFlat = loops.length > 0 && loops.every((loop) => dimsOf(loop).includes(VECTOR));
  if (lanes)
    settle(
      lanes,
      math.max(workers ? WARP : (lanes.fields.launchArg ?? (isFlat ? THREADS_OF_FLAT_LOOP : THREADS)), WARP),
    );
  if (workers) settle(workers, workers.fields.launchArg ?? math.of(lanes ? THREADS / WARP : THREADS));

  const given = gangs.map(({ fields }) => fields.launchArg);
  if (given.some((size) => size !== undefined)) {
    return (
      given.reduce((product, size) => product * (size?.constant ?? MOST_GATHERED_GANGS + 1n), 1n) <= MOST_GATHERED_GANGS
    );
  }
  if (gangs.length !== 1) return true;

  const sizeOf = (dim: acc.ParDim, loop?: Parallel): Value | number =>
    (!loop || dimsOf(loop).includes(dim) ? findWidth(kernel, dim)?.fields.launchArg : undefined) ?? 1;
  const threadsOf = (loop?: Parallel): Value => math.multiply(sizeOf(VECTOR, loop), sizeOf(WORKER, loop));
  const combines = kernel.collect(acc.ReductionCombineOp).filter((combine) => dimsOf(combine).some(isGangDim));
  const queues =
    usesHeap(kernel, tools.levels.symbols) ||
    combines.some((each) => !isGatherable(each, kernel, tools) || !isSmallReduction(each, tools.host));
  const most = queues
    ? GANGS_THAT_QUEUE
    : combines.length > 0
      ? math.divide(THREADS_WITH_REDUCTION, math.max(threadsOf(), THREADS))
      : MOST_GANGS;
  const estimate = new HostEstimate(kernel, builder);
  const needed = loops
    .map((loop) => estimate.iterations(loop))
    .map((count, at) => count && math.divideUp(count, threadsOf(loops[at])));
  if (loops.length > 0 && needed.every((count) => count !== undefined)) {
    settle(
      gangs[0],
      math.min(
        needed.reduce((a, b) => math.max(a, b), math.of(1)),
        most,
      ),
    );
  } else if (most !== MOST_GANGS) {
    settle(gangs[0], math.of(most));
  }
  return true;
}

function usesHeap(kernel: Kernel, symbols: Symbols): boolean {
  let found = false;
  kernel.walk((op) => {
    found ||= allocatesOnHeap(op, symbols) || (op.is(acc.PrivatizeOp) && op.uses.length > 0);
  });
  return found;
}
