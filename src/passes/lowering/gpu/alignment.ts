/**
 * Tells LLVM how descriptors and records are aligned. Flang copies them as unaligned bytes, which a GPU then moves one
 * at a time.
 */
import { boolConstant } from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { layoutOf } from "../../../hosts/fir/layout.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";

/**
 * Whether an address is in a kernel's argument block. An assumption about it would make each thread copy the whole
 * block.
 */
function isArgumentSlot({ definingOp: op }: Value): boolean {
  return op?.is(fir.ConvertOp) === true && op.fields.value.type === llvm.ptr;
}

/** Tells LLVM the alignment that the types promise. */
export function stateAlignments(module: Operation): void {
  const state = (op: Operation, address: Value): void => {
    const builder = Builder.before(op);
    const { alignment } = layoutOf(fir.unwrap(address.type));
    builder.create(llvm.AssumeOp, {
      cond: boolConstant(builder, true),
      op_bundle_operands: [fir.convert(builder, address, llvm.ptr), llvm.constant(builder, alignment)],
      op_bundle_sizes: [2],
      op_bundle_tags: ["align"],
    });
  };
  module.walk((op) => {
    if (op.is(fir.LoadOp) && fir.isBox(op.result.type) && !isArgumentSlot(op.fields.memref)) {
      state(op.untyped, op.fields.memref);
    } else if (op.is(fir.CopyOp) && fir.unwrap(op.fields.source.type).is(fir.RecordType)) {
      for (const address of op.operands) state(op.untyped, address);
    }
  });
}
