/**
 * Handles the loops and conditionals of a `kernels` construct that the host runs, which are called steered, and the
 * values that they need.
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { Term } from "../../../dialects/integers.ts";
import { kernelHostOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { loadedAddress, operandIn } from "../../../ir/meaning.ts";
import { tableOf } from "../../../ir/module.ts";
import type { Operation, Use, Value } from "../../../ir/operation.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { accessesWithin, isDefinedWithin, isPrivatizing, type Access } from "../../analysis/accesses.ts";
import { Liveness } from "../../analysis/liveness.ts";
import { isDescriptorAddress } from "../../analysis/variables.ts";
import { entriesOf } from "../../analysis/visible-clauses.ts";
import { rawPointer, requireHost } from "../../host-access.ts";
import type { Loop } from "../loops.ts";
import { materializeRecipes } from "../recipes.ts";
import type { Runtime } from "../runtime.ts";
import { stackOf } from "../stack.ts";
import { blocksOf, type Plan } from "./plan.ts";
import { boundsUsedBy, isReallocation } from "./reallocation.ts";
import { isNumber } from "./repeatable.ts";

/** Returns the operands whose values the host needs for its control flow. */
export function controlUses({ steered }: Plan): Use[] {
  return [...steered].flatMap((op) => [
    ...(acc.isComputeOp(op) ? [] : op.uses.filter(({ value }) => op.regions.length > 0 || isNumber(value))),
    ...blocksOf(op).flatMap((block) => block.lastOp.uses),
    ...(isReallocation(op) ? boundsUsedBy(op) : []),
  ]);
}

/** Returns the op that defines a value, unless the host already has that value. */
export function deviceOpOf({ definingOp: op }: Value, { steered }: Plan): Operation | undefined {
  return op?.parent && steered.has(op.parent) && !steered.has(op) ? op : undefined;
}

/** Whether an op loads a scalar that the runtime can find by its host address. */
function isFetchable(op: Operation): boolean {
  const address = op.definition.roles.writes ? undefined : operandIn(op, "reads");
  const source = address?.definingOp;
  if (!source || !acc.isEntryOp(source)) return source?.has("alloca") ?? false;
  return source.definition !== acc.entryOps.deviceptr && source.fields.bounds.length === 0 && !isPrivatizing(source);
}

/**
 * Whether an op loads a descriptor that is passed to the kernels. The host keeps those itself, so it need not fetch
 * them.
 */
function loadsDescriptor(op: Operation): boolean {
  const address = loadedAddress(op);
  const entry = address?.definingOp;
  return acc.isEntryOp(entry) && !isPrivatizing(entry.untyped) && isDescriptorAddress(entry.result);
}

/**
 * Whether the host can compute a value from its own values, from descriptors, and from scalars that it fetches from the
 * device.
 */
export function isHostValue(value: Value, plan: Plan): boolean {
  const pending = new Set([value]);
  for (const each of pending) {
    const op = deviceOpOf(each, plan);
    if (!op || loadsDescriptor(op) || (isNumber(each) && isFetchable(op))) continue;
    // An address that is computed from no operands, such as a global's, differs between the host and the device.
    if (op.regions.length > 0 || !op.has("pure") || (!isNumber(each) && op.uses.length === 0)) return false;
    for (const operand of op.operands) pending.add(operand);
  }
  return true;
}

/**
 * Removes the clauses of a steered loop. It runs sequentially, so it needs no reduction copies, and only one copy of
 * each private variable.
 */
export function dropClauses(loop: Loop, symbols: ReadonlyMap<string, Operation>, diagnostics: Diagnostics): void {
  const reductions = entriesOf(loop.fields.reductionOperands);
  loop.set({ reductionOperands: [], cacheOperands: [] });
  for (const reduction of reductions) reduction.replaceWith([reduction.fields.var]);
  materializeRecipes([loop], symbols, diagnostics);
}

/**
 * Passes a steered loop's counter to kernels as an argument, if a variable of the construct does nothing but hold it.
 */
export function forwardCounters(construct: Operation, plan: Plan): void {
  for (const [variable, accesses] of accessesWithin(construct)) {
    if (typeof variable === "string" || !variable.definingOp?.has("alloca") || !isDefinedWithin(variable, construct))
      continue;
    const [store, ...others] = accesses.filter(({ kind }) => kind !== "read");
    if (store?.kind !== "write" || !store.whole || others.length > 0) continue;
    const loop = store.op.parentOp;
    const counter = store.op.operands.find(({ owner }) => owner === loop.body);
    if (!counter || !plan.steered.has(loop)) continue;
    const loads = accesses.filter((access) => access !== store);
    const isLoad = ({ op, whole }: Access): boolean =>
      whole && loop.contains(op) && op.definition.roles.reads !== undefined && op.results[0]?.type === counter.type;
    if (!loads.every(isLoad) || new Liveness(accesses).fateIn(loop.regions[0]) === "read") continue;
    for (const { op } of loads) op.replaceWith([counter]);
    store.op.erase();
  }
}

/** Makes each load outside the compute regions fetch its scalar from the device, since the host now runs that load. */
export function fetchScalars(environment: Operation, queue: Term, runtime: Runtime): void {
  const kernels = kernelHostOf(tableOf(environment));
  environment.walk((op) => {
    if (op.is(acc.ComputeRegionOp) || isReallocation(op)) return "skip";
    const address = op.uses.find(({ field }) => field === op.definition.roles.reads);
    if (!address || loadsDescriptor(op)) return undefined;
    const entry = address.value.definingOp;
    const variable = acc.isEntryOp(entry) ? entry.fields.var : address.value;
    const builder = Builder.before(op);
    const copy = requireHost(variable).allocate(stackOf(op), op.result.type);
    const [to, from] = [copy, variable].map((each) => rawPointer(builder, each));
    runtime.call(builder, "__acc_fetch", [to, from, kernels.sizeOf(op.result.type), queue]);
    return address.set(copy);
  });
}
