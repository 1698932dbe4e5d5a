/** What the shared acc emitter asks of C. */
import * as cir from "../../../dialects/cir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import type { Value } from "../../../ir/operation.ts";
import { boolConstant } from "../../../dialects/arith.ts";
import { integer } from "../../../ir/types.ts";
import type { SourceEmitter } from "../../../openacc/emit/index.ts";
import type { Expr } from "../../model/expressions.ts";
import type { FunctionEmitter } from "../function.ts";
import { emitValue } from "../values.ts";
import { dataReference } from "./data.ts";

/** An integer expression, as a signed number in a builtin type of 32 or 64 bits. */
export function builtinInteger(f: FunctionEmitter, expr: Expr, width: number): Value {
  if (expr.kind === "integer") return new Integers(f.at(expr), integer(width)).of(expr.value);
  return cir.toBuiltin(f.builder, f.fit(emitValue(f, expr), cir.int(true, width)));
}

export function sourceEmitter(f: FunctionEmitter): SourceEmitter<Expr> {
  const { builder } = f;
  return {
    builder,
    integer(expr) {
      const { type } = expr;
      return builtinInteger(f, expr, type.kind === "integer" && type.size + Number(!type.signed) <= 4 ? 32 : 64);
    },
    condition: (expr) =>
      expr.kind === "integer"
        ? boolConstant(builder, expr.value !== 0n)
        : cir.toBuiltin(builder, f.fit(emitValue(f, expr), cir.bool)),
    data: (expr, clause) => [dataReference(f, expr, clause)],
    inRegion: (entry, emit) => f.inRegion(entry, emit),
  };
}
