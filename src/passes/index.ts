/** Every pass that has a flag. */
import { cirOperands } from "./acc/cir-operands.ts";
import { bindRoutine, materializeBindTargets } from "./acc/bind-routine.ts";
import { declareCtorDtorConversion } from "./acc/declare-ctor-dtor.ts";
import { emitRemarksData, emitRemarksLoop, emitRemarksPrivate } from "./acc/emit-remarks.ts";
import { ignoreAsync } from "./acc/ignore-async.ts";
import { implicitData } from "./acc/implicit-data.ts";
import { implicitDeclare } from "./acc/implicit-declare.ts";
import { implicitMembers } from "./acc/implicit-members.ts";
import { implicitReduction } from "./acc/implicit-reduction.ts";
import { implicitRoutine } from "./acc/implicit-routine.ts";
import { returnPointers } from "./acc/return-pointers.ts";
import { implicitSections } from "./acc/implicit-sections.ts";
import { legalizeDataValues } from "./acc/legalize-data-values.ts";
import { legalizeSerial } from "./acc/legalize-serial.ts";
import { loopCollapse } from "./acc/loop-collapse.ts";
import { loopTiling } from "./acc/loop-tiling.ts";
import { offloadLiveInValues, offloadTargetVerifier } from "./acc/offload.ts";
import { specializeForDevice } from "./acc/specialize-for-device.ts";
import { convertToScf } from "./acc/to-scf.ts";
import { cse } from "./canonicalize/cse.ts";
import { canonicalize } from "./canonicalize/index.ts";
import { cirToLlvm } from "./cir-to-llvm/index.ts";
import { clangForm } from "./clang-form/index.ts";
import { countLoops } from "./count-loops/index.ts";
import { cgToCpu } from "./lowering/cpu/index.ts";
import { convertToLlvm } from "./lowering/data/to-llvm.ts";
import { scalarsByValue } from "./lowering/device/by-value.ts";
import { checkDeviceCalls } from "./lowering/device/calls.ts";
import { checkCapture } from "./lowering/data/capture.ts";
import { checkAllocations } from "./lowering/device/allocations.ts";
import { computeLowering } from "./lowering/device/compute.ts";
import { checkComponents } from "./lowering/device/components.ts";
import { checkLabelAddresses } from "./lowering/device/labels.ts";
import { stopAtThrows } from "./lowering/device/throws.ts";
import { mergeDeviceModule, registerGlobals, registerModule } from "./lowering/device/link.ts";
import { declareGpuModuleInsertion } from "./lowering/device/module.ts";
import { outlineKernels } from "./lowering/device/outline.ts";
import { checkOutputUnits, printThroughC } from "./lowering/device/printing.ts";
import { localizeStatics } from "./lowering/device/statics.ts";
import { sequentialRoutines } from "./lowering/gpu/sequential-routines.ts";
import { routineLowering, routineToGpuFunc } from "./lowering/device/routines.ts";
import { removeUnwinding } from "./lowering/device/unwinding.ts";
import { sanitize } from "./lowering/sanitizer/index.ts";
import { sweepLoops } from "./lowering/sanitizer/sweeps.ts";
import { checkBounds } from "./lowering/bounds.ts";
import { scfToFir } from "./lowering/fir-control-flow.ts";
import { arrayReductionsToAtomics } from "./lowering/gpu/array-reductions.ts";
import { automaticCopies } from "./lowering/gpu/automatic-copies.ts";
import { finishGpuModule } from "./lowering/gpu/extract.ts";
import { cgToGpu } from "./lowering/gpu/index.ts";
import { arrayStatementLoops } from "./lowering/gpu/inner-loops.ts";
import { joinLoops } from "./lowering/gpu/join-loops.ts";
import { gpuPolymorphism } from "./lowering/gpu/polymorphism.ts";
import { deviceDirectivesToLlvm } from "./lowering/host/device-directives.ts";
import { ifClauseLowering } from "./lowering/host/if-clause.ts";
import { removeNohostRoutines } from "./lowering/host/nohost.ts";
import { specializeForHost } from "./lowering/host/specialize.ts";
import { removeLeftovers } from "./lowering/leftovers.ts";
import { noteTarget } from "./lowering/note-target.ts";
import { recipeMaterialization } from "./lowering/recipes.ts";
import { loopSchedule } from "./lowering/schedule/index.ts";
import { proveTiles } from "./lowering/schedule/tiles.ts";
import { hoistAllocations } from "./lowering/stack.ts";
import { removeUnreachable } from "./lowering/unreachable.ts";
import type { Pass } from "./pass.ts";
import { testAliasAnalysis } from "./probes/aliases.ts";
import { testLastModified } from "./probes/last-modified.ts";
import { testPointerLike } from "./probes/pointer-like.ts";
import { testRecipePopulate, testSupport } from "./probes/recipes.ts";

export const passes: readonly Pass[] = [
  clangForm,
  cirOperands,
  countLoops,
  cirToLlvm,
  bindRoutine,
  canonicalize,
  cse,
  convertToScf,
  declareCtorDtorConversion,
  ignoreAsync,
  implicitData,
  implicitDeclare,
  implicitSections,
  implicitMembers,
  implicitReduction,
  implicitRoutine,
  legalizeDataValues,
  legalizeSerial,
  returnPointers,
  loopCollapse,
  loopTiling,
  emitRemarksData,
  emitRemarksLoop,
  emitRemarksPrivate,
  offloadLiveInValues,
  offloadTargetVerifier,
  specializeForDevice,
  convertToLlvm,
  scalarsByValue,
  computeLowering,
  checkAllocations,
  checkCapture,
  checkComponents,
  checkOutputUnits,
  checkBounds,
  sanitize,
  sweepLoops,
  cgToCpu,
  arrayReductionsToAtomics,
  arrayStatementLoops,
  joinLoops,
  gpuPolymorphism,
  automaticCopies,
  cgToGpu,
  materializeBindTargets,
  checkDeviceCalls,
  checkLabelAddresses,
  mergeDeviceModule,
  registerGlobals,
  noteTarget,
  registerModule,
  printThroughC,
  removeUnwinding,
  stopAtThrows,
  scfToFir,
  finishGpuModule,
  deviceDirectivesToLlvm,
  removeNohostRoutines,
  removeLeftovers,
  hoistAllocations,
  declareGpuModuleInsertion,
  outlineKernels,
  routineLowering,
  routineToGpuFunc,
  ifClauseLowering,
  specializeForHost,
  recipeMaterialization,
  loopSchedule,
  proveTiles,
  removeUnreachable,
  localizeStatics,
  sequentialRoutines,
  testPointerLike,
  testRecipePopulate,
  testSupport,
  testAliasAnalysis,
  testLastModified,
];
