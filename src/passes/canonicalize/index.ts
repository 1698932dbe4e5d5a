/**
 * Applies the folds and simplifications of every dialect until nothing changes.
 *
 *     %true = arith.constant true
 *     acc.update if(%true) dataOperands(%d)      ->      acc.update dataOperands(%d)
 */
import { definePass } from "../pass.ts";
import { accPatterns } from "./acc-patterns.ts";
import { hostPatterns } from "./host-patterns.ts";
import { simplify } from "./simplify.ts";

export const canonicalize = definePass("canonicalize", {
  summary: "Simplifies acc ops, folds integer arithmetic, and erases what is unused.",
  description: `It resolves a constant \`if\` on \`enter data\`, \`exit data\`, \`update\` and \`host_data\`; turns an atomic update that
ignores the old value into a write; drops an empty \`acc.kernel_environment\`, and a data operand of one that another covers; and turns a cast of a private handle into
\`acc.unwrap_private\`. Of the host dialects' simplifications it has only integer folds and a constant \`scf.if\`.`,
  options: { "test-convergence": { summary: "no effect, since it always runs until nothing changes", initial: false } },
  local: true,
  run: (root) => simplify(root, new Map([...hostPatterns, ...accPatterns])),
});
