/** Warns of a scalar that the iterations of a parallel loop all update, with no clause to keep them apart. */
import { adding } from "../fixes.ts";
import { clausesNamed } from "../model.ts";
import { spellingOf, walkOutline, type Construct, type Variable } from "../outline.ts";
import { computeKind, fromCompute, namedIn, noteOn, racesIn, type ConstructContext } from "./context.ts";
import { UpdateFinder } from "./updates.ts";

export function checkAccumulation(construct: Construct, context: ConstructContext): void {
  const { conventions, diagnostics, enclosing } = context;
  if (!racesIn(construct, enclosing)) return;
  const around = fromCompute([...enclosing, construct]);
  // A loop that is only spread over gangs is covered by its gang's own copy. A reduction spans the loops within it.
  const sharesCopy = (["worker", "vector"] as const).some((name) => clausesNamed(construct.directive, name).length > 0);
  const covered = new Set([...separated(construct), ...around.flatMap(sharesCopy ? reduced : separated)]);
  // An inner parallel loop reports for itself.
  const handles = (inner: Construct): boolean =>
    inner.directive.name === "atomic" || racesIn(inner, [...enclosing, construct]);
  const isFirstprivate = (variable: Variable): boolean => namedIn(around[0], ["firstprivate"]).includes(variable);

  for (const { access, kind, isUsed } of new UpdateFinder(handles, separated).updatesIn(construct.body)) {
    const { variable, span } = access;
    if (covered.has(variable) || (kind === "flag" && !isLost(variable, around[0], context))) continue;
    const operator = access.operator && spellingOf(access.operator, conventions);
    const isInferred = !isUsed && !isFirstprivate(variable);
    const what = kind === "flag" ? "iterations of a parallel loop set" : "every iteration of a parallel loop updates";
    const message = `${what} '${variable.name}', which is in no 'reduction' clause`;
    diagnostics.report({
      severity: "warning",
      span,
      ...(isInferred
        ? { rule: "portability", alias: "missing-reduction", message: `${message}; other compilers may lose its value` }
        : { rule: "missing-reduction", message }),
      notes: noteOn(construct, "this loop's iterations may run at the same time"),
      fix:
        operator && !isUsed ? adding(construct.directive, `reduction(${operator}:${variable.name})`, false) : undefined,
    });
  }
}

/** The standard gives each gang its own copy of a scalar in no clause of `parallel`, which defeats an `atomic` construct. */
export function checkAtomicTarget(construct: Construct, context: ConstructContext): void {
  const [compute] = construct.directive.name === "atomic" ? fromCompute(context.enclosing) : [];
  if (!compute) return;
  walkOutline(construct.body, (node) => {
    if (node.kind !== "access" || node.mode === "read" || !node.whole || !node.variable.arithmetic) return;
    if (!isLost(node.variable, compute, context)) return;
    const message = `'${node.variable.name}' is in no clause of 'parallel', so other compilers may lose its value`;
    const fix = adding(compute.directive, `copy(${node.variable.name})`, false);
    context.diagnostics.report({ rule: "portability", severity: "warning", span: node.span, message, fix });
  });
}

/** The variables of which a directive gives each thread its own copy. */
function separated(construct: Construct): Variable[] {
  return namedIn(construct, ["private", "reduction"]);
}

function reduced(construct: Construct): Variable[] {
  return namedIn(construct, ["reduction"]);
}

/**
 * Whether the standard would make a scalar `firstprivate`, though the host may read it afterwards, and the construct reads
 * it only atomically.
 */
function isLost(variable: Variable, compute: Construct, context: ConstructContext): boolean {
  const { enclosing, declared, definition } = context;
  const isNamed = declared.has(variable) || [...enclosing, compute].some((each) => namedIn(each).includes(variable));
  if (computeKind(compute) !== "parallel" || isNamed) return false;
  let isPast = false;
  let isRead = variable.storage !== "automatic";
  let isInner = false;
  walkOutline(definition.body, (node, around) => {
    isPast ||= node === compute;
    const isInside = around.includes(compute);
    if (node.kind === "declaration" && node.variable === variable) isInner ||= isInside;
    if (node.kind !== "access" || node.variable !== variable || node.mode === "write") return;
    isInner ||= isInside && !around.some((outer) => outer.kind === "construct" && outer.directive.name === "atomic");
    isRead ||= isPast && !isInside;
  });
  return isRead && !isInner;
}
