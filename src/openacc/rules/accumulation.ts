/** Warns of a scalar that the iterations of a parallel loop all update, with nothing to keep them apart. */
import { adding } from "../fixes.ts";
import { clausesNamed } from "../model.ts";
import { dataOperands, spellingOf, walkOutline, type Access, type Construct, type Variable } from "../outline.ts";
import { computeKind, fromCompute, isLoopConstruct, noteOn, sharingOf, type ConstructContext } from "./context.ts";

/** What the updates of each scalar in a loop come to: the first of them, or `null` if it is harmless or we cannot be sure. */
type Updates = Map<Variable, Access | null>;

export function checkAccumulation(construct: Construct, context: ConstructContext): void {
  const { conventions, diagnostics, enclosing } = context;
  if (!racesIn(construct, enclosing)) return;
  const { updates, read } = updatesIn(construct, enclosing);
  const [outermost, ...inner] = fromCompute([...enclosing, construct]);
  // A loop that is only spread over gangs is covered by its gang's own copy, which an outer clause combines.
  const belowGangs = ["worker", "vector"] as const;
  const sharesCopy = belowGangs.some((name) => clausesNamed(construct.directive, name).length > 0);
  const covered = new Set([construct, ...(sharesCopy ? [] : [outermost, ...inner])].flatMap(separated));

  for (const [variable, access] of updates) {
    if (!access || covered.has(variable)) continue;
    const operator = access.operator && spellingOf(access.operator, conventions);
    diagnostics.report({
      rule: "missing-reduction",
      severity: "warning",
      span: access.span,
      message: `every iteration of a parallel loop updates '${variable.name}', which is in no 'reduction' clause`,
      notes: noteOn(construct, "this loop's iterations may run at the same time"),
      fix:
        operator && !read.has(variable)
          ? adding(construct.directive, `reduction(${operator}:${variable.name})`, false)
          : undefined,
    });
  }
}

function racesIn(construct: Construct, enclosing: readonly Construct[]): boolean {
  if (!isLoopConstruct(construct) || !construct.directive.valid || !construct.loop?.counters.length) return false;
  const [outermost] = fromCompute([...enclosing, construct]);
  const sharing = sharingOf(construct, enclosing);
  return computeKind(outermost) !== "serial" && (sharing === "stated" || sharing === "implied");
}

/** The variables of which a directive gives each thread its own copy. */
function separated({ directive }: Construct): Variable[] {
  const operands = dataOperands(directive).filter(
    ({ clause }) => clause.name === "private" || clause.name === "reduction",
  );
  return operands.flatMap(({ reference }) => reference.variables);
}

function updatesIn(construct: Construct, enclosing: readonly Construct[]): { updates: Updates; read: Set<Variable> } {
  const updates: Updates = new Map();
  const read = new Set<Variable>();
  walkOutline(construct.body, (node, around) => {
    if (node.kind === "declaration") updates.set(node.variable, null);
    if (node.kind === "loop") for (const counter of node.counters) updates.set(counter, null);
    if (node.kind === "construct") for (const variable of separated(node)) updates.set(variable, null);
    if (node.kind !== "access" || !node.whole || !node.variable.arithmetic) return;
    const { variable, mode } = node;
    if (mode === "read") read.add(variable);
    else if (mode !== "update") updates.set(variable, null);
    else if (!updates.has(variable) && node.operator) {
      // An inner parallel loop reports for itself.
      const inner = around.filter((container) => container.kind === "construct");
      const elsewhere = inner.some(
        (each) => each.directive.name === "atomic" || racesIn(each, [...enclosing, construct]),
      );
      if (!elsewhere) updates.set(variable, node);
    }
  });
  return { updates, read };
}
