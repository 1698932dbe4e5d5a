/** Implements for C the interface that the shared acc emitter calls. */
import * as cir from "../../../dialects/cir/index.ts";
import type { SourceEmitter } from "../../../openacc/emit/index.ts";
import type { Expr } from "../../model/expressions.ts";
import type { FunctionEmitter } from "../function.ts";
import { dataReference } from "./data.ts";
import { mayFault } from "./guards.ts";
import { guarded, signedInteger } from "./scalars.ts";

export function sourceEmitter(f: FunctionEmitter): SourceEmitter<Expr> {
  const { builder } = f;
  return {
    builder,
    clang: { mayFault },
    integer: (expr, guard) => signedInteger(f, expr, guard),
    condition: (expr, guard) => cir.toBuiltin(builder, guarded(f, expr, cir.bool, guard)),
    data: (expr, clause, guard) => [dataReference(f, expr, clause, guard)],
    inRegion: (entry, emit) => f.inRegion(entry, emit),
  };
}
