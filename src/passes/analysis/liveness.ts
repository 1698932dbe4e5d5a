/**
 * Liveness of one scalar variable: whether the value that it has at some point can be read later.
 *
 * The search follows every control-flow path from that point until the path reads the variable or overwrites all of it.
 * It errs towards "read": a call, an escape or a jump to an unknown place counts as a read, a partial store overwrites
 * nothing, and a region that may not run overwrites nothing either.
 */
import { DominanceQueries, successorsOf } from "../../ir/dominance.ts";
import type { Block, Operation, Region } from "../../ir/operation.ts";
import { append } from "../../source/maps.ts";
import type { Access } from "./accesses.ts";

/** What a piece of code does with the value: some path reads it, every path overwrites it, or it survives unread. */
export type Fate = "read" | "overwritten" | "kept";

/** This visits only the ops that contain an access, so its time does not grow with the rest of a block. */
export class Liveness {
  private readonly own = new Map<Operation, Fate>();
  /** The ops of each block that are an access or contain one, in order. */
  private readonly relevant = new Map<Block, Operation[]>();

  /** For each block, the fate over its last `n` relevant ops, indexed by `n`. */
  private readonly fates = new Map<Block, Fate[]>();

  /** `accesses` must be in program order. `order` answers which of two ops comes first. */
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

  /** Returns the value's fate in one execution of a region. */
  fateIn(region: Region): Fate {
    const entry = region.blocks.at(0);
    return entry ? this.fateFrom(entry, 0) : "kept";
  }

  /** Whether the value can be read after `op` has run, and before `limit` ends. */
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

  /** Counts the relevant ops of a block that come no later than this op. */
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

  /** Returns the value's fate from one of a block's relevant ops to the end of the block. */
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
