/** In a block that cannot be reached, a value may be used before it is defined. No pass need allow for that after this one. */
import * as acc from "../../dialects/acc/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { successorsOf } from "../../ir/dominance.ts";
import type { Block, Operation, Region } from "../../ir/operation.ts";
import { definePass } from "../pass.ts";

export const removeUnreachable = definePass("acc-remove-unreachable", {
  summary: "Erases the blocks that cannot be reached, in each region where one of them holds a directive.",
  local: true,
  run(root) {
    const visit = (op: Operation): void => {
      for (const region of op.regions) if (region.blocks.length > 1) prune(region);
    };
    visit(root);
    root.walk(visit);
  },
});

function prune(region: Region): void {
  // A block whose address is taken must stay, even if nothing jumps to it.
  const isAddressed = (block: Block): boolean => block.first?.is(llvm.BlockTagOp) ?? false;
  const reached = new Set([region.blocks[0], ...region.blocks.filter(isAddressed)]);
  for (const block of reached) for (const next of successorsOf(block)) reached.add(next);
  const dead = region.blocks.flatMap((block) => (reached.has(block) ? [] : block.ops));
  if (!dead.some(holdsDirective)) return;
  for (const op of dead) op.erase();
  region.blocks = region.blocks.filter((block) => reached.has(block));
}

/** The end of a `declare` region does not count: it shows that the region's data is visible, and so is better kept. */
function holdsDirective(op: Operation): boolean {
  let found = false;
  const visit = (each: Operation): void => {
    found ||= acc.isAccOp(each) && !each.has("terminator") && !each.is(acc.DeclareExitOp) && !acc.isExitOp(each);
  };
  visit(op);
  op.walk(visit);
  return found;
}
