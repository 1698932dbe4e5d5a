/** The loops and conditionals of a `kernels` construct that the host runs, and the values that it needs for them. */
import * as acc from "../../../dialects/acc/index.ts";
import type { Term } from "../../../dialects/integers.ts";
import { hostOf, kernelHostOf, memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { loadedAddress } from "../../../ir/meaning.ts";
import { tableOf } from "../../../ir/module.ts";
import type { Operation, Use, Value } from "../../../ir/operation.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { accessesWithin, isDefinedWithin, makesCopy, type Access } from "../../analysis/accesses.ts";
import { Liveness } from "../../analysis/liveness.ts";
import { isDescriptorAddress } from "../../analysis/variables.ts";
import { entriesOf } from "../../analysis/visible-clauses.ts";
import { materializeRecipes } from "../recipes.ts";
import type { Runtime } from "../runtime.ts";
import { stackOf } from "../stack.ts";
import { blocksOf, type Plan } from "./plan.ts";
import { boundsUsedBy, isReallocation } from "./reallocation.ts";
import { isNumber } from "./repeatable.ts";

/** The operands that the host must know. */
export function controlUses({ steered }: Plan): Use[] {
  return [...steered].flatMap((op) => [
    ...(acc.isComputeOp(op) ? [] : op.uses.filter(({ value }) => op.regions.length > 0 || isNumber(value))),
    ...blocksOf(op).flatMap((block) => block.last!.uses),
    ...(isReallocation(op) ? boundsUsedBy(op) : []),
  ]);
}

/** The op that gives a value, unless the host has that value already. */
export function deviceOpOf({ definingOp: op }: Value, { steered }: Plan): Operation | undefined {
  return op && steered.has(op.parent!) && !steered.has(op) ? op : undefined;
}

/** Whether an op loads a scalar that the runtime can find by its host address. */
function isFetchable(op: Operation): boolean {
  const { reads, writes } = op.definition.roles;
  const address = reads && !writes ? (op.fields[reads] as Value) : undefined;
  const source = address?.definingOp;
  if (!source || !acc.isEntryOp(source)) return source?.has("alloca") ?? false;
  return source.definition !== acc.entryOps.deviceptr && source.fields.bounds.length === 0 && !makesCopy(source);
}

/** Whether an op loads a descriptor that the kernels are given. The host keeps those, so it has nothing to fetch. */
function loadsDescriptor(op: Operation): boolean {
  const address = loadedAddress(op);
  const entry = address?.definingOp;
  return acc.isEntryOp(entry) && !makesCopy(entry.untyped) && isDescriptorAddress(entry.result);
}

/** Whether the host can work a value out, from its own, from descriptors, and from scalars that it fetches. */
export function isHostValue(value: Value, plan: Plan): boolean {
  const pending = new Set([value]);
  for (const each of pending) {
    const op = deviceOpOf(each, plan);
    if (!op || loadsDescriptor(op) || (isNumber(each) && isFetchable(op))) continue;
    // An address that is made from nothing, as a global's is, differs between the two sides.
    if (op.regions.length > 0 || !op.has("pure") || (!isNumber(each) && op.uses.length === 0)) return false;
    for (const operand of op.operands) pending.add(operand);
  }
  return true;
}

/** A loop that runs in order needs no copies for reductions, and one copy of each private variable. */
export function dropClauses(loop: Operation, symbols: ReadonlyMap<string, Operation>, diagnostics: Diagnostics): void {
  const reductions = entriesOf(loop.fields.reductionOperands);
  loop.set({ reductionOperands: [], cacheOperands: [] });
  for (const reduction of reductions) reduction.replaceWith([reduction.fields.var]);
  materializeRecipes([loop], symbols, diagnostics);
}

/** Has kernels take a steered loop's counter as an argument, where a variable of the construct only holds it for them. */
export function forwardCounters(construct: Operation, plan: Plan): void {
  for (const [variable, accesses] of accessesWithin(construct)) {
    if (typeof variable === "string" || !variable.definingOp?.has("alloca") || !isDefinedWithin(variable, construct))
      continue;
    const [store, ...others] = accesses.filter(({ kind }) => kind !== "read");
    if (store?.kind !== "write" || !store.whole || others.length > 0) continue;
    const loop = store.op.parent!;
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

/** Once the kernels are regions of their own, any load that is left reads the device's copy of a scalar for the host. */
export function fetchScalars(environment: Operation, queue: Term, runtime: Runtime): void {
  const kernels = kernelHostOf(tableOf(environment));
  environment.walk((op) => {
    if (op.is(acc.ComputeRegionOp) || isReallocation(op)) return "skip";
    const address = op.uses.find(({ field }) => field === op.definition.roles.reads);
    if (!address || loadsDescriptor(op)) return undefined;
    const entry = address.value.definingOp;
    const variable = acc.isEntryOp(entry) ? entry.fields.var : address.value;
    const builder = Builder.before(op);
    const copy = hostOf(variable.type)!.allocate(stackOf(op), op.result.type);
    const [to, from] = [copy, variable].map((each) => memoryOf(each)!.toPointer(builder, each));
    runtime.call(builder, "__acc_fetch", [to, from, kernels.sizeOf(op.result.type), queue]);
    return address.set(copy);
  });
}
