/** What the shared acc emitter asks of C. */
import * as cir from "../../../dialects/cir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Value } from "../../../ir/operation.ts";
import { boolConstant } from "../../../dialects/arith.ts";
import { integer } from "../../../ir/types.ts";
import type { SourceEmitter } from "../../../openacc/emit/index.ts";
import type { Expr } from "../../model/expressions.ts";
import type { FunctionEmitter } from "../function.ts";
import { emitValue } from "../values.ts";
import { dataReference } from "./data.ts";
import { choose, mayFault } from "./guards.ts";

/** An integer expression, as a signed number in a builtin type of 32 or 64 bits. */
export function builtinInteger(f: FunctionEmitter, expr: Expr, width: number, guard?: Value): Value {
  if (expr.kind === "integer") return new Integers(f.at(expr), integer(width)).of(expr.value);
  return builtinValue(f, expr, cir.int(true, width), guard);
}

function builtinValue(f: FunctionEmitter, expr: Expr, type: Type, guard: Value | undefined): Value {
  const emit = (): Value => f.fit(emitValue(f, expr), type);
  return cir.toBuiltin(f.builder, guard && mayFault(expr) ? choose(f, guard, type, emit) : emit());
}

export function sourceEmitter(f: FunctionEmitter): SourceEmitter<Expr> {
  const { builder } = f;
  return {
    builder,
    integer(expr, guard) {
      const { type } = expr;
      return builtinInteger(f, expr, type.kind === "integer" && type.size + Number(!type.signed) <= 4 ? 32 : 64, guard);
    },
    condition: (expr, guard) =>
      expr.kind === "integer" ? boolConstant(builder, expr.value !== 0n) : builtinValue(f, expr, cir.bool, guard),
    data: (expr, clause, guard) => [dataReference(f, expr, clause, guard)],
    inRegion: (entry, emit) => f.inRegion(entry, emit),
  };
}
