/** The passes that take a module with acc ops to one that LLVM can compile. docs/devices.md follows this order. */
import * as acc from "../../dialects/acc/index.ts";
import type { DeviceType } from "../../dialects/acc/index.ts";
import { firKernels } from "../../hosts/fir/kernels.ts";
import { kernelHostOf } from "../../hosts/index.ts";
import type { Builder } from "../../ir/builder.ts";
import { nameOf, symbolsOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { printModule } from "../../ir/print/index.ts";
import { hashOf } from "../../source/hash.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { bindRoutine } from "../acc/bind-routine.ts";
import { declareCtorDtorConversion } from "../acc/declare-ctor-dtor.ts";
import { implicitData } from "../acc/implicit-data.ts";
import { implicitDeclare } from "../acc/implicit-declare.ts";
import { implicitMembers } from "../acc/implicit-members.ts";
import { implicitRoutine } from "../acc/implicit-routine.ts";
import { legalizeDataValues } from "../acc/legalize-data-values.ts";
import { loopTiling } from "../acc/loop-tiling.ts";
import { specializeForDevice } from "../acc/specialize-for-device.ts";
import { runPass } from "../pass.ts";
import type { TargetDevice } from "./abi.ts";
import { cgToCpu } from "./cpu/index.ts";
import { isDeviceDirective, lowerExecutable } from "./data/executable.ts";
import { convertToLlvm } from "./data/to-llvm.ts";
import { scalarsByValue } from "./device/by-value.ts";
import { computeLowering } from "./device/compute.ts";
import * as link from "./device/link.ts";
import { declareGpuModuleInsertion, DEVICE_SUFFIX, findDeviceModule } from "./device/module.ts";
import { outlineKernels } from "./device/outline.ts";
import { printThroughC } from "./device/printing.ts";
import { makeRoutinesOfBoundProcedures, routineLowering, routineToGpuFunc } from "./device/routines.ts";
import { removeUnwinding } from "./device/unwinding.ts";
import { deviceRoutines } from "./dimensions.ts";
import { useFirControlFlow } from "./fir-control-flow.ts";
import { extractGpuModule } from "./gpu/extract.ts";
import { cgToGpu } from "./gpu/index.ts";
import { ifClauseLowering } from "./host/if-clause.ts";
import { removeNohostRoutines } from "./host/nohost.ts";
import { specializeForHost } from "./host/specialize.ts";
import { Runtime } from "./runtime.ts";
import { loopSchedule } from "./schedule/index.ts";
import { hoistAllocations } from "./stack.ts";

export interface LoweringTarget {
  readonly device: TargetDevice;
  readonly deviceType: DeviceType;
}

/** Constructors with lower numbers run first. Those up to 100 are the C library's. */
const priorities = { module: 101, globals: 102, declare: 103 };

/** Changes the module into the host's. For a GPU, it also gives a module of device code, if there is any. */
export function lowerForDevice(
  module: Operation,
  target: LoweringTarget,
  diagnostics: Diagnostics,
): Operation | undefined {
  const isFortran = kernelHostOf(module) === firKernels;
  let gpuModule: Operation | undefined;
  if (target.device === "host") lowerForHost(module, diagnostics);
  else if (target.device === "nvidia") gpuModule = lowerForGpu(module, target, diagnostics);
  else lowerForCpuDevice(module, target, diagnostics);
  for (const each of gpuModule ? [module, gpuModule] : [module]) {
    removeLeftovers(each);
    if (isFortran) useFirControlFlow(each);
    hoistAllocations(each);
  }
  return gpuModule;
}

function decideData(module: Operation, diagnostics: Diagnostics): void {
  runPass(implicitDeclare, module, diagnostics);
  runPass(legalizeDataValues, module, diagnostics, { "apply-to-acc-data-construct": false });
  runPass(implicitData, module, diagnostics, { "ignore-default-none": true, "copy-in-unwritten": true });
}

function lowerForHost(module: Operation, diagnostics: Diagnostics): void {
  decideData(module, diagnostics);
  const runtime = new Runtime(module);
  module.walk((op) => void (isDeviceDirective(op) && lowerExecutable(op, runtime, "host")));
  runPass(specializeForHost, module, diagnostics, { "enable-host-fallback": true });
}

/** Runs the passes that decide something, and that say what as remarks. */
export function decideSchedule(module: Operation, deviceType: DeviceType, diagnostics: Diagnostics): void {
  const forDevice = { "device-type": deviceType };
  makeRoutinesOfBoundProcedures(module, deviceType);
  runPass(implicitRoutine, module, diagnostics, forDevice);
  decideData(module, diagnostics);
  if (deviceType !== "multicore" && deviceType !== "host") runPass(implicitMembers, module, diagnostics);
  runPass(routineLowering, module, diagnostics, forDevice);
  runPass(specializeForDevice, module, diagnostics);
  runPass(ifClauseLowering, module, diagnostics, { "ask-runtime": true });
  runPass(specializeForHost, module, diagnostics);
  runPass(bindRoutine, module, diagnostics, forDevice);
  runPass(loopTiling, module, diagnostics, { ...forDevice, collapse: true });
  runPass(loopSchedule, module, diagnostics, forDevice);
}

/** Leaves the device's code in regions and routines whose loops are not yet mapped to its threads. */
function lowerToDeviceCode(module: Operation, { device, deviceType }: LoweringTarget, diagnostics: Diagnostics): void {
  decideSchedule(module, deviceType, diagnostics);
  if (device !== "multicore") deviceRoutines(module).forEach(removeUnwinding);
  runPass(scalarsByValue, module, diagnostics, { "shared-memory": device === "multicore" });
  runPass(computeLowering, module, diagnostics, { "device-type": deviceType });
}

function lowerForCpuDevice(module: Operation, target: LoweringTarget, diagnostics: Diagnostics): void {
  const sharedMemory = target.device === "multicore";
  const host = kernelHostOf(module);
  lowerToDeviceCode(module, target, diagnostics);
  runPass(cgToCpu, module, diagnostics, { device: target.device });
  const device = buildDeviceModule(module, target, diagnostics);
  const names = device && !sharedMemory ? link.declaredGlobals(device).map((global) => nameOf(global)!) : [];
  if (device) link.mergeDeviceModule(module, device, host, sharedMemory);
  const symbols = symbolsOf(module);
  const globals = names.map((name) => ({
    global: symbols.get(name)!,
    symbol: (builder: Builder) => host.addressOf(builder, symbols.get(name + DEVICE_SUFFIX)!),
  }));
  finishHostCode(module, { ...target, globals }, diagnostics);
}

function lowerForGpu(module: Operation, target: LoweringTarget, diagnostics: Diagnostics): Operation | undefined {
  // Kernels are found by name, so those of different files must differ.
  const tag = `_${hashOf(printModule(module, { locations: true }))}`;
  const host = kernelHostOf(module);
  lowerToDeviceCode(module, target, diagnostics);
  printThroughC(module, diagnostics);
  runPass(cgToGpu, module, diagnostics, { "device-type": target.deviceType });
  const device = buildDeviceModule(module, target, diagnostics, tag);
  const gpu = device && extractGpuModule(module, device, host, tag, diagnostics);
  const symbols = symbolsOf(module);
  const globals = [...(gpu?.globals ?? [])].map(([name, onDevice]): link.DeviceGlobal => ({
    global: symbols.get(name)!,
    symbol: (builder, runtime) => runtime.text(builder, onDevice),
  }));
  finishHostCode(module, { ...target, globals, hasPtx: gpu !== undefined }, diagnostics);
  return gpu?.module;
}

function buildDeviceModule(
  module: Operation,
  target: LoweringTarget,
  diagnostics: Diagnostics,
  tag?: string,
): Operation | undefined {
  runPass(routineToGpuFunc, module, diagnostics);
  runPass(declareGpuModuleInsertion, module, diagnostics);
  runPass(outlineKernels, module, diagnostics, {
    "device-type": target.deviceType,
    "by-name": tag !== undefined,
    tag: tag ?? "",
  });
  const device = findDeviceModule(module);
  if (device && target.device !== "multicore") link.checkDeviceCalls(module, device, diagnostics);
  return device;
}

function finishHostCode(module: Operation, registration: link.Registration, diagnostics: Diagnostics): void {
  const asFunctions = (priority: number): void => runPass(declareCtorDtorConversion, module, diagnostics, { priority });
  runPass(convertToLlvm, module, diagnostics, { "device-type": registration.deviceType });
  asFunctions(priorities.declare);
  const runtime = new Runtime(module);
  removeNohostRoutines(module, runtime);
  link.createRegistration(module, runtime, registration);
  asFunctions(priorities.module);
  link.createGlobalRegistration(module, kernelHostOf(module), runtime, registration);
  asFunctions(priorities.globals);
}

/** What only described directives, and that LLVM's tools do not know. */
function removeLeftovers(module: Operation): void {
  const described = new Set<unknown>([acc.RoutineOp, acc.GlobalCtorOp, acc.GlobalDtorOp, acc.BoundsOp]);
  module.attributes?.delete("gpu.container_module");
  module.walk((op) => {
    if (described.has(op.definition) || op.name.endsWith(".recipe")) {
      op.erase();
      return "skip";
    }
    for (const name of op.attributes?.keys() ?? []) if (name.startsWith("acc.")) op.attributes!.delete(name);
    return undefined;
  });
}
