/**
 * Erases unreachable code that would mislead later passes. In such code a value may be used before it is defined, and a
 * call may name a function that no device has.
 *
 *     cf.cond_br %false, ^dead, ^next            cf.br ^next
 *     ^dead: func.call @host_only()      ->      ^next: ...
 *     ^next: ...
 */
import * as acc from "../../dialects/acc/index.ts";
import * as cf from "../../dialects/cf.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { successorsOf } from "../../ir/dominance.ts";
import { operandsNamed } from "../../ir/fields.ts";
import { arithmeticOf, comparisonOf, conversionOf } from "../../ir/meaning.ts";
import type { Block, Operation, Region, Value } from "../../ir/operation.ts";
import { i1 } from "../../ir/types.ts";
import { definePass } from "../pass.ts";
import { containsOp, inlineRegion, replaceOp } from "../rewrite.ts";

const DEEPEST_CONDITION = 16;

export const removeUnreachable = definePass("acc-remove-unreachable", {
  summary:
    "Erases code that cannot be reached, if it holds a directive, or if a constant condition rules out a call in it.",
  local: true,
  run(root) {
    const decided: Operation[] = [];
    const visit = (op: Operation): void => {
      for (const region of op.regions) if (region.blocks.length > 1) prune(region);
      if (op.regions.length > 0 && choiceOf(op) !== undefined) decided.push(op);
    };
    visit(root);
    root.walk(visit);
    for (const op of decided.reverse()) {
      const choice = choiceOf(op);
      if (choice === undefined) continue;
      if (op.regions[1 - choice].blocks.some(({ ops }) => ops.some(holdsCall))) inlineRegion(op, op.regions[choice]);
    }
  },
});

/** Returns whether a value is nonzero, if constants decide that. */
function truthOf(value: Value, depth = 0): boolean | undefined {
  const { constant, definingOp: op } = value;
  if (constant !== undefined) return constant !== 0n;
  if (!op || depth > DEEPEST_CONDITION) return undefined;
  const conversion = conversionOf(op);
  if (conversion && conversion !== "wraps" && conversion !== "rounds") return truthOf(op.operands[0], depth + 1);
  const relation = comparisonOf(op)?.relation;
  const operator = value.type === i1 ? arithmeticOf(op)?.operator : undefined;
  if (!relation && !operator) return undefined;
  const [left, right] = op.operands.map((operand) => truthOf(operand, depth + 1));
  if (operator === "and" && (left === false || right === false)) return false;
  if (operator === "or" && (left || right)) return true;
  if (left === undefined || right === undefined) return undefined;
  if (operator === "xor") return left !== right;
  if (operator) return operator === "and" || operator === "or" ? left : undefined;
  return !right && (relation === "==" || relation === "!=") ? left === (relation === "!=") : undefined;
}

/** Returns the region or successor that a conditional takes, if it always takes the same one. */
function choiceOf(op: Operation | undefined): number | undefined {
  const truth = op?.has("conditional") ? truthOf(op.operands[0]) : undefined;
  return truth === undefined ? undefined : Number(!truth);
}

function prune(region: Region): void {
  // A block whose address is taken must stay, even if nothing jumps to it.
  const isAddressed = (block: Block): boolean => block.first?.is(llvm.BlockTagOp) ?? false;
  const reached = new Set([region.blocks[0], ...region.blocks.filter(isAddressed)]);
  const decided = new Map<Operation, number>();
  for (const block of reached) {
    const choice = choiceOf(block.terminator);
    if (choice !== undefined) decided.set(block.lastOp, choice);
    for (const next of successorsOf(block).filter((_, at) => (choice ?? at) === at)) reached.add(next);
  }
  const dead = region.blocks.flatMap((block) => (reached.has(block) ? [] : block.ops));
  if (!dead.some(holdsDirective) && !(decided.size > 0 && dead.some(holdsCall))) return;
  for (const [branch, choice] of decided) foldBranch(branch, choice);
  for (const op of dead) op.erase();
  region.blocks = region.blocks.filter((block) => reached.has(block));
}

/** Replaces a conditional branch with a branch to one of its successors. */
function foldBranch(branch: Operation, choice: number): void {
  const dest = branch.successors[choice];
  const destOperands = operandsNamed(branch, choice === 0 ? "trueDestOperands" : "falseDestOperands");
  if (branch.is(cf.CondBranchOp)) replaceOp(branch, cf.BranchOp, { dest, destOperands });
  else replaceOp(branch, llvm.BrOp, { dest, destOperands });
}

function holdsCall(op: Operation): boolean {
  const isCall = (each: Operation): boolean => each.definition.roles.callee !== undefined;
  return isCall(op) || containsOp(op, isCall);
}

/**
 * Whether an op is or holds a directive. The end of a `declare` region does not count: it shows that the region's data
 * is visible, so it is better kept.
 */
function holdsDirective(op: Operation): boolean {
  let found = false;
  const visit = (each: Operation): void => {
    found ||= acc.isAccOp(each) && !each.has("terminator") && !each.is(acc.DeclareExitOp) && !acc.isExitOp(each);
  };
  visit(op);
  op.walk(visit);
  return found;
}
