/** Emits the integers and conditions that clauses take. */
import * as cir from "../../../dialects/cir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import type { Type } from "../../../ir/entity.ts";
import { unrealizedCast } from "../../../ir/module.ts";
import type { Value } from "../../../ir/operation.ts";
import { IntegerType } from "../../../ir/types.ts";
import type { Expr } from "../../model/expressions.ts";
import type { FunctionEmitter } from "../function.ts";
import { emitTest, emitValue } from "../values.ts";
import { choose, mayFault } from "./guards.ts";

/** Emits an expression as a type. If it may fault, it is evaluated only where `guard` is true. */
export function guarded(f: FunctionEmitter, expr: Expr, type: Type, guard: Value | undefined): Value {
  const emit = (): Value => f.fit(type === cir.bool ? emitTest(f, expr) : emitValue(f, expr), type);
  return guard && mayFault(expr) ? choose(f, guard, type, emit) : emit();
}

/** Emits an integer expression as an `i64`. */
export function signlessLong(f: FunctionEmitter, expr: Expr, guard?: Value): Value {
  if (expr.kind === "integer") return new Integers(f.at(expr)).of(expr.value);
  return cir.toBuiltin(f.builder, guarded(f, expr, cir.s64i, guard));
}

/** Emits an integer expression in the builtin type of its own width and sign, such as `si32`. */
export function signedInteger(f: FunctionEmitter, expr: Expr, guard?: Value): Value {
  const own = f.type(expr.type).as(cir.IntType);
  const { signed, width } = own && own.width <= 64 ? own : { signed: true, width: 64 };
  const value = guarded(f, expr, cir.int(signed, width), guard);
  return unrealizedCast(f.builder, value, IntegerType.get({ width, sign: signed ? "s" : "u" }));
}
