/**
 * Moves stack allocations out of the loops that lowering has put them in.
 *
 *     scf.for %i {                      %t = llvm.alloca
 *       %t = llvm.alloca        ->      scf.for %i {
 *       ...                               ...
 */
import { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import type { Operation } from "../../ir/operation.ts";
import { Prologue } from "../../ir/prologue.ts";
import { definePass } from "../pass.ts";
import { functionsIn } from "../rewrite.ts";

export const hoistAllocations = definePass("acc-hoist-allocations", {
  summary:
    "Moves each stack allocation of a fixed size to the start of its function, where LLVM can keep it in a register.",
  local: true,
  run(root) {
    for (const procedure of functionsIn(root)) if (procedure.body) hoistIn(procedure);
  },
});

function hoistIn(procedure: Operation): void {
  const prologue = new Prologue(procedure.body);
  const builder = new Builder(procedure.body);
  // For LLVM, the entry block ends at the first loop or conditional in it.
  let isAtStart = true;
  procedure.walk((op) => {
    isAtStart &&= op.block === procedure.body && op.regions.length === 0;
    if (!op.has("alloca") || isAtStart) return;
    if (op.operands.some(({ constant }) => constant === undefined)) return;
    prologue.extend(builder, () => {
      for (const use of op.uses) {
        const size = new Cloner().op(use.value.producer);
        builder.insert(size);
        use.set(size.result);
      }
      builder.insert(op);
    });
  });
}

/** Returns a builder for temporaries, at the start of the function or other isolated op that holds an op. */
export function stackOf(op: Operation): Builder {
  return Builder.atStart((op.closest((outer) => outer.has("isolated")) ?? op.parentOp).body, op.location);
}
