/** Puts the variables that several kernels of one construct use where they outlive a launch. */
import * as acc from "../../../dialects/acc/index.ts";
import { valueTypeOf } from "../../../hosts/flat-storage.ts";
import { hostOf, memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { accessesWithin, isChanged, makesCopy, variableOf, type Access } from "../../analysis/accesses.ts";
import { isDescriptorAddress, variableName, viewsOf } from "../../analysis/variables.ts";
import { entriesOf } from "../../analysis/visible-clauses.ts";
import { appendOperands, replaceUsesWithin } from "../../rewrite.ts";
import { isReallocation } from "./reallocation.ts";

/** What becomes one kernel. */
export interface Part {
  readonly own: readonly Operation[];
  /** The ops from elsewhere in the construct that it repeats. */
  readonly needs: readonly Operation[];
}

/** Those of a construct's clauses that are for a C pointer itself, which it may change. */
export function changedPointers(construct: Operation, clauses: readonly acc.EntryOp[]): acc.EntryOp[] {
  const pointers = clauses.filter(
    ({ result, fields }) =>
      fields.bounds.length === 0 && hostOf(result.type)?.category(fields.var, fields.varType) === "pointer",
  );
  const accesses = pointers.length > 0 ? accessesWithin(construct) : undefined;
  return pointers.filter(({ result }) => isChanged(accesses?.get(variableOf(result))));
}

/** Has the construct use a local variable for a pointer, and gives it. `first` makes its value, if that is not the clause's. */
export function localizePointer(
  construct: Operation,
  { result, fields }: acc.EntryOp,
  first?: (builder: Builder) => Value,
): Value {
  const host = hostOf(result.type)!;
  const builder = Builder.atStart(construct.body, construct.location);
  const local = host.allocate(builder, valueTypeOf(fields.varType));
  local.definingOp!.setAttribute(acc.VarNameAttr.name, acc.VarNameAttr.get(variableName(result)));
  replaceUsesWithin(construct, new Map([[result, local]]));
  host.store(builder, first?.(builder) ?? host.load(builder, result, valueTypeOf(fields.varType)), local);
  return local;
}

/** Each kernel starts from the host's value of a `firstprivate` pointer, so one that changes becomes a local variable. */
export function localizeChangedCopies(construct: Operation): void {
  const copies = entriesOf(construct.fields.firstprivateOperands);
  for (const pointer of changedPointers(construct, copies)) localizePointer(construct, pointer);
}

/** Says whether it could. `forHost` are the ops that the host repeats. */
export function shareVariables(construct: Operation, parts: readonly Part[], forHost: readonly Operation[]): boolean {
  const partsOf = new Map<Operation, (Part | undefined)[]>(forHost.map((op) => [op, [undefined]]));
  for (const part of parts) {
    for (const op of [...part.needs, ...part.own]) if (!partsOf.get(op)?.push(part)) partsOf.set(op, [part]);
  }
  const usersOf = ({ op }: Access): (Part | undefined)[] =>
    partsOf.get(partsOf.has(op) ? op : op.closest((outer) => partsOf.has(outer))!) ?? [];
  /** Whether more than one launch may use it. One that is in another block than its variable may be repeated. */
  const outlivesLaunch = (variable: Value | undefined, accesses: readonly Access[]): boolean => {
    const users = [...new Set(accesses.flatMap(usersOf))];
    const home = variable && partsOf.has(variable.definingOp!) ? variable.block : construct.body;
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

/** A kernel has its own copy of what is `firstprivate`, and of the descriptor of each variable that it is given. */
function isLostWithLaunch({ op, address, kind }: Access): boolean {
  if (op.closest(isReallocation)) return false;
  const source = viewsOf(address).at(-1)!.definingOp;
  if (kind === "read" || !acc.isEntryOp(source)) return false;
  return makesCopy(source) ? source.closest(acc.isComputeOp) === undefined : isDescriptorAddress(address);
}

/** Makes a variable that the construct declares into one of the host's, which the construct creates on the device. */
function allocateOnDevice(local: Operation, construct: Operation): void {
  const builder = Builder.before(construct);
  for (const use of local.uses) {
    const size = new Cloner().op(use.value.definingOp!);
    builder.insert(size);
    use.set(size.result);
  }
  builder.insert(local);
  const variable = local.result;
  const uses = variable.uses;
  const shared = { name: variableName(variable), implicit: true, dataClause: "acc_create" } as const;
  const varType = hostOf(variable.type)!.variableType(variable)!;
  const accVar = builder.value(acc.entryOps.create, { ...shared, var: variable, varType });
  for (const use of uses) use.set(accVar);
  appendOperands(construct, "dataClauseOperands", [accVar]);
  Builder.after(construct).create(acc.exitOps.delete, { ...shared, accVar });
}
