/**
 * Decides which loops of a `kernels` construct get launches of their own. The gangs of a launch cannot wait for each
 * other, so the host runs the sequential loops and the conditionals around those loops. An op that becomes a whole
 * kernel is called spread, and one that the host runs is called steered.
 */
import * as acc from "../../../dialects/acc/index.ts";
import { constantTripCount } from "../../../dialects/acc/trip-count.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as scf from "../../../dialects/scf.ts";
import type { Block, Operation } from "../../../ir/operation.ts";
import { entriesOf } from "../../analysis/visible-clauses.ts";
import { loopsIn } from "../loops.ts";
import { wrapPlainBranches } from "./branches.ts";
import { isReallocation, reallocatedBy } from "./reallocation.ts";
import { isNumber, type Clobbers } from "./repeatable.ts";

export interface Plan {
  /** The ops that each become a whole kernel. */
  readonly spread: ReadonlySet<Operation>;
  /** The ops that the host runs, including the construct itself. */
  readonly steered: Set<Operation>;
}

/** With fewer iterations than this, a launch costs more than its gangs gain. */
const FEWEST_FOR_LAUNCH = 2048;

const controlOps = new Set<unknown>([acc.LoopOp, fir.IfOp, fir.DoLoopOp, scf.IfOp, scf.ForOp, scf.ExecuteRegionOp]);

/**
 * Returns the blocks of a steered op that hold code for kernels. A reallocation has none, since the host runs all of
 * it.
 */
export function blocksOf(op: Operation): Block[] {
  return isReallocation(op) ? [] : op.regions.flatMap(({ blocks }) => blocks);
}

/** Estimates the iterations of an op, including those of the loops within it. */
function iterationsOf(op: Operation): number {
  const inner = loopsIn(op).reduce((sum, loop) => sum + iterationsOf(loop), 0);
  return (op.is(acc.LoopOp) ? (constantTripCount(op) ?? Infinity) : 1) * Math.max(inner, 1);
}

function isForHost(op: Operation): boolean {
  return isReallocation(op) && reallocatedBy(op) !== undefined;
}

/** Whether the plan turns the construct into anything other than a single kernel. */
export function splits({ spread, steered }: Plan): boolean {
  return spread.size > 0 || steered.size > 1;
}

export class Planner {
  constructor(
    private readonly clobbers: Clobbers,
    private readonly symbols: ReadonlyMap<string, Operation>,
  ) {}

  /** Plans launches only for the parallel loops at the construct's top level. Nothing but reallocations is steered. */
  flat(construct: Operation): Plan {
    const ops = construct.regions[0].blocks.length === 1 ? construct.body.ops : [];
    const spread = new Set(ops.filter((op) => this.clobbers.isSpread(op)));
    return { spread, steered: new Set([construct, ...ops.filter(isForHost)]) };
  }

  /** Plans launches for nested parallel loops too. */
  deep(construct: Operation): Plan {
    const found = this.within(construct) ?? [];
    const flat = this.flat(construct);
    const ops = [...found, ...flat.spread, ...flat.steered];
    const spread = new Set(ops.filter((op) => this.clobbers.isSpread(op)));
    return { spread, steered: new Set([construct, ...ops.filter((op) => !spread.has(op))]) };
  }

  /** Returns the ops to spread and to steer inside an op, or undefined if the host should not steer that op. */
  private within(outer: Operation): Operation[] | undefined {
    const found = blocksOf(outer).flatMap(({ ops }) => ops.flatMap((op) => this.from(op)));
    const chosen = new Set(found);
    const isKept = ({ ops }: Block): boolean => ops.some((op) => chosen.has(op));
    return found.length > 0 && outer.regions.every((region) => wrapPlainBranches(region, isKept)) ? found : undefined;
  }

  private from(op: Operation): Operation[] {
    if (isForHost(op)) return [op];
    if (this.clobbers.isSpread(op)) return iterationsOf(op) >= FEWEST_FOR_LAUNCH ? [op] : [];
    const inner = this.canSteer(op) ? this.within(op) : undefined;
    return inner ? [op, ...inner] : [];
  }

  /**
   * Whether the host can run a control-flow op. Its private copies must be plain memory, which can stay on the device
   * between launches.
   */
  private canSteer(op: Operation): boolean {
    if (!controlOps.has(op.definition) || !op.results.every(isNumber)) return false;
    if (!op.is(acc.LoopOp)) return true;
    const copies = entriesOf([...op.fields.privateOperands, ...op.fields.firstprivateOperands]);
    const isPlain = ({ fields }: acc.EntryOp): boolean =>
      this.symbols.get(fields.recipe ?? "")?.regions.at(-1)?.blocks.length === 0;
    return op.results.length === 0 && copies.every(isPlain);
  }
}
