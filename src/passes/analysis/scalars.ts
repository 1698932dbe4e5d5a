/** Classifies how a loop uses each scalar that it assigns, and decides whether the scalar is live after the loop. */
import * as acc from "../../dialects/acc/index.ts";
import { valueTypeOf } from "../../hosts/flat-storage.ts";
import type { Host } from "../../hosts/host.ts";
import { hostOf } from "../../hosts/index.ts";
import { DominanceQueries } from "../../ir/dominance.ts";
import type { Type } from "../../ir/entity.ts";
import { operandIn } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { Interned } from "../../source/maps.ts";
import { accessesWithin, isPrivatizing, trace, type Access } from "./accesses.ts";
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
  /** The loop only accumulates into the scalar. */
  | ({ readonly kind: "accumulator" } & Accumulation)
  /** An iteration may read a value that an earlier one stored. */
  | { readonly kind: "carried" }
  /** Every iteration assigns the scalar before it reads it. */
  | { readonly kind: "overwritten" }
  /** The loop never reads the scalar. Some iterations assign it, all with the same value. */
  | { readonly kind: "flag" }
  /** An iteration that reads the scalar has assigned it first, but not all iterations assign it. */
  | { readonly kind: "temporary" };

/**
 * Returns the scalar at an address, if the address is that of a whole scalar variable. A variable-length array is not
 * one, though its type looks the same.
 */
export function scalarAt(address: Value): Scalar | undefined {
  const host = hostOf(address.type);
  const varType = host?.variableType(address);
  if (!host || !varType) return undefined;
  const { whole, mappings, chain } = trace(address);
  const isSection = [...mappings, ...chain.map(({ definingOp }) => definingOp).filter(isPrivatizing)].some(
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

/**
 * A fast path for the usual temporary, whose first access is a store that dominates all the others. It avoids following
 * branches.
 */
function plainFate([first, ...others]: readonly Access[], { loop, dominance, exits }: LoopValues): Fate | undefined {
  if (first.kind !== "write" || first.op.parent !== loop) return undefined;
  const isAfter = (op: Operation): boolean => dominance.dominates(first.op, op);
  if (!others.every(({ op }) => isAfter(op))) return undefined;
  if (exits.every(isAfter)) return "overwritten";
  return others.every(({ kind }) => kind === "read") ? "kept" : undefined;
}

/** The liveness of one function's variables, as the function was when this was created. */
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

/**
 * Decides whether a variable is live after an op. The first query about a function must come before the function is
 * changed.
 */
export class LiveOut {
  private readonly functions = new Interned((procedure: Operation) => new FunctionLiveness(procedure));

  constructor(private readonly memory: Effects) {}

  /** Takes a snapshot of the accesses in the function around an op, so that the function can then be changed. */
  prepare(op: Operation): FunctionLiveness | undefined {
    const procedure = op.has("isolated") ? op : op.closest((outer) => outer.has("isolated"));
    return procedure && this.functions.of(procedure);
  }

  /** Whether anything may read the value that a variable has after an op has run. */
  isReadAfter(op: Operation, address: Value): boolean {
    const { root, mappings } = trace(address);
    const maker = root.definingOp;
    const isLocal = maker?.has("alloca") || (isPrivatizing(maker) && maker.definition !== acc.entryOps.reduction);
    // A device copy that was present before the construct outlives it.
    const outlives = mappings.some(({ fields, definition }) => !fields.implicit || definition !== acc.entryOps.copyin);
    const { origins } = this.memory;
    if (!isLocal || outlives || origins.of(address).reach !== "sealed" || origins.addressSummaryOf(root).isMapped)
      return true;
    return this.prepare(op)?.isReadAfter(op, root) ?? true;
  }
}
