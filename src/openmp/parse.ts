/** Reads an OpenMP directive, for either language. What a name or an expression in it means is the front end's affair. */
import type { ReductionOperator } from "../dialects/acc/attributes.ts";
import { Scanner, type DirectiveSyntax } from "../openacc/scanner.ts";
import { InputError, type Diagnostics } from "../source/diagnostic.ts";
import { decode, spanText, type Span } from "../source/text.ts";
import { refusalOf } from "../source/treatment.ts";
import { clauses, directives, followers, type ClauseEffect, type Form } from "./tables.ts";

/** A variable, a section or a common block that a clause names. */
export interface Listed {
  readonly span: Span;
  readonly sharing: "private" | "firstprivate" | "reduction" | "shared" | "original";
  readonly operator?: ReductionOperator;
}

/** An OpenMP directive that has an effect. */
export interface OpenMpDirective {
  readonly span: Span;
  /** Its name, or those that it combines. */
  readonly names: readonly string[];
  readonly form: Form;
  readonly listed: Listed[];
  /** What `default` says. */
  otherwise?: string;
  /** What each `defaultmap` says: how, and of which category. */
  readonly defaultMaps: (readonly [behaviour: string, category: string])[];
  /** The arguments of `collapse` and `ordered`. */
  readonly depths: Span[];
  /** Set if it asks for a number of tasks. */
  tasks?: Span;
}

/** Reads the longest of some names that stands next. */
function readName(scanner: Scanner, names: Iterable<string>, blanksInside: boolean): string | undefined {
  const { blanksOptional } = scanner.syntax;
  const candidates = [...names].filter((name) => scanner.next === (blanksOptional && name === "for" ? "d" : name[0]));
  return candidates
    .sort((a, b) => b.length - a.length)
    .find((name) => {
      const spelled = blanksOptional && name === "for" ? "do" : name;
      const pattern = blanksInside ? spelled.replaceAll("_", "[ _]*") : spelled;
      return scanner.match(new RegExp(blanksOptional ? pattern : `${pattern}\\b`, "y")) !== undefined;
    });
}

function readNames(scanner: Scanner): string[] {
  const names: string[] = [];
  let name = readName(scanner, directives.keys(), true);
  while (name !== undefined) {
    names.push(name);
    name = readName(scanner, followers[name] ?? [], true);
  }
  return names;
}

/** What is in a clause's parentheses: the groups between colons, each split at its commas. */
function readGroups(scanner: Scanner): Span[][] {
  const groups: Span[][] = [];
  if (!scanner.accept("(")) return groups;
  do {
    const group: Span[] = [];
    do group.push(scanner.operand() ?? scanner.fail("expected an argument"));
    while (scanner.accept(","));
    groups.push(group);
  } while (scanner.accept(":"));
  if (!scanner.accept(")")) scanner.fail("expected ')'");
  return groups;
}

function addReduction(directive: OpenMpDirective, groups: Span[][], scanner: Scanner, start: number): void {
  if (groups.length !== 2) scanner.fail("expected 'reduction(operator: variables)'", start);
  const [head, list] = groups;
  const words = head.map(spanText);
  const spelled = words[words.length - 1];
  const { reductionOperators } = scanner.syntax;
  if (words.includes("inscan")) scanner.fail("a reduction for 'scan' is not supported", start, "unsupported");
  if (!Object.hasOwn(reductionOperators, spelled))
    scanner.fail(`the program's own reduction '${decode(spelled)}' is not supported`, start, "unsupported");
  for (const span of list) directive.listed.push({ span, sharing: "reduction", operator: reductionOperators[spelled] });
}

/** The step of `linear` follows its list, and a modifier may wrap the list. Other clauses' modifiers come first. */
function listIn(clause: string, groups: Span[][], syntax: DirectiveSyntax): Span[] {
  if (clause !== "linear") return groups.at(-1) ?? [];
  return (groups[0] ?? []).flatMap((span) => {
    const inner = new Scanner(span, syntax);
    return inner.match(/(?:val|ref|uval) *(?=\()/y) ? readGroups(inner).flat() : span;
  });
}

function readClause(directive: OpenMpDirective, scanner: Scanner): void {
  const start = scanner.at;
  const name = readName(scanner, clauses.keys(), false);
  const treatment = name === undefined ? undefined : clauses.get(name);
  if (name === undefined || !treatment || "refused" in treatment) {
    const what = `the OpenMP clause '${name ?? scanner.word() ?? scanner.next}'`;
    scanner.fail(refusalOf(what, treatment && "refused" in treatment ? treatment : undefined), start, "unsupported");
  }
  if ("harmless" in treatment) {
    if (scanner.next === "(" && !scanner.skipItem()) scanner.fail("expected ')'", start);
    return;
  }
  const groups = readGroups(scanner);
  const [first, second] = groups.map((group) => spanText(group[0]));
  const effect: ClauseEffect = treatment.effect;
  if (effect === "reduction") addReduction(directive, groups, scanner, start);
  else if (effect === "default") directive.otherwise = first;
  else if (effect === "defaultmap") directive.defaultMaps.push([first, second ?? "all"]);
  else if (effect === "depth") directive.depths.push(...groups.flat());
  else if (effect === "tasks") directive.tasks = scanner.spanFrom(start);
  else for (const span of listIn(name, groups, scanner.syntax)) directive.listed.push({ span, sharing: effect });
}

/** The lists of `threadprivate` and `declare target`. */
function readDeclared(directive: OpenMpDirective, scanner: Scanner): void {
  while (!scanner.done) {
    const clause = scanner.word();
    if (clause === undefined && scanner.next !== "(") scanner.fail("expected a list of variables");
    const list = readGroups(scanner).at(-1) ?? [];
    if (clause !== "device_type") for (const span of list) directive.listed.push({ span, sharing: "original" });
    scanner.accept(",");
  }
}

function read(span: Span, scanner: Scanner, mode: "all" | "simd"): OpenMpDirective | undefined {
  const written = readNames(scanner);
  const names = mode === "simd" ? written.filter((name) => name === "simd") : written;
  if (mode === "simd" && names.length === 0 && written[0] !== "scan") return undefined;
  const treatment = directives.get(written[written.length - 1]);
  if (!treatment || "refused" in treatment) {
    const what = `the OpenMP directive '${written[0]?.replaceAll("_", " ") ?? scanner.word() ?? ""}'`;
    scanner.fail(refusalOf(what, treatment), span.start, "unsupported");
  }
  if ("harmless" in treatment) return undefined;
  const directive: OpenMpDirective = { span, names, form: treatment.effect, listed: [], defaultMaps: [], depths: [] };
  if (directive.form === "declaration") readDeclared(directive, scanner);
  while (!scanner.done) {
    readClause(directive, scanner);
    scanner.accept(",");
  }
  if (directive.tasks && directive.listed.some(({ sharing }) => sharing === "firstprivate"))
    scanner.fail("a number of tasks with 'firstprivate' is not supported", directive.tasks.start, "unsupported");
  return directive;
}

/** Parses the text after a sentinel. It returns undefined if the directive has no effect, or after an error. */
export function parseOpenMp(
  span: Span,
  syntax: DirectiveSyntax,
  mode: "all" | "simd",
  diagnostics: Diagnostics,
): OpenMpDirective | undefined {
  const scanner = new Scanner(span, syntax);
  if (scanner.match(/end/y)) return undefined;
  try {
    return read({ ...span, start: scanner.at }, scanner, mode);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    diagnostics.report(error.diagnostic);
    return undefined;
  }
}

/** Returns the names of the construct that an `end` directive ends, separated by blanks. */
export function endedBy(span: Span, syntax: DirectiveSyntax): string | undefined {
  const scanner = new Scanner(span, syntax);
  return scanner.match(/end/y) && readNames(scanner).join(" ");
}
