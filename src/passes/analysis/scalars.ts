/** Says what a loop does with each scalar that it assigns, and whether the value that it leaves can be read afterwards. */
import * as acc from "../../dialects/acc/index.ts";
import { valueTypeOf } from "../../hosts/flat-storage.ts";
import type { Host } from "../../hosts/host.ts";
import { hostOf } from "../../hosts/index.ts";
import { DominanceQueries } from "../../ir/dominance.ts";
import type { Type } from "../../ir/entity.ts";
import { operandIn } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { Interned } from "../../source/maps.ts";
import { accessesWithin, makesCopy, trace, type Access } from "./accesses.ts";
import { findAccumulation, type Accumulation } from "./accumulation.ts";
import type { Effects } from "./effects.ts";
import { Liveness, type Fate } from "./liveness.ts";
import type { LoopValues } from "./loop-values.ts";

/** A variable that holds one number or one C pointer. */
export interface Scalar {
  readonly address: Value;
  readonly varType: Type;
  readonly host: Host;
}

export type ScalarUse =
  /** It is only accumulated into. */
  | ({ readonly kind: "accumulator" } & Accumulation)
  /** An iteration may read what an earlier one left. */
  | { readonly kind: "carried" }
  /** Every iteration assigns it before it reads it. */
  | { readonly kind: "overwritten" }
  /** It is never read, and some iterations assign it, all with one value. */
  | { readonly kind: "flag" }
  /** An iteration that reads it has assigned it first, but not all iterations do. */
  | { readonly kind: "temporary" };

/** Undefined unless the address is that of a whole scalar. A variable-length array has the type of one, and is none. */
export function scalarAt(address: Value): Scalar | undefined {
  const host = hostOf(address.type);
  const varType = host?.variableType(address);
  if (!host || !varType) return undefined;
  const { whole, mappings, chain } = trace(address);
  const isSection = [...mappings, ...chain.map(({ definingOp }) => definingOp).filter(makesCopy)].some(
    ({ fields }) => fields.bounds.length > 0,
  );
  const isScalar = (value: Value): boolean => ["scalar", "pointer"].includes(host.category(value, varType));
  const root = chain[chain.length - 1];
  const isSized = !root.definingOp?.has("alloca") || !host.owns(root.type) || host.category(root, varType) !== "array";
  return whole && !isSection && isSized && isScalar(address) ? { address, varType, host } : undefined;
}

export function useOf({ varType }: Scalar, accesses: readonly Access[], values: LoopValues): ScalarUse {
  if (accesses.some(({ kind, whole }) => kind === "atomic" || !whole)) return { kind: "carried" };
  const accumulation = findAccumulation(accesses, valueTypeOf(varType), values);
  if (accumulation) return { kind: "accumulator", ...accumulation };
  const fate = plainFate(accesses, values) ?? new Liveness(accesses).fateIn(values.loop.regions[0]);
  if (fate === "read") return { kind: "carried" };
  const stored = accesses.map(({ op, kind }) => (kind === "write" ? operandIn(op, "stored") : undefined));
  const [first] = stored;
  const isFlag = first && values.isInvariant(first) && stored.every((value) => value && values.areEqual(value, first));
  const isConditional = ({ op }: Access): boolean =>
    !values.exits.every((exit) => values.dominance.dominates(op, exit));
  if (isFlag && accesses.some(isConditional)) return { kind: "flag" };
  return { kind: fate === "kept" ? "temporary" : "overwritten" };
}

/** The usual temporary is assigned before all its other accesses. That can be seen without following the body's branches. */
function plainFate([first, ...others]: readonly Access[], { loop, dominance, exits }: LoopValues): Fate | undefined {
  if (first.kind !== "write" || first.op.parent !== loop) return undefined;
  const isAfter = (op: Operation): boolean => dominance.dominates(first.op, op);
  if (!others.every(({ op }) => isAfter(op))) return undefined;
  if (exits.every(isAfter)) return "overwritten";
  return others.every(({ kind }) => kind === "read") ? "kept" : undefined;
}

/** Answers for one function, as it was when it was first asked about. */
class FunctionLiveness {
  private readonly accesses: ReturnType<typeof accessesWithin>;
  private readonly order = new DominanceQueries();
  private readonly livenesses = new Interned((root: Value) => new Liveness(this.accesses.get(root) ?? [], this.order));

  constructor(procedure: Operation) {
    this.accesses = accessesWithin(procedure);
  }

  isReadAfter(op: Operation, root: Value): boolean {
    const scope = root.block?.region?.owner;
    return !scope || !this.accesses.has(root) || this.livenesses.of(root).isReadAfter(op, scope);
  }
}

/** Says whether the values of variables are used later. It must be asked about a function before that is changed. */
export class Afterlife {
  private readonly functions = new Interned((procedure: Operation) => new FunctionLiveness(procedure));

  constructor(private readonly memory: Effects) {}

  /** Takes its picture of the function around an op. */
  prepare(op: Operation): FunctionLiveness | undefined {
    const procedure = op.has("isolated") ? op : op.closest((outer) => outer.has("isolated"));
    return procedure && this.functions.of(procedure);
  }

  /** Whether anything may read the value that a variable has once an op has run. */
  isReadAfter(op: Operation, address: Value): boolean {
    const { root, mappings } = trace(address);
    const maker = root.definingOp;
    const isLocal = maker?.has("alloca") || (makesCopy(maker) && maker.definition !== acc.entryOps.reduction);
    // A device copy that was there before the construct outlives it.
    const outlives = mappings.some(({ fields, definition }) => !fields.implicit || definition !== acc.entryOps.copyin);
    const { origins } = this.memory;
    if (!isLocal || outlives || origins.of(address).reach !== "sealed" || origins.handlingOf(root).isMapped)
      return true;
    return this.prepare(op)?.isReadAfter(op, root) ?? true;
  }
}
