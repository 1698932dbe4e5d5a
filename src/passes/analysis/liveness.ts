/** Whether the value that a scalar variable has at some point can be read later. */
import { successorsOf } from "../../ir/dominance.ts";
import type { Block, Operation, Region } from "../../ir/operation.ts";
import type { Access } from "./accesses.ts";

/** What becomes of the value in a piece of code: some path reads it, every path overwrites it, or it gets through. */
type Fate = "read" | "overwritten" | "kept";

export class Liveness {
  private readonly own = new Map<Operation, Fate>();
  /** The ops that hold an access. */
  private readonly holders = new Set<Operation>();

  constructor(accesses: readonly Access[]) {
    for (const { op, kind, whole } of accesses) {
      if (kind !== "write") this.own.set(op, "read");
      else if (whole && !this.own.has(op)) this.own.set(op, "overwritten");
      for (let holder = op.parent; holder && !this.holders.has(holder); holder = holder.parent)
        this.holders.add(holder);
    }
  }

  /** In one run through a region. */
  fateIn(region: Region): Fate {
    return region.blocks.length === 0 ? "kept" : this.fateFrom(region.blocks[0], region.blocks[0].first);
  }

  /** Whether it can be read once `op` has run, and before `limit` ends. */
  isReadAfter(op: Operation, limit: Operation): boolean {
    for (let inner = op; inner !== limit && inner.parent; inner = inner.parent) {
      const fate = this.fateFrom(inner.block!, inner.next);
      if (fate !== "kept") return fate === "read";
      const repeats = inner.parent !== limit && inner.parent.has("loop");
      if (repeats && inner.parent.regions.some((region) => this.fateIn(region) === "read")) return true;
    }
    return false;
  }

  private fateFrom(block: Block, first: Operation | undefined): Fate {
    const seen = new Set<Block>();
    const pending: [Block, Operation | undefined][] = [[block, first]];
    let fate: Fate = "overwritten";
    for (const [current, start] of pending) {
      let here: Fate = "kept";
      for (let op = start; op && here === "kept"; op = op.next) here = this.fateAt(op);
      if (here === "read") return here;
      if (here === "overwritten") continue;
      const successors = successorsOf(current);
      if (successors.length === 0) fate = "kept";
      for (const next of successors) if (!seen.has(next) && seen.add(next)) pending.push([next, next.first]);
    }
    return fate;
  }

  private fateAt(op: Operation): Fate {
    const own = this.own.get(op);
    if (own || !this.holders.has(op)) return own ?? "kept";
    const fates = op.regions.map((region) => this.fateIn(region));
    if (fates.includes("read")) return "read";
    // One region of an op that is no loop is sure to run; a conditional has an empty one for a missing branch.
    const certain = !op.has("loop") && !op.name.startsWith("hlfir.");
    return certain && fates.every((fate) => fate === "overwritten") ? "overwritten" : "kept";
  }
}
