/**
 * Recognises a scalar that a loop only accumulates into, as in `s = s + a(i)` or `if (a[i] > m) m = a[i]`.
 *
 * It first follows the variable's value forwards from each load. If that value reaches nothing but the variable's own
 * stores, and each store depends on it, the variable is an accumulator. It then goes back from each store, to prove that
 * the store applies one associative and commutative operator to the old value and to something that does not depend on it.
 */
import * as acc from "../../dialects/acc/index.ts";
import type { ReductionOperator } from "../../dialects/acc/index.ts";
import type { Type } from "../../ir/entity.ts";
import { loadedAddress, operandIn, type Numbers } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { isPrivateStorage, variableOf, type Access } from "./accesses.ts";
import { extremumBy } from "./extrema.ts";
import type { Fork } from "./forks.ts";
import type { LoopValues } from "./loop-values.ts";
import { UpdateMatcher } from "./updates.ts";

export interface Reduction {
  readonly operator: ReductionOperator;
  /** For a minimum or maximum that a comparison selects, this says how the comparison reads its operands. */
  readonly order?: Numbers;
  /**
   * Whether the reduction equals the loop only for data without NaNs, or evaluates operands that the loop might have
   * skipped.
   */
  readonly needsTrust?: boolean;
  /** The recipe of an inner loop's clause for the variable. */
  readonly recipe?: string;
}

export interface Accumulation {
  /** The reduction that the updates perform. It is undefined if they cannot be reordered. */
  readonly reduction?: Reduction;
  /** The other ops with effects that run only when the variable is updated, such as a store of a maximum's index. */
  readonly companions: ReadonlySet<Operation>;
}

/** Everything in a loop that depends on the value of a variable. */
export interface Dependents {
  /** The values that are loaded from the variable. */
  readonly totals: ReadonlySet<Value>;
  /** The loaded values, and each value that is computed from them or selected by them. */
  readonly values: ReadonlySet<Value>;
  /** The forks whose conditions are dependent values. */
  readonly forks: ReadonlySet<Fork>;
  /** Maps each store that runs on only one side of such a fork to that fork. */
  readonly guards: ReadonlyMap<Operation, Fork>;
  /** The other ops with effects under those forks, and the ops that store a dependent value in a temporary. */
  readonly companions: ReadonlySet<Operation>;
}

/**
 * Describes how a loop accumulates into a scalar of this type. Returns undefined if the loop does anything else with
 * it.
 */
export function findAccumulation(
  accesses: readonly Access[],
  type: Type,
  values: LoopValues,
): Accumulation | undefined {
  const stores = new Set<Operation>();
  const totals = new Set<Value>();
  const calls = new Set<Operation>();
  const recipes = new Set<string | undefined>();
  for (const { op, address, kind, whole } of accesses) {
    if (!whole) return undefined;
    if (kind === "reduce" && acc.isEntryOp(op)) recipes.add(op.fields.recipe);
    else if (kind === "write" && operandIn(op, "stored")?.type === type) stores.add(op);
    else if (kind === "read" && loadedAddress(op) === address && op.result.type === type) totals.add(op.result);
    else if (kind === "update" && givesResult(op)) calls.add(op);
    else return undefined;
  }
  const dependents = dependentsOf(totals, calls, stores, values);
  if (!dependents || stores.size + recipes.size === 0) return undefined;
  const isUpdate = (store: Operation): boolean =>
    dependents.guards.has(store) || store.operands.some((operand) => dependents.values.has(operand));
  if (![...stores].every(isUpdate)) return undefined;

  const matcher = new UpdateMatcher(dependents, type, values, new Set(accesses.map(({ address }) => address)));
  const hasEffects = [...dependents.values].some(({ definingOp: op }) => op && givesResult(op) && values.writes(op));
  const { companions } = dependents;
  if (companions.size > 0) return { companions };
  const own = !hasEffects && [...stores].every((store) => matcher.matchStore(store)) ? matcher.reduction() : undefined;
  const [recipe] = recipes;
  const inner = values.memory.symbols.get(recipe ?? "");
  if (!inner?.is(acc.ReductionRecipeOp)) return { reduction: recipes.size === 0 ? own : undefined, companions };
  const operator = inner.fields.reductionOperator;
  const agree = operator !== "none" && recipes.size === 1 && (stores.size === 0 || own?.operator === operator);
  return { reduction: agree ? { ...own, operator, recipe } : undefined, companions };
}

/**
 * Returns a key for the operator of an atomic update, if updates with that operator give the same result in any order.
 */
export function commutativeOperatorOf(update: Operation, values: LoopValues): string | undefined {
  const [old] = update.body.arguments;
  const end = update.body.last;
  const dependents = end && dependentsOf(new Set([old]), new Set(), new Set([end]), values);
  const matcher =
    dependents?.companions.size === 0 ? new UpdateMatcher(dependents, old.type, values, new Set()) : undefined;
  const reduction = end && matcher?.matchUpdate(end.operands[0]) ? matcher.reduction() : undefined;
  return reduction && !reduction.needsTrust ? `${reduction.operator} ${reduction.order} ${old.type.id}` : undefined;
}

/**
 * Follows a variable's loaded values forwards. Returns undefined if they have any effect other than through `stores`,
 * temporaries, or the stores that accompany a new minimum or maximum. `calls` are the calls that read the variable
 * through its address.
 */
function dependentsOf(
  totals: ReadonlySet<Value>,
  calls: ReadonlySet<Operation>,
  stores: ReadonlySet<Operation>,
  loop: LoopValues,
): Dependents | undefined {
  const values = new Set([...totals, ...[...calls].map(({ result }) => result)]);
  const forks = new Map<Operation, Fork>();
  const guards = new Map<Operation, Fork>();
  const companions = new Set<Operation>();
  const keepers = new Set<Operation>();
  for (const value of values) {
    for (const use of value.uses) {
      const { owner } = use;
      // A temporary that outlives the loop has uses outside it, such as its own clause.
      if (stores.has(owner) || owner === loop.loop || !loop.loop.contains(owner)) continue;
      const temporaries = temporariesSetBy(owner, loop);
      if (temporaries.length > 0) {
        keepers.add(owner);
        for (const each of [...temporaries, ...owner.results]) values.add(each);
        continue;
      }
      const isCondition = use === owner.firstOperand && (owner.has("conditional") || owner.has("select"));
      const fork = isCondition ? (forks.get(owner) ?? loop.forks.at(owner)) : undefined;
      if (fork) {
        const writers = loop.writersAmong(fork.arms.flat());
        for (const op of writers) {
          if (stores.has(op)) guards.set(op, fork);
          else companions.add(op);
        }
        if (writers.length > 0 && !writers.some((op) => stores.has(op))) return undefined;
        forks.set(owner, fork);
      }
      const results = fork?.results ?? (isCondition ? undefined : resultsOfUse(owner, value, loop));
      if (!results) return undefined;
      for (const result of results) values.add(result);
    }
  }
  const seeksExtreme = (): boolean => [...values].some(({ definingOp }) => extremumBy(definingOp, 0));
  if (companions.size > 0 && !seeksExtreme()) return undefined;
  return { totals, values, forks: new Set(forks.values()), guards, companions: new Set([...companions, ...keepers]) };
}

/**
 * Returns the addresses of the variables that an op writes, if they are all private to the gang and the op writes
 * nothing else.
 */
function temporariesSetBy(op: Operation, loop: LoopValues): Value[] {
  const written = op.regions.length === 0 ? loop.memory.of(op).filter(({ writes }) => writes) : [];
  const addresses = written.flatMap(({ address }) => (address && isPrivateStorage(address) ? address : []));
  if (addresses.length < written.length) return [];
  return addresses.flatMap((address) => loop.accesses.get(variableOf(address))?.map((each) => each.address) ?? address);
}

/** Whether an op is a call whose result is used, whatever else the callee may do. */
function givesResult(op: Operation): boolean {
  return op.definition.roles.callee !== undefined && op.resultCount === 1 && op.result.firstUse !== undefined;
}

/**
 * Returns the values that an op computes from an operand, or forwards it to. Returns undefined if the op does more than
 * that.
 */
function resultsOfUse(op: Operation, operand: Value, loop: LoopValues): readonly Value[] | undefined {
  if (!op.has("terminator"))
    return op.regions.length > 0 || (loop.writes(op) && !givesResult(op)) ? undefined : op.results;
  const passed = op.definition.spec.successorOperands?.(op.fields);
  if (passed) {
    const given = op.successors.flatMap((block, edge) =>
      block.arguments.filter((_, at) => passed[edge][at] === operand),
    );
    const isChosen = given.length > 0 && given.every((argument) => loop.forks.choiceOf(argument));
    return isChosen ? given : undefined;
  }
  const { parent } = op;
  const isFold = parent?.has("loop") && parent !== loop.loop && parent.resultCount > 0;
  return parent && (isFold || parent.has("conditional")) ? parent.results : undefined;
}
