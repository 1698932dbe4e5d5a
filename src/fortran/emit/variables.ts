/** Finds the variable that a name stands for, and brings local variables into being. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { Builder } from "../../ir/builder.ts";
import { nameOf } from "../../ir/module.ts";
import type { Value } from "../../ir/operation.ts";
import { i64, i8 } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { endAllocatable } from "./allocation.ts";
import { convert } from "./arithmetic.ts";
import { needsInitialization } from "./constants.ts";
import type { Context } from "./context.ts";
import { declare, declaredDimensions, redeclare, specificationVariables, type Bounded } from "./declarations.ts";
import { addressOf, load, nullBox } from "./entity.ts";
import { isGlobal, isGlobalStorage, storageGlobal, storageType, variableGlobal } from "./globals.ts";
import { captureFromHost, isLinked } from "./host-association.ts";
import { destroy, initialize, needsDestruction } from "./lifetime.ts";
import { nullProcedure } from "./procedure-values.ts";
import { fillBytes, start } from "./starting-values.ts";
import { allocation } from "./temporaries.ts";
import { isTrivial } from "./types.ts";

/** The address of a common block's or an equivalence's bytes. */
export function storageAddress(cx: Context, block: model.StorageBlock): Value {
  let address = cx.storage.get(block);
  if (address) return address;
  address = cx.hoist(cx.root, () => {
    const type = fir.ref(storageType(block));
    if (isGlobalStorage(block))
      return cx.builder.value(fir.AddrOfOp, { symbol: nameOf(storageGlobal(cx.unit, block))! }, type);
    // Words, so that every member is aligned.
    const words = cx.alloca(fir.array([Math.ceil(block.size / 8)], i64));
    if (cx.unit.options.zeroesLocals) fillBytes(cx, words, 0);
    return convert(cx, words, type);
  });
  cx.storage.set(block, address);
  return address;
}

const overlapping = new WeakMap<model.StorageBlock, ReadonlySet<model.Variable>>();

/** Whether some other name covers part of a variable. */
export function isEquivalenced(variable: model.Variable): boolean {
  const block = variable.storage?.block;
  if (!block || block.kind === "equivalence") return block !== undefined;
  let shared = overlapping.get(block);
  if (!shared) {
    const found = new Set<model.Variable>();
    let furthest = { end: 0, member: variable };
    for (const member of block.members.toSorted((a, b) => a.storage!.offset - b.storage!.offset)) {
      if (member.storage!.offset < furthest.end) found.add(member).add(furthest.member);
      const end = member.storage!.offset + model.entityLayout(member)!.size;
      if (end > furthest.end) furthest = { end, member };
    }
    overlapping.set(block, (shared = found));
  }
  return shared.has(variable);
}

/** A member of a common block or an equivalence, whose bytes are at `storage`. */
export function declareMember(cx: Context, variable: model.Variable, storage: Value): Value {
  const { offset } = variable.storage!;
  const byte = cx.builder.value(
    fir.CoordinateOp,
    { ref: storage, coor: [cx.index(offset)], baseType: storage.type },
    fir.ref(i8),
  );
  // The optimizer takes a `!fir.ptr` to alias others.
  const memref = convert(cx, byte, (isEquivalenced(variable) ? fir.ptr : fir.ref)(cx.types.stored(variable)));
  return declare(cx, variable, memref, declaredDimensions(cx, variable), { storage, storage_offset: offset });
}

/** A local variable of more bytes goes on the heap, since a few of them would use up a usual stack. */
const LARGEST_ON_STACK = 1 << 20;

/** An automatic array may have any size. */
export function mayBeLarge(variable: model.Variable): boolean {
  const unknown = variable.shape.length > 0 ? Infinity : 0;
  return (model.entityLayout(variable)?.size ?? unknown) > LARGEST_ON_STACK;
}

function isHuge(variable: model.Variable): boolean {
  return variable.role === "local" && mayBeLarge(variable);
}

/** Memory, in the state that a variable has when it comes to exist. */
export function allocateVariable(
  cx: Context,
  variable: model.Variable,
  bounded = declaredDimensions(cx, variable),
  onHeap = false,
): Value {
  const stored = cx.types.stored(variable);
  const described = variable.pointer || variable.allocatable;
  const dynamic = !described && fir.hasDynamicSize(stored);
  let memref: Value;
  if (onHeap) memref = convert(cx, cx.builder.value(fir.AllocMemOp, allocation(stored, bounded)), fir.ref(stored));
  else memref = dynamic ? cx.builder.value(fir.AllocaOp, allocation(stored, bounded)) : cx.alloca(stored);
  if (described) {
    fir.store(cx.builder, fir.isBox(stored) ? nullBox(cx, stored, bounded.length) : nullProcedure(cx), memref);
  }
  const entity = declare(cx, variable, memref, bounded);
  if (!described) initialize(cx, entity, variable.type);
  if (!described) start(cx, variable, entity);
  return entity;
}

/** A Cray pointee is declared again at each use, at the address that its pointer then holds. */
function declarePointee(cx: Context, variable: model.Variable, bounded: Bounded): Value {
  return declare(cx, variable, fir.zero(cx.builder, fir.ptr(cx.types.data(variable))), bounded);
}

/** For a variable that can be set up at the start of the procedure, whenever it is first used. */
function instantiate(cx: Context, variable: model.Variable): Value {
  const global = isGlobal(variable);
  const own = variable.scope.unit === cx.scope;
  if (variable.crayPointer && (own || isStatic(variable))) {
    return declarePointee(cx, variable, declaredDimensions(cx, variable));
  }
  if (isLinked(cx, variable)) return captureFromHost(cx, variable);
  if (variable.storage) return declareMember(cx, variable, storageAddress(cx, variable.storage.block));
  if (!global) return allocateVariable(cx, variable);
  const symbol = nameOf(variableGlobal(cx.unit, variable))!;
  const memref = cx.builder.value(fir.AddrOfOp, { symbol }, fir.ref(cx.types.stored(variable)));
  return declare(cx, variable, memref, declaredDimensions(cx, variable));
}

/** Sets a variable up if nothing has yet. For a Cray pointee, it does not read the pointer. */
export function setUp(cx: Context, variable: model.Variable): Value {
  let entity = cx.bindings.get(variable) ?? cx.variables.get(variable);
  if (!entity) {
    if (variable.storage && variable.scope.unit === cx.scope) storageAddress(cx, variable.storage.block);
    cx.variables.set(variable, (entity = cx.hoist(cx.root, () => instantiate(cx, variable))));
  }
  return entity;
}

export function lookUp(cx: Context, variable: model.Variable): Value {
  const entity = setUp(cx, variable);
  if (!variable.crayPointer || cx.foundPointees.has(variable)) return entity;
  const address = load(cx, lookUp(cx, variable.crayPointer));
  return redeclare(cx, entity, convert(cx, address, fir.ptr(cx.types.data(variable))));
}

/** Whether its bounds and length are constant. */
export function isStatic(variable: model.Variable): boolean {
  const { type, bounds } = variable;
  const constant = (expr: model.Expr | undefined): boolean => !expr || expr.kind === "constant";
  if (type.category === "character" && typeof type.length === "object") return false;
  return bounds.every(({ lower, upper }) => constant(lower) && constant(upper));
}

/** Whether a local variable takes no code to set up or to end, so that it can wait until it is used. */
export function isInert(variable: model.Variable): boolean {
  if (variable.storage || isGlobal(variable)) return true;
  const { pointer, allocatable, type } = variable;
  return (
    !pointer &&
    !allocatable &&
    !isHuge(variable) &&
    isStatic(variable) &&
    !needsInitialization(type) &&
    !needsDestruction(type)
  );
}

/** Has a local variable's own memory freed when its scope ends, if it is on the heap. That must be the last that happens to it. */
export function deferFree(cx: Context, entity: Value): void {
  const memory = addressOf(cx, entity).definingOp?.operands[0]?.definingOp;
  const heapref = memory?.is(fir.ConvertOp) ? memory.fields.value : undefined;
  if (heapref?.definingOp?.is(fir.AllocMemOp)) cx.defer(() => cx.builder.create(fir.FreeMemOp, { heapref }));
}

/** Has a local variable deallocated or finalized when its scope ends. */
export function deferEnd(cx: Context, variable: model.Variable, entity: Value): void {
  if (variable.allocatable) cx.defer(() => endAllocatable(cx, variable, entity));
  else if (!variable.pointer && needsDestruction(variable.type)) cx.defer(() => destroy(cx, entity));
}

export function createLocal(cx: Context, variable: model.Variable): Value {
  const bounded = declaredDimensions(cx, variable);
  return variable.crayPointer
    ? declarePointee(cx, variable, bounded)
    : allocateVariable(cx, variable, bounded, isHuge(variable) && !cx.device && variable.scope.kind !== "program");
}

/**
 * Zeroes each local number or logical that is read but that nothing can ever set. Left undefined, it would let LLVM
 * decide every test on it either way, where other compilers read some value.
 */
export function zeroUndefined(cx: Context): void {
  for (const entity of cx.variables.values()) {
    const op = entity.definingOp;
    if (!op?.is(hlfir.DeclareOp) || !entity.firstUse || !isTrivial(fir.unwrap(entity.type))) continue;
    const { memref } = op.fields;
    if (!memref.definingOp?.is(fir.AllocaOp) || memref.firstUse!.next) continue;
    if (!op.results.every(({ users }) => users.every((user) => user.is(fir.LoadOp)))) continue;
    const builder = Builder.after(op.untyped);
    fir.store(builder, fir.zero(builder, fir.unwrap(entity.type)), entity);
  }
}

/** The variables that cannot be set up without one of `missing`, with those themselves. */
export function dependents(scope: model.Scope, missing: readonly model.Variable[]): Set<model.Variable> {
  const found = new Set(missing);
  if (found.size === 0) return found;
  for (const each of scope.variables) if (specificationVariables(each).some((used) => found.has(used))) found.add(each);
  return found;
}
