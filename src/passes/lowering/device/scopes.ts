/** Finds which threads run a piece of device code together, as one gang or one worker. */
import * as acc from "../../../dialects/acc/index.ts";
import type { ParDim } from "../../../dialects/acc/index.ts";
import type { Operation } from "../../../ir/operation.ts";
import { dimsOf, VECTOR, WORKER } from "../dimensions.ts";

/**
 * A set of threads: all those of a GPU's block, those of a gang, the lanes of a worker, or one thread. `runtime/gpu`
 * has the same numbers.
 */
export const Scope = { block: -1, gang: 0, worker: 1, thread: 2 } as const;
export type Scope = (typeof Scope)[keyof typeof Scope];

const routineScopes: Readonly<Record<string, Scope>> = { seq: Scope.thread, vector: Scope.worker };

/** Returns the scope that enters a device routine. Any other function is run by single threads. */
function entryScopeOf(procedure: Operation | undefined): Scope {
  const level = procedure?.attributes?.get(acc.SPECIALIZED_ROUTINE)?.as(acc.SpecializedRoutineAttr)?.level ?? "seq";
  return routineScopes[level] ?? Scope.gang;
}

/** The scopes within one `acc.compute_region` or device routine. */
export class Scopes {
  readonly entry: Scope;
  private readonly hasLanes: boolean;

  constructor(readonly code: Operation) {
    const launched = code.is(acc.ComputeRegionOp)
      ? code.fields.launchArgs.map(({ definingOp }) => definingOp?.fields.par_dim)
      : undefined;
    this.hasLanes = launched?.includes(VECTOR) ?? true;
    if (launched) this.entry = this.hasLanes || launched.includes(WORKER) ? Scope.gang : Scope.thread;
    else this.entry = entryScopeOf(code);
  }

  /** Returns the scope inside an op that is spread over these dimensions. */
  within(outer: Scope, dims: readonly ParDim[]): Scope {
    if (!dims.includes(VECTOR) && !dims.includes(WORKER)) return outer;
    const inner = dims.includes(VECTOR) || !this.hasLanes ? Scope.thread : Scope.worker;
    return inner > outer ? inner : outer;
  }

  of(op: Operation): Scope {
    const dims: ParDim[] = [];
    for (let outer = op.parent; outer && outer !== this.code; outer = outer.parent) dims.push(...dimsOf(outer));
    return this.within(this.entry, dims);
  }
}
