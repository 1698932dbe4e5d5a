/**
 * A variable that an internal procedure uses counts as used by the compute construct that calls it, so a scalar in no
 * clause would be `firstprivate`. One that the procedure leaves a result in is copied instead, where threads cannot be
 * using it for their own work: in `serial`, or if nothing reads it but an `atomic` construct.
 */
import { directives } from "../../../openacc/directives.ts";
import type { Implied } from "../../../openacc/emit/index.ts";
import * as model from "../../model/index.ts";
import type { Context } from "../context.ts";
import { emitDataReferences } from "./data.ts";

interface Uses {
  readonly written: Set<model.Variable>;
  readonly read: Set<model.Variable>;
}

function noteUses(body: model.Body, { written, read }: Uses, isAtomic = false): void {
  const write = (expr: model.Expr | undefined): void => void (expr?.kind === "variable" && written.add(expr.symbol));
  const noteCall = ({ args, signature }: model.Invocation): void =>
    args.filter((_, at) => signature?.dummies[at]?.intent !== "in" && !signature?.dummies[at]?.value).forEach(write);
  model.walkStatements(body, (statement) => {
    if (statement.kind === "acc" && statement.atomic) {
      noteUses(statement.body, { written, read }, true);
      return false;
    }
    const target = statement.kind === "assignment" ? statement.target : undefined;
    write(target);
    if (statement.kind === "call") noteCall(statement);
    for (const root of model.expressionsOf(statement)) {
      model.walkExpression(root, (expr) => {
        if (expr.kind === "call") noteCall(expr);
        if (expr.kind === "variable" && expr !== target && !isAtomic) read.add(expr.symbol);
      });
    }
    return true;
  });
}

function inClauses(statement: model.Acc): Set<model.Variable | undefined> {
  const named = new Set<model.Variable | undefined>();
  model.walkStatements([statement], (each) => {
    for (const clause of each.kind === "acc" ? each.directive.clauses : []) {
      for (const { kind, operand } of clause.arguments) {
        if (kind === "variable" && operand) named.add(model.rootVariable(operand.expr));
      }
    }
  });
  return named;
}

function isPlainScalar({ form, pointer, allocatable, type }: model.Variable): boolean {
  return form === "scalar" && !pointer && !allocatable && "kind" in type && type.category !== "character";
}

export function sharedScalars(cx: Context, statement: model.Acc): Implied[] {
  const { compute } = directives[statement.directive.name];
  const units = compute && compute !== "kernels" && !cx.device ? model.internalProceduresRunBy(statement.body) : [];
  if (units.length === 0) return [];
  const called: Uses = { written: new Set(), read: new Set() };
  const own: Uses = { written: new Set(), read: called.read };
  for (const { body } of units) noteUses(body, called);
  noteUses(statement.body, own);
  const named = inClauses(statement);
  const isShared = (variable: model.Variable): boolean =>
    isPlainScalar(variable) &&
    called.written.has(variable) &&
    !named.has(variable) &&
    (compute === "serial" || !called.read.has(variable));
  const borrowed = new Set(units.flatMap(({ scope }) => [...scope.borrowed]));
  return [...borrowed].filter(isShared).flatMap((variable) => emitDataReferences(cx, model.variableRef(variable)));
}
