/** Walks a function's regions, and writes its branches, conditions and loops. */
import { casesOf } from "../dialects/branches.ts";
import * as cf from "../dialects/cf.ts";
import * as llvm from "../dialects/llvm/index.ts";
import * as scf from "../dialects/scf.ts";
import type { OpOf } from "../ir/definition.ts";
import type { Block, Operation, Region } from "../ir/operation.ts";
import { isStraight, type Body, type Label } from "./body.ts";
import { callText } from "./calls.ts";
import { writeInstruction } from "./instructions.ts";
import { noSuch } from "./types.ts";

/** Writes the op that leaves a region. */
type Exit = (terminator: Operation) => void;

/** Writes a region. Its entry block continues the current basic block. */
export function writeRegion(body: Body, { blocks }: Region, exit: Exit): void {
  for (const block of blocks) {
    if (block !== blocks[0]) body.enter(body.labelOf(block));
    writeBlock(body, block, exit);
  }
}

function writeBlock(body: Body, block: Block, exit: Exit): void {
  for (let op = block.first; op; op = op.next) {
    body.moveTo(op);
    if (op.regions.length > 0) writeStructured(body, op);
    else if (op.next) writeInstruction(body, op);
    else if (op.is(scf.YieldOp) || op.is(scf.ConditionOp)) exit(op.untyped);
    else if (op.definition.successors.length > 0) writeBranch(body, op);
    else writeInstruction(body, op);
    if (op.attributes && op.resultCount === 1) body.declare(op.result);
  }
}

function writeStructured(body: Body, op: Operation): void {
  if (op.is(scf.ForOp)) return writeFor(body, op);
  if (op.is(scf.WhileOp)) return writeWhile(body, op);
  if (isStraight(op)) return writeRegion(body, op.regions[0], () => undefined);
  if (!op.is(scf.IfOp) && !op.is(scf.ExecuteRegionOp)) noSuch(`op '${op.name}'`);
  const { regions, results, firstOperand: condition } = op.untyped;
  const end = body.newLabel(results);
  const starts = regions.map(({ blocks }) => (blocks.length > 0 ? body.labelOf(blocks[0]) : end));
  const edges = starts.map((start) => body.edge(start));
  body.add(`br ${[...(condition ? [body.typed(condition.value)] : []), ...edges].join(", ")}`);
  regions.forEach((region, at) => {
    if (starts[at] === end) return;
    body.enter(starts[at]);
    writeRegion(body, region, ({ operands }) => body.branch(end, operands));
  });
  body.enter(end);
}

function writeFor(body: Body, op: OpOf<typeof scf.ForOp>): void {
  const { lowerBound, upperBound, step, initArgs, unsignedCmp } = op.fields;
  const [counter] = op.body.arguments;
  const [head, start, end] = [body.newLabel(op.body.arguments), body.newLabel(), body.newLabel()];
  const [goesOn, next] = [body.newName(), body.newName()];
  body.branch(head, [lowerBound, ...initArgs]);
  body.enter(head);
  body.add(`icmp ${unsignedCmp ? "ult" : "slt"} ${body.typed(counter)}, ${body.name(upperBound)}`, goesOn);
  body.add(`br i1 ${goesOn}, ${body.edge(start)}, ${body.edge(end)}`);
  body.enter(start);
  writeRegion(body, op.regions[0], ({ operands }) => {
    body.add(`add ${body.typed(counter)}, ${body.name(step)}`, next);
    body.add(`br ${body.edge(head, [next, ...operands.map((value) => body.name(value))])}`);
  });
  body.enter(end);
}

function writeWhile(body: Body, op: OpOf<typeof scf.WhileOp>): void {
  const [before, after] = op.regions.map(({ blocks }) => body.labelOf(blocks[0]));
  const end = body.newLabel();
  body.branch(before, op.operands);
  body.enter(before);
  writeRegion(body, op.regions[0], ({ operands: [condition, ...passed] }) => {
    const names = passed.map((value) => body.name(value));
    body.add(`br ${body.typed(condition)}, ${body.edge(after, names)}, ${body.edge(end)}`);
  });
  body.enter(after);
  writeRegion(body, op.regions[1], ({ operands }) => body.branch(before, operands));
  body.enter(end);
}

function writeBranch(body: Body, op: Operation): void {
  const { successors } = op;
  const passed = op.definition.spec.successorOperands?.(op.fields) ?? [];
  // A `phi` tells edges apart only by their blocks, so a second edge to one block goes through a block of its own.
  const detours: [Label, number][] = [];
  const seen = new Set<Block>();
  const edges = successors.map((block, at) => {
    const isRepeated = seen.has(block) && block.arguments.length > 0;
    seen.add(block);
    if (!isRepeated)
      return body.edge(
        body.labelOf(block),
        passed[at]?.map((value) => body.name(value)),
      );
    const detour = body.newLabel();
    detours.push([detour, at]);
    return body.edge(detour);
  });
  body.add(branchText(body, op, edges), op.resultCount > 0 ? body.name(op.result) : undefined);
  for (const [detour, at] of detours) {
    body.enter(detour);
    body.branch(body.labelOf(successors[at]), passed[at]);
  }
}

function branchText(body: Body, op: Operation, edges: readonly string[]): string {
  if (op.is(llvm.BrOp) || op.is(cf.BranchOp)) return `br ${edges[0]}`;
  if (op.is(llvm.InvokeOp)) return `invoke ${callText(body, op)} to ${edges[0]} unwind ${edges[1]}`;
  const [value] = op.operands;
  if (op.is(llvm.CondBrOp) || op.is(cf.CondBranchOp)) return `br ${body.typed(value)}, ${edges.join(", ")}`;
  if (op.is(llvm.IndirectBrOp)) return `indirectbr ${body.typed(value)}, [${edges.join(", ")}]`;
  if (!op.is(llvm.SwitchOp) && !op.is(cf.SwitchOp)) return noSuch(`op '${op.name}'`);
  const cases = casesOf(op.fields).map((each, at) => `${body.type(value)} ${each.value}, ${edges[at + 1]}`);
  return `switch ${body.typed(value)}, ${edges[0]} [ ${cases.join(" ")} ]`;
}
