/** The passes that take a front end's module to one that LLVM can compile. docs/devices.md follows this order. */
import type { DeviceType } from "../../dialects/acc/index.ts";
import { bindRoutine, materializeBindTargets } from "../acc/bind-routine.ts";
import { declareCtorDtorConversion } from "../acc/declare-ctor-dtor.ts";
import { cirOperands } from "../acc/cir-operands.ts";
import { ignoreAsync } from "../acc/ignore-async.ts";
import { implicitData } from "../acc/implicit-data.ts";
import { implicitDeclare } from "../acc/implicit-declare.ts";
import { implicitMembers } from "../acc/implicit-members.ts";
import { implicitReduction } from "../acc/implicit-reduction.ts";
import { implicitRoutine } from "../acc/implicit-routine.ts";
import { implicitSections } from "../acc/implicit-sections.ts";
import { legalizeDataValues } from "../acc/legalize-data-values.ts";
import { loopTiling } from "../acc/loop-tiling.ts";
import { returnPointers } from "../acc/return-pointers.ts";
import { specializeForDevice } from "../acc/specialize-for-device.ts";
import { cirToLlvm } from "../cir-to-llvm/index.ts";
import { countLoops } from "../count-loops/index.ts";
import { step, type PassStep } from "../pass.ts";
import { checkBounds } from "./bounds.ts";
import { cgToCpu } from "./cpu/index.ts";
import { checkCapture } from "./data/capture.ts";
import { convertToLlvm } from "./data/to-llvm.ts";
import { checkAllocations } from "./device/allocations.ts";
import { scalarsByValue } from "./device/by-value.ts";
import { checkDeviceCalls } from "./device/calls.ts";
import { checkComponents } from "./device/components.ts";
import { computeLowering } from "./device/compute.ts";
import { checkLabelAddresses } from "./device/labels.ts";
import { stopAtThrows } from "./device/throws.ts";
import { mergeDeviceModule, registerGlobals, registerModule } from "./device/link.ts";
import { declareGpuModuleInsertion } from "./device/module.ts";
import { outlineKernels } from "./device/outline.ts";
import { checkOutputUnits, printThroughC } from "./device/printing.ts";
import { routineLowering, routineToGpuFunc } from "./device/routines.ts";
import { localizeStatics } from "./device/statics.ts";
import { removeUnwinding } from "./device/unwinding.ts";
import { scfToFir } from "./fir-control-flow.ts";
import { arrayReductionsToAtomics } from "./gpu/array-reductions.ts";
import { automaticCopies } from "./gpu/automatic-copies.ts";
import { finishGpuModule } from "./gpu/extract.ts";
import { cgToGpu } from "./gpu/index.ts";
import { arrayStatementLoops } from "./gpu/inner-loops.ts";
import { joinLoops } from "./gpu/join-loops.ts";
import { gpuPolymorphism } from "./gpu/polymorphism.ts";
import { sequentialRoutines } from "./gpu/sequential-routines.ts";
import { deviceDirectivesToLlvm } from "./host/device-directives.ts";
import { ifClauseLowering } from "./host/if-clause.ts";
import { removeNohostRoutines } from "./host/nohost.ts";
import { specializeForHost } from "./host/specialize.ts";
import { removeLeftovers } from "./leftovers.ts";
import { noteTarget } from "./note-target.ts";
import { sanitize } from "./sanitizer/index.ts";
import { sweepLoops } from "./sanitizer/sweeps.ts";
import { loopSchedule } from "./schedule/index.ts";
import { proveTiles } from "./schedule/tiles.ts";
import { hoistAllocations } from "./stack.ts";
import type { TargetDevice } from "./targets.ts";
import { removeUnreachable } from "./unreachable.ts";

export interface Lowering {
  /** The dialect that the front end emitted. */
  readonly dialect: "cir" | "fir";
  readonly device: TargetDevice;
  readonly deviceType: DeviceType;
  /**
   * A suffix that sets this file's symbols apart from those of other files. A GPU needs it, since it finds symbols by
   * name.
   */
  readonly tag?: string;
  /** Whether to emit debug information, for `-g`. */
  readonly debug?: boolean;
  /** Whether to instrument the code, for `-fsanitize=openacc`. */
  readonly sanitizes?: boolean;
  /** Whether to check subscripts, for `-fcheck=bounds`. */
  readonly checksBounds?: boolean;
  /** Whether to drop `async` clauses, for `-acc=sync`. */
  readonly ignoresAsync?: boolean;
}

/** Constructors with lower numbers run first. Those up to 100 are the C library's. */
const priorities = { module: 101, globals: 102, declare: 103 };

export function loweringPipeline({
  dialect,
  device,
  deviceType,
  tag = "",
  debug = false,
  sanitizes = false,
  checksBounds = false,
  ignoresAsync = false,
}: Lowering): PassStep[] {
  const { processor, sharesMemory, callsHostCode } = device;
  const [offloads, onCpu, onGpu] = [processor !== "none", processor === "cpu", processor === "gpu"];
  const forType = { "device-type": deviceType };
  return [
    dialect === "cir" && step(cirOperands),
    dialect === "cir" && step(countLoops, { "inner-loops": onGpu }),
    dialect === "cir" && step(cirToLlvm, { "derive-operands": false }),
    step(noteTarget, { ...forType, device: device.name }),
    step(removeUnreachable),
    ignoresAsync && step(ignoreAsync),
    sharesMemory && step(checkCapture),

    offloads && step(materializeBindTargets, { ...forType, "make-routines": true }),
    offloads && step(implicitRoutine, forType),
    offloads && dialect === "cir" && step(checkLabelAddresses),
    offloads && step(localizeStatics, { "may-share": dialect === "fir" }),
    onGpu && step(sequentialRoutines, forType),
    step(implicitDeclare),
    step(legalizeDataValues, { "apply-to-acc-data-construct": false }),
    step(implicitData, { "ignore-default-none": true, "copy-in-unwritten": true }),
    step(implicitReduction, forType),
    !sharesMemory && dialect === "cir" && step(implicitSections),
    !sharesMemory && step(implicitMembers),
    dialect === "cir" && step(returnPointers, { "shared-memory": sharesMemory }),

    !offloads && step(deviceDirectivesToLlvm),
    offloads && step(routineLowering, { ...forType, plain: true }),
    offloads && step(specializeForDevice),
    offloads && step(ifClauseLowering, { "ask-runtime": true }),
    step(specializeForHost, { "enable-host-fallback": !offloads }),

    offloads && step(bindRoutine, forType),
    onGpu && dialect === "fir" && step(arrayStatementLoops),
    offloads && step(proveTiles, forType),
    offloads && step(loopTiling, { ...forType, collapse: true }),
    offloads && step(loopSchedule, forType),

    !callsHostCode && step(removeUnwinding),
    !callsHostCode && dialect === "cir" && step(stopAtThrows),
    offloads && step(scalarsByValue, { "shared-memory": sharesMemory }),
    onGpu && step(arrayReductionsToAtomics),
    onGpu && step(joinLoops, forType),
    onGpu && step(automaticCopies),
    offloads && step(computeLowering, { ...forType, schedule: true }),
    offloads && dialect === "fir" && step(checkAllocations, { "shared-memory": sharesMemory }),
    !sharesMemory && dialect === "fir" && step(checkComponents, { "note-heap": onGpu }),
    !callsHostCode && dialect === "fir" && step(checkOutputUnits),
    checksBounds && dialect === "fir" && step(checkBounds, { gpu: onGpu }),
    sanitizes && step(sanitize, { fortran: dialect === "fir" }),
    onCpu && step(cgToCpu, { device: device.cpuMapping ?? "plain" }),
    sanitizes && step(sweepLoops),
    onGpu && dialect === "fir" && step(gpuPolymorphism),
    onGpu && step(printThroughC),
    onGpu && step(cgToGpu, forType),

    offloads && step(routineToGpuFunc, { plain: true }),
    offloads && step(declareGpuModuleInsertion),
    offloads && step(outlineKernels, { ...forType, "by-name": onGpu, tag, debug: debug && onCpu }),
    !callsHostCode && step(checkDeviceCalls),
    onCpu && step(mergeDeviceModule, { "shared-memory": sharesMemory }),
    onGpu && step(finishGpuModule, { tag }),

    offloads && step(convertToLlvm, forType),
    offloads && step(declareCtorDtorConversion, { priority: priorities.declare }),
    offloads && step(removeNohostRoutines),
    offloads && step(registerModule, { ...forType, device: device.name }),
    offloads && step(declareCtorDtorConversion, { priority: priorities.module }),
    !sharesMemory && step(registerGlobals, { "by-name": onGpu }),
    !sharesMemory && step(declareCtorDtorConversion, { priority: priorities.globals }),

    step(removeLeftovers),
    dialect === "fir" && step(scfToFir),
    step(hoistAllocations),
  ].filter((each) => each !== false);
}

/** Returns the start of that pipeline: the passes that make decisions and report them as remarks. */
export function decidingPipeline(lowering: Lowering): PassStep[] {
  const steps = loweringPipeline(lowering);
  const last = lowering.device.processor === "gpu" ? cgToGpu : loopSchedule;
  const checks: readonly unknown[] = [checkAllocations, checkComponents, checkOutputUnits, printThroughC];
  return steps.slice(0, steps.findIndex(({ pass }) => pass === last) + 1).filter(({ pass }) => !checks.includes(pass));
}
