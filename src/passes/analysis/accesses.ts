/** What some code does to memory, by variable. A variable's device copy counts as the variable itself. */
import * as acc from "../../dialects/acc/index.ts";
import { memoryOf } from "../../hosts/index.ts";
import type { Operation, Use, Value } from "../../ir/operation.ts";
import { addressedSymbol, enclosingValues, isVariable, viewsOf, type Identity } from "./variables.ts";

/** `other` is any use that lets the address out: it may read or write, then or later. */
export type AccessKind = "read" | "write" | "reduce" | "atomic" | "other";

export interface Access {
  readonly op: Operation;
  readonly address: Value;
  readonly kind: AccessKind;
  /** Whether it is of the variable itself, and not of an element or member. */
  readonly whole: boolean;
}

const copyOps = new Set<unknown>([acc.entryOps.private, acc.entryOps.firstprivate, acc.entryOps.reduction]);

/** Whether an op makes a new variable from another, by a clause. */
export function makesCopy(op: Operation | undefined): op is acc.EntryOp {
  return copyOps.has(op?.definition);
}

export interface Trace {
  /** The value that defines the storage which an address lies in. */
  readonly root: Value;
  readonly variable: Identity;
  /** Whether it is the address of all of that variable. */
  readonly whole: boolean;
  /** The data ops on the way to `root`. */
  readonly mappings: readonly acc.EntryOp[];
}

export function trace(address: Value): Trace {
  const mappings: acc.EntryOp[] = [];
  let whole = true;
  // A common block, or the tuple that an internal procedure is given, holds variables of their own.
  let named: { variable: string; whole: boolean } | undefined;
  let member: typeof named;
  for (;;) {
    const chain = enclosingValues(address);
    for (const value of chain) {
      const name = value.definingOp?.definition.roles.viewOf && memoryOf(value)?.ownName?.(value);
      if (name) [named, member] = [{ variable: name, whole }, undefined];
      if (value === chain.at(-1) || !value.definingOp!.definition.roles.partOf) continue;
      whole = false;
      member = named;
    }
    const root = chain.at(-1)!;
    const op = root.definingOp;
    if (acc.isEntryOp(op) && !copyOps.has(op.definition)) {
      mappings.push(op);
      address = op.fields.var;
      continue;
    }
    const symbol = addressedSymbol(op);
    return { root, mappings, ...((symbol || !op) && member ? member : { variable: symbol ?? root, whole }) };
  }
}

export function variableOf(address: Value): Identity {
  return trace(address).variable;
}

/** Whether the language promises that nothing else names this memory. Undefined in a language that never does. */
export function isUnaliased(address: Value): boolean | undefined {
  const test = memoryOf(address)?.isUnaliased;
  const views = [address, ...trace(address).mappings.map(({ fields }) => fields.var)];
  return test && views.flatMap(enclosingValues).every(test);
}

/** Whether an address in device code is of memory that no other gang can reach. */
export function isPrivateStorage(address: Value): boolean {
  const op = enclosingValues(address).at(-1)!.definingOp;
  if (!op?.has("alloca")) return makesCopy(op);
  const inConstruct = (inner: Operation): boolean => inner.closest(acc.isComputeOp) !== undefined;
  return inConstruct(op) || !address.users.some(inConstruct);
}

function kindOf({ owner, field }: Use): AccessKind | undefined {
  const { roles } = owner.definition;
  if (field === roles.viewOf || field === roles.partOf) return undefined;
  if (owner.name.startsWith("acc.atomic.") && field === "x") return "atomic";
  if (field === roles.writes) return field === roles.reads ? "atomic" : "write";
  if (field === roles.reads) return "read";
  if (owner.definition === acc.entryOps.reduction) return "reduce";
  if (owner.definition === acc.entryOps.firstprivate) return "read";
  if (owner.name.startsWith("acc.") && !owner.has("terminator")) return undefined;
  const makesAddress = owner.results.some(isVariable) || owner.name.endsWith("ptrtoint");
  return owner.has("pure") && !owner.has("terminator") && !makesAddress ? "read" : "other";
}

/** The accesses that one op makes itself. Loading a descriptor gives a view of its data, and is none. */
export function accessesOf(op: Operation): Access[] {
  const accesses: Access[] = [];
  for (const use of op.uses) {
    const refers = isVariable(use.value) || viewsOf(use.value).length > 1;
    const kind = refers && enclosingValues(use.value).some(isVariable) ? kindOf(use) : undefined;
    if (!kind || (kind === "read" && op.results.length === 1 && viewsOf(op.result)[1] === use.value)) continue;
    accesses.push({ op, address: use.value, kind, whole: trace(use.value).whole });
  }
  return accesses;
}

export function accessesWithin(root: Operation): Map<Identity, Access[]> {
  const byVariable = new Map<Identity, Access[]>();
  root.walk((op) => {
    for (const access of accessesOf(op)) {
      const variable = variableOf(access.address);
      if (!byVariable.get(variable)?.push(access)) byVariable.set(variable, [access]);
    }
  });
  return byVariable;
}

export function isChanged(accesses: readonly Access[] = []): boolean {
  return accesses.some(({ kind }) => kind !== "read");
}

export function isDefinedWithin(value: Value, op: Operation): boolean {
  return op.contains(value.block?.region?.owner);
}
