/** Analyses program units. */
import { INCLUDED_FROM, type Span } from "../../source/text.ts";
import type { Procedure, ProgramUnit } from "../model/index.ts";
import type { Line } from "../syntax/lines.ts";
import type * as ast from "../syntax/nodes.ts";
import { unitName, type SubprogramSyntax, type UnitSyntax } from "../syntax/units.ts";
import { UNTYPED } from "./declarations/entities.ts";
import { newSpecification, newSubprogram, type Subprogram } from "./declarations/procedures.ts";
import type { Specification } from "./declarations/specification.ts";
import { initializeStorage } from "./declarations/storage.ts";
import { Names } from "./scope.ts";
import { Execution } from "./statements/execution.ts";

/** A program unit with its syntax and its scope, from which its module file is written. */
export interface AnalysedUnit extends ProgramUnit {
  readonly syntax: UnitSyntax;
  readonly scope: Names;
  /** How many of the syntax's items are in the specification part. */
  readonly specified: number;
  readonly contains: AnalysedUnit[];
}

const KINDS: Readonly<Partial<Record<Line["kind"], ProgramUnit["kind"]>>> = {
  program: "program",
  module: "module",
  submodule: "submodule",
  block_data: "block-data",
};
const PREAMBLE = new Set<Line["kind"]>(["use", "import", "implicit", "implicit_none"]);

export function kindOfUnit({ heading }: UnitSyntax): ProgramUnit["kind"] {
  return heading ? (KINDS[heading.kind] ?? "subprogram") : "program";
}

function isSubprogram(syntax: UnitSyntax): syntax is SubprogramSyntax {
  return kindOfUnit(syntax) === "subprogram";
}

function submoduleOf({ heading }: UnitSyntax): ast.Submodule | undefined {
  return heading?.kind === "submodule" ? heading.node : undefined;
}

/** Returns the host of a unit, which for a submodule is its parent. That is undefined if its module file is missing. */
function hostOf(syntax: UnitSyntax, file: Names): Names | undefined {
  const submodule = submoduleOf(syntax);
  if (!submodule) return file;
  const [ancestor, parent] = [submodule.field("ancestor"), submodule.field("parent")];
  const name = parent ? `${ancestor.text}-${parent.text}` : ancestor.text;
  return file.analysis.loadModule(name, undefined, ancestor, file);
}

/** The name of the module file of a module or submodule, without `.mod`. */
export function moduleKey(syntax: UnitSyntax): string {
  const ancestor = submoduleOf(syntax)?.field("ancestor");
  return ancestor ? `${ancestor.text}-${unitName(syntax)}` : unitName(syntax);
}

/** Reads the specification part of a unit that is not a subprogram. */
export function specifyUnit(syntax: UnitSyntax, file: Names): Specification {
  const kind = kindOfUnit(syntax);
  const host = hostOf(syntax, file);
  const scope = new Names(kind, unitName(syntax), host ?? file, file.diagnostics);
  Object.assign(scope, {
    incomplete: !host || file.incomplete,
    lazy: file.lazy,
    gaps: file.gaps,
    defaults: file.defaults,
  });
  const specification = newSpecification(scope);
  specification.readUnit(syntax);
  specification.complete();
  return specification;
}

/** The lines that included a place's file, innermost first. */
function includesOf({ source, start }: Span): Span[] {
  return source.resolve(start, start).trail.flatMap(({ span, message }) => (message === INCLUDED_FROM ? span : []));
}

/** The start of the line after the heading and any `use`, `import` and `implicit` statements, in the unit's own file. */
function declarationsStart({ items, end, heading }: UnitSyntax, specified: number): Span | undefined {
  const before = items.slice(0, specified).findLast(({ kind }) => PREAMBLE.has(kind)) ?? heading;
  const start = Math.min(before ? before.node.end + "\n ".length : (items[0] ?? end).node.start, end.node.start);
  const place = { source: end.node.source, start, end: start };
  // An included file may serve other units too, so the place moves to the line that includes it.
  const depthOf = (span: Span): number => includesOf(span).length;
  const depth = depthOf((heading ?? end).node);
  if (depthOf(place) <= depth) return place;
  return before && depthOf(before.node) > depth ? undefined : includesOf(place).at(-1 - depth);
}

function linkageWithin({ kind }: Names): Procedure["linkage"] {
  if (kind === "file") return "external";
  return kind === "module" || kind === "submodule" ? "module" : "internal";
}

/** Creates a procedure to stand for a subprogram whose first statement is in error. */
function standIn({ heading: { node: span } }: SubprogramSyntax, scope: Names): Procedure {
  const name = /(?:subroutine|function|procedure) *([\w$]+)/.exec(span.text)?.[1] ?? "";
  const { host } = scope;
  const linkage = linkageWithin(host);
  const routines = scope.directives.filter((directive) => directive.name === "routine" && !directive.target);
  return { kind: "procedure", name, span, scope: host, linkage, type: { category: "procedure" }, routines };
}

function finishUnit(syntax: UnitSyntax, specification: Specification): AnalysedUnit {
  const { scope, data } = specification;
  const kind = kindOfUnit(syntax);
  const body = new Execution(syntax.items, specification.end, data, scope).readAll(syntax.end);
  scope.unreadNames = undefined;
  data.finish();
  initializeStorage(scope);
  const executes = kind === "program" || kind === "subprogram";
  const stray = executes ? undefined : body.find((statement) => statement.kind !== "unknown");
  if (stray?.kind === "acc")
    scope.fault(stray.span, "this directive must be among a procedure's executable statements", "misplaced-directive");
  else if (stray) scope.fault(stray.span, "this statement must be in a procedure or a main program", "syntax");
  const contains = specification.subprograms.map((subprogram) => analyseSubprogram(subprogram()));
  for (const { type, span, name } of scope.variables)
    if (type === UNTYPED) scope.fault(span, `'${name}' has no type`, "undeclared");
  if (isSubprogram(syntax) && scope.procedures.length === 0) scope.procedures.push(standIn(syntax, scope));
  const [procedure, ...entries] = scope.procedures;
  const unit: AnalysedUnit = {
    kind,
    name: scope.name,
    span: (syntax.heading ?? syntax.items[0] ?? syntax.end).node,
    end: syntax.end.node,
    declarationsStart: declarationsStart(syntax, specification.end),
    scope,
    procedure,
    entries,
    body: executes ? body : [],
    contains,
    syntax,
    specified: specification.end,
  };
  for (const each of scope.procedures) each.definition = unit;
  return unit;
}

function analyseSubprogram(subprogram: Subprogram): AnalysedUnit {
  return finishUnit(subprogram.syntax, subprogram.specify());
}

export function analyseUnit(syntax: UnitSyntax, file: Names): AnalysedUnit {
  if (isSubprogram(syntax)) return analyseSubprogram(newSubprogram(syntax, "external", false, file));
  return finishUnit(syntax, specifyUnit(syntax, file));
}
