/**
 * Eliminates common subexpressions: replaces an op with an earlier one that must produce the same values.
 *
 *     %a = arith.addi %x, %y            %a = arith.addi %x, %y
 *     %b = arith.addi %x, %y      ->    func.call @use(%a, %a)
 *     func.call @use(%a, %b)
 */
import * as acc from "../../dialects/acc/index.ts";
import { loadedAddress } from "../../ir/meaning.ts";
import { symbolsOf, tableOf } from "../../ir/module.ts";
import type { Block, Operation, Value } from "../../ir/operation.ts";
import { Interned } from "../../source/maps.ts";
import { Effects } from "../analysis/effects.ts";
import { shapeOf } from "../analysis/variables.ts";
import { definePass } from "../pass.ts";

export const cse = definePass("cse", {
  summary:
    "Keeps the first of identical pure ops, and of identical loads with no write between them, and erases unused pure ops.",
  description: "An op is matched within its block, the entry block of its region, and the blocks around that.",
  local: true,
  run: (root) => new Elimination(new Effects(symbolsOf(tableOf(root)))).inRegionsOf(root, []),
});

/** The ops that are available for reuse, keyed by their kind and operands. */
type Known = Map<string, Operation>;

class Elimination {
  private count = 0;
  private readonly numbers = new Interned((_: Value) => this.count++);

  constructor(private readonly effects: Effects) {}

  /** Simplifies an op's regions. `outer` holds the ops that come before it, in each enclosing block. */
  inRegionsOf(owner: Operation, outer: readonly Known[]): void {
    const visible = owner.has("isolated") || owner.has("unknown") ? [] : outer;
    for (const { blocks } of owner.regions) {
      const ofEntry: Known = new Map();
      blocks.forEach((block, at) => this.inBlock(block, at === 0 ? ofEntry : new Map(), [...visible, ofEntry]));
    }
  }

  private inBlock(block: Block, own: Known, outer: readonly Known[]): void {
    const visible = [own, ...outer];
    const loads: Known = new Map();
    for (const op of block.ops) {
      const isPure = op.has("pure") && !op.has("readsOperands") && op.regions.length === 0 && op.resultCount > 0;
      if (isPure && op.results.every(({ firstUse }) => !firstUse)) op.erase();
      else if (isPure) this.merge(op, own, visible);
      else if (this.mayWrite(op)) loads.clear();
      else if (loadedAddress(op) && !op.has("atomic")) this.merge(op, loads, [loads]);
      if (op.regions.length > 0) this.inRegionsOf(op, visible);
    }
  }

  /** Whether an op may write memory. `acc.set` changes only the runtime's own state. */
  private mayWrite(op: Operation): boolean {
    return !op.is(acc.SetOp) && this.effects.throughout(op).some(({ writes }) => writes);
  }

  private merge(op: Operation, own: Known, visible: readonly Known[]): void {
    if (op.attributes?.size) return;
    const key = `${shapeOf(op)} ${op.operands.map((operand) => this.numbers.of(operand)).join()}`;
    const earlier = visible.find((known) => known.has(key))?.get(key);
    if (earlier) op.replaceWith(earlier.results);
    else own.set(key, op);
  }
}
