/**
 * What can be read from an entity: the `Value` that an expression evaluates to. It is one of
 *
 * - a number or a logical, in a register;
 * - a variable: an address, a `!fir.boxchar` or a descriptor, which with its defining op tells its bounds and length;
 * - an `!hlfir.expr`: an array, string or structure that has no address.
 *
 * A whole pointer or allocatable is the address of its descriptor until it is given to `dereference`.
 * Bounds, extents and lengths all have the type `index`.
 */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { characterOf, rankedShape } from "../../hosts/fir/types.ts";
import type { Type } from "../../ir/entity.ts";
import { Value, type Operation } from "../../ir/operation.ts";
import { DYNAMIC, index } from "../../ir/types.ts";
import { add, convert, divide, isNonNull, multiply, subtract, toIndex } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { descriptorOf, isTrivial } from "./types.ts";

export const isVariable = (entity: Value): boolean => hlfir.isVariable(entity.type);
export const elementTypeOf = (entity: Value): Type => hlfir.elementType(entity.type);
export const isString = (entity: Value): boolean => elementTypeOf(entity).is(fir.CharacterType);

/** The rank of an entity, which is -1 for assumed rank. */
export function rankOf(entity: Value): number {
  return hlfir.shapeOf(entity.type)?.length ?? -1;
}

export function isPolymorphicEntity({ type }: Value): boolean {
  return (fir.isBoxAddress(type) ? fir.unwrap(type) : type).is(fir.ClassType) || !!type.as(hlfir.ExprType)?.polymorphic;
}

function loadFrom(cx: Context, memref: Value): Value {
  return cx.builder.value(fir.LoadOp, { memref });
}

/** Stores a value, converted to the type that the address points to. */
export function storeTo(cx: Context, value: Value, memref: Value): void {
  cx.builder.create(fir.StoreOp, { value: convert(cx, value, fir.unwrap(memref.type)), memref });
}

/** Returns the target of a pointer or the data of an allocatable. Any other entity is returned unchanged. */
export function dereference(cx: Context, entity: Value): Value {
  if (!fir.isBoxAddress(entity.type)) return entity;
  const box = loadFrom(cx, entity);
  const plain = rankOf(box) === 0 && !isPolymorphicEntity(box) && !fir.hasDynamicLength(box.type);
  return plain ? cx.builder.value(fir.BoxAddrOp, { val: box }) : box;
}

/** Loads a scalar numeric or logical variable. Any other entity is returned unchanged. */
export function load(cx: Context, entity: Value): Value {
  if (fir.isAddress(entity.type) && isTrivial(fir.unwrap(entity.type))) return loadFrom(cx, entity);
  const scalar = isVariable(entity) && rankOf(entity) === 0 && isTrivial(elementTypeOf(entity));
  return scalar ? loadFrom(cx, addressOf(cx, dereference(cx, entity))) : entity;
}

/** The address of a variable's first element. */
export function addressOf(cx: Context, variable: Value): Value {
  const op = variable.definingOp;
  if (fir.isAddress(variable.type)) return variable;
  if ((op?.is(hlfir.DeclareOp) || op?.is(hlfir.AssociateOp)) && fir.isAddress(op.results[1].type)) return op.results[1];
  if (op?.is(fir.EmboxCharOp)) return op.fields.memref;
  if (variable.type.is(fir.BoxCharType)) return cx.builder.value(fir.UnboxCharOp, { boxchar: variable });
  return cx.builder.value(fir.BoxAddrOp, { val: variable });
}

/** Whether a pointer is associated or an allocatable allocated, given the address of its descriptor. */
export function isAllocated(cx: Context, variable: Value): Value {
  return isNonNull(cx, addressOf(cx, loadFrom(cx, variable)));
}

/** The `fir.shape`, `fir.shape_shift` or `fir.shift` that the op defining an entity was given. */
function givenShape(entity: Value): Value | undefined {
  const op = entity.definingOp;
  if (op?.is(hlfir.AsExprOp)) return givenShape(op.fields.var);
  // In `fir.alloca` and `fir.allocmem` the field is a list of extents, and in `hlfir.reshape` it is an array.
  const shape = op && !op.is(hlfir.ReshapeOp) ? op.fields.shape : undefined;
  return shape instanceof Value ? shape : undefined;
}

export function dimension(cx: Context, box: Value, dim: number): { lower: Value; extent: Value; stride: Value } {
  const read = (): Operation => cx.builder.create(fir.BoxDimsOp, { val: box, dim: cx.index(dim) }).untyped;
  const [lower, extent, stride] = cx.reuse(box, dim, read).results;
  return { lower, extent, stride };
}

function expressionShape(cx: Context, expr: Value): Value {
  const given = givenShape(expr);
  return given?.type.is(fir.ShapeType) ? given : cx.builder.value(hlfir.ShapeOfOp, { expr });
}

/** The extent of a dimension, counted from 0. The last extent of an assumed-size array is -1. */
export function extentOf(cx: Context, entity: Value, dim: number): Value {
  const fixed = hlfir.shapeOf(entity.type)?.[dim] ?? DYNAMIC;
  if (fixed !== DYNAMIC) return cx.index(fixed);
  const op = entity.definingOp;
  if (op?.is(hlfir.AsExprOp)) return extentOf(cx, op.fields.var, dim);
  const shape = givenShape(entity)?.definingOp;
  if (shape?.is(fir.ShapeOp)) return shape.fields.extents[dim];
  if (shape?.is(fir.ShapeShiftOp)) return shape.fields.pairs[2 * dim + 1];
  if (fir.isBox(entity.type)) return dimension(cx, entity, dim).extent;
  return cx.builder.value(hlfir.GetExtentOp, { shape: expressionShape(cx, entity), dim });
}

export function extentsOf(cx: Context, entity: Value): Value[] {
  return rankedShape(entity.type).map((_, dim) => extentOf(cx, entity, dim));
}

export function sizeOf(cx: Context, entity: Value): Value {
  return extentsOf(cx, entity).reduce((size, extent) => multiply(cx, size, extent), cx.index(1));
}

/** The first subscript of a dimension. Unlike `lbound`, it need not be 1 if the dimension is empty. */
export function lowerBoundOf(cx: Context, entity: Value, dim: number): Value {
  if (!fir.isBox(entity.type)) return cx.index(1);
  const op = entity.definingOp;
  const shape = givenShape(entity)?.definingOp;
  if (shape?.is(fir.ShapeShiftOp)) return shape.fields.pairs[2 * dim];
  if (shape?.is(fir.ShiftOp)) return shape.fields.origins[dim];
  return shape || op?.is(hlfir.DeclareOp) ? cx.index(1) : dimension(cx, entity, dim).lower;
}

export function lowerBoundsOf(cx: Context, entity: Value): Value[] {
  return rankedShape(entity.type).map((_, dim) => lowerBoundOf(cx, entity, dim));
}

/** The length of a string, or of each string of an array, in characters. */
export function lengthOf(cx: Context, entity: Value): Value {
  const { kind, length } = characterOf(elementTypeOf(entity));
  if (length !== DYNAMIC) return cx.index(length);
  const op = entity.definingOp;
  if (op?.is(hlfir.AsExprOp)) return lengthOf(cx, op.fields.var);
  if (op?.is(hlfir.ConcatOp) || op?.is(hlfir.SetLengthOp)) return toIndex(cx, op.fields.length);
  if (op?.is(fir.EmboxCharOp)) return toIndex(cx, op.fields.len);
  const typeparams = op?.fields.typeparams;
  const given: unknown = Array.isArray(typeparams) ? typeparams[0] : undefined;
  if (given instanceof Value) return toIndex(cx, given);
  if (entity.type.is(fir.BoxCharType)) return cx.builder.create(fir.UnboxCharOp, { boxchar: entity }).results[1];
  if (!isVariable(entity)) return cx.builder.value(hlfir.GetLengthOp, { expr: entity });
  const val = fir.isBox(entity.type) ? entity : loadFrom(cx, entity);
  return divide(cx, cx.builder.value(fir.BoxEleSizeOp, { val }, index), cx.index(kind));
}

/** The `typeparams` of HLFIR's ops: the length of a string, and otherwise nothing. */
export function typeParametersOf(cx: Context, entity: Value): Value[] {
  return isString(entity) ? [lengthOf(cx, entity)] : [];
}

/** Creates a `fir.shape`, or a `fir.shape_shift` if some lower bound may not be 1. A scalar has neither. */
export function makeShape(cx: Context, extents: readonly Value[], lowers: readonly Value[] = []): Value | undefined {
  if (extents.length === 0) return undefined;
  if (lowers.every(({ constant }) => constant === 1n)) return cx.builder.value(fir.ShapeOp, { extents });
  return cx.builder.value(fir.ShapeShiftOp, { pairs: extents.flatMap((extent, dim) => [lowers[dim], extent]) });
}

/** Creates the `fir.shape` of an array, which has at least one extent. */
export function makeArrayShape(cx: Context, extents: readonly Value[]): Value {
  return cx.builder.value(fir.ShapeOp, { extents });
}

/** Creates a `fir.shift`, unless all lower bounds are 1. */
export function makeShift(cx: Context, origins: readonly Value[]): Value | undefined {
  return origins.every(({ constant }) => constant === 1n) ? undefined : cx.builder.value(fir.ShiftOp, { origins });
}

/** The `fir.shape` of an array. A scalar has none. */
export function shapeOf(cx: Context, entity: Value): Value | undefined {
  const given = givenShape(entity);
  return given?.type.is(fir.ShapeType) ? given : makeShape(cx, extentsOf(cx, entity));
}

/** The type of a scalar part of a variable. */
export function scalarVariableType(element: Type, polymorphic: boolean): Type {
  return polymorphic ? fir.polymorphicBox(element) : hlfir.variableType(fir.ref(element), false);
}

/** The element at one-based indices: a variable if the array is one. A scalar is its own element. */
export function elementAt(cx: Context, entity: Value, indices: readonly Value[]): Value {
  if (rankOf(entity) === 0) return entity;
  const element = elementTypeOf(entity);
  const typeparams = typeParametersOf(cx, entity);
  const polymorphic = isPolymorphicEntity(entity);
  if (!isVariable(entity)) {
    const type = isTrivial(element) ? element : hlfir.expr([], element, polymorphic);
    return cx.builder.value(hlfir.ApplyOp, { expr: entity, indices, typeparams }, type);
  }
  const shifted = indices.map((at, dim) => add(cx, at, subtract(cx, lowerBoundOf(cx, entity, dim), cx.index(1))));
  const fields = { memref: entity, indices: shifted, is_triplet: indices.map(() => false), typeparams };
  return cx.builder.value(hlfir.DesignateOp, fields, scalarVariableType(element, polymorphic));
}

/** A descriptor of a variable, with its bounds. `type` may add polymorphism or the pointer attribute. */
export function boxOf(cx: Context, variable: Value, type?: Type): Value {
  if (fir.isBox(variable.type)) {
    if (!type || type === variable.type) return variable;
    const shape = makeShift(cx, lowerBoundsOf(cx, variable));
    return cx.builder.value(fir.ReboxOp, { box: variable, shape }, type);
  }
  let memref = addressOf(cx, variable);
  const data = fir.unwrap(memref.type);
  const boxType = type ?? descriptorOf(data, false);
  const dynamic = fir.hasDynamicLength(data) || (isString(variable) && fir.hasDynamicLength(boxType));
  if (dynamic && !fir.hasDynamicLength(data)) memref = convert(cx, memref, fir.ref(fir.dataType(boxType)));
  const typeparams = dynamic ? [lengthOf(cx, variable)] : [];
  return cx.builder.value(fir.EmboxOp, { memref, shape: shapeOf(cx, variable), typeparams }, boxType);
}

/** The address and length of a string variable, or of the first of an array of them. */
export function boxCharOf(cx: Context, variable: Value): Value {
  if (variable.type.is(fir.BoxCharType)) return variable;
  const { kind } = characterOf(elementTypeOf(variable));
  const address = addressOf(cx, variable);
  const scalar = address.type.is(fir.ReferenceType) && rankOf(address) === 0;
  const memref = scalar ? address : convert(cx, address, fir.ref(fir.character(kind)));
  return cx.builder.value(fir.EmboxCharOp, { memref, len: lengthOf(cx, variable) });
}

/** The descriptor of a disassociated pointer or an unallocated allocatable. */
export function nullBox(cx: Context, type: Type, length?: Value): Value {
  const memref = cx.builder.value(fir.ZeroOp, {}, fir.baseAddressType(type));
  const extents = (fir.shapeOf(type) ?? []).map(() => cx.index(0));
  const typeparams = fir.hasDynamicLength(type) ? [length ?? cx.index(0)] : [];
  return cx.builder.value(fir.EmboxOp, { memref, shape: makeShape(cx, extents), typeparams }, type);
}

export function absent(cx: Context, type: Type): Value {
  return cx.builder.value(fir.AbsentOp, {}, type);
}

/** Whether an optional dummy argument is present. */
export function isPresent(cx: Context, variable: Value): Value {
  const op = variable.definingOp;
  const val = op?.is(hlfir.DeclareOp) ? op.results[1] : variable;
  return cx.builder.value(fir.IsPresentOp, { val });
}
