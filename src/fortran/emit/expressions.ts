/** Evaluates expressions. entity.ts says what they evaluate to. */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { i1 } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { atLeastZero, convert, isNonNull, toIndex } from "./arithmetic.ts";
import { emitInvocation } from "./calls.ts";
import { emitConstant } from "./constants.ts";
import { emitArrayConstructor, emitStructureConstructor } from "./constructors.ts";
import type { Context } from "./context.ts";
import { emitDesignator } from "./designators.ts";
import { emitElemental, isElemental } from "./elemental.ts";
import { addressOf, dereference, isAllocated, isPresent, load, nullBox } from "./entity.ts";
import { emitElementalIntrinsic, emitIntrinsic } from "./intrinsics/index.ts";
import { applyBinary, applyConversion, applyUnary, toCondition, withLength } from "./operators.ts";
import { emitProcedure } from "./procedure-values.ts";
import { toBox, toVariable } from "./temporaries.ts";
import { descriptorOf } from "./types.ts";

/** The operators down the left of a chain such as `a+b+c`, first applied first, and the operand that they start from. */
export function leftChain(
  expr: model.Binary,
  follows: (inner: model.Binary) => boolean,
): { first: model.Expr; links: model.Binary[] } {
  const links = [expr];
  let first = expr.left;
  for (; first.kind === "binary" && follows(first); first = first.left) links.push(first);
  return { first, links: links.reverse() };
}

/** A scalar, loaded if it is a number or a logical. The latter may be an `i1`. */
function emitOperand(cx: Context, expr: model.Expr): Value {
  const counter = expr.kind === "variable" ? cx.counters.get(expr.symbol) : undefined;
  return counter ?? load(cx, withVolatility(cx, expr, dereference(cx, evaluate(cx, expr))));
}

/** An address through which no access is optimized away, if the variable is volatile. */
export function withVolatility(cx: Context, expr: model.Expr, value: Value): Value {
  if (!value.type.is(fir.ReferenceType) || expr.shape.length > 0 || !model.rootVariable(expr)?.volatile) return value;
  if (expr.type.category === "character" || expr.type.category === "derived") return value;
  const type = fir.ReferenceType.get({ element: value.type.params.element, volatile: true });
  return cx.builder.value(fir.VolatileCastOp, { value }, type);
}

function emitBinary(cx: Context, expr: model.Binary): Value {
  const { first, links } = leftChain(expr, (inner) => !cx.evaluated.get(inner));
  let value = emitOperand(cx, first);
  for (const { operator, right } of links) value = applyBinary(cx, operator, value, emitOperand(cx, right));
  return value;
}

/** Makes names stand for the values of scalars, until the caller's `withBindings` ends. */
export function bindValues(cx: Context, bindings: readonly model.Binding[]): void {
  const values = bindings.map(({ variable, value }) => fitted(cx, variable.type, emitValue(cx, value)));
  bindings.forEach(({ variable }, at) => cx.bindings.set(variable, values[at]));
}

/** The value of a length that is a number or an expression. */
export function emitLength(cx: Context, type: model.Type): Value | undefined {
  if (type.category !== "character" || typeof type.length === "string") return undefined;
  return typeof type.length === "number" ? cx.index(type.length) : atLeastZero(cx, emitIndex(cx, type.length));
}

function fitted(cx: Context, type: model.Type, value: Value): Value {
  const length = emitLength(cx, type);
  return length ? withLength(cx, value, length) : value;
}

function evaluate(cx: Context, expr: model.Expr): Value {
  const known = cx.evaluated.get(expr);
  if (known) return known;
  if (expr.shape.length > 0 && isElemental(expr)) return emitElemental(cx, expr);
  switch (expr.kind) {
    case "constant":
      return typeof expr.value === "boolean" ? cx.bool(expr.value) : emitConstant(cx, expr);
    case "array-constant":
      return emitConstant(cx, expr);
    case "variable":
    case "component":
    case "element":
    case "substring":
    case "complex-part":
      return emitDesignator(cx, expr);
    case "unary":
      return applyUnary(cx, expr.operator, emitOperand(cx, expr.operand));
    case "binary":
      return emitBinary(cx, expr);
    case "convert":
      return applyConversion(cx, expr.type, emitOperand(cx, expr.operand));
    case "call":
      return emitInvocation(cx, expr);
    case "intrinsic": {
      if (!expr.elemental) return emitIntrinsic(cx, expr);
      const args = expr.args.map((arg) => arg && (mayBeAbsent(arg) ? emitEntity(cx, arg) : emitValue(cx, arg)));
      return emitElementalIntrinsic(cx, expr, args);
    }
    case "array":
      return emitArrayConstructor(cx, expr);
    case "structure":
      return emitStructureConstructor(cx, expr);
    case "procedure":
      return emitProcedure(cx, expr);
    case "null": {
      if (expr.type.category === "procedure") return emitProcedure(cx, expr);
      const type = descriptorOf(fir.ptr(nullTarget(cx, expr)), model.isPolymorphic(expr.type));
      const pointer = cx.alloca(type);
      fir.store(cx.builder, nullBox(cx, type), pointer);
      return pointer;
    }
    case "let":
      return cx.withBindings(() => {
        bindValues(cx, expr.bindings);
        const fixed = expr.type.category === "character" && typeof expr.type.length === "number";
        const value = emitValue(cx, expr.body);
        return fixed ? fitted(cx, expr.type, value) : value;
      });
    case "common":
    case "unknown":
      return cx.unsupported("this expression", expr.span);
  }
}

function nullTarget(cx: Context, { type, shape }: model.Null): Type {
  const element = cx.types.element(type.category === "unknown" ? model.INTEGER : type);
  return fir.array(fir.dynamicShape(shape.length), element);
}

function typed(cx: Context, expr: model.Expr, value: Value): Value {
  return value.type === i1 ? convert(cx, value, cx.types.element(expr.type)) : value;
}

/** As `emitEntity`, but a whole pointer or allocatable, a function's or `null()` too, is the address of its descriptor. */
export function emitReference(cx: Context, expr: model.Expr): Value {
  return typed(cx, expr, evaluate(cx, expr));
}

/** A variable if the expression is one, and otherwise its value, which may be in a temporary variable. */
export function emitEntity(cx: Context, expr: model.Expr): Value {
  return dereference(cx, emitReference(cx, expr));
}

/** As `emitEntity`, but a scalar number or logical is loaded. */
export function emitValue(cx: Context, expr: model.Expr): Value {
  return typed(cx, expr, emitOperand(cx, expr));
}

/** An `i1`. */
export function emitCondition(cx: Context, expr: model.Expr): Value {
  return toCondition(cx, emitOperand(cx, expr));
}

/** An integer of its own kind, in whose arithmetic overflow would be the program's fault anyway. */
export function emitSubscript(cx: Context, expr: model.Expr): Value {
  if (expr.kind === "constant") return cx.index(expr.value as bigint);
  const { noWrap } = cx;
  cx.noWrap = expr.kind === "binary" && isAffine(expr);
  const value = emitOperand(cx, expr);
  cx.noWrap = noWrap;
  return value;
}

/** Whether it calls nothing. The argument of `iand` or `mod` may be meant to wrap around. */
function isAffine(expr: model.Expr): boolean {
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

/** A variable, or a value in memory. It may not be contiguous. */
export function emitVariable(cx: Context, expr: model.Expr): Value {
  return toVariable(cx, emitEntity(cx, expr));
}

/** The address of a scalar or of an array's first element. */
export function emitAddress(cx: Context, expr: model.Expr): Value {
  return addressOf(cx, emitVariable(cx, expr));
}

export function emitBox(cx: Context, expr: model.Expr): Value {
  return toBox(cx, emitEntity(cx, expr));
}

/** Whether, as an optional argument, it may count as absent: it is optional itself, or a whole pointer or allocatable. */
export function mayBeAbsent(expr: model.Expr): boolean {
  if (expr.kind === "variable" && expr.symbol.optional) return true;
  const whole = model.wholeEntity(expr);
  return expr.kind === "null" || (!!whole && (whole.pointer || whole.allocatable));
}

/** Whether such an argument is present, given its `emitReference` or its `emitEntity`. */
export function presenceOf(cx: Context, expr: model.Expr, entity: Value): Value {
  if (fir.isBoxAddress(entity.type)) return isAllocated(cx, entity);
  const whole = model.wholeEntity(expr);
  return whole && !whole.pointer && !whole.allocatable ? isPresent(cx, entity) : isNonNull(cx, addressOf(cx, entity));
}
