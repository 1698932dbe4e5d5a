/**
 * Maps device code onto a CPU, where a gang is one thread and inner loops are left for LLVM to vectorize.
 *
 *     scf.parallel (%i) = (0) to (%n) {gang} {          %first, %end = <this gang's part of 0 to %n>
 *       scf.parallel (%j) {vector} { <body> }     ->    scf.for %i = %first to %end {
 *     }                                                   scf.for %j { <body> }
 *                                                       }
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { kernelHostOf, type KernelHost } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { nameOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { i8 } from "../../../ir/types.ts";
import { Effects } from "../../analysis/effects.ts";
import { DEVICE_SUFFIX } from "../../../source/source-names.ts";
import { definePass } from "../../pass.ts";
import { inlineRegion } from "../../rewrite.ts";
import { Separation } from "../device/aliasing.ts";
import { CYCLIC, deviceRoutines, dimsOf, isGangDim } from "../dimensions.ts";
import { serialize, type Parallel } from "../loops.ts";
import { Runtime } from "../runtime.ts";
import { lowerAtomics } from "../device/atomics.ts";
import { gangOf, partition } from "../device/partition.ts";
import { PRIVATE_ALIGNMENT, replacePrivateStorage } from "../device/private-storage.ts";
import { refuseForeignOps } from "../foreign-ops.ts";
import { checkPointers } from "./pointer-checks.ts";
import { allowReassociation, shortenLaunch } from "./tuning.ts";

export const cgToCpu = definePass("acc-cg-to-cpu", {
  summary: "Maps the loops, reductions, atomics and private storage of device code onto CPU threads.",
  description: "Each gang takes one run of a gang loop's iterations. Worker and vector loops become sequential.",
  options: {
    device: {
      summary: "`multicore` tunes launches and reductions; `emulator` checks the pointers that are loaded from data",
      initial: "plain",
      choices: ["plain", "multicore", "emulator"],
    },
  },
  run(module, { options, diagnostics }) {
    if (refuseForeignOps(module, diagnostics)) return;
    const host = kernelHostOf(module);
    const runtime = new Runtime(module);
    const routines = deviceRoutines(module);
    const kernels = module.collect(acc.ComputeRegionOp);
    const all = [...kernels, ...routines];
    const memory = new Effects(symbolsOf(module));
    for (const separation of kernels.map((kernel) => new Separation(kernel, memory))) separation.state();
    if (options.device === "multicore") {
      kernels.forEach(shortenLaunch);
      all.forEach(allowReassociation);
    }
    for (const code of all) mapCode(code, host, runtime);
    if (options.device !== "emulator") return;
    const bodies = new Map(routines.map((routine) => [nameOf(routine), routine.body]));
    const symbols = symbolsOf(module);
    for (const code of all) checkPointers(code, runtime, symbols, (name) => bodies.get(name + DEVICE_SUFFIX));
  },
});

function mapCode(code: Operation, host: KernelHost, runtime: Runtime): void {
  for (const loop of code.collect(scf.ParallelOp).reverse()) mapLoop(loop, runtime);
  for (const combine of code.collect(acc.ReductionCombineOp)) {
    if (dimsOf(combine).some(isGangDim)) {
      runtime.call(Builder.before(combine), "__acc_lock", []);
      runtime.call(Builder.after(combine), "__acc_unlock", []);
    }
    inlineRegion(combine);
  }
  for (const init of code.collect(acc.ReductionInitOp)) inlineRegion(init);
  replacePrivateStorage(code, host, (builder, size) =>
    typeof size === "number"
      ? llvm.alloca(builder, llvm.arrayType(size, i8), PRIVATE_ALIGNMENT)
      : builder.value(llvm.AllocaOp, { arraySize: size, elem_type: i8, alignment: PRIVATE_ALIGNMENT }),
  );
  lowerAtomics(code, host, runtime);
}

/**
 * Partitions a loop among gangs. The innermost of several collapsed levels stays whole, so that it can be vectorized.
 */
function mapLoop(loop: Parallel, runtime: Runtime): void {
  const dim = dimsOf(loop).find(isGangDim);
  if (!dim) {
    serialize(loop);
    return;
  }
  const gang = gangOf(Builder.before(loop), runtime, dim);
  partition(loop, gang, loop.attributes?.has(CYCLIC) ? "cyclic" : "block", Math.max(loop.fields.step.length - 1, 1));
}
