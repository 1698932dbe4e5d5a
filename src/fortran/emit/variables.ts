/** Finds the variable that a name stands for, and creates and destroys local variables. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/operation.ts";
import { i64, i8 } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { endAllocatable } from "./allocation.ts";
import { convert } from "./arithmetic.ts";
import { captureFromHost, isLinked } from "./captures.ts";
import { needsInitialization } from "./constants.ts";
import type { Context } from "./context.ts";
import { declare, declaredDimensions, redeclare, specificationVariables, type Bounded } from "./declarations.ts";
import { addressOf, load, nullBox } from "./entity.ts";
import { storageGlobal, storageType, variableGlobal } from "./globals.ts";
import { destroy, initialize, needsDestruction } from "./lifetime.ts";
import { nullProcedure } from "./procedure-values.ts";
import { fillBytes, storeStartingValue } from "./starting-values.ts";
import { hasStaticSize, isEquivalenced, isGlobal, isGlobalStorage } from "./storage-classes.ts";
import { allocationOperands } from "./temporaries.ts";
import { isTrivial } from "./types.ts";

/** The address of a common block's or an equivalence's bytes. */
export function storageAddress(cx: Context, block: model.StorageBlock): Value {
  let address = cx.storage.get(block);
  if (address) return address;
  address = cx.hoist(cx.root, () => {
    const type = fir.ref(storageType(block));
    if (isGlobalStorage(block))
      return cx.builder.value(fir.AddrOfOp, { symbol: storageGlobal(cx.unit, block).fields.sym_name }, type);
    // The memory is allocated as words, so that every member is aligned.
    const words = cx.alloca(fir.array([Math.ceil(block.size / 8)], i64));
    if (cx.unit.options.zeroesLocals) fillBytes(cx, words, 0);
    return convert(cx, words, type);
  });
  cx.storage.set(block, address);
  return address;
}

/** Declares a member of a common block or an equivalence, at `offset` in the bytes at `storage`. */
export function declareMember(cx: Context, variable: model.Variable, offset: number, storage: Value): Value {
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

/** Whether a variable may be too large for the stack. An automatic array may have any size. */
export function mayBeLarge(variable: model.Variable): boolean {
  const unknown = variable.shape.length > 0 ? Infinity : 0;
  return (model.entityLayout(variable)?.size ?? unknown) > LARGEST_ON_STACK;
}

function isHuge(variable: model.Variable): boolean {
  return variable.role === "local" && mayBeLarge(variable);
}

/** Allocates and declares a variable, and gives it any default or starting value. */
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
  if (onHeap)
    memref = convert(cx, cx.builder.value(fir.AllocMemOp, allocationOperands(stored, bounded)), fir.ref(stored));
  else memref = dynamic ? cx.builder.value(fir.AllocaOp, allocationOperands(stored, bounded)) : cx.alloca(stored);
  if (described) {
    fir.store(cx.builder, fir.isBox(stored) ? nullBox(cx, stored, bounded.length) : nullProcedure(cx), memref);
  }
  const entity = declare(cx, variable, memref, bounded);
  if (!described) initialize(cx, entity, variable.type);
  if (!described) storeStartingValue(cx, variable, entity);
  return entity;
}

/** A Cray pointee is declared again at each use, at the address that its pointer then holds. */
function declarePointee(cx: Context, variable: model.Variable, bounded: Bounded): Value {
  return declare(cx, variable, fir.zero(cx.builder, fir.ptr(cx.types.data(variable))), bounded);
}

/** Creates a variable that can be set up at the start of the procedure, wherever it is first used. */
function instantiate(cx: Context, variable: model.Variable): Value {
  const global = isGlobal(variable);
  const own = variable.scope.unit === cx.scope;
  if (variable.crayPointer && (own || hasStaticSize(variable))) {
    return declarePointee(cx, variable, declaredDimensions(cx, variable));
  }
  if (isLinked(cx, variable)) return captureFromHost(cx, variable);
  if (variable.storage)
    return declareMember(cx, variable, variable.storage.offset, storageAddress(cx, variable.storage.block));
  if (!global) return allocateVariable(cx, variable);
  const symbol = variableGlobal(cx.unit, variable).fields.sym_name;
  const memref = cx.builder.value(fir.AddrOfOp, { symbol }, fir.ref(cx.types.stored(variable)));
  return declare(cx, variable, memref, declaredDimensions(cx, variable));
}

/** Returns a variable, and creates it on its first use. For a Cray pointee, it does not read the pointer. */
export function setUp(cx: Context, variable: model.Variable): Value {
  let entity = cx.bindings.get(variable) ?? cx.variables.get(variable);
  if (!entity) {
    if (variable.storage && variable.scope.unit === cx.scope) storageAddress(cx, variable.storage.block);
    entity = cx.hoist(cx.root, () => instantiate(cx, variable));
    cx.variables.set(variable, entity);
  }
  return entity;
}

export function lookUp(cx: Context, variable: model.Variable): Value {
  const entity = setUp(cx, variable);
  if (!variable.crayPointer || cx.foundPointees.has(variable)) return entity;
  const address = load(cx, lookUp(cx, variable.crayPointer));
  return redeclare(cx, entity, convert(cx, address, fir.ptr(cx.types.data(variable))));
}

/** Whether a local variable takes no code to set up or to end, so that it can wait until it is used. */
export function isInert(variable: model.Variable): boolean {
  if (variable.storage || isGlobal(variable)) return true;
  const { pointer, allocatable, type } = variable;
  return (
    !pointer &&
    !allocatable &&
    !isHuge(variable) &&
    hasStaticSize(variable) &&
    !needsInitialization(type) &&
    !needsDestruction(type)
  );
}

/**
 * Frees a local variable's own memory when its scope ends, if it is on the heap. Call it before `deferDestruction`, so
 * that it runs after.
 */
export function deferFree(cx: Context, entity: Value): void {
  const memory = addressOf(cx, entity).definingOp?.operands[0]?.definingOp;
  const heapref = memory?.is(fir.ConvertOp) ? memory.fields.value : undefined;
  if (heapref?.definingOp?.is(fir.AllocMemOp)) cx.defer(() => cx.builder.create(fir.FreeMemOp, { heapref }));
}

/** Deallocates or finalizes a local variable when its scope ends. */
export function deferDestruction(cx: Context, variable: model.Variable, entity: Value): void {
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
    if (!memref.definingOp?.is(fir.AllocaOp) || memref.firstUse?.next) continue;
    if (!op.results.every(({ users }) => users.every((user) => user.is(fir.LoadOp)))) continue;
    const builder = Builder.after(op.untyped);
    fir.store(builder, fir.zero(builder, fir.unwrap(entity.type)), entity);
  }
}

/** Returns the `missing` variables, and all whose bounds or length depend on them. */
export function dependents(scope: model.Scope, missing: readonly model.Variable[]): Set<model.Variable> {
  const found = new Set(missing);
  if (found.size === 0) return found;
  for (const each of scope.variables) if (specificationVariables(each).some((used) => found.has(used))) found.add(each);
  return found;
}
