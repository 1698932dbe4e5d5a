/**
 * Instruments host and device code for the sanitizer of runtime/sanitizer.
 *
 *     scf.parallel (%i) {vector} {                 __acc_begin_loop(lanes)
 *       %x = load a[%i]                  ->        scf.parallel (%i) {vector} {
 *     }                                              __acc_begin_iteration()
 *                                                    __acc_device_read("a", &a[%i], 8, %i)
 *                                                    %x = load a[%i]
 *                                                  }
 *                                                  __acc_end_loop()
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { ParDim } from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as hlfir from "../../../dialects/hlfir/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { kernelHostOf, memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { definedName, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { encode } from "../../../source/text.ts";
import { sourceName } from "../../../source/source-names.ts";
import { Effects } from "../../analysis/effects.ts";
import { LoopValues } from "../../analysis/loop-values.ts";
import { calledSymbol, isDescriptorAddress } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { createConstructor } from "../device/link.ts";
import { deviceRoutines, dimsOf, VECTOR, WORKER } from "../dimensions.ts";
import { Runtime } from "../runtime.ts";
import { Accesses, isScalar, type SanitizerTools } from "./accesses.ts";
import { describe, noteArgumentCopy } from "./arrays.ts";
import { noteHeap } from "./heap.ts";
import { checkMessages, checkNamelist, noteRoutine, usesByLibrary, watchBuffers } from "./libraries.ts";
import {
  anchorOf,
  beginHeapLocal,
  beginLocal,
  beginPrivate,
  endLocalsOnReturn,
  endOnReturn,
  flagScalar,
  isPlainLocal,
  levelCodes,
} from "./locals.ts";
import { designatorAt, isInLibrary, Places, UNNAMED } from "./places.ts";
import { updatesAmong } from "./updates.ts";

export const sanitize = definePass("acc-sanitize", {
  summary:
    "Adds calls that tell the emulator's sanitizer of each access, parallel iteration, private variable, allocation and release.",
  description: "Run it after `acc-compute-lowering`. [The sanitizer's page](../sanitizer.md) says what it finds.",
  options: { fortran: { summary: "the module is FIR", initial: false } },
  run(module, { options }) {
    const runtime = new Runtime(module);
    const tools = {
      host: kernelHostOf(module),
      runtime,
      symbols: symbolsOf(module),
      places: new Places(runtime, options.fortran),
    };
    const routines = new Set(deviceRoutines(module));
    const onHost = module.body.ops.filter((op) => op.has("function") && op.body && !routines.has(op));
    for (const code of [...module.collect(acc.ComputeRegionOp), ...routines]) instrument(code, true, tools);
    for (const procedure of onHost) instrument(procedure, false, tools);
    createConstructor(module, "__acc_sanitize", (builder) => runtime.call(builder, "__acc_start_sanitizer", []));
  },
});

/**
 * The ops whose regions are not instrumented as part of the code around them. Flang schedules the parts of a `forall`
 * or a `where` by the memory that they touch, so no call may be added to one that the front end has not turned into
 * loops.
 */
const unchecked = new Set<unknown>([
  ...[acc.ComputeRegionOp, acc.AtomicUpdateOp, acc.ReductionInitOp],
  ...[hlfir.ForallOp, hlfir.WhereOp, hlfir.RegionAssignOp],
]);

/** Returns the ops of some code, except for those inside `unchecked` ops. */
function opsOf(code: Operation): Operation[] {
  const ops: Operation[] = [];
  code.walk((op) => {
    ops.push(op);
    return unchecked.has(op.definition) ? "skip" : undefined;
  });
  return ops;
}

/**
 * Instruments a kernel or a function. The analyses run before any call is added, since those calls make addresses
 * escape.
 */
function instrument(code: Operation, isOnDevice: boolean, tools: SanitizerTools): void {
  const ops = opsOf(code);
  const updates = isOnDevice
    ? updatesAmong(ops, new LoopValues(code, new Effects(tools.symbols)))
    : new Set<Operation>();
  const accesses = new Accesses(tools, isOnDevice, updates);
  const locals = ops.filter((op) => op.has("alloca") && !isDescriptorAddress(op.result) && memoryOf(op.result));
  const tracked = locals.filter(({ result }) => accesses.isTracked(result));
  const flagged = isOnDevice ? locals.filter(({ result }) => isScalar(result, tools.host) && isPlainLocal(result)) : [];
  for (const { result } of flagged) flagScalar(result, tools);
  for (const op of ops) {
    const callee = op.definition.roles.callee ? calledSymbol(op) : undefined;
    const isOfLibrary = callee !== undefined && !tools.symbols.get(callee)?.body;
    accesses.check(op, isOfLibrary ? usesByLibrary(op, callee, tools) : accesses.usesOf(op));
    if (callee !== undefined) noteLibraryCall(op, callee, tools);
    if (isOfLibrary && !isOnDevice) {
      checkMessages(op, callee, tools);
      watchBuffers(op, callee, tools);
      checkNamelist(op, callee, tools);
      noteRoutine(op, callee, tools);
    }
    if (isOnDevice) {
      noteOnDevice(op, tools);
    } else {
      noteArgumentCopy(op, tools);
      noteHeap(op, tools);
    }
  }
  const releases = isOnDevice ? ops.filter((op) => beginHeapLocal(op, tools)) : [];
  if (isOnDevice) for (const local of tracked) beginLocal(local, tools);
  const isRoutine = isOnDevice && code.has("function");
  if (isRoutine && (tracked.length + releases.length > 0 || ops.some((op) => op.is(acc.PrivateLocalOp))))
    endLocalsOnReturn(code, tools);
  if (!isOnDevice) finishHostFunction(code, tracked, tools);
}

function noteLibraryCall(call: Operation, callee: string, { runtime, places, symbols }: SanitizerTools): void {
  const definition = symbols.get(callee);
  if (!definition?.body || !isInLibrary(definition.location) || !call.location || isInLibrary(call.location)) return;
  const builder = Builder.before(anchorOf(call));
  const operand = designatorAt(call.location);
  runtime.call(builder, "__acc_call_library", [
    places.text(builder, UNNAMED),
    operand ? runtime.text(builder, operand) : undefined,
  ]);
}

function levelCodeOf(dim: ParDim): number {
  if (dim === VECTOR) return levelCodes.lane;
  return dim === WORKER ? levelCodes.worker : levelCodes.gang;
}

function noteOnDevice(op: Operation, tools: SanitizerTools): void {
  const { runtime, places } = tools;
  if (op.is(acc.PrivateLocalOp)) beginPrivate(op, tools);
  // Flang chooses where a temporary array goes, which may be the heap.
  if (op.has("temporary") && fir.isBox(op.result.type)) {
    const builder = Builder.after(op);
    runtime.call(builder, "__acc_note_temporary", [describe(builder, op, op.result)]);
  }
  if (op.definition.roles.callee && calledSymbol(op) === undefined) {
    const builder = Builder.before(op);
    runtime.call(builder, "__acc_call_indirectly", [places.text(builder, places.calleeOf(op))]);
  }
  if (!op.is(scf.ParallelOp) || dimsOf(op).length === 0) return;
  const dims = dimsOf(op);
  const levels = dims.map(levelCodeOf);
  runtime.call(Builder.before(op), "__acc_begin_loop", [Math.min(...levels), Math.max(...levels)]);
  runtime.call(Builder.atStart(op.body, op.location), "__acc_begin_iteration", []);
  runtime.call(Builder.after(op), "__acc_end_loop", []);
}

function finishHostFunction(procedure: Operation, locals: readonly Operation[], tools: SanitizerTools): void {
  const { runtime, places } = tools;
  const name = definedName(procedure);
  // What the main program leaves on the device is reported at the program's end.
  if (name !== "main" && name !== "_QQmain") for (const local of locals) endOnReturn(procedure, local, tools);
  const builder = Builder.atStart(procedure.body, procedure.location);
  runtime.call(builder, "__acc_enter_host_function", [
    places.text(builder, { name: encode(sourceName(name)), subscripts: [] }),
  ]);
}
