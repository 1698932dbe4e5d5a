/** Warns of a scalar that the program shares among the iterations of a parallel loop, and that each sets to a value of its own. */
import { allocatingClauses } from "../clauses.ts";
import { adding } from "../fixes.ts";
import { clausesNamed } from "../model.ts";
import { walkOutline, type Access, type Construct, type Variable } from "../outline.ts";
import { computeKind, fromCompute, namedIn, noteOn, racesIn, type ConstructContext } from "./context.ts";
import { isPassedThrough } from "./shared-elements.ts";
import { UpdateFinder } from "./updates.ts";

const copyingClauses = ["private", "firstprivate", "reduction"];

export function checkSharedScalars(construct: Construct, context: ConstructContext): void {
  if (!racesIn(construct, context.enclosing)) return;
  for (const { variable, span } of varyingWrites(construct, context)) {
    const owners = sharersOf(variable, construct, context);
    if (!owners) continue;
    context.diagnostics.report({
      // We give each iteration a copy, as docs/devices.md says.
      rule: "portability",
      alias: "missing-private",
      severity: "warning",
      span,
      message: `every iteration of a parallel loop writes the one '${variable.name}' that ${owners} share; with other compilers they may race`,
      notes: noteOn(construct, "this loop's iterations may run at the same time"),
      fix: adding(construct.directive, `private(${variable.name})`, false),
    });
  }
}

/** The first write of each scalar that every iteration makes, of a value that depends on the iteration. Sums have their own rule. */
function varyingWrites(construct: Construct, { enclosing }: ConstructContext): Access[] {
  const counters = construct.loop?.counters ?? [];
  const updates = new UpdateFinder(() => false, namedIn).updatesIn(construct.body);
  const settled = new Set([...counters, ...updates.map(({ access }) => access.variable)]);
  const varying = new Set(counters);
  const writes = new Map<Variable, Access>();
  let readsVarying = false;
  let hasJumped = false;
  walkOutline(construct.loop?.body ?? [], (node, around) => {
    hasJumped ||= node.kind === "jump";
    if (node.kind === "declaration") settled.add(node.variable);
    if (node.kind === "loop") node.counters.forEach((counter) => settled.add(counter));
    if (node.kind === "construct") {
      for (const variable of namedIn(node, copyingClauses)) settled.add(variable);
      // An inner parallel loop reports for itself.
      return !racesIn(node, [...enclosing, construct]);
    }
    if (node.kind === "access" && node.mode === "read") readsVarying ||= varying.has(node.variable);
    if (node.kind !== "access" || node.mode === "read") return true;
    const isCertain = readsVarying && !hasJumped && around.every(isPassedThrough);
    if (readsVarying) varying.add(node.variable);
    const isSet = node.mode === "write" && node.whole && node.variable.arithmetic;
    if (isSet && isCertain && !writes.has(node.variable)) writes.set(node.variable, node);
    readsVarying = false;
    return true;
  });
  return [...writes.values()].filter(({ variable }) => !settled.has(variable));
}

/**
 * Names the threads that share a scalar because a clause or its declaration says so. It returns undefined if the scalar
 * is private to a loop, or is shared only by default.
 */
function sharersOf(variable: Variable, loop: Construct, { enclosing, declared }: ConstructContext): string | undefined {
  const around = fromCompute([...enclosing, loop]);
  if (variable.aliasOf || around.some((each) => namedIn(each, ["reduction"]).includes(variable))) return undefined;
  const isNamedIn = (each: Construct, clauses: readonly string[]): boolean => namedIn(each, clauses).includes(variable);
  if (isNamedIn(loop, copyingClauses)) return undefined;
  const outer = around.slice(0, -1);
  let isLocal = outer.some((each) => isNamedIn(each, copyingClauses));
  walkOutline(outer.find(computeKind)?.body ?? [], (node) => {
    isLocal ||= node.kind === "declaration" && node.variable === variable;
  });
  if (isLocal) {
    const level = (["vector", "worker"] as const).find((name) => clausesNamed(loop.directive, name).length > 0);
    return level && (level === "vector" ? "its vector lanes" : "its workers");
  }
  const isOnDevice = [...enclosing, loop].some((each) => isNamedIn(each, [...allocatingClauses, "present"]));
  return isOnDevice || declared.has(variable) ? "all threads" : undefined;
}
