/** The `routine` directive. */
import type { Directive } from "../../../openacc/model.ts";
import type * as model from "../../model/index.ts";
import type { ModuleContext } from "../context.ts";
import { declareProcedure } from "../signatures.ts";

function symbolOf(module: ModuleContext, expr: model.Expr): string {
  if (expr.kind === "procedure") return declareProcedure(module, expr.symbol).fields.sym_name;
  return `_QP${expr.kind === "variable" ? expr.symbol.name : (expr as model.UnknownExpr).name}`;
}

/** Equal for directives that say the same. */
function meaningOf(module: ModuleContext, { clauses }: Directive<model.Expr>): string {
  const parts = clauses.map(({ name, devices, arguments: given }) => {
    const values = given.map(({ word, operand }) => word ?? operand!.constant ?? symbolOf(module, operand!.expr));
    return `${name}(${values.join()})${devices.join()}`;
  });
  return parts.sort().join();
}

/** Comes last, so that a procedure without an interface has the signature of its calls. */
export function emitRoutines(module: ModuleContext, scopes: readonly model.Scope[]): void {
  for (const scope of scopes) {
    const targets = scope.directives.flatMap(({ target }) => target?.operand?.expr ?? []);
    const named = targets.flatMap((expr) => (expr.kind === "procedure" ? expr.symbol : []));
    for (const procedure of [...scope.interfaces, ...named]) {
      if (procedure.routines.length > 0 && procedure.linkage !== "abstract") module.routines.add(procedure);
    }
  }
  const done = new Set<string>();
  for (const procedure of module.routines) {
    module.builder.location = procedure.span;
    const op = declareProcedure(module, procedure);
    for (const directive of procedure.routines) {
      const key = `${op.fields.sym_name} ${meaningOf(module, directive)}`;
      if (!done.has(key)) module.acc.routine(directive, op.untyped, (expr) => symbolOf(module, expr));
      done.add(key);
    }
  }
}
