/**
 * Decides which loops of a `kernels` construct get launches of their own. The gangs of a launch cannot wait for each other, so
 * the host runs the sequential loops and the conditionals around those loops: it steers.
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
import { isNumber, type Disturbances } from "./repeatable.ts";

export interface Plan {
  /** The ops that are each all of a kernel. */
  readonly spread: ReadonlySet<Operation>;
  /** The ops that the host runs, the construct among them. */
  readonly steered: Set<Operation>;
}

/** With fewer iterations than this, a launch costs more than its gangs gain. */
const FEWEST_FOR_LAUNCH = 2048;

const controlOps = new Set<unknown>([acc.LoopOp, fir.IfOp, fir.DoLoopOp, scf.IfOp, scf.ForOp, scf.ExecuteRegionOp]);

/** The blocks of a steered op that hold code for kernels. A reallocation is all the host's. */
export function blocksOf(op: Operation): Block[] {
  return isReallocation(op) ? [] : op.regions.flatMap(({ blocks }) => blocks);
}

/** Those of the loops within it count too. */
function iterationsOf(op: Operation): number {
  const inner = loopsIn(op).reduce((sum, loop) => sum + iterationsOf(loop), 0);
  return (op.is(acc.LoopOp) ? (constantTripCount(op) ?? Infinity) : 1) * Math.max(inner, 1);
}

function isForHost(op: Operation): boolean {
  return isReallocation(op) && reallocatedBy(op) !== undefined;
}

/** Whether the plan makes anything but one kernel of the construct. */
export function splits({ spread, steered }: Plan): boolean {
  return spread.size > 0 || steered.size > 1;
}

export class Planner {
  constructor(
    private readonly disturbances: Disturbances,
    private readonly symbols: ReadonlyMap<string, Operation>,
  ) {}

  /** Launches for the parallel loops at the construct's top level only. It steers nothing but reallocations there. */
  flat(construct: Operation): Plan {
    const ops = construct.regions[0].blocks.length === 1 ? construct.body.ops : [];
    const spread = new Set(ops.filter((op) => this.disturbances.isSpread(op)));
    return { spread, steered: new Set([construct, ...ops.filter(isForHost)]) };
  }

  /** Launches for those further in too. */
  deep(construct: Operation): Plan {
    const found = this.within(construct) ?? [];
    const flat = this.flat(construct);
    const ops = [...found, ...flat.spread, ...flat.steered];
    const spread = new Set(ops.filter((op) => this.disturbances.isSpread(op)));
    return { spread, steered: new Set([construct, ...ops.filter((op) => !spread.has(op))]) };
  }

  /** The ops to spread and to steer within one that the host would steer. Undefined if it is not to. */
  private within(outer: Operation): Operation[] | undefined {
    const found = blocksOf(outer).flatMap(({ ops }) => ops.flatMap((op) => this.from(op)));
    const chosen = new Set(found);
    const isKept = ({ ops }: Block): boolean => ops.some((op) => chosen.has(op));
    return found.length > 0 && outer.regions.every((region) => wrapPlainBranches(region, isKept)) ? found : undefined;
  }

  private from(op: Operation): Operation[] {
    if (isForHost(op)) return [op];
    if (this.disturbances.isSpread(op)) return iterationsOf(op) >= FEWEST_FOR_LAUNCH ? [op] : [];
    const inner = this.canSteer(op) ? this.within(op) : undefined;
    return inner ? [op, ...inner] : [];
  }

  /** A private copy must be plain memory, which can be the device's from one launch to the next. */
  private canSteer(op: Operation): boolean {
    if (!controlOps.has(op.definition) || !op.results.every(isNumber)) return false;
    if (!op.is(acc.LoopOp)) return true;
    const copies = entriesOf([...op.fields.privateOperands, ...op.fields.firstprivateOperands]);
    const isPlain = ({ fields }: acc.EntryOp): boolean =>
      this.symbols.get(fields.recipe ?? "")?.regions.at(-1)!.blocks.length === 0;
    return op.results.length === 0 && copies.every(isPlain);
  }
}
