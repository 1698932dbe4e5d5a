/** The memory that an access in a loop reaches, and whether two can reach the same. */
import * as acc from "../../../dialects/acc/index.ts";
import { StructType } from "../../../dialects/llvm/index.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { isRestrict } from "../../../hosts/llvm/memory.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i8 } from "../../../ir/types.ts";
import { accessesOf, isUnaliased, makesCopy, trace, variableOf, type Access } from "../../analysis/accesses.ts";
import { addressedSymbol, enclosingValues, shapeOf, type Identity } from "../../analysis/variables.ts";
import type { Subscripts } from "./subscripts.ts";

/** An access, as a path of ops from a base: a variable, or the value of a pointer. */
export interface Reference {
  readonly access: Access;
  readonly writes: boolean;
  readonly base: Value;
  /** Equal for equal bases. Undefined if the base may differ between iterations. */
  readonly baseKey: Identity | undefined;
  readonly isObject: boolean;
  readonly path: readonly Operation[];
}

export function isCall(op: Operation): boolean {
  return op.definition.roles.callee !== undefined || /inline_asm|dispatch/.test(op.name);
}

/** The ops that lead from the last of a chain of values to the first. */
function opsOf(chain: readonly Value[]): Operation[] {
  return chain
    .slice(0, -1)
    .reverse()
    .map((value) => value.definingOp!);
}

/** A device copy may be of a part of its variable, and another copy of another part. */
function pathToMapped(copy: Value): Operation[] {
  const { whole, mappings } = trace(copy);
  return whole ? [] : mappings.toReversed().flatMap(({ fields }) => opsOf(enclosingValues(fields.var)));
}

/** Whether it is the value of a Fortran pointer, which roles take for a view of the variable that holds it. */
export function isLoadedPointer(value: Value): boolean {
  return memoryOf(value)?.isPointerValue?.(value) === true && value.definingOp?.definition.roles.reads !== undefined;
}

/** Whether it is memory that was reserved for one variable, and not an argument's or a pointer's. */
function isOwnStorage(address: Value): boolean {
  const op = trace(address).root.definingOp;
  return (
    op !== undefined &&
    (op.has("alloca") || op.name.endsWith(".allocmem") || addressedSymbol(op) !== undefined || makesCopy(op))
  );
}

export function referenceOf(access: Access, subscripts: Subscripts): Reference {
  const chain = enclosingValues(access.address);
  const pointer = chain.findIndex(isLoadedPointer);
  const steps = pointer < 0 ? chain : chain.slice(0, pointer + 1);
  const base = steps.at(-1)!;
  // In Fortran, only a pointer's target is not a variable of its own.
  const isObject =
    pointer < 0 && (isUnaliased(base) !== undefined || !trace(base).root.definingOp || isOwnStorage(base));
  // A procedure that takes an element as the start of an array may reach any that follow.
  const isSequence = isCall(access.op) && access.address.definingOp?.name === "fir.convert";
  const path = isSequence ? [] : [...(isObject ? pathToMapped(base) : []), ...opsOf(steps)];
  // Calls that could write have been ruled out.
  const writes = access.kind !== "read" && !isCall(access.op);
  return { access, writes, base, isObject, path, baseKey: isObject ? variableOf(base) : subscripts.key(base) };
}

function accessedType({ op, address }: Access): Type | undefined {
  return op.fields.tbaa === undefined
    ? undefined
    : (op.results[0] ?? op.operands.find((each) => each !== address))?.type;
}

export function mayAlias(left: Reference, right: Reference): boolean {
  const types = [left, right].map(({ access }) => accessedType(access));
  if (types[0] !== types[1] && types.every((type) => type && type !== i8)) return false;
  const isSealed = ({ access, base, isObject }: Reference): boolean => {
    const op = base.definingOp;
    const promised = isUnaliased(access.address);
    if (promised !== undefined) return promised;
    if (isObject)
      return (
        (makesCopy(op) && op.fields.bounds.length === 0 && !base.users.some(isCall)) ||
        isNeverAddressed(trace(base).root)
      );
    return op?.definition.roles.reads !== undefined && isRestrict(originalOf(op.operands[0]));
  };
  // Fortran's dummy arguments may be one another, if they are targets.
  const isDistinct = ({ base, isObject }: Reference): boolean =>
    isObject && (isUnaliased(base) === undefined || isOwnStorage(base));
  const excludes = (one: Reference, other: Reference): boolean =>
    isSealed(one) && (isSealed(other) || !mayBeDerived(one, other));
  return !(isDistinct(left) && isDistinct(right)) && !excludes(left, right) && !excludes(right, left);
}

const addressed = new WeakMap<Value, boolean>();

/** Whether a C variable is a local one that is only ever named, so that no pointer can reach it. */
function isNeverAddressed(variable: Value): boolean {
  const isTaken = (address: Value): boolean =>
    address.uses.some(({ owner, field }) => {
      if (acc.isEntryOp(owner))
        return field === "var" && (owner.definition === acc.entryOps.use_device || isTaken(owner.result));
      const { reads, writes } = owner.definition.roles;
      return field !== reads && field !== writes && !owner.name.startsWith("acc.");
    });
  if (!addressed.has(variable)) addressed.set(variable, !variable.definingOp?.has("alloca") || isTaken(variable));
  return !addressed.get(variable);
}

/** In C, one pointer may have been computed from another that is `restrict`, unless it is a parameter as it was passed. */
function mayBeDerived(from: Reference, { base, isObject }: Reference): boolean {
  if (isObject || from.isObject || isUnaliased(base) !== undefined) return false;
  const pointer = base.definingOp?.definition.roles.reads ? originalOf(base.definingOp.operands[0]) : undefined;
  if (!pointer?.definingOp?.has("alloca")) return true;
  const changes = pointer.users
    .flatMap(accessesOf)
    .filter(({ address, kind }) => address === pointer && kind !== "read");
  return (
    changes.length !== 1 ||
    changes[0].kind !== "write" ||
    changes[0].op.operands[0].owner !== pointer.block?.region?.blocks[0]
  );
}

/** The host's variable, through data ops and copies. */
function originalOf(address: Value): Value {
  for (let op; acc.isEntryOp((op = address.definingOp));) address = op.fields.var;
  return address;
}

/** Whether two accesses from one base can meet only within one iteration. */
export function areApart(left: Reference, right: Reference, levels: number, subscripts: Subscripts): boolean {
  const separated = new Set<number | undefined>();
  for (const [at, step] of left.path.entries()) {
    const other = right.path.at(at);
    if (!other) break;
    if (selectOtherMembers(step, other)) return true;
    if (shapeOf(step) !== shapeOf(other)) break;
    const [mine, theirs] = [step, other].map((op) => indicesOf(op));
    if (!mine || !theirs) {
      // A view may lay the same memory out in another way.
      const [a, b] = [step, other].map((op) => op.operands.slice(1).map((operand) => subscripts.key(operand) ?? NaN));
      if (a.some((key, position) => key !== b[position])) break;
    } else if (staysWithin(left.path, at) && staysWithin(right.path, at)) {
      mine.forEach((each, position) => separated.add(subscripts.levelApart(each, theirs[position])));
    }
  }
  return Array.from({ length: levels }).every((_, level) => separated.has(level));
}

/** Whether two steps from one structure go to different members of it. */
function selectOtherMembers({ fields: a }: Operation, { fields: b }: Operation): boolean {
  if (a.component && b.component) return a.component !== b.component;
  if (!(a.elem_type as Type | undefined)?.is(StructType) || a.elem_type !== b.elem_type) return false;
  const [mine, theirs] = [a, b].map((fields) => (fields.rawConstantIndices as readonly number[]).at(1));
  return mine !== undefined && theirs !== undefined && mine !== theirs;
}

/** The subscripts of a step that selects one element. */
function indicesOf({ fields }: Operation): readonly Value[] | undefined {
  if ((fields.is_triplet as boolean[] | undefined)?.includes(true)) return [];
  return (fields.dynamicIndices ?? fields.indices) as Value[] | undefined;
}

/** In C, a later step may move a pointer along the array that this one indexed. */
function staysWithin(path: readonly Operation[], at: number): boolean {
  const element = path[at].fields.elem_type;
  return path
    .slice(at + 1)
    .every(({ fields }) => fields.elem_type === undefined || (fields.elem_type !== element && fields.elem_type !== i8));
}
