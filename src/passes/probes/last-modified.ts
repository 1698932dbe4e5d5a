/**
 * Shows which writes may be the last to an address, by the control flow and the roles that ops declare. The IR stays as it is.
 * As in MLIR's pass, a write counts only for the variable that it names, and not for another that may alias that.
 *
 *     memref.store %x, %a[] {tag_name = "first"}         test_tag: read:
 *     memref.load %a[] {tag = "read"}                     operand #0
 *                                                          - first
 */
import * as acc from "../../dialects/acc/index.ts";
import { operandIn } from "../../ir/meaning.ts";
import type { Block, Operation, Region } from "../../ir/operation.ts";
import { identityOf, type Identity } from "../analysis/variables.ts";
import { definePass } from "../pass.ts";
import { functionsIn } from "../rewrite.ts";
import { markedOps, textOfMark } from "./marks.ts";

/** The ops that may have written a variable last. "unknown" stands for a writer that the analysis cannot name. */
type Writers = ReadonlySet<Operation | "unknown">;

const UNREACHED: Writers = new Set();
const UNKNOWN: Writers = new Set(["unknown"] as const);

function union(sets: readonly Writers[]): Writers {
  return new Set(sets.flatMap((writers) => [...writers]));
}

/** Whether an op's roles state all that it does to memory, apart from the ops in its regions. */
function declaresEffects(op: Operation): boolean {
  const { reads, writes } = op.definition.roles;
  const isHarmless = (["pure", "removable", "alloca", "transparent", "terminator"] as const).some((trait) =>
    op.has(trait),
  );
  return isHarmless || reads !== undefined || writes !== undefined;
}

/** A forward dataflow analysis of one variable in one function. */
class ReachingWrites {
  readonly after = new Map<Operation, Writers>();

  constructor(private readonly variable: Identity) {}

  /** Returns the writers that reach the region's exits. */
  region({ blocks }: Region, entering: Writers): Writers {
    if (blocks.length === 0) return entering;
    const atStart = new Map<Block, Writers>([[blocks[0], entering]]);
    const pending = new Set([blocks[0]]);
    let leaving = UNREACHED;
    for (const block of pending) {
      pending.delete(block);
      let writers = atStart.get(block) ?? UNREACHED;
      for (const op of block.ops) writers = this.op(op, writers);
      const successors = block.last?.successors ?? [];
      if (successors.length === 0) leaving = union([leaving, writers]);
      for (const successor of successors) {
        const known = atStart.get(successor) ?? UNREACHED;
        const joined = union([known, writers]);
        atStart.set(successor, joined);
        if (joined.size > known.size) pending.add(successor);
      }
    }
    return leaving;
  }

  private op(op: Operation, before: Writers): Writers {
    const writers = op.regions.length > 0 ? this.throughRegions(op, before) : this.throughEffects(op, before);
    this.after.set(op, union([this.after.get(op) ?? UNREACHED, writers]));
    return writers;
  }

  private throughEffects(op: Operation, before: Writers): Writers {
    if (op.definition.roles.callee !== undefined || !declaresEffects(op)) return UNKNOWN;
    const isAllocation = op.has("alloca") || op.has("allocates");
    const written = isAllocation ? op.result : operandIn(op, "writes");
    return written && identityOf(written) === this.variable ? new Set([op]) : before;
  }

  private throughRegions(op: Operation, before: Writers): Writers {
    const through = (entering: Writers): Writers[] => op.regions.map((region) => this.region(region, entering));
    // An `acc.loop` without induction variables holds its own back edges.
    const isUncounted = op.is(acc.LoopOp) && op.fields.step.length === 0;
    const runsOnce = op.has("runsOnce") || isUncounted || (acc.isComputeOp(op) && op.operands.length === 0);
    let jumpsOut = false;
    op.walk((inner) => {
      jumpsOut ||= inner.has("jump");
    });
    if (jumpsOut) return union([UNKNOWN, ...through(UNKNOWN)]);
    if (runsOnce || op.has("conditional")) return union(through(before));
    // One more iteration adds no writer, since the body's own writes do not depend on those before it.
    if (op.has("loop")) return union([before, ...through(union([before, ...through(before)]))]);
    return union([UNKNOWN, ...through(UNKNOWN)]);
  }
}

function labelOf(writer: Operation): string {
  return textOfMark(writer, "tag_name") ?? `${writer.name}`;
}

function describe(writers: Writers): string[] {
  if (writers.has("unknown") || writers.size === 0) return [" - <unknown>"];
  return [...writers].flatMap((op) => (op === "unknown" ? [] : `  - ${labelOf(op)}`));
}

export const testLastModified = definePass("test-last-modified", {
  summary: 'Lists the last writers of each operand of an op that has an attribute `tag = "name"`.',
  description: "A writer is shown by its `tag_name`. A call may write anything.",
  local: true,
  run(root, { print }) {
    for (const procedure of functionsIn(root)) {
      for (const op of markedOps(procedure, "tag")) {
        print(`test_tag: ${textOfMark(op, "tag")}:`, "stderr");
        for (const [position, operand] of op.operands.entries()) {
          const analysis = new ReachingWrites(identityOf(operand));
          analysis.region(procedure.regions[0], UNKNOWN);
          const lines = [` operand #${position}`, ...describe(analysis.after.get(op) ?? UNREACHED)];
          print(lines.join("\n"), "stderr");
        }
      }
    }
  },
});
