/** Lists the accesses that code makes, by variable. A variable's device copy counts as the variable itself. */
import * as acc from "../../dialects/acc/index.ts";
import { hostOf, memoryOf } from "../../hosts/index.ts";
import { comparisonOf, operandIn } from "../../ir/meaning.ts";
import type { Operation, Use, Value } from "../../ir/operation.ts";
import { append } from "../../source/maps.ts";
import { addressedSymbol, enclosingValues, isVariable, outermostValue, viewsOf, type Identity } from "./variables.ts";

/**
 * With `update`, the op may read and may write, as a call does. With `escape`, the address goes where it cannot be
 * followed, so that it may be read or written later under another name.
 */
export type AccessKind = "read" | "write" | "reduce" | "atomic" | "update" | "escape";

export interface Access {
  readonly op: Operation;
  readonly address: Value;
  readonly kind: AccessKind;
  /** Whether the access is to the whole variable, and not to an element or a member. */
  readonly whole: boolean;
}

const copyOps = new Set<unknown>([acc.entryOps.private, acc.entryOps.firstprivate, acc.entryOps.reduction]);

/**
 * Whether an op is the entry op of a `private`, `firstprivate` or `reduction` clause, whose result is a new variable.
 */
export function isPrivatizing(op: Operation | undefined): op is acc.EntryOp {
  return copyOps.has(op?.definition);
}

/** Whether an op's result is newly allocated memory. */
export function createsStorage(op: Operation | undefined): boolean {
  if (op === undefined) return false;
  return op.has("alloca") || op.has("allocates") || op.has("temporary") || op.is(acc.PrivatizeOp) || isPrivatizing(op);
}

export interface Trace {
  /** The value that defines the storage that the address points into. */
  readonly root: Value;
  readonly variable: Identity;
  /** Whether the address is that of the whole variable. */
  readonly whole: boolean;
  /** The data entry ops between the address and `root`. */
  readonly mappings: readonly acc.EntryOp[];
  /** The address, then each value that it derives from, ending with `root`. */
  readonly chain: readonly Value[];
}

/** Returns the address and each value that it derives from, going through device copies to the host's variable. */
function chainOf(address: Value): Value[] {
  const chain = enclosingValues(address);
  for (;;) {
    const op = chain[chain.length - 1].definingOp;
    if (!acc.isEntryOp(op) || copyOps.has(op.definition)) return chain;
    chain.push(...enclosingValues(op.fields.var));
  }
}

export function trace(address: Value): Trace {
  const chain = chainOf(address);
  const root = chain[chain.length - 1];
  const mappings: acc.EntryOp[] = [];
  let whole = true;
  // A common block, or the tuple that is passed to an internal procedure, holds variables that count separately.
  let named: { variable: string; whole: boolean } | undefined;
  let member: typeof named;
  for (const value of chain) {
    const op = value.definingOp;
    if (!op || value === root) break;
    const name = op.definition.roles.viewOf && memoryOf(value)?.ownName?.(value);
    if (name) {
      named = { variable: name, whole };
      member = undefined;
    } else if (op.definition.roles.partOf) {
      whole = false;
      member = named;
    } else if (acc.isEntryOp(op)) {
      mappings.push(op);
    }
  }
  const symbol = addressedSymbol(root.definingOp);
  const isBlock = symbol !== undefined || !root.definingOp;
  return { root, mappings, chain, ...(isBlock && member ? member : { variable: symbol ?? root, whole }) };
}

export function variableOf(address: Value): Identity {
  return trace(address).variable;
}

/** Whether an address in device code points to memory that no other gang can reach. */
export function isPrivateStorage(address: Value): boolean {
  const op = outermostValue(address).definingOp;
  if (!op?.has("alloca")) return isPrivatizing(op);
  const inConstruct = (inner: Operation): boolean => inner.closest(acc.isComputeOp) !== undefined;
  return inConstruct(op) || !address.users.some(inConstruct);
}

/** Classifies an op's use of an address. The result is undefined if the op only derives another address from it. */
export function kindOf({ owner, field }: Use): AccessKind | undefined {
  const { roles } = owner.definition;
  if (field === roles.viewOf || field === roles.partOf) return undefined;
  if (owner.has("atomic") && field === (roles.reads ?? roles.writes)) return "atomic";
  if (field === roles.writes) return field === roles.reads ? "update" : "write";
  if (field === roles.reads) return "read";
  if (field === roles.updates || roles.callee) return "update";
  if (owner.definition === acc.entryOps.reduction) return "reduce";
  if (owner.definition === acc.entryOps.firstprivate) return "read";
  if (acc.isAccOp(owner) && !owner.has("terminator") && field !== roles.stored) return undefined;
  return owner.has("readsOperands") || onlyInspects(owner) ? "read" : "escape";
}

/** Whether an op looks only at an address or a descriptor, and not at the data there. */
export function onlyInspects(op: Operation): boolean {
  return op.has("inquiry") || comparisonOf(op) !== undefined;
}

/** Whether a value is an address, a descriptor, or an integer that was cast from one. */
export function refersToMemory(value: Value): boolean {
  return isVariable(value) || (operandIn(value.definingOp, "viewOf") !== undefined && viewsOf(value).some(isVariable));
}

/** Whether a load or a store is narrower than its variable, as one through a cast or of a union's member may be. */
function isPartial(op: Operation, { root }: Trace): boolean {
  if (!op.definition.roles.partOf && op.definition.meaning.steps?.(op).length) return true;
  const sizes = memoryOf(root)?.sizes;
  const host = hostOf(root.type);
  const type = sizes && host?.variableType(root);
  if (!sizes || !type || !(op.definition.roles.reads ?? op.definition.roles.writes)) return false;
  return host?.category(root, type) === "array" || sizes.accessedBy(op) !== sizes.ofType(type);
}

/**
 * Returns the accesses that one op makes itself. Loading a descriptor is not an access, since it only gives a view of
 * the data.
 */
export function accessesOf(op: Operation): Access[] {
  const accesses: Access[] = [];
  for (const use of op.uses) {
    const kind = refersToMemory(use.value) ? kindOf(use) : undefined;
    if (!kind || (kind === "read" && op.resultCount === 1 && viewsOf(op.result)[1] === use.value)) continue;
    const found = trace(use.value);
    accesses.push({ op, address: use.value, kind, whole: found.whole && !isPartial(op, found) });
  }
  return accesses;
}

/** Returns the accesses within an op by variable, each list in program order. */
export function accessesWithin(root: Operation): Map<Identity, Access[]> {
  const byVariable = new Map<Identity, Access[]>();
  root.walk((op) => {
    for (const access of accessesOf(op)) append(byVariable, variableOf(access.address), access);
  });
  return byVariable;
}

export function isChanged(accesses: readonly Access[] = []): boolean {
  return accesses.some(({ kind }) => kind !== "read");
}

export function isDefinedWithin(value: Value, op: Operation): boolean {
  return op.contains(value.block?.region?.owner);
}
