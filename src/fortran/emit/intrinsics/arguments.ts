/** Evaluates arguments, which may be left out or turn out to be absent when the program runs. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Value } from "../../../ir/operation.ts";
import { someWithin, type Expr } from "../../model/index.ts";
import { convert, isNonNull } from "../arithmetic.ts";
import type { Context } from "../context.ts";
import { elementsOfEntity, optionalElements, prepare, type Elements } from "../elements.ts";
import { absent, addressOf, boxOf, dereference, isPolymorphicEntity, load, storeTo } from "../entity.ts";
import { emitBox, emitEntity, emitReference, presenceOf } from "../expressions.ts";
import { mayBeAbsent } from "../properties.ts";
import { buildIf, choose } from "../regions.ts";
import { descriptorOf } from "../types.ts";
import { materialize } from "./results.ts";

/** Tests whether an argument that may be absent is present, and returns a function that emits it in that case. */
function openOptional(cx: Context, expr: Expr): { present: Value; entity: () => Value } {
  const reference = emitReference(cx, expr);
  const entity = (): Value => dereference(cx, reference);
  const isOptional = expr.kind === "variable" && expr.symbol.optional;
  if (!isOptional || !fir.isBoxAddress(reference.type)) return { present: presenceOf(cx, expr, reference), entity };
  const given = cx.builder.value(fir.IsPresentOp, { val: reference });
  const present = choose(
    cx,
    given,
    given.type,
    () => presenceOf(cx, expr, reference),
    () => given,
  );
  return { present, entity };
}

/** Returns what `use` computes from an argument if it is present, or else `fallback`, whose type the result has. */
export function ifGiven(cx: Context, expr: Expr | undefined, fallback: Value, use: (entity: Value) => Value): Value {
  if (!expr || expr.kind === "null") return fallback;
  const converted = (entity: Value): Value => convert(cx, use(entity), fallback.type);
  if (!mayBeAbsent(expr)) return converted(emitEntity(cx, expr));
  const { present, entity } = openOptional(cx, expr);
  return choose(
    cx,
    present,
    fallback.type,
    () => converted(entity()),
    () => fallback,
  );
}

export function whenGiven(cx: Context, expr: Expr | undefined, use: (entity: Value) => void): void {
  if (!expr || expr.kind === "null") return;
  if (!mayBeAbsent(expr)) return use(emitEntity(cx, expr));
  const { present, entity } = openOptional(cx, expr);
  buildIf(cx, present, () => use(entity()));
}

/** Returns the value of a scalar number or logical, or `fallback` if it is absent. */
export function valueOr(cx: Context, expr: Expr | undefined, fallback: Value): Value {
  return ifGiven(cx, expr, fallback, (entity) => load(cx, entity));
}

/** Stores a number or a logical in a scalar argument, if it is present. */
export function storeIfGiven(cx: Context, expr: Expr | undefined, value: () => Value): void {
  whenGiven(cx, expr, (variable) => storeTo(cx, value(), addressOf(cx, variable)));
}

/** Emits a descriptor that is absent if the argument is. */
export function optionalBox(cx: Context, expr: Expr | undefined): Value | undefined {
  if (!expr || expr.kind === "null") return undefined;
  if (!mayBeAbsent(expr)) return emitBox(cx, expr);
  const { present, entity } = openOptional(cx, expr);
  return fir.choose(
    cx.builder,
    present,
    () => plainBox(cx, entity()),
    (type: Type) => absent(cx, type),
  );
}

function plainBox(cx: Context, variable: Value): Value {
  const box = boxOf(cx, variable);
  return convert(cx, box, descriptorOf(fir.dataType(box.type), isPolymorphicEntity(box)));
}

/** Emits an argument for an optional operand of an HLFIR op. */
export function optionalOperand(cx: Context, expr: Expr | undefined): Value | undefined {
  return expr && (mayBeAbsent(expr) ? optionalBox(cx, expr) : load(cx, emitEntity(cx, expr)));
}

/** Prepares an argument of numbers or logicals. If it is absent, each element is `fallback`. */
export function elementsOr(cx: Context, expr: Expr, fallback: Value): (indices: readonly Value[]) => Value {
  const elements = mayBeAbsent(expr) ? optionalElements(cx, expr) : prepare(cx, expr);
  return (indices) => {
    const element = elements.at(indices);
    const value = (): Value => convert(cx, load(cx, element), fallback.type);
    return mayBeAbsent(expr)
      ? choose(cx, isNonNull(cx, addressOf(cx, element)), fallback.type, value, () => fallback)
      : value();
  };
}

/** Prepares an array whose elements will each be read several times. One that is costly to compute is stored first. */
export function prepareShared(cx: Context, expr: Expr): Elements {
  if (!cx.device) return elementsOfEntity(cx, load(cx, emitEntity(cx, expr)));
  const costly = someWithin(
    expr,
    (part) =>
      part.shape.length > 0 && (part.kind === "call" || (part.kind === "intrinsic" && part.name !== "transpose")),
  );
  const elements = prepare(cx, expr);
  return costly ? elementsOfEntity(cx, materialize(cx, expr.type, elements)) : elements;
}
