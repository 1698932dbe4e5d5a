/** Analyses program units. */
import { INCLUDED_FROM, type Span } from "../../source/text.ts";
import type { Procedure, ProgramUnit } from "../model/index.ts";
import { unitName, type UnitSyntax } from "../syntax/units.ts";
import { UNTYPED } from "./declarations/entities.ts";
import { Execution } from "./statements/execution.ts";
import { newSubprogram, type Subprogram } from "./declarations/procedures.ts";
import { Names } from "./scope.ts";
import { Specification } from "./declarations/specification.ts";
import { initializeStorage } from "./declarations/storage.ts";

/** A unit with what it was made from, which its module file is written from. */
export interface AnalysedUnit extends ProgramUnit {
  readonly syntax: UnitSyntax;
  readonly scope: Names;
  /** How many of the syntax's items are in the specification part. */
  readonly specified: number;
  readonly contains: AnalysedUnit[];
}

const KINDS: Readonly<Record<string, ProgramUnit["kind"] | undefined>> = {
  program: "program",
  module: "module",
  submodule: "submodule",
  block_data: "block-data",
};
const PREAMBLE = new Set(["use", "import", "implicit", "implicit_none"]);

export function kindOfUnit({ heading }: UnitSyntax): ProgramUnit["kind"] {
  return heading ? (KINDS[heading.kind] ?? "subprogram") : "program";
}

/** The name of the module file of a module or submodule, without `.mod`. */
export function moduleKey(syntax: UnitSyntax): string {
  const ancestor = syntax.heading?.node.field("ancestor");
  return ancestor ? `${ancestor.text}-${unitName(syntax)}` : unitName(syntax);
}

/** Reads the specification part of a unit that is not a subprogram. */
export function specifyUnit(syntax: UnitSyntax, file: Names): Specification {
  const kind = kindOfUnit(syntax);
  const [ancestor, parent] = ["ancestor", "parent"].map((field) => syntax.heading?.node.field(field));
  const host = ancestor
    ? file.analysis.loadModule(parent ? `${ancestor.text}-${parent.text}` : ancestor.text, undefined, ancestor, file)
    : file;
  const scope = new Names(kind, unitName(syntax), host ?? file, file.analysis, file.diagnostics);
  Object.assign(scope, {
    incomplete: !host || file.incomplete,
    lazy: file.lazy,
    gaps: file.gaps,
    defaults: file.defaults,
  });
  const specification = new Specification(scope);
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

/** For a subprogram whose first statement is in error. */
function standIn({ heading }: UnitSyntax, scope: Names): Procedure {
  const span = heading!.node;
  const name = /(?:subroutine|function|procedure) *([\w$]+)/.exec(span.text)?.[1] ?? "";
  const host = scope.parent!;
  const linkage = host.kind === "file" ? "external" : host.kind.endsWith("module") ? "module" : "internal";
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
  if (kind === "subprogram" && scope.procedures.length === 0) scope.procedures.push(standIn(syntax, scope));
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
  if (kindOfUnit(syntax) === "subprogram") return analyseSubprogram(newSubprogram(syntax, "external", false, file));
  return finishUnit(syntax, specifyUnit(syntax, file));
}
