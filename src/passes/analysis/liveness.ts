/** Whether the value that a scalar variable has at some point can be read later. */
import { DominanceQueries, successorsOf } from "../../ir/dominance.ts";
import type { Block, Operation, Region } from "../../ir/operation.ts";
import { append } from "../../source/maps.ts";
import type { Access } from "./accesses.ts";

/** What becomes of the value in a piece of code: some path reads it, every path overwrites it, or it gets through. */
export type Fate = "read" | "overwritten" | "kept";

/** It looks only at the ops that hold an access, so its time does not grow with the rest of a block. */
export class Liveness {
  private readonly own = new Map<Operation, Fate>();
  /** The ops of each block that are an access or hold one, in order. */
  private readonly relevant = new Map<Block, Operation[]>();

  /** The fates from the last few of those ops to the end of their block, by how many ops that is. */
  private readonly fates = new Map<Block, Fate[]>();

  /** The accesses are in the order of the code, and `order` knows that order. */
  constructor(
    accesses: readonly Access[],
    private readonly order = new DominanceQueries(),
  ) {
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
    return entry ? this.fateFrom(entry, 0) : "kept";
  }

  /** Whether it can be read once `op` has run, and before `limit` ends. */
  isReadAfter(op: Operation, limit: Operation): boolean {
    for (let inner = op; inner !== limit && inner.block && inner.parent; inner = inner.parent) {
      const { parent } = inner;
      const fate = this.fateFrom(inner.block, this.positionAfter(inner, inner.block));
      if (fate !== "kept") return fate === "read";
      // Unless an op is known to run one region once, any of its regions may run next.
      const isOnce =
        parent === limit || parent.has("conditional") || (parent.regions.length === 1 && !parent.has("loop"));
      if (!isOnce && parent.regions.some((region) => this.fateIn(region) === "read")) return true;
    }
    return false;
  }

  /** How many of a block's relevant ops come no later than this one. */
  private positionAfter(op: Operation, block: Block): number {
    const ops = this.relevant.get(block) ?? [];
    let low = 0;
    for (let high = ops.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.order.dominates(op, ops[middle])) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  private fateFrom(block: Block, first: number): Fate {
    const seen = new Set<Block>();
    const pending: [Block, number][] = [[block, first]];
    let fate: Fate = "overwritten";
    for (const [current, position] of pending) {
      const here = this.fateAt(current, position);
      if (here === "overwritten") continue;
      if (here === "read" || current.last?.has("jump")) return "read";
      const successors = successorsOf(current);
      if (successors.length === 0 && !current.last?.has("unreachable")) fate = "kept";
      for (const next of successors) {
        if (!seen.has(next)) pending.push([next, 0]);
        seen.add(next);
      }
    }
    return fate;
  }

  /** From one of a block's relevant ops to the block's end. */
  private fateAt(block: Block, position: number): Fate {
    const ops = this.relevant.get(block) ?? [];
    const fates = this.fates.get(block) ?? ["kept"];
    this.fates.set(block, fates);
    while (fates.length <= ops.length - position) {
      const op = ops[ops.length - fates.length];
      const fate = this.own.get(op) ?? this.fateWithin(op);
      fates.push(fate === "kept" ? fates[fates.length - 1] : fate);
    }
    return fates[ops.length - position];
  }

  private fateWithin(op: Operation): Fate {
    const fates = op.regions.map((region) => this.fateIn(region));
    if (fates.includes("read")) return "read";
    // A conditional has an empty region for a missing branch.
    const isCertain = op.has("conditional") || op.has("runsOnce");
    return isCertain && fates.every((fate) => fate === "overwritten") ? "overwritten" : "kept";
  }
}
