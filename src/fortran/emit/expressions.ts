/**
 * Evaluates an expression into the form that the caller needs: a value, a variable, an address or a descriptor.
 * `entity.ts` describes those forms, and `evaluate.ts` handles each kind of expression.
 */
import * as fir from "../../dialects/fir/index.ts";
import type { Value } from "../../ir/operation.ts";
import { i1 } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import * as model from "../model/index.ts";
import { atLeastZero, convert, isNonNull, toIndex, tripCount } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { addressOf, dereference, isAllocated, isPresent, load } from "./entity.ts";
import { toCondition, withLength } from "./operators.ts";
import { toBox, toVariable } from "./temporaries.ts";

/**
 * Flattens a chain such as `a+b+c`. It returns the first operand, and the operations in the order in which they apply.
 */
export function leftChain(
  expr: model.Binary,
  follows: (inner: model.Binary) => boolean,
): { first: model.Expr; links: model.Binary[] } {
  const links = [expr];
  let first = expr.left;
  for (; first.kind === "binary" && follows(first); first = first.left) links.push(first);
  return { first, links: links.reverse() };
}

function evaluate(cx: Context, expr: model.Expr): Value {
  return cx.evaluated.get(expr) ?? cx.unit.entryPoints.expression(cx, expr);
}

/** Emits an expression, and loads it if it is a scalar number or logical. A logical may be an `i1`. */
export function emitOperand(cx: Context, expr: model.Expr): Value {
  const counter = expr.kind === "variable" ? cx.counters.get(expr.symbol) : undefined;
  return counter ?? load(cx, withVolatility(cx, expr, dereference(cx, evaluate(cx, expr))));
}

/** If the variable is volatile, casts its address so that no access through it is optimized away. */
export function withVolatility(cx: Context, expr: model.Expr, value: Value): Value {
  if (!value.type.is(fir.ReferenceType) || expr.shape.length > 0 || !model.rootVariable(expr)?.volatile) return value;
  if (expr.type.category === "character" || expr.type.category === "derived") return value;
  const type = fir.ReferenceType.get({ element: value.type.params.element, volatile: true });
  return cx.builder.value(fir.VolatileCastOp, { value }, type);
}

/** Makes names stand for the values of scalars, until the caller's `withBindings` ends. */
export function bindValues(cx: Context, bindings: readonly model.Binding[]): void {
  const values = bindings.map(({ variable, value }) => fitToLength(cx, variable.type, emitValue(cx, value)));
  bindings.forEach(({ variable }, at) => cx.bindings.set(variable, values[at]));
}

/** Emits the length of a character type, unless the length is assumed or deferred. */
export function emitLength(cx: Context, type: model.Type): Value | undefined {
  if (type.category !== "character" || typeof type.length === "string") return undefined;
  return typeof type.length === "number" ? cx.index(type.length) : atLeastZero(cx, emitIndex(cx, type.length));
}

/** Pads or cuts a string to the length of a type, if the type has one. */
export function fitToLength(cx: Context, type: model.Type, value: Value): Value {
  const length = emitLength(cx, type);
  return length ? withLength(cx, value, length) : value;
}

/** Converts an `i1` to the expression's logical type. */
function widenLogical(cx: Context, expr: model.Expr, value: Value): Value {
  return value.type === i1 ? convert(cx, value, cx.types.element(expr.type)) : value;
}

/**
 * Emits an expression like `emitEntity`, except that a whole pointer or allocatable is the address of its descriptor.
 * That includes a function's result and `null()`.
 */
export function emitReference(cx: Context, expr: model.Expr): Value {
  return widenLogical(cx, expr, evaluate(cx, expr));
}

/** Emits an expression as a variable if it is one, and otherwise as a value, which may be in a temporary variable. */
export function emitEntity(cx: Context, expr: model.Expr): Value {
  return dereference(cx, emitReference(cx, expr));
}

/** Emits an expression like `emitEntity`, and loads it if it is a scalar number or logical. */
export function emitValue(cx: Context, expr: model.Expr): Value {
  return widenLogical(cx, expr, emitOperand(cx, expr));
}

/** Emits a logical expression as an `i1`. */
export function emitCondition(cx: Context, expr: model.Expr): Value {
  return toCondition(cx, emitOperand(cx, expr));
}

/**
 * Emits a subscript as an integer of its own kind. Its arithmetic is marked as not overflowing, since overflow would be
 * the program's error anyway.
 */
export function emitSubscript(cx: Context, expr: model.Expr): Value {
  if (expr.kind === "constant") return cx.index(model.asInteger(expr.value));
  const { noWrap } = cx;
  cx.noWrap = expr.kind === "binary" && callsNothing(expr);
  const value = emitOperand(cx, expr);
  cx.noWrap = noWrap;
  return value;
}

/** Whether an expression calls nothing. The argument of `iand` or `mod` may be meant to wrap around. */
function callsNothing(expr: model.Expr): boolean {
  let affine = true;
  model.walkExpression(expr, ({ kind }) => {
    affine &&= kind !== "intrinsic" && kind !== "call" && kind !== "let";
    return affine && kind !== "element";
  });
  return affine;
}

export function emitIndex(cx: Context, expr: model.Expr): Value {
  return toIndex(cx, emitSubscript(cx, expr));
}

/** Emits the extents of bounds that all have an upper bound, given the values of their lower bounds. */
export function emitExtents(cx: Context, bounds: readonly model.Bounds[], lowers: readonly Value[]): Value[] {
  return bounds.map(({ upper }, dim) => tripCount(cx, lowers[dim], emitIndex(cx, known(upper, "an upper bound"))));
}

/** Emits an expression as a variable, storing a value in a temporary if need be. It may not be contiguous. */
export function emitVariable(cx: Context, expr: model.Expr): Value {
  return toVariable(cx, emitEntity(cx, expr));
}

/** Emits the address of a scalar, or of an array's first element. */
export function emitAddress(cx: Context, expr: model.Expr): Value {
  return addressOf(cx, emitVariable(cx, expr));
}

export function emitBox(cx: Context, expr: model.Expr): Value {
  return toBox(cx, emitEntity(cx, expr));
}

/**
 * Tests at run time whether an argument that `mayBeAbsent` is present, given its `emitReference` or its `emitEntity`.
 */
export function presenceOf(cx: Context, expr: model.Expr, entity: Value): Value {
  if (fir.isBoxAddress(entity.type)) return isAllocated(cx, entity);
  const whole = model.wholeEntity(expr);
  return whole && !whole.pointer && !whole.allocatable ? isPresent(cx, entity) : isNonNull(cx, addressOf(cx, entity));
}
