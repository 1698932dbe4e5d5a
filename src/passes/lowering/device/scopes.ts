/** Which threads run a piece of device code together, as one gang or one worker. */
import * as acc from "../../../dialects/acc/index.ts";
import type { ParDim } from "../../../dialects/acc/index.ts";
import type { Operation } from "../../../ir/operation.ts";
import { dimsOf, VECTOR, WORKER } from "../dimensions.ts";

/** The threads of all the gangs in a GPU's block, a gang's, a worker's lanes, or one thread. `runtime/gpu` has the same numbers. */
export const Scope = { block: -1, gang: 0, worker: 1, thread: 2 } as const;
export type Scope = (typeof Scope)[keyof typeof Scope];

const routineScopes: Readonly<Record<string, Scope>> = { seq: Scope.thread, vector: Scope.worker };

/** The scope that a device routine is entered in. Other functions are run by single threads. */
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
    this.entry = !launched
      ? entryScopeOf(code)
      : this.hasLanes || launched.includes(WORKER)
        ? Scope.gang
        : Scope.thread;
  }

  /** Inside something that is spread over these dimensions. */
  within(outer: Scope, dims: readonly ParDim[]): Scope {
    const inner = dims.includes(VECTOR) || (dims.includes(WORKER) && !this.hasLanes) ? Scope.thread : Scope.worker;
    return dims.includes(VECTOR) || dims.includes(WORKER) ? (Math.max(outer, inner) as Scope) : outer;
  }

  of(op: Operation): Scope {
    const dims: ParDim[] = [];
    for (let outer = op.parent; outer && outer !== this.code; outer = outer.parent) dims.push(...dimsOf(outer));
    return this.within(this.entry, dims);
  }
}
