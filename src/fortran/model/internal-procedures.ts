/** Finds the host variables that internal procedures use, directly or by calling each other. */
import type { Expr } from "./expressions.ts";
import type { Body } from "./statements.ts";
import type { Procedure, ProgramUnit, Variable } from "./symbols.ts";
import { expressionsOf, walkExpression, walkStatements } from "./walk.ts";

/** Visits each expression in a body and in its directives. */
function walkBody(body: Body, visit: (expr: Expr) => void): void {
  walkStatements(body, (statement) => {
    const clauses = statement.kind === "acc" ? statement.directive.clauses : [];
    const operands = clauses.flatMap((clause) => clause.arguments.flatMap(({ operand }) => operand?.expr ?? []));
    for (const expr of [...expressionsOf(statement), ...operands]) walkExpression(expr, visit);
  });
}

function internalProceduresNamedIn(body: Body): ProgramUnit[] {
  const units = new Set<ProgramUnit>();
  walkBody(body, (expr) => {
    if (expr.kind === "procedure" && expr.symbol.linkage === "internal" && expr.symbol.definition)
      units.add(expr.symbol.definition);
  });
  return [...units];
}

const callees = new WeakMap<ProgramUnit, readonly ProgramUnit[]>();

/** Returns these internal procedures together with all that they call, directly or not. */
function withCallees(first: readonly ProgramUnit[]): ProgramUnit[] {
  const units = new Set(first);
  for (const unit of units) {
    const called = callees.get(unit) ?? internalProceduresNamedIn(unit.body);
    callees.set(unit, called);
    for (const each of called) units.add(each);
  }
  return [...units];
}

/** The internal procedures that a body may run. */
export function internalProceduresRunBy(body: Body): ProgramUnit[] {
  return withCallees(internalProceduresNamedIn(body));
}

/** The host's variables that a call of an internal procedure may use. */
export function hostVariablesOf({ definition }: Procedure): Set<Variable> {
  return new Set(withCallees(definition ? [definition] : []).flatMap(({ scope }) => [...scope.borrowed]));
}

/**
 * The host variables that an internal procedure only subscripts or takes components of. It cannot change their
 * allocation or association.
 */
export function hostVariablesOnlySelectedFrom(procedure: Procedure): Set<Variable> {
  const variables = hostVariablesOf(procedure);
  const bases = new Set<Expr>();
  for (const { body } of withCallees(procedure.definition ? [procedure.definition] : [])) {
    walkBody(body, (expr) => {
      if ("base" in expr) bases.add(expr.base);
      if (expr.kind === "variable" && !bases.has(expr)) variables.delete(expr.symbol);
    });
  }
  return variables;
}
