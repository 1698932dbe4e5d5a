/**
 * Instruments what Fortran does to whole arrays and structures: masked reads, copies of arguments, and allocatable
 * components.
 */
import * as fir from "../../../dialects/fir/index.ts";
import * as hlfir from "../../../dialects/hlfir/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { index, pointee } from "../../../ir/types.ts";
import { isVariable } from "../../analysis/variables.ts";
import type { RuntimeFunction } from "../abi.ts";
import { stackOf } from "../stack.ts";
import type { SanitizerTools } from "./accesses.ts";
import { UNNAMED } from "./places.ts";

/** Emits a descriptor of a variable, for a runtime call next to `op`, and returns its address. */
export function describe(builder: Builder, op: Operation, variable: Value): Value | undefined {
  // An optional argument of an intrinsic function is chosen at run time, and its descriptor is null if it is absent.
  const isChosen = fir.isBox(variable.type) && (variable.definingOp?.regions.length ?? 0) > 0;
  if (!isChosen) return describePresent(builder, op, variable);
  const none = (): Value => builder.value(llvm.ZeroOp, {}, llvm.ptr);
  const isPresent = builder.value(fir.IsPresentOp, { val: variable });
  return fir.choose(builder, isPresent, () => describePresent(builder, op, variable) ?? none(), none);
}

function describePresent(builder: Builder, op: Operation, variable: Value): Value | undefined {
  const held = pointee(variable.type);
  const needsBox = held !== undefined && !fir.isBox(held);
  const described = needsBox ? embox(builder, variable) : variable;
  const footprint = memoryOf(described)?.measure({ builder, stack: stackOf(op) }, described, described.type);
  return footprint && "descriptor" in footprint ? footprint.descriptor : undefined;
}

/**
 * Emits a descriptor for a plain address. Its type gives the extents, since HLFIR already has a descriptor for any
 * other array.
 */
function embox(builder: Builder, memref: Value): Value {
  const math = new fir.Arithmetic(builder);
  const extents = (fir.shapeOf(memref.type) ?? []).map((extent) => math.as(index, extent));
  const shape = extents.length > 0 ? builder.value(fir.ShapeOp, { extents }) : undefined;
  return builder.value(fir.EmboxOp, { memref, shape }, fir.box(fir.unwrap(memref.type)));
}

/** Calls `emit` with a descriptor of a mask. A mask that is an expression is first stored in memory. */
export function withMask(builder: Builder, op: Operation, mask: Value, emit: (descriptor?: Value) => void): void {
  if (isVariable(mask)) return emit(describe(builder, op, mask));
  const shape = mask.type.is(hlfir.ExprType) ? builder.value(hlfir.ShapeOfOp, { expr: mask }) : undefined;
  const [variable, original, must_free] = builder.create(hlfir.AssociateOp, { source: mask, shape }).results;
  emit(describe(builder, op, variable));
  builder.create(hlfir.EndAssociateOp, { var: original, must_free });
}

/** Emits code that visits the address of each allocatable component of a variable that is allocated. */
export function forEachComponent(builder: Builder, variable: Value, visit: (address: Value) => void): void {
  memoryOf(variable)?.componentsOf?.(variable)?.(builder, [], visit);
}

export function noteArgumentCopy(op: Operation, { runtime, places }: SanitizerTools): void {
  const note = (
    builder: Builder,
    hook: RuntimeFunction,
    isCopied: Value,
    array: Value | undefined,
    copy: Value,
  ): void =>
    fir.buildIf(builder, isCopied, () => {
      const element = array ? { ...places.elementOf(array, op.location), subscripts: [] } : UNNAMED;
      const descriptors = [array, copy].map((each) => each && describe(builder, op, each));
      runtime.call(builder, hook, [places.text(builder, element), ...descriptors]);
    });
  if (op.is(hlfir.CopyInOp))
    note(Builder.after(op), "__acc_note_copy_in", op.results[1], op.fields.var, op.fields.tempBox);
  if (op.is(hlfir.CopyOutOp))
    note(Builder.before(op), "__acc_note_copy_out", op.fields.was_copied, op.fields.var, op.fields.temp);
}
