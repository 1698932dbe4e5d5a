/**
 * A Cray pointer holds a host address, which device code cannot follow. So a pointee's address is read before a compute
 * construct, and the pointee is then mapped like any variable. A construct that names the pointer itself uses the
 * address that the pointer holds.
 */
import * as model from "../../model/index.ts";
import type { Context } from "../context.ts";
import { lookUp } from "../variables.ts";

function namedIn(construct: model.Acc): { used: Set<model.Variable>; inClauses: Set<model.Variable | undefined> } {
  const used = new Set<model.Variable>();
  const inClauses = new Set<model.Variable | undefined>();
  const note = (expr: model.Expr): void => {
    if (expr.kind === "variable") used.add(expr.symbol);
  };
  model.walkStatements([construct], (statement) => {
    for (const root of model.expressionsOf(statement)) model.walkExpression(root, note);
    for (const clause of statement.kind === "acc" ? statement.directive.clauses : []) {
      for (const { operand } of clause.arguments) if (operand) inClauses.add(model.rootVariable(operand.expr));
    }
  });
  return { used, inClauses };
}

export function withPointeesFound(cx: Context, construct: model.Acc, emit: () => void): void {
  const { used, inClauses } = namedIn(construct);
  const pointees = [...used].filter((variable) => {
    const { crayPointer } = variable;
    if (!crayPointer) return false;
    if (!used.has(crayPointer) && !inClauses.has(crayPointer)) return true;
    const what = `a clause for the Cray pointee '${variable.name}' in a construct that uses its pointer`;
    return inClauses.has(variable) && cx.unsupported(what, construct.directive.span);
  });
  if (pointees.length === 0) return emit();
  cx.scoped(() => {
    for (const variable of pointees) {
      cx.bindings.set(variable, lookUp(cx, variable));
      cx.foundPointees.add(variable);
    }
    emit();
    cx.foundPointees.clear();
  });
}
