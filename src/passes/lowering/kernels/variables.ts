/** Moves the variables that several kernels of one construct use into memory that outlives a launch. */
import * as acc from "../../../dialects/acc/index.ts";
import { valueTypeOf } from "../../../hosts/flat-storage.ts";
import { hostOf, memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import { operandsNamed } from "../../../ir/fields.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { known } from "../../../source/invariant.ts";
import { append } from "../../../source/maps.ts";
import { accessesWithin, isChanged, isPrivatizing, variableOf, type Access } from "../../analysis/accesses.ts";
import { isDescriptorAddress, variableName, viewedRoot } from "../../analysis/variables.ts";
import { entriesOf } from "../../analysis/visible-clauses.ts";
import { requireHost } from "../../host-access.ts";
import { appendOperands, replaceUsesWithin } from "../../rewrite.ts";
import { isReallocation } from "./reallocation.ts";

/** The ops that become one kernel. */
export interface Part {
  readonly own: readonly Operation[];
  /** The ops from elsewhere in the construct that the kernel repeats. */
  readonly needs: readonly Operation[];
}

/** Returns those of a construct's clauses that name a C pointer itself, and whose pointer the construct may change. */
export function changedPointers(construct: Operation, clauses: readonly acc.EntryOp[]): acc.EntryOp[] {
  const pointers = clauses.filter(
    ({ result, fields }) =>
      fields.bounds.length === 0 && hostOf(result.type)?.category(fields.var, fields.varType) === "pointer",
  );
  const accesses = pointers.length > 0 ? accessesWithin(construct) : undefined;
  return pointers.filter(({ result }) => isChanged(accesses?.get(variableOf(result))));
}

/**
 * Makes the construct use a local variable in place of a pointer, and returns the variable. `first` emits its initial
 * value, if that is not the clause's.
 */
export function localizePointer(
  construct: Operation,
  { result, fields }: acc.EntryOp,
  first?: (builder: Builder) => Value,
): Value {
  const host = requireHost(result);
  const builder = Builder.atStart(construct.body, construct.location);
  const local = host.allocate(builder, valueTypeOf(fields.varType));
  local.producer.setAttribute(acc.VarNameAttr.name, acc.VarNameAttr.get(variableName(result)));
  replaceUsesWithin(construct, new Map([[result, local]]));
  host.store(builder, first?.(builder) ?? host.load(builder, result, valueTypeOf(fields.varType)), local);
  return local;
}

/**
 * Gives each changed `firstprivate` pointer a local variable, since every kernel would otherwise restart from the
 * host's value.
 */
export function localizeChangedCopies(construct: Operation): void {
  const copies = entriesOf(operandsNamed(construct, "firstprivateOperands"));
  for (const pointer of changedPointers(construct, copies)) localizePointer(construct, pointer);
}

/**
 * Moves shared local variables to device memory, and returns whether it could. `forHost` holds the ops that the host
 * repeats.
 */
export function shareVariables(construct: Operation, parts: readonly Part[], forHost: readonly Operation[]): boolean {
  const partsOf = new Map<Operation, (Part | undefined)[]>(forHost.map((op) => [op, [undefined]]));
  for (const part of parts) {
    for (const op of [...part.needs, ...part.own]) append(partsOf, op, part);
  }
  const usersOf = ({ op }: Access): (Part | undefined)[] => {
    const holder = partsOf.has(op) ? op : op.closest((outer) => partsOf.has(outer));
    return (holder && partsOf.get(holder)) ?? [];
  };
  /**
   * Whether more than one launch may use a variable. A kernel in another block than the variable's may be launched
   * repeatedly.
   */
  const outlivesLaunch = (variable: Value | undefined, accesses: readonly Access[]): boolean => {
    const users = [...new Set(accesses.flatMap(usersOf))];
    const home = variable && partsOf.has(variable.producer) ? variable.block : construct.body;
    return users.length > 1 || users.some((part) => part?.own[0].block !== home);
  };
  const escapes = ({ kind, op, address }: Access): boolean =>
    kind === "escape" ||
    (op.definition.roles.callee !== undefined && memoryOf(address)?.isUnaliased?.(address) !== true);

  const shared: Operation[] = [];
  for (const [variable, accesses] of accessesWithin(construct)) {
    const value = typeof variable === "string" ? undefined : variable;
    const op = value?.definingOp;
    if (op?.has("alloca") && partsOf.has(op)) {
      if (outlivesLaunch(value, accesses) || (parts.length > 1 && accesses.some(escapes))) shared.push(op);
    } else if (outlivesLaunch(undefined, accesses) && accesses.some(isLostWithLaunch)) {
      return false;
    }
  }
  const isMovable = (op: Operation): boolean =>
    op.operands.every(({ constant }) => constant !== undefined) && !isDescriptorAddress(op.result);
  if (!shared.every(isMovable)) return false;
  for (const local of shared) allocateOnDevice(local, construct);
  return true;
}

/**
 * Whether an access writes to a kernel's own copy, of a `firstprivate` variable or of a descriptor, which ends with the
 * launch.
 */
function isLostWithLaunch({ op, address, kind }: Access): boolean {
  if (op.closest(isReallocation)) return false;
  const source = viewedRoot(address).definingOp;
  if (kind === "read" || !acc.isEntryOp(source)) return false;
  return isPrivatizing(source) ? source.closest(acc.isComputeOp) === undefined : isDescriptorAddress(address);
}

/** Moves a variable that the construct declares to the host, and adds a `create` clause for it. */
function allocateOnDevice(local: Operation, construct: Operation): void {
  const builder = Builder.before(construct);
  for (const use of local.uses) {
    const size = new Cloner().op(use.value.producer);
    builder.insert(size);
    use.set(size.result);
  }
  builder.insert(local);
  const variable = local.result;
  const uses = variable.uses;
  const shared = { name: variableName(variable), implicit: true, dataClause: "acc_create" } as const;
  const varType = known(requireHost(variable).variableType(variable), "the type of a local variable");
  const accVar = builder.value(acc.entryOps.create, { ...shared, var: variable, varType });
  for (const use of uses) use.set(accVar);
  appendOperands(construct, "dataClauseOperands", [accVar]);
  Builder.after(construct).create(acc.exitOps.delete, { ...shared, accVar });
}
