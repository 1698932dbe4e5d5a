/** The `routine` directive. */
import type { Directive } from "../../../openacc/model.ts";
import { known } from "../../../source/invariant.ts";
import type * as model from "../../model/index.ts";
import type { ModuleContext } from "../context.ts";
import { declareProcedure } from "../signatures.ts";

function symbolOf(module: ModuleContext, expr: model.Expr): string {
  if (expr.kind === "procedure") return declareProcedure(module, expr.symbol).fields.sym_name;
  if (expr.kind === "variable") return `_QP${expr.symbol.name}`;
  return `_QP${known("name" in expr ? expr.name : undefined, "the name of a procedure")}`;
}

/** Returns a key that is equal for directives with the same meaning. */
function meaningOf(module: ModuleContext, { clauses }: Directive<model.Expr>): string {
  const parts = clauses.map(({ name, devices, arguments: given }) => {
    const values = given.map(
      ({ word, operand }) => word ?? (operand && (operand.constant ?? symbolOf(module, operand.expr))),
    );
    return `${name}(${values.join()})${devices.join()}`;
  });
  return parts.sort().join();
}

/**
 * Emits the `acc.routine` ops. This runs last, so that a procedure without an interface has the signature of its calls.
 */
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
