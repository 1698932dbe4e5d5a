/** Memory and values that last until the innermost `scoped` ends, which is usually the end of the statement. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { DYNAMIC, i1 } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import { convert } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { isTrivial } from "./types.ts";

/** Arrays with more elements go on the heap. */
const LARGEST_ON_STACK = 1024;

/** What an array or a string needs beyond its element type. A scalar has no extents. */
export interface Dimensions {
  readonly extents: readonly Value[];
  /** The length of a string. It may be omitted if the type has it. */
  readonly length?: Value;
}

export function staticShape(extents: readonly Value[]): number[] {
  return extents.map(({ constant }) => (constant === undefined ? DYNAMIC : Number(constant)));
}

function lengthParameters(cx: Context, element: Type, length: Value | undefined): Value[] {
  const string = element.as(fir.CharacterType);
  return string ? [length ?? cx.index(string.length)] : [];
}

/** Returns the operands with which `fir.alloca` and `fir.allocmem` allocate data of that type. */
export function allocationOperands(
  in_type: Type,
  { extents, length }: Dimensions,
): { in_type: Type; shape: Value[]; typeparams: Value[] } {
  const fixed = fir.shapeOf(in_type);
  const typeparams = fir.hasDynamicLength(in_type) ? [known(length, "the length of a string")] : [];
  return { in_type, shape: extents.filter((_, dim) => fixed?.[dim] === DYNAMIC), typeparams };
}

/** Declares some memory as a variable. */
export function declareTemporary(cx: Context, memref: Value, { extents, length }: Dimensions): Value {
  if (extents.length === 0 && !fir.hasDynamicLength(memref.type)) return memref;
  const typeparams = lengthParameters(cx, fir.elementType(memref.type), length);
  const shape = entities.makeShape(cx, extents);
  return cx.builder.value(hlfir.DeclareOp, { memref, shape, typeparams, uniq_name: ".tmp" });
}

/** Frees, when the scope ends, the stack memory that is allocated from here on. */
export function saveStack(cx: Context): void {
  const ptr = cx.builder.value(llvm.StackSaveOp, {});
  cx.defer(() => cx.builder.create(llvm.StackRestoreOp, { ptr }));
}

/** Works like `scoped`, but also frees the stack memory of strings, since the code may be in a loop made of blocks. */
export function reclaimingStack<T>(cx: Context, emit: () => T): T {
  const { builder, stackGrowth, frame } = cx;
  const { block } = builder;
  const before = block.last;
  const atStart = block === frame.block && before === frame.hoisted.last;
  const result = cx.scoped(emit);
  if (cx.stackGrowth > stackGrowth && builder.block === block && !block.terminator) {
    const previous = atStart ? frame.hoisted.last : before;
    const ptr = new Builder(block, previous ? previous.next : block.first, builder.location).value(
      llvm.StackSaveOp,
      {},
    );
    builder.create(llvm.StackRestoreOp, { ptr });
  }
  cx.stackGrowth = stackGrowth;
  return result;
}

/** Allocates an undefined variable. One of a derived type is not initialized. */
export function makeTemporary(cx: Context, element: Type, dimensions: Dimensions = { extents: [] }): Value {
  const shape = staticShape(dimensions.extents);
  const data = fir.array(shape, element);
  if (!fir.hasDynamicSize(data) && shape.reduce((size, extent) => size * extent, 1) <= LARGEST_ON_STACK) {
    return declareTemporary(cx, cx.alloca(data), dimensions);
  }
  const heapref = cx.builder.value(fir.AllocMemOp, allocationOperands(data, dimensions));
  cx.defer(() => cx.builder.create(fir.FreeMemOp, { heapref }));
  return declareTemporary(cx, heapref, dimensions);
}

/** Arranges for an `!hlfir.expr` to be destroyed when the scope ends. */
export function destroyAtEnd(cx: Context, expr: Value, finalize = false): Value {
  cx.defer(() => cx.builder.create(hlfir.DestroyOp, { expr, finalize }));
  return expr;
}

/** Captures the value that a variable has now. With `move`, the value takes over the variable's heap memory. */
export function toValue(cx: Context, entity: Value, move = false): Value {
  const loaded = entities.load(cx, entity);
  if (!entities.isVariable(loaded)) return loaded;
  const shape = hlfir.shapeOf(entity.type) ?? cx.unsupported("a copy of an assumed-rank array");
  if (cx.device && !move && shape.length > 0 && !entities.isPolymorphicEntity(entity)) {
    // The back end would have the runtime copy it. Being ordered keeps the loop from being fused into a later one.
    const whole = {
      extents: entities.extentsOf(cx, entity),
      length: entities.typeParametersOf(cx, entity)[0],
      ordered: true,
    };
    return buildElemental(cx, entities.elementTypeOf(entity), whole, (at) => entities.elementAt(cx, entity, at));
  }
  const type = hlfir.expr(shape, entities.elementTypeOf(entity), entities.isPolymorphicEntity(entity));
  const must_free = move ? cx.bool(true) : undefined;
  return destroyAtEnd(cx, cx.builder.value(hlfir.AsExprOp, { var: entity, must_free }, type));
}

/** Returns a variable unchanged, and stores a value in memory. */
export function toVariable(cx: Context, entity: Value): Value {
  if (entities.isVariable(entity)) return entity;
  if (isTrivial(entity.type)) {
    const address = cx.alloca(entity.type === i1 ? fir.logical(4) : entity.type);
    entities.storeTo(cx, entity, address);
    return address;
  }
  const fields = {
    source: entity,
    shape: entities.shapeOf(cx, entity),
    typeparams: entities.typeParametersOf(cx, entity),
  };
  const [base, original, must_free] = cx.builder.create(hlfir.AssociateOp, fields).results;
  // Only a descriptor lets the components of an array of structures be deallocated.
  const variable = entities.elementTypeOf(entity).is(fir.RecordType) ? base : original;
  cx.defer(() => cx.builder.create(hlfir.EndAssociateOp, { var: variable, must_free }));
  return base;
}

/** Returns a descriptor of any entity. */
export function toBox(cx: Context, entity: Value): Value {
  return entities.boxOf(cx, toVariable(cx, entity));
}

export interface ElementalShape extends Dimensions {
  /** A polymorphic entity that has the dynamic type of the elements. */
  readonly mold?: Value;
  /** Whether the elements must be computed in order. */
  readonly ordered?: boolean;
}

/** Builds an array value whose element at one-based indices is what `compute` returns. */
export function buildElemental(
  cx: Context,
  element: Type,
  { extents, length, mold, ordered }: ElementalShape,
  compute: (indices: readonly Value[]) => Value,
): Value {
  const fields = {
    shape: entities.makeArrayShape(cx, extents),
    mold,
    typeparams: lengthParameters(cx, element, length),
    unordered: !ordered,
  };
  const op = cx.builder.create(hlfir.ElementalOp, fields, [hlfir.expr(staticShape(extents), element, !!mold)]);
  const indexTypes = extents.map(({ type }) => type);
  cx.builder.fill(op.regions[0], indexTypes, (indices) => {
    const depth = cx.cleanups.length;
    const element_value = cx.scoped(() => {
      const value = compute(indices);
      if (isTrivial(element)) return convert(cx, entities.load(cx, value), element);
      return cx.cleanups.length > depth || !entities.isVariable(value) ? toValue(cx, value) : value;
    });
    // Yielding a value ends its life.
    for (const user of element_value.users) {
      if (user.is(hlfir.DestroyOp) && user.block === cx.builder.block) user.erase();
    }
    cx.builder.create(hlfir.YieldElementOp, { element_value });
  });
  return destroyAtEnd(cx, op.result);
}
