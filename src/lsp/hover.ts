/**
 * Answers hover requests. A routine shows what it resolves to on each device. A directive shows its meaning, and what
 * the compiler decided there.
 */
import { resolve } from "node:path";
import type { Hover, Position } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { CallGraph } from "../check/call-graph.ts";
import { describeResolution, resolveRoutine, routinesOf, type ProgramRoutine } from "../check/routines.ts";
import type { ProcedureSummary } from "../check/summary.ts";
import type { Input } from "../driver/inputs.ts";
import { remarksJob } from "../driver/remarks.ts";
import { devices, type Device } from "../openacc/devices.ts";
import { directives, formOf } from "../openacc/directives.ts";
import { parseDirectiveName } from "../openacc/parse.ts";
import { Scanner, type DirectiveSyntax } from "../openacc/scanner.ts";
import type { Site } from "../source/resolved.ts";
import { isKeyOf } from "../source/tables.ts";
import { SourceFile } from "../source/text.ts";
import { directiveAt, lineOf, type DirectiveText } from "./directive-text.ts";
import type { Markup } from "./markup.ts";
import type { Project } from "./project.ts";

export interface HoverRequest {
  readonly path: string;
  readonly document: TextDocument;
  readonly position: Position;
  readonly input: Input;
  readonly syntax: DirectiveSyntax;
  /** The device whose remarks are shown. */
  readonly device: Device;
  readonly markup: Markup;
}

function wordAround(line: string, column: number): string {
  const start = line.slice(0, column).search(/[\w$]*$/);
  return line.slice(start).split(/[^\w$]/, 1)[0];
}

export async function hoverAt(request: HoverRequest, project: Project): Promise<Hover | null> {
  const { document, position, input, syntax, markup } = request;
  const line = lineOf(document, position.line);
  const written = wordAround(line, position.character);
  const word = syntax.ignoresCase ? written.toLowerCase() : written;
  const directive = directiveAt(document, { line: position.line, character: line.length }, input.options);
  const parts = [
    ...routinesAt(request, word, directive, project).map((routine) => describeRoutine(routine, markup)),
    ...(directive ? await describeDirective(request, word, directive, project) : []),
  ];
  return parts.length === 0 ? null : { contents: { kind: markup.kind, value: parts.join("\n\n") } };
}

/** Returns the routines that `word` names, or else the one whose directive is at the position. */
function routinesAt(
  { path, position, input }: HoverRequest,
  word: string,
  directive: DirectiveText | undefined,
  project: Project,
): ProgramRoutine[] {
  const graph = new CallGraph(project.checked.flatMap(({ value }) => value ?? []));
  const unit = graph.units.find((each) => each.path === input.path);
  if (!unit) return [];
  const isAt = (site: Site, line: number): boolean => site.line === line + 1 && resolve(site.path) === path;
  const named = unit.procedures.filter(({ name }) => name === word || name.endsWith(`::${word}`));
  // Fortran may call a procedure by a local name, so calls on this line are matched too.
  const calls = unit.procedures.flatMap((caller) => caller.calls).filter(({ site }) => isAt(site, position.line));
  const startsWithWord = ({ lineText, column }: Site): boolean =>
    /^(?:call\s+)?(\w+)/i.exec(lineText.slice(column - 1))?.[1].toLowerCase() === word;
  const called = calls.filter(({ site }) => startsWithWord(site)).map(({ callee }) => unit.procedures[callee]);
  const applied = unit.procedures.filter(({ routines }) =>
    routines.some(({ site, form }) => directive && form !== "implicit" && isAt(site, directive.firstLine)),
  );
  const meant: ProcedureSummary[] = [called, named, applied].find(({ length }) => length > 0) ?? [];
  const views = new Set([
    ...meant,
    ...meant.flatMap((each) => graph.definitionsOf(unit, each).map(({ item }) => item)),
  ]);
  return views.size === 0 ? [] : routinesOf(graph).filter((routine) => routine.views.some((view) => views.has(view)));
}

function describeRoutine(routine: ProgramRoutine, { code, prose, table }: Markup): string {
  const resolutions = devices.map((device) => resolveRoutine(routine, device));
  const [{ implicit, nohost, file, line }] = resolutions;
  const kind = `${implicit ? "an implicit" : "an explicit"}${nohost ? prose(" `nohost`") : ""} routine`;
  const rows = resolutions.map((resolution, index) => [devices[index], code(describeResolution(resolution))] as const);
  return `${code(routine.name)} is ${kind}, from ${code(`${file}:${line}`)}.\n\n${table(["Device", "Resolves to"], rows)}`;
}

async function describeDirective(
  request: HoverRequest,
  word: string,
  { typed, firstLine }: DirectiveText,
  project: Project,
): Promise<string[]> {
  const { path, input, syntax, device, position } = request;
  const { code, prose } = request.markup;
  const name = parseDirectiveName(
    new Scanner({ source: new SourceFile("", typed), start: 0, end: typed.length }, syntax),
  );
  if (!name) return [];
  const { clauses, summary, section, appliesTo } = directives[name];
  const clause = isKeyOf(clauses, word) ? word : undefined;
  const meaning = prose(
    clause ? `\`${clause}\`: ${formOf(name, clause).summary}` : `\`${name}\` (OpenACC ${section}): ${summary}`,
  );
  if (appliesTo === "procedure") return [meaning];

  const { diagnostics } = await project.run(input, remarksJob, { device, policy: project.options });
  const here = diagnostics.filter(
    ({ severity, site }) =>
      severity === "remark" &&
      site &&
      resolve(site.path) === path &&
      site.line > firstLine &&
      site.line <= position.line + 1,
  );
  return here.length === 0
    ? [meaning]
    : [meaning, `For ${device}:\n\n${here.map(({ message }) => `- ${code(message)}`).join("\n")}`];
}
