/** In a block that cannot be reached, a value may be used before it is defined. No pass need allow for that after this one. */
import * as acc from "../../dialects/acc/index.ts";
import * as cf from "../../dialects/cf.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { successorsOf } from "../../ir/dominance.ts";
import type { OpOf } from "../../ir/definition.ts";
import { arithmeticOf, comparisonOf, conversionOf } from "../../ir/meaning.ts";
import type { Block, Operation, Region, Value } from "../../ir/operation.ts";
import { i1 } from "../../ir/types.ts";
import { definePass } from "../pass.ts";
import { inlineRegion, replaceOp } from "../rewrite.ts";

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
      const choice = choiceOf(op)!;
      if (op.regions[1 - choice].blocks.some(({ ops }) => ops.some(holdsCall))) inlineRegion(op, op.regions[choice]);
    }
  },
});

/** Whether a value is other than zero, if constants decide that. */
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
  if (operator) return operator === "xor" ? left !== right : operator === "and" || operator === "or" ? left : undefined;
  return !right && (relation === "==" || relation === "!=") ? left === (relation === "!=") : undefined;
}

/** Which region or successor a conditional takes, if that is always the same. */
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
    if (choice !== undefined) decided.set(block.terminator!, choice);
    for (const next of successorsOf(block).filter((_, at) => (choice ?? at) === at)) reached.add(next);
  }
  const dead = region.blocks.flatMap((block) => (reached.has(block) ? [] : block.ops));
  if (!dead.some(holdsDirective) && !(decided.size > 0 && dead.some(holdsCall))) return;
  for (const [branch, choice] of decided) {
    const { trueDest, falseDest, trueDestOperands, falseDestOperands } = (branch as OpOf<typeof cf.CondBranchOp>)
      .fields;
    const [dest, destOperands] = choice === 0 ? [trueDest, trueDestOperands] : [falseDest, falseDestOperands];
    replaceOp(branch, (branch.is(cf.CondBranchOp) ? cf.BranchOp : llvm.BrOp) as typeof cf.BranchOp, {
      dest,
      destOperands,
    });
  }
  for (const op of dead) op.erase();
  region.blocks = region.blocks.filter((block) => reached.has(block));
}

function holdsCall(op: Operation): boolean {
  let found = op.definition.roles.callee !== undefined;
  op.walk((each) => void (found ||= each.definition.roles.callee !== undefined));
  return found;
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
