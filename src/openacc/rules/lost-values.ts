/** Warns of a scalar that a construct sets in its own copy, and that the host then reads (OpenACC 2.6.2). */
import type { Note } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import { adding } from "../fixes.ts";
import { walkOutline, type Access, type Construct, type Container, type Node, type Variable } from "../outline.ts";
import { computeKind, namedIn, racesIn, type ConstructContext } from "./context.ts";
import { UpdateFinder } from "./updates.ts";

export function checkLostValues(construct: Construct, context: ConstructContext): void {
  const kind = computeKind(construct);
  if ((kind !== "parallel" && kind !== "serial") || !construct.directive.valid) return;
  const { enclosing, declared, diagnostics } = context;
  const settled = new Set(enclosing.flatMap((each) => namedIn(each)));
  const writes = new Map<Variable, Access>();
  const setInParallel = new Set<Variable>();
  walkOutline([construct], (node, around) => {
    if (node.kind === "declaration") settled.add(node.variable);
    else if (node.kind === "loop") node.counters.forEach((counter) => settled.add(counter));
    else if (node.kind === "construct") settledBy(node, around).forEach((variable) => settled.add(variable));
    if (node.kind !== "access" || !node.whole || (node.mode !== "write" && node.mode !== "update")) return;
    writes.set(node.variable, node);
    const constructs = around.filter((each) => each.kind === "construct");
    if (constructs.some((each, at) => racesIn(each, constructs.slice(0, at)))) setInParallel.add(node.variable);
  });
  for (const variable of writes.keys()) {
    const isShared = declared.has(variable) || variable.declaredElsewhere || variable.aliasOf;
    if (!variable.arithmetic || isShared || settled.has(variable)) writes.delete(variable);
  }
  for (const [variable, note] of readsAfter(construct, new Set(writes.keys()), context)) {
    const cause = `a scalar in no clause of '${kind}' is firstprivate`;
    diagnostics.report({
      severity: "warning",
      span: known(writes.get(variable), "the write of a lost value").span,
      // We may give a parallel loop's result back, as docs/devices.md says.
      ...(setInParallel.has(variable)
        ? {
            rule: "portability",
            alias: "lost-value",
            message: `this value of '${variable.name}' may be lost, since ${cause}`,
          }
        : { rule: "lost-value", message: `this value of '${variable.name}' is lost, since ${cause}` }),
      notes: [note],
      fix: adding(construct.directive, `copy(${variable.name})`, false),
    });
  }
}

/** What a directive's clauses name, and what other rules speak of: the targets of `atomic`, and a loop's sums and flags. */
function settledBy(construct: Construct, around: readonly Container[]): Variable[] {
  const variables = namedIn(construct);
  if (construct.directive.name === "atomic")
    walkOutline(construct.body, (node) => void (node.kind === "access" && variables.push(node.variable)));
  const enclosing = around.filter((each) => each.kind === "construct");
  if (!racesIn(construct, enclosing)) return variables;
  const updates = new UpdateFinder(() => false, namedIn).updatesIn(construct.body);
  return [...variables, ...updates.map(({ access }) => access.variable)];
}

/**
 * Finds each variable's next use after a construct, if that is a read with no write before it, or a use by the caller.
 */
function readsAfter(
  construct: Construct,
  open: Set<Variable>,
  { around, definition }: ConstructContext,
): Map<Variable, Note> {
  const reads = new Map<Variable, Note>();
  const returning = (): Map<Variable, Note> => {
    for (const variable of open) {
      const isOwn = variable.returned && variable.owner === definition.procedure;
      if (isOwn) reads.set(variable, { span: variable.span, message: "the caller gets the host's value of it" });
    }
    return reads;
  };
  const path: Node[] = [...around, construct];
  for (let depth = path.length - 1; depth >= 0 && open.size > 0; depth--) {
    const { body } = depth > 0 ? around[depth - 1] : definition;
    let next = body.indexOf(path[depth]) + 1;
    // The other arms of the same statement do not run.
    while (path[depth].kind === "branch" && body[next]?.kind === "branch") next++;
    for (; next < body.length && open.size > 0; next++) {
      const statement = body[next];
      if (statement.kind === "jump") return statement.target ? reads : returning();
      walkOutline([statement], (node) => {
        if (node.kind === "construct") for (const variable of namedIn(node)) open.delete(variable);
        if (node.kind === "call" && node.callee.origin !== "library")
          for (const variable of open)
            if (variable.storage === "global" || variable.passedToInner) open.delete(variable);
        if (node.kind !== "access" || !open.delete(node.variable)) return;
        if (node.mode === "read" || node.mode === "update")
          reads.set(node.variable, { span: node.span, message: "it is read here, after the construct" });
      });
    }
  }
  return returning();
}
