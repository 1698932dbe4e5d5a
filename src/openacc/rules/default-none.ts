/** Under `default(none)`, each variable that a compute construct uses needs a visible data clause (OpenACC 2.6.2). */
import { adding } from "../fixes.ts";
import { findClause } from "../model.ts";
import { dataOperands, walkOutline, type Construct, type Container, type Variable } from "../outline.ts";
import { computeKind, type ConstructContext } from "./context.ts";
import { associatedLoops } from "./loops.ts";

export function checkDefaultNone(construct: Construct, context: ConstructContext): void {
  const { conventions, declared, diagnostics, enclosing } = context;
  if (!computeKind(construct) || enclosing.some(computeKind)) return;
  const visible = [...enclosing.filter(({ directive }) => directive.name === "data"), construct];
  const clause = visible.map(({ directive }) => findClause(directive, "default")).findLast(Boolean);
  if (clause?.arguments[0].word !== "none" || !visible.every(isUnderstood)) return;

  const settled = new Set(visible.flatMap(namedBy));
  const privateTo = new Map<Container, readonly Variable[]>();
  walkOutline([construct], (node, around) => {
    if (node.kind === "declaration" && !node.variable.aliasOf) settled.add(node.variable);
    if (node.kind === "loop" && conventions.privateCounters) for (const counter of node.counters) settled.add(counter);
    if (node.kind === "construct") {
      const counters = associatedLoops(node).flatMap((loop) => loop.counters);
      const operands = dataOperands(node.directive).filter((operand) => operand.clause.name === "private");
      privateTo.set(node, [...counters, ...operands.flatMap(({ reference }) => reference.variables)]);
      return isUnderstood(node);
    }
    if (node.kind !== "access") return true;
    for (let each: Variable | undefined = node.variable; each; each = each.aliasOf) {
      const variable = each;
      if (variable.storage === "constant" || variable.declaredElsewhere || declared.has(variable)) return true;
      if (settled.has(variable) || around.some((outer) => privateTo.get(outer)?.includes(variable))) return true;
    }
    const { variable, span } = node;
    settled.add(variable);
    const likely = variable.arithmetic && computeKind(construct) !== "kernels" ? "firstprivate" : "copy";
    diagnostics.report({
      rule: "default-none",
      // The policy makes it an error, unless the user waives it.
      severity: "warning",
      span,
      message: `'${variable.name}' is in no data clause`,
      notes: [{ span: clause.span, message: "this asks for a clause for every variable" }],
      fix: variable.pointer ? undefined : adding(construct.directive, `${likely}(${variable.name})`, false),
    });
    return true;
  });
}

/** An operand that is in error, or depends on a missing header, may name anything. */
function isUnderstood({ directive: { valid, clauses } }: Construct): boolean {
  return (
    valid &&
    clauses.every((clause) => clause.arguments.every(({ kind, operand }) => kind !== "variable" || operand?.expr))
  );
}

function namedBy({ directive }: Construct): Variable[] {
  return dataOperands(directive).flatMap(({ reference }) => reference.variables);
}
