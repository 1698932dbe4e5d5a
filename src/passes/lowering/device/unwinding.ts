/**
 * Removes exception handling from the device versions of routines, since nothing can throw on a GPU or the emulator.
 *
 *     llvm.invoke @f() to ^next unwind ^pad      ->      llvm.call @f()
 *     ^pad: llvm.landingpad ...                          llvm.br ^next
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { successorsOf } from "../../../ir/dominance.ts";
import type { Operation, Region } from "../../../ir/operation.ts";
import { definePass } from "../../pass.ts";
import { functionsIn } from "../../rewrite.ts";

function removeUnreachable(region: Region): void {
  const reached = new Set(region.blocks.slice(0, 1));
  for (const block of reached) for (const next of successorsOf(block)) reached.add(next);
  for (const block of region.blocks) if (!reached.has(block)) for (const op of block.ops.reverse()) op.erase();
  region.blocks = region.blocks.filter((block) => reached.has(block));
}

export const removeUnwinding = definePass("acc-remove-unwinding", {
  summary: "Removes the paths that exceptions would follow from the device versions of routines.",
  local: true,
  run(root) {
    for (const procedure of functionsIn(root)) {
      if (acc.isSpecializedRoutine(procedure)) removeFrom(procedure);
    }
  },
});

function removeFrom(routine: Operation): void {
  if (!routine.is(llvm.FuncOp) || routine.fields.personality === undefined) return;
  routine.set({ personality: undefined });
  const regions = new Set<Region>();
  for (const invoke of routine.collect(llvm.InvokeOp)) {
    const { normalDest, normalDestOperands, unwindDest, unwindDestOperands, ...call } = invoke.fields;
    const builder = Builder.after(invoke.untyped);
    regions.add(invoke.parentBlock.parentRegion);
    invoke.become(llvm.CallOp, call);
    builder.create(llvm.BrOp, { dest: normalDest, destOperands: normalDestOperands });
  }
  regions.forEach(removeUnreachable);
}
