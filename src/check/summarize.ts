/** Reduces a file's outline to its summary. */
import { devices } from "../openacc/devices.ts";
import { walkOutline } from "../openacc/outline.ts";
import type { Access, Construct, Conventions, DataOperand, Definition, Outline, Variable } from "../openacc/outline.ts";
import { highestLevel, lowestLevel } from "../openacc/routines/directives.ts";
import { codeIn, type Placed, type ProcedureCode } from "../openacc/routines/index.ts";
import { bindsOf, isNohost, runsOwnBody } from "../openacc/routines/settings.ts";
import { computeKind } from "../openacc/rules/context.ts";
import { known } from "../source/invariant.ts";
import { siteOf } from "../source/resolved.ts";
import { locate, type Span } from "../source/text.ts";
import type {
  CallPlace,
  CallSummary,
  DeviceBody,
  GlobalSummary,
  Insertion,
  ProcedureSummary,
  UnitSummary,
  VariableUse,
} from "./summary.ts";

type Declared = ReadonlyMap<Variable, DataOperand>;

export function summarize(path: string, outline: Outline, declared: Declared): UnitSummary {
  const { procedures: byName, devices: named } = codeIn(outline);
  const indices = new Map([...byName.keys()].map((linkName, index) => [linkName, index]));
  const bindStarts = new Set(
    [...byName.values()].flatMap(({ routines }) => bindsOf(routines).map(({ site }) => site.start)),
  );
  const calledFromHost = new Set<string>();
  const declaredNames = new Set([...declared.keys()].map(({ linkName }) => linkName));
  const isDeclared = (variable: Variable): boolean =>
    declared.has(variable) ||
    !!variable.declaredElsewhere ||
    (!!variable.linkName && declaredNames.has(variable.linkName));

  function summarizeCalls({ calls, routines }: ProcedureCode): CallSummary[] {
    const summaries: CallSummary[] = [];
    for (const { call, constructs } of calls) {
      const { linkName, origin } = call.callee;
      if (!isInRegion(constructs) && routines.length === 0) {
        if (call.address) continue;
        const callee = known(byName.get(linkName), "the code of a callee");
        const mayBeNohost = origin !== "library" && !callee.definition && !calledFromHost.has(linkName);
        if (!mayBeNohost && !isNohost(callee.routines)) continue;
        calledFromHost.add(linkName);
      }
      summaries.push({
        callee: known(indices.get(linkName), "the index of a callee"),
        ...placeOf({ call, constructs }),
        address: call.address,
        loops: constructs.length > 0 ? lowestLevel(constructs) : undefined,
      });
    }
    return summaries;
  }

  const procedures = [...byName.values()].map((code): ProcedureSummary => {
    const { procedure, definition, routines, orphans, hostOnly } = code;
    const { name, linkName, exported, imported, origin, span, directivePlace, placeNeedsName } = procedure;
    const site = siteOf(span);
    const needsPlace = routines.length === 0 && origin === "program" && directivePlace;
    return {
      name,
      linkName,
      exported,
      imported,
      origin,
      hasHiddenBody: procedure.hasHiddenBody,
      site,
      defined: definition !== undefined,
      routines,
      declared: !bindStarts.has(site.start),
      calls: summarizeCalls(code),
      indirectCalls: code.indirectCalls
        .filter(({ constructs }) => routines.length > 0 || isInRegion(constructs))
        .map((placed) => ({ ...placeOf(placed), method: placed.call.method, lacksRoutine: placed.call.lacksRoutine })),
      body:
        definition && runsOwnBody(routines)
          ? deviceBody(definition, orphans, isDeclared, outline.conventions)
          : undefined,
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

function isInRegion(constructs: readonly Construct[]): boolean {
  return constructs.length > 0 && computeKind(constructs[0]) !== undefined;
}

function placeOf({ call, constructs }: Placed<{ readonly span: Span }>): CallPlace {
  const region = isInRegion(constructs) ? constructs[0].directive : undefined;
  return { site: siteOf(call.span), region: region && { name: region.name, site: siteOf(region.span) } };
}

function deviceBody(
  { body, procedure }: Definition,
  orphans: readonly Construct[],
  isDeclared: (variable: Variable) => boolean,
  { toleratesStatics }: Conventions,
): DeviceBody {
  const globals = new Map<Variable, VariableUse>();
  const statics = new Map<Variable, { written: boolean; first?: Access }>();
  walkOutline(body, (node) => {
    if (node.kind === "construct") return !computeKind(node);
    if ((node.kind !== "access" && node.kind !== "declaration") || isDeclared(node.variable)) return true;
    const { variable } = node;
    // An internal procedure is handed the variables of its host, wherever they are stored.
    if (variable.passedToInner && variable.owner !== undefined && variable.owner !== procedure) return true;
    if (variable.storage === "static") {
      const { written = false, first } = statics.get(variable) ?? {};
      const access = node.kind === "access" ? node : undefined;
      statics.set(variable, {
        written: written || (access !== undefined && access.mode !== "read"),
        first: first ?? access,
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
    statics: [...statics].map(([{ name, span, owner, passedToInner }, { written, first }]) => {
      const isSetFirst = first?.mode === "write" && first.whole && owner === procedure && !passedToInner;
      const changed = toleratesStatics ? "shared" : "changed";
      const use = written ? changed : "read";
      return { name, site: siteOf(span), use: isSetFirst ? "set-first" : use };
    }),
  };
}

/**
 * Describes how to insert a directive before `place`, if that starts its line. The new line takes that line's
 * indentation, and the line ending of its neighbours.
 */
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
