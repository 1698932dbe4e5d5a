/**
 * Maps device code onto a GPU: gangs to blocks or parts of them, workers to warps or parts of them, and vector lanes to threads.
 *
 *     scf.parallel (%i) = (0) to (%n)              %i = <the gang's index> * <its lanes> + <the lane's index>
 *         {gang, vector} { <body> }         ->     scf.if %i < %n { <body> }
 */
import * as acc from "../../../dialects/acc/index.ts";
import { kernelHostOf } from "../../../hosts/index.ts";
import { ArrayAttr, IntegerAttr, unit } from "../../../ir/attributes.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i64 } from "../../../ir/types.ts";
import { gpuDeviceTypeOption } from "../../analysis/device-code.ts";
import { Effects } from "../../analysis/effects.ts";
import { definePass } from "../../pass.ts";
import { Separation } from "../device/aliasing.ts";
import { lowerAtomics } from "../device/atomics.ts";
import type { Kernel } from "../device/host-values.ts";
import { MOVES_POINTERS } from "../device/link.ts";
import { UNWRITTEN_INPUTS } from "../device/outline.ts";
import { deviceRoutines } from "../dimensions.ts";
import { Runtime } from "../runtime.ts";
import { Levels, SEQUENTIAL } from "../schedule/levels.ts";
import { refuseForeignOps } from "../foreign-ops.ts";
import { versionOnAliasing } from "./apart.ts";
import { Arenas, planArenas } from "./arenas.ts";
import { Flattening } from "./arrays.ts";
import { shareArguments } from "./barriers.ts";
import { chooseCounters } from "./counters.ts";
import { ThreadMapper } from "./modes.ts";
import { LaunchPlan } from "./plan.ts";
import { mayMovePointers } from "./pointers.ts";
import { useRealFactors } from "./real-factors.ts";
import { remark, remarkOnPlan } from "./remarks.ts";
import { markResults } from "./results.ts";
import { describeShape } from "./shape.ts";
import { KernelMemory, RoutineMemory } from "./shared-memory.ts";
import type { GpuTools } from "./threads.ts";
import { chooseWindows, openWindows } from "./windows.ts";

export const cgToGpu = definePass("acc-cg-to-gpu", {
  summary:
    "Maps the loops, reductions, atomics and private storage of device code onto a GPU's blocks, warps and threads.",
  description: `Outside a loop that is spread over them, a gang's threads all run the same code, and one of them makes its stores and
calls. Each kernel gets a plan, from which the runtime chooses its launch's sizes. [The GPU's page](../gpu.md) gives the rules.`,
  options: { "device-type": gpuDeviceTypeOption },
  run(module, { options, diagnostics }) {
    if (refuseForeignOps(module, diagnostics)) return;
    const symbols = symbolsOf(module);
    const tools = {
      host: kernelHostOf(module),
      runtime: new Runtime(module),
      levels: new Levels(options["device-type"], symbols),
      diagnostics,
    };
    const memory = new Effects(symbols);
    const [kernels, routines] = [module.collect(acc.ComputeRegionOp), deviceRoutines(module)];
    for (const code of [...kernels, ...routines]) useRealFactors(code);
    const movesPointers = [...kernels, ...routines].some((code) => mayMovePointers(code, memory, false));
    if (movesPointers) module.setAttribute(MOVES_POINTERS, unit);
    for (const environment of module.collect(acc.KernelEnvironmentOp)) markResults(environment, tools);
    // Mapping one kernel would change what the analysis sees of another's variables.
    const versions = kernels.flatMap((kernel) => versionsOf(kernel, memory, tools, !movesPointers));
    const shared = new RoutineMemory(module, tools);
    for (const routine of routines) mapRoutine(routine, shared, tools);
    for (const version of versions) mapKernel(version, routines, tools);
  },
});

/** One version of a kernel, with what is known of its memory. */
interface Version {
  readonly kernel: Kernel;
  readonly flattening?: Flattening;
  /** Whether this is the version that is launched when a faster one cannot be. */
  readonly isGeneral?: boolean;
  readonly separation: Separation;
  /** An address in each array that may get a window. */
  readonly updated: readonly Value[];
}

function versionsOf(kernel: Kernel, memory: Effects, tools: GpuTools, keepsPointers: boolean): Version[] {
  const version = (code: Kernel, effects = memory, separation = new Separation(code, effects)): Version => ({
    kernel: code,
    separation,
    updated: chooseWindows(code, effects, separation, tools),
  });
  // A kernel with one thread gains too little to be worth a second version.
  if (kernel.fields.launchArgs.length === 0) return [version(kernel)];
  const parted = versionOnAliasing(kernel, memory, tools.runtime, keepsPointers);
  if (parted)
    remark(tools.diagnostics, kernel, "a faster version is launched if no two pointers lead to the same data");
  if (parted)
    return [version(kernel, parted.memory, parted.separation), { ...version(parted.general), isGeneral: true }];
  const flattening = new Flattening(kernel, memory, tools.runtime, !mayMovePointers(kernel, memory, true));
  const { general, standIns, apart } = flattening;
  if (general)
    remark(
      tools.diagnostics,
      kernel,
      "a faster version is launched if the arrays have a first stride of one, and under 2^31 elements",
    );
  const first = { ...version(kernel, memory, new Separation(kernel, memory, { standIns, apart })), flattening };
  return general ? [first, { ...version(general), isGeneral: true }] : [first];
}

function mapRoutine(routine: Operation, shared: RoutineMemory, tools: GpuTools): void {
  if (tools.levels.routineRank(routine) < SEQUENTIAL) shareArguments(routine);
  const arenas = new Arenas(routine, tools);
  new ThreadMapper(routine, tools).run();
  chooseCounters(routine);
  shared.place(routine);
  arenas.use();
  lowerAtomics(routine, tools.host, tools.runtime, true);
}

function mapKernel(
  { kernel, flattening, separation, updated, isGeneral }: Version,
  routines: readonly Operation[],
  tools: GpuTools,
): void {
  flattening?.rewrite();
  const plan = new LaunchPlan(kernel, tools.runtime, updated);
  const parameters = kernel.body.arguments.slice(kernel.fields.launchArgs.length);
  const unwritten = new Set(parameters.filter((parameter) => separation.isUnwritten(parameter)));
  describeShape(plan, tools);
  const [memory, arenas] = [new KernelMemory(plan, tools), new Arenas(kernel, tools, plan)];
  planArenas(plan, routines, tools);
  if (!isGeneral) remarkOnPlan(plan, tools.diagnostics);
  new ThreadMapper(kernel, tools, plan, unwritten).run();
  chooseCounters(kernel);
  openWindows(plan, tools);
  memory.place();
  arenas.use();
  lowerAtomics(kernel, tools.host, tools.runtime, true);
  separation.state(parameters.filter((parameter) => !unwritten.has(parameter)));
  const positions = [...unwritten].map((parameter) => BigInt(parameters.indexOf(parameter)));
  kernel.setAttribute(UNWRITTEN_INPUTS, ArrayAttr.get(positions.map((value) => IntegerAttr.get({ value, type: i64 }))));
  plan.finish();
}
