/**
 * Writes module files in Flang's form, which is Fortran text: a module's own declarations, and of each of its
 * subprograms what its interface needs.
 */
import type { ModuleFile } from "../../openacc/front-end.ts";
import { known } from "../../source/invariant.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import type { Names } from "../semantics/scope.ts";
import { moduleKey, type AnalysedUnit } from "../semantics/units.ts";
import type { Line, LineOf } from "../syntax/lines.ts";
import type * as ast from "../syntax/nodes.ts";
import { BLOCK_ENDS, isUnit, keywordOf, unitName, type Item, type Member } from "../syntax/units.ts";
import { statedChecksum, usageMark, withHeader } from "./checksum.ts";

/** The comments that may follow a module. They say that it has names that its file lacks, or other default kinds. */
export const MARKS = {
  incomplete: "\n!incomplete",
  real8: "\n!default-real-8",
  integer8: "\n!default-integer-8",
};

const LEFT_OUT = new Set<Line["kind"]>(["data", "format", "error", "assignment", "entry"]);
const WORDS: ReadonlySet<string> = new Set<ast.AnyNode["kind"]>(["name", "keyword", "prefix", "generic_spec", "only"]);

function descendants(root: SyntaxNode): SyntaxNode[] {
  const all = [root];
  for (const node of all) for (const child of node.children) all.push(child);
  return all;
}

/** A node's text, with the blanks that fixed form may lack. */
function spaced(root: SyntaxNode, end = root.end): string {
  const { text } = root.source;
  const written = text.slice(root.start, end);
  if (/^[^'"]* /.test(written)) return written;
  const starts = descendants(root).filter(
    ({ kind, start }) => start > root.start && start < end && WORDS.has(kind) && /[\w)]/.test(text[start - 1]),
  );
  const cuts = [root.start, ...starts.map(({ start }) => start).sort((a, b) => a - b), end];
  return cuts
    .slice(1)
    .map((cut, index) => text.slice(cuts[index], cut))
    .join(" ");
}

function linesOf(member: Member | Item): string[] {
  if (isUnit(member)) {
    const { heading, items } = member;
    return heading.kind === "error" ? [] : [spaced(heading.node), ...items.flatMap(linesOf), "end"];
  }
  if (LEFT_OUT.has(member.kind)) return [];
  if (!("members" in member)) return [spaced(member.node)];
  return [spaced(member.node), ...member.members.flatMap(linesOf), `end ${BLOCK_ENDS[member.kind]}`];
}

/** The words in a text. They include each name that it uses, also as the kind of a literal. */
function namesIn(text: string): string[] {
  return text.replace(/\b\d[\d.]*(?:[edq][+-]?\d+)?_|\._|_(?=['"])/g, " ").match(/[a-z_][\w$]*/g) ?? [];
}

function allNames(item: Line | Item): string[] {
  return namesIn("members" in item ? linesOf(item).join(" ") : spaced(item.node));
}

/** A part of a specification that is kept if a name that it declares is needed. It then needs the names that it uses. */
interface Piece {
  readonly declares: readonly string[];
  readonly text: string;
  kept?: boolean;
}

function piecesOf(item: Item): Piece[] {
  const { kind, node } = item;
  if (kind === "error") return [];
  const whole = (declares: readonly string[]): Piece[] => [{ declares, text: linesOf(item).join("\n") }];
  const entities = node.fields("entity");
  if (entities.length > 0 && entities.every((entity) => entity.kind === "entity")) {
    const start = `${spaced(node, entities[0].start).trimEnd()} `;
    return entities.map((entity) => ({ declares: [entity.first.text], text: start + entity.text }));
  }
  if (kind === "parameter") {
    return node.first.children.map(({ first, text }) => ({
      declares: first ? [first.text] : [],
      text: `parameter(${text})`,
    }));
  }
  if (kind === "interface") return whole([...namesIn(spaced(node)), ...item.members.filter(isUnit).map(unitName)]);
  if (kind === "derived_type") return whole([node.field("name").text]);
  const declaresAll = kind === "enum" || kind === "declaration" || keywordOf(node) === "common";
  return declaresAll ? whole(allNames(item)) : [];
}

function useLines(item: LineOf<"use">, needed: ReadonlySet<string>, scope: Names): string[] {
  const { node } = item;
  const supplies = node.field("only")
    ? node.fields("item").some((each) => needed.has((each.first ?? each).text))
    : [...needed].some((name) => !scope.symbols.has(name) && scope.findLocal(name));
  return supplies ? linesOf(item) : [];
}

/**
 * Returns the lines of a subprogram that its interface needs. It starts from the names in the heading, and keeps each
 * declaration of a needed name, which makes the names in that declaration needed too.
 */
function interfaceLines({ syntax, scope, specified, name }: AnalysedUnit): string[] {
  const { heading } = syntax;
  if (heading?.kind !== "subprogram") return [];
  const items = syntax.items.slice(0, specified);
  const entries = syntax.items.filter(({ kind }) => kind === "entry");
  const always = items.filter(
    ({ kind, node }) => kind.startsWith("implicit") || (kind === "directive" && keepsDirective(node.text, name)),
  );
  const pieces = new Map(items.map((item) => [item, piecesOf(item)]));
  const byName = new Map<string, Piece[]>();
  for (const piece of [...pieces.values()].flat())
    for (const each of piece.declares) byName.set(each, [...(byName.get(each) ?? []), piece]);

  const needed = new Set([heading, ...entries, ...always].flatMap(allNames));
  for (const each of needed) {
    for (const piece of byName.get(each) ?? []) {
      if (!piece.kept) for (const used of namesIn(piece.text)) needed.add(used);
      piece.kept = true;
    }
  }
  const lines = items.flatMap((item) => {
    if (item.kind === "use") return useLines(item, needed, scope);
    return always.includes(item)
      ? linesOf(item)
      : (pieces.get(item) ?? []).flatMap((piece) => (piece.kept ? piece.text : []));
  });
  const procedures = scope.calledDummies.map((dummy) => `external ${dummy}`);
  return [spaced(heading.node), ...lines, ...procedures, ...entries.map(({ node }) => spaced(node)), "end"];
}

function keepsDirective(text: string, procedure: string): boolean {
  const routine = /^!\$acc *routine *(?:\( *([\w$]+))?/.exec(text);
  return routine ? (routine[1] ?? procedure) === procedure : !text.startsWith("!$acc");
}

const USE = /^use *(?:, *non_intrinsic *)?(?::: *)?([\w$]+) *(?:,|$)/;
const SUBMODULE = /^submodule *\( *([\w$]+) *(?:: *([\w$]+) *)?\)/;

/** The name of the module file that a line needs, if any. */
function moduleNeededBy(line: string): string | undefined {
  const [, ancestor, parent] = SUBMODULE.exec(line) ?? [];
  return USE.exec(line)?.[1] ?? (parent ? `${ancestor}-${parent}` : ancestor);
}

/**
 * Returns the contents of a module file, as a byte string. `checksums` has those of the modules that it may use, by
 * name.
 */
function moduleText(
  { syntax, scope, specified, contains }: AnalysedUnit,
  checksums: ReadonlyMap<string, string>,
): string {
  const between = syntax.contains.filter((member) => !isUnit(member));
  const declarations = [...syntax.items.slice(0, specified), ...between].flatMap(linesOf);
  const subprograms = contains.flatMap(interfaceLines);
  const lines = [
    spaced(known(syntax.heading, "the first statement of a module").node),
    ...declarations,
    ...(subprograms.length > 0 ? ["contains", ...subprograms] : []),
    "end",
  ];
  const { real, integer } = scope.defaults;
  const marks = [
    scope.incomplete && MARKS.incomplete,
    real.kind === 8 && MARKS.real8,
    integer.kind === 8 && MARKS.integer8,
  ];
  for (const name of new Set(lines.flatMap((text) => text.split("\n")).flatMap((line) => moduleNeededBy(line) ?? []))) {
    const sum = checksums.get(name);
    if (sum !== undefined) marks.push(usageMark(name, sum));
  }
  const escape = (byte: string): string => (byte === "\\" ? "\\\\" : `\\${byte.charCodeAt(0).toString(8)}`);
  const text = lines.join("\n").replace(/[\\\x80-\xff]/g, escape) + marks.filter(Boolean).join("") + "\n";
  return withHeader(text);
}

/** Each of `modules` comes after those that it uses. `loaded` has the checksums of the module files that were read. */
export function moduleFiles(modules: readonly AnalysedUnit[], loaded: ReadonlyMap<string, string>): ModuleFile[] {
  const checksums = new Map(loaded);
  return modules.map((unit) => {
    const name = moduleKey(unit.syntax);
    const text = moduleText(unit, checksums);
    checksums.set(name, statedChecksum(text) ?? "");
    return { name: `${name}.mod`, text };
  });
}
