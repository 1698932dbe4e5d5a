/** The directives for one procedure or one global must agree, within a file and between files. */
import { forDevice } from "../openacc/devices.ts";
import { describeLevel } from "../openacc/levels.ts";
import { devicesIn, runsOwnBody, settingOf, type Routine } from "../openacc/routines/settings.ts";
import { append } from "../source/maps.ts";
import type { CallGraph, InUnit, Located } from "./call-graph.ts";
import { definedHere } from "./calls.ts";
import type { Findings } from "./findings.ts";
import { addingRoutine, clausesLike } from "./routine-fixes.ts";
import type { GlobalSummary, ProcedureSummary } from "./summary.ts";

export function checkAgreement(graph: CallGraph, findings: Findings): void {
  const earlier = new Map<string, Located[]>();

  for (const { unit, item } of graph.procedures) {
    const { routines, linkName } = item;
    if (routines.length === 0) continue;
    const stated = routines.filter(({ form }) => form !== "levelless");
    for (let index = 1; index < stated.length; index++)
      compare(item, [stated[index]], [stated.slice(0, index)], findings);
    if (item.defined || !item.exported) continue;

    const definitions = graph.definitionsOf(unit, item);
    const others = definitions.length > 0 ? definitions : graph.nearest(unit, earlier.get(linkName) ?? []);
    // One for each place is enough, though a header's directive is in every file that includes it.
    const known = earlier.get(linkName)?.some((other) => other.item.routines[0].site.path === routines[0].site.path);
    if (definitions.length === 0 && !known) append(earlier, linkName, { unit, item });
    compare(
      item,
      routines,
      others.map((other) => other.item.routines),
      findings,
    );
    if (
      definitions.length > 0 &&
      definitions.every((other) => other.item.routines.length === 0) &&
      runsOwnBody(routines)
    ) {
      const unseen = routines[0].site.path !== unit.path && definitions.some((other) => other.unit.incomplete);
      if (!unseen) reportDeclarationOnly(item, definitions, graph, findings);
    }
  }
  checkGlobals(graph, findings);
}

/** Reports if `routines` disagree with every one of `alternatives`. */
function compare(
  { name }: ProcedureSummary,
  routines: readonly Routine[],
  alternatives: readonly (readonly Routine[])[],
  findings: Findings,
): void {
  const differences = alternatives.map((others) => differenceBetween(routines, others));
  const [difference] = differences;
  if (!difference || differences.includes(undefined)) return;
  const [here, there, where] = difference;
  const [other] = alternatives[0];
  const message = `'${name}' is ${here}${where} here, but ${there} elsewhere`;
  const note = `${other.form === "implicit" ? "this use makes it" : "it is"} ${there}${other.form === "implicit" ? "" : " here"}`;
  findings.report("error", "routine-mismatch", routines[0].site, message, [{ site: other.site, message: note }]);
}

function differenceBetween(
  ours: readonly Routine[],
  theirs: readonly Routine[],
): [ours: string, theirs: string, where: string] | undefined {
  for (const device of devicesIn(ours, theirs)) {
    const [a, b] = [settingOf(ours, device), settingOf(theirs, device)];
    const where = device === "star" ? "" : forDevice(device);
    if (a.level !== undefined && b.level !== undefined && a.level !== b.level) {
      return [describeLevel(a.level), describeLevel(b.level), where];
    }
    if (a.bind && b.bind && a.bind.linkName !== b.bind.linkName) {
      return [`bound to '${a.bind.name}'`, `bound to '${b.bind.name}'`, where];
    }
  }
  return undefined;
}

function reportDeclarationOnly(
  procedure: ProcedureSummary,
  definitions: readonly Located[],
  graph: CallGraph,
  findings: Findings,
): void {
  const defined = definitions.map(({ item }) => item);
  const { name, routines } = procedure;
  const called = graph.firstUseOf(procedure);
  const clauses = clausesLike(routines);
  const message = `this promises a device version of '${name}', but the file that defines it makes none`;
  const notes = [definedHere(defined[0]), ...called];
  const fix = clauses ? addingRoutine(defined, clauses) : undefined;
  findings.report(
    called.length > 0 ? "error" : findings.ifComplete,
    "routine-on-declaration-only",
    routines[0].site,
    message,
    notes,
    fix,
  );
}

function checkGlobals(graph: CallGraph, findings: Findings): void {
  const definitions = new Map<string, InUnit<GlobalSummary>[]>();
  for (const unit of graph.units) {
    for (const item of unit.globals) if (item.defined) append(definitions, item.linkName, { unit, item });
  }
  for (const unit of graph.units) {
    for (const { name, linkName, clause, site, defined } of unit.globals) {
      if (!clause) continue;
      const others = graph.nearest(unit, definitions.get(linkName) ?? []);
      if (others.length === 0) continue;
      const [{ item: other }] = others;
      const unseen = site.path !== unit.path && others.some((each) => each.unit.incomplete);
      if (!defined && !unseen && others.every(({ item }) => !item.clause)) {
        const message = `this promises a device copy of '${name}', but the file that defines it has no 'declare' for it`;
        findings.report("error", "declare-mismatch", site, message, [
          { site: other.site, message: "it is defined here" },
        ]);
      } else if (others.every(({ item }) => item.clause && (item.clause === "link") !== (clause === "link"))) {
        const message = `'${name}' is in '${clause}' here, but in '${other.clause}' elsewhere`;
        findings.report("error", "declare-mismatch", site, message, [
          { site: other.site, message: `'${other.clause}' is here` },
        ]);
      }
    }
  }
}
