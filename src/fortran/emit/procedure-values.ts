/** Procedures as actual arguments and as the targets of pointers. */
import * as fir from "../../dialects/fir/index.ts";
import type { Value } from "../../ir/operation.ts";
import { i64 } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { convert } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { emitLength, emitReference } from "./expressions.ts";
import { anyFunction, anyProcedure, resultTypeOf, stringFunction } from "./types.ts";

export function nullProcedure(cx: Context): Value {
  const none = fir.zero(cx.builder, anyFunction);
  return cx.builder.value(fir.EmboxProcOp, { func: none }, anyProcedure);
}

/** Emits the `!fir.boxproc` of a named procedure, a dummy procedure, a procedure pointer or `null()`. */
export function emitProcedure(cx: Context, expr: model.Expr): Value {
  if (expr.kind === "null") return nullProcedure(cx);
  if (expr.kind === "procedure") return cx.unit.entryPoints.expression(cx, expr);
  const value = emitReference(cx, expr);
  return fir.isAddress(value.type) ? fir.load(cx.builder, value) : value;
}

/** Extracts the `!fir.boxproc` of a dummy procedure that was passed with a length. */
export function unpackProcedure(cx: Context, adt: Value): Value {
  if (adt.type !== stringFunction) return adt;
  return cx.builder.value(fir.ExtractValueOp, { adt, coor: fir.partPath(0) }, anyProcedure);
}

/** The length of a function's result, as far as it is known without calling the function. */
export function resultLength(cx: Context, type: model.Type, procedure?: Value): Value {
  const result = resultTypeOf(type);
  const isDeclared = result && (model.constantLength(result) !== undefined || !model.signatureOf({ type }));
  const declared = isDeclared ? emitLength(cx, result) : undefined;
  if (declared) return declared;
  const op = procedure?.definingOp;
  if (!op?.is(fir.ExtractValueOp)) return cx.index(0);
  return cx.builder.value(fir.ExtractValueOp, { adt: op.fields.adt, coor: fir.partPath(1) }, i64);
}

/** Pairs a function with the length of its result. */
export function packProcedure(cx: Context, type: model.Type, procedure: Value): Value {
  const length = resultTypeOf(type)?.category === "character" ? resultLength(cx, type, procedure) : cx.index(0);
  return fir.aggregate(cx.builder, stringFunction, [procedure, convert(cx, length, i64)]);
}
