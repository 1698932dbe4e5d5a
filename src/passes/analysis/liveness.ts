/** Whether the value that a scalar variable has at some point can be read later. */
import { successorsOf } from "../../ir/dominance.ts";
import type { Block, Operation, Region } from "../../ir/operation.ts";
import { append } from "../../source/maps.ts";
import type { Access } from "./accesses.ts";

/** What becomes of the value in a piece of code: some path reads it, every path overwrites it, or it gets through. */
type Fate = "read" | "overwritten" | "kept";

/** It looks only at the ops that hold an access, so its time does not grow with the rest of a block. */
export class Liveness {
  private readonly own = new Map<Operation, Fate>();
  /** The ops of each block that are an access or hold one, in order. */
  private readonly relevant = new Map<Block, Operation[]>();

  /** The accesses are in the order of the code. */
  constructor(accesses: readonly Access[]) {
    const seen = new Set<Operation>();
    for (const { op, kind, whole } of accesses) {
      if (kind !== "write") this.own.set(op, "read");
      else if (whole && !this.own.has(op)) this.own.set(op, "overwritten");
      for (let each: Operation | undefined = op; each?.block && !seen.has(each); each = each.parent) {
        seen.add(each);
        append(this.relevant, each.block, each);
      }
    }
  }

  /** In one run through a region. */
  fateIn(region: Region): Fate {
    const entry = region.blocks.at(0);
    return entry ? this.fateFrom(entry, this.relevant.get(entry) ?? []) : "kept";
  }

  /** Whether it can be read once `op` has run, and before `limit` ends. */
  isReadAfter(op: Operation, limit: Operation): boolean {
    for (let inner = op; inner !== limit && inner.block && inner.parent; inner = inner.parent) {
      const { parent } = inner;
      const fate = this.fateFrom(inner.block, this.relevantAfter(inner, inner.block));
      if (fate !== "kept") return fate === "read";
      // Unless an op is known to run one region once, any of its regions may run next.
      const isOnce =
        parent === limit || parent.has("conditional") || (parent.regions.length === 1 && !parent.has("loop"));
      if (!isOnce && parent.regions.some((region) => this.fateIn(region) === "read")) return true;
    }
    return false;
  }

  private relevantAfter(op: Operation, block: Block): readonly Operation[] {
    const ops = this.relevant.get(block) ?? [];
    const position = ops.indexOf(op);
    if (position >= 0 || ops.length === 0) return ops.slice(position + 1);
    const later = new Set<Operation>();
    for (let next = op.next; next; next = next.next) later.add(next);
    return ops.filter((each) => later.has(each));
  }

  private fateFrom(block: Block, first: readonly Operation[]): Fate {
    const seen = new Set<Block>();
    const pending: [Block, readonly Operation[]][] = [[block, first]];
    let fate: Fate = "overwritten";
    for (const [current, ops] of pending) {
      const here = this.fateOfRun(ops);
      if (here === "overwritten") continue;
      if (here === "read" || current.last?.has("jump")) return "read";
      const successors = successorsOf(current);
      if (successors.length === 0 && !current.last?.has("unreachable")) fate = "kept";
      for (const next of successors) {
        if (!seen.has(next)) pending.push([next, this.relevant.get(next) ?? []]);
        seen.add(next);
      }
    }
    return fate;
  }

  private fateOfRun(ops: readonly Operation[]): Fate {
    for (const op of ops) {
      const fate = this.own.get(op) ?? this.fateWithin(op);
      if (fate !== "kept") return fate;
    }
    return "kept";
  }

  private fateWithin(op: Operation): Fate {
    const fates = op.regions.map((region) => this.fateIn(region));
    if (fates.includes("read")) return "read";
    // A conditional has an empty region for a missing branch.
    const isCertain = op.has("conditional") || op.has("runsOnce");
    return isCertain && fates.every((fate) => fate === "overwritten") ? "overwritten" : "kept";
  }
}
