/** Reduces a file's outline to its summary. */
import { namedDevices } from "../openacc/devices.ts";
import { directives } from "../openacc/directives.ts";
import { parallelClauses } from "../openacc/levels.ts";
import {
  walkOutline,
  type Construct,
  type Conventions,
  type DataOperand,
  type Definition,
  type Outline,
  type Procedure,
  type Variable,
} from "../openacc/outline.ts";
import { computeKind, devicesOf, fromCompute, isLoopConstruct } from "../openacc/rules/context.ts";
import { siteOf } from "../source/resolved.ts";
import { locate, type Span } from "../source/text.ts";
import { addImplicitRoutines, type Draft } from "./implicit-routines.ts";
import { highestLevel, lowestLevel, summarizeRoutine } from "./summarize-directives.ts";
import {
  bindsOf,
  devices,
  isNohost,
  runsOwnBody,
  type CallSummary,
  type DeviceBody,
  type GlobalSummary,
  type Insertion,
  type ProcedureSummary,
  type UnitSummary,
  type VariableUse,
} from "./summary.ts";

type Declared = ReadonlyMap<Variable, DataOperand>;

export function summarize(path: string, outline: Outline, declared: Declared): UnitSummary {
  const named = new Set<string>();
  const drafts = draftProcedures(outline, named);
  addImplicitRoutines(drafts);

  const indices = new Map([...drafts.keys()].map((linkName, index) => [linkName, index]));
  const bindStarts = new Set(
    [...drafts.values()].flatMap(({ routines }) => bindsOf(routines).map(({ site }) => site.start)),
  );
  const calledFromHost = new Set<string>();
  const declaredNames = new Set([...declared.keys()].map(({ linkName }) => linkName));
  const isDeclared = (variable: Variable): boolean =>
    declared.has(variable) ||
    !!variable.declaredElsewhere ||
    (!!variable.linkName && declaredNames.has(variable.linkName));

  function summarizeCalls({ calls, routines }: Draft): CallSummary[] {
    const summaries: CallSummary[] = [];
    for (const { call, constructs } of calls) {
      const { linkName, origin } = call.callee;
      const region = constructs.length > 0 && computeKind(constructs[0]) ? constructs[0].directive : undefined;
      if (!region && routines.length === 0) {
        const callee = drafts.get(linkName)!;
        const mayBeNohost = origin !== "library" && !callee.definition && !calledFromHost.has(linkName);
        if (!mayBeNohost && !isNohost(callee.routines)) continue;
        calledFromHost.add(linkName);
      }
      summaries.push({
        callee: indices.get(linkName)!,
        site: siteOf(call.span),
        region: region && { name: region.name, site: siteOf(region.span) },
        loops: constructs.length > 0 ? lowestLevel(constructs) : undefined,
      });
    }
    return summaries;
  }

  const procedures = [...drafts.values()].map((draft): ProcedureSummary => {
    const { procedure, definition, routines, orphans, hostOnly } = draft;
    const { name, linkName, exported, imported, origin, span, directivePlace, placeNeedsName } = procedure;
    const site = siteOf(span);
    const needsPlace = routines.length === 0 && origin === "program" && directivePlace;
    return {
      name,
      linkName,
      exported,
      imported,
      origin,
      site,
      defined: definition !== undefined,
      routines,
      declared: !bindStarts.has(site.start),
      calls: summarizeCalls(draft),
      body: definition && runsOwnBody(routines) ? deviceBody(definition, orphans, isDeclared) : undefined,
      insertion: needsPlace
        ? insertionAt(directivePlace, placeNeedsName ? `routine(${name})` : "routine", outline.conventions)
        : undefined,
      parallel: hostOnly || orphans.length > 0,
    };
  });
  return {
    path,
    hasMain: outline.definitions.some(({ isMain }) => isMain),
    incomplete: outline.incomplete,
    procedures,
    globals: summarizeGlobals(outline, declared),
    devices: devices.filter((device) => named.has(device)),
  };
}

/** By link name, since each Fortran scope has its own symbol for an external procedure. Adds to `named` the devices. */
function draftProcedures({ procedures, definitions }: Outline, named: Set<string>): Map<string, Draft> {
  const drafts = new Map<string, Draft>();
  const add = (procedure: Procedure, definition?: Definition): void => {
    if (drafts.has(procedure.linkName)) return;
    drafts.set(procedure.linkName, { procedure, definition, routines: [], calls: [], orphans: [], hostOnly: false });
  };
  for (const definition of definitions) add(definition.procedure, definition);
  for (const procedure of procedures) {
    add(procedure);
    for (const directive of procedure.routines) {
      drafts.get(procedure.linkName)!.routines.push(summarizeRoutine(directive));
      for (const device of namedDevices(directive)) named.add(device);
    }
  }

  for (const { procedure, body } of definitions) {
    const draft = drafts.get(procedure.linkName)!;
    walkOutline(body, (node, around) => {
      if (node.kind !== "call" && node.kind !== "construct") return;
      const constructs = fromCompute(around.filter((container) => container.kind === "construct"));
      if (node.kind === "call") return void draft.calls.push({ call: node, constructs });
      for (const device of namedDevices(node.directive)) named.add(device);
      if (computeKind(node) || directives[node.directive.name].hostOnly) draft.hostOnly = true;
      else if (isLoopConstruct(node) && !constructs.some(computeKind) && isParallel(node)) draft.orphans.push(node);
    });
  }
  return drafts;
}

function isParallel(loop: Construct): boolean {
  return loop.directive.valid && devicesOf([loop]).some((device) => parallelClauses(loop.directive, device).length > 0);
}

function deviceBody(
  { body }: Definition,
  orphans: readonly Construct[],
  isDeclared: (variable: Variable) => boolean,
): DeviceBody {
  const globals = new Map<Variable, VariableUse>();
  const statics = new Map<Variable, { written: boolean }>();
  walkOutline(body, (node) => {
    if (node.kind === "construct") return !computeKind(node);
    if ((node.kind !== "access" && node.kind !== "declaration") || isDeclared(node.variable)) return true;
    const { variable } = node;
    if (variable.storage === "static") {
      statics.set(variable, {
        written: !!statics.get(variable)?.written || (node.kind === "access" && node.mode !== "read"),
      });
    } else if (variable.storage === "global" && node.kind === "access" && !globals.has(variable)) {
      const { name, linkName, imported, span } = variable;
      globals.set(variable, { name, linkName, imported, site: siteOf(node.span), declaration: siteOf(span) });
    }
    return true;
  });
  return {
    loops: orphans.map(highestLevel),
    globals: [...globals.values()],
    statics: [...statics].map(([{ name, span }, { written }]) => ({ name, site: siteOf(span), written })),
  };
}

/** Undefined unless `place` starts its line. The new line has that one's indentation, and its neighbours' ending. */
function insertionAt(place: Span, head: string, { sentinel, indents }: Conventions): Insertion | undefined {
  const { file, start, expanded } = locate({ source: place.source, start: place.start, end: place.start });
  const { line, column } = file.position(start);
  const lead = file.line(line).slice(0, column - 1);
  const [, mark, indent] = /^(\xef\xbb\xbf)?([ \t]*)$/.exec(lead) ?? [];
  if (expanded || indent === undefined) return undefined;
  const at = start - indent.length;
  const after = /\r?\n/.exec(file.text.slice(Math.max(0, at - 2), file.lineStarts[line]))?.[0] ?? "\n";
  const site = siteOf({ source: file, start: at, end: at });
  return { site, before: `${indents && !mark ? indent : ""}${sentinel} ${head} `, after };
}

function summarizeGlobals({ exports }: Outline, declared: Declared): GlobalSummary[] {
  const globals = new Map<string, GlobalSummary>();
  for (const [{ name, linkName, external, imported }, { clause, span }] of declared) {
    if (linkName && !imported)
      globals.set(linkName, { name, linkName, defined: !external, clause: clause.name, site: siteOf(span) });
  }
  for (const { name, linkName, span } of exports) {
    if (linkName && !globals.has(linkName))
      globals.set(linkName, { name, linkName, defined: true, site: siteOf(span) });
  }
  return [...globals.values()];
}
