/** Turns structured control flow into branches. */
import type { SwitchCase } from "../../dialects/branches.ts";
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import { Block, type Operation, type Region } from "../../ir/operation.ts";
import { widthOf } from "../../ir/types.ts";
import { rule, valueType, type Lowering, type Rule } from "./lowering.ts";

/** Ranges of cases up to this long are listed in the switch. */
const LONGEST_LISTED_RANGE = 64n;

function lowerChoice(op: Operation, lowering: Lowering): void {
  const [first, second] = op.regions;
  const merge = new Block(op.results.map((result) => result.type));
  const [trueDest, falseDest] = [new Block(), second.blocks.length > 0 ? new Block() : merge];
  lowering.builder.create(llvm.CondBrOp, { condition: op.uses[0].value, trueDest, falseDest });
  lowering.start(trueDest);
  lowering.inline(first, { yield: merge });
  if (falseDest !== merge) {
    lowering.start(falseDest);
    lowering.inline(second, { yield: merge });
  }
  lowering.start(merge);
  lowering.replace(op, ...merge.arguments);
}

/** Lowers a loop of any kind. Its regions are listed in the order in which they first run. */
function lowerLoop(op: Operation, lowering: Lowering): void {
  const { regions, definition } = op;
  const blocks = regions.map(() => new Block());
  const body = definition.regions.indexOf("body");
  const end = new Block();
  lowering.jump(blocks[0]);
  regions.forEach((region: Region, at) => {
    const next = blocks[(at + 1) % blocks.length];
    lowering.start(blocks[at]);
    const isTest = definition.regions[at] === "cond";
    const exits = { yield: next, break: end, continue: blocks[(body + 1) % blocks.length] };
    lowering.inline(region, isTest ? { ...exits, repeat: blocks[body] } : exits);
  });
  lowering.start(end);
  op.erase();
}

function lowerSwitch(op: OpOf<typeof cir.SwitchOp>, lowering: Lowering): void {
  const { condition } = op.fields;
  const type = valueType(condition.type);
  const head = new Builder(lowering.builder.block, undefined, op.location);
  const end = new Block();
  const cases: SwitchCase[] = [];
  const ranges: { low: bigint; high: bigint; block: Block }[] = [];
  let otherwise = end;
  const addCase = (label: Operation, block: Block): void => {
    const { kind, value } = label.cast(cir.CaseOp).fields;
    const values = value.map((each) => each.cast(cir.IntAttr).value);
    const list = (each: bigint): unknown => cases.push({ value: BigInt.asIntN(widthOf(type), each), block });
    if (kind === "default") otherwise = block;
    else if (kind !== "range") values.forEach(list);
    else if (values[1] - values[0] > LONGEST_LISTED_RANGE) ranges.push({ low: values[0], high: values[1], block });
    else for (let each = values[0]; each <= values[1]; each++) list(each);
  };
  lowering.start();
  lowering.inline(op.regions[0], { yield: end, break: end, addCase });
  for (const { low, high, block } of ranges) {
    const test = lowering.start();
    const { builder } = lowering;
    const lhs = builder.value(llvm.binary.sub, { lhs: condition, rhs: llvm.constant(builder, low, type) });
    const within = builder.value(llvm.ICmpOp, { predicate: "ule", lhs, rhs: llvm.constant(builder, high - low, type) });
    builder.create(llvm.CondBrOp, { condition: within, trueDest: block, falseDest: otherwise });
    otherwise = test;
  }
  head.create(llvm.SwitchOp, llvm.switchFields(condition, type, otherwise, cases));
  lowering.start(end);
  op.erase();
}

/** Lowers a region that is run once. If it does not branch, no block is added. */
function lowerInPlace(op: Operation, lowering: Lowering): void {
  const [region] = op.regions;
  const last = region.blocks.length === 1 ? region.blocks[0].last : undefined;
  if (last?.is(cir.YieldOp)) {
    last.erase();
    lowering.inline(region, {});
  } else {
    const end = new Block();
    lowering.inline(region, { yield: end });
    lowering.start(end);
  }
  op.erase();
}

function leaveBy(exit: "break" | "continue" | "yield"): (op: Operation, lowering: Lowering) => void {
  return (op, lowering) => {
    const dest = lowering.exits[exit];
    if (dest) return lowering.become(op, llvm.BrOp, { dest, destOperands: op.operands });
    lowering.error(op, `this '${exit}' has nowhere to go in its region`);
    lowering.become(op, llvm.UnreachableOp, {});
  };
}

export function controlRules(): Rule[] {
  const labelOf = ({ labels, builder, function: owner }: Lowering, label: string): Block =>
    labels.target(owner?.name ?? "", label, builder);
  return [
    rule(cir.ScopeOp, lowerInPlace),
    rule(cir.IfOp, lowerChoice),
    rule(cir.TernaryOp, lowerChoice),
    rule(cir.ForOp, lowerLoop),
    rule(cir.WhileOp, lowerLoop),
    rule(cir.DoOp, lowerLoop),
    rule(cir.SwitchOp, lowerSwitch),
    rule(cir.YieldOp, leaveBy("yield")),
    rule(cir.BreakOp, leaveBy("break")),
    rule(cir.ContinueOp, leaveBy("continue")),
    rule(cir.ConditionOp, (op, lowering) => {
      const { repeat: trueDest, break: falseDest } = lowering.exits;
      if (!trueDest || !falseDest) return lowering.error(op, "'cir.condition' must end the test of a loop");
      lowering.become(op, llvm.CondBrOp, { condition: op.fields.condition, trueDest, falseDest });
    }),
    rule(cir.CaseOp, (op, lowering) => {
      const { addCase } = lowering.exits;
      if (!addCase) return lowering.error(op, "this case is in another region than its switch");
      lowering.enter(new Block());
      addCase(op, lowering.builder.block);
      lowerInPlace(op, lowering);
    }),
    rule(cir.BrOp, (op, lowering) => lowering.become(op, llvm.BrOp, { dest: op.fields.dest })),
    rule(cir.LabelOp, (op, lowering) => {
      lowering.enter(lowering.labels.block(lowering.function?.name ?? "", op.fields.label));
    }),
    rule(cir.GotoOp, (op, lowering) => lowering.become(op, llvm.BrOp, { dest: labelOf(lowering, op.fields.label) })),
    rule(cir.IndirectGotoOp, (op, lowering) => {
      const successors = op.fields.labels.map((label) => labelOf(lowering, label));
      const indbr_operand_segments = successors.map(() => 0);
      lowering.become(op, llvm.IndirectBrOp, { addr: op.fields.addr, successors, indbr_operand_segments });
    }),
    rule(cir.UnreachableOp, (op, lowering) => lowering.become(op, llvm.UnreachableOp, {})),
    rule(cir.TrapOp, (op, lowering) => {
      lowering.builder.create(llvm.TrapOp, {});
      lowering.become(op, llvm.UnreachableOp, {});
    }),
  ];
}
