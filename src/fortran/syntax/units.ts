/** Groups statements into program units, interface blocks and type definitions. */
import { InputError, type Diagnostics } from "../../source/diagnostic.ts";
import type { Line, LineOf } from "./lines.ts";
import type * as ast from "./nodes.ts";

/** The first statement of an interface block, with what the block holds. The `end` statement is left out. */
export type InterfaceBlock = LineOf<"interface"> & { readonly members: readonly Member[] };

export type TypeDefinition = LineOf<"derived_type"> & { readonly members: readonly Line[] };

export type Enumeration = LineOf<"enum"> & { readonly members: readonly Line[] };

/** A statement or a block of declarations, directly in a program unit. */
export type Item = Exclude<Line, { kind: keyof typeof BLOCK_ENDS }> | InterfaceBlock | TypeDefinition | Enumeration;

/** A first statement that does not parse may still start a subprogram. */
export type SubprogramHeading = LineOf<"subprogram" | "module_procedure" | "error">;

export type Heading = LineOf<"program" | "module" | "submodule" | "block_data"> | SubprogramHeading;

export interface UnitSyntax<First extends Heading | undefined = Heading | undefined> {
  readonly kind: "unit";
  /** A main program with no `program` statement has no heading. */
  readonly heading: First;
  readonly items: readonly Item[];
  /** The subprograms after `contains`, and any directives between them. */
  readonly contains: readonly (SubprogramSyntax | LineOf<"directive">)[];
  /** Its `end` statement, or else its last. */
  readonly end: Line;
}

export type SubprogramSyntax = UnitSyntax<SubprogramHeading>;

/** What an interface block holds. */
export type Member = SubprogramSyntax | Line;

export const MAX_NESTING = 250;

/** What a file holds: program units, and any directives between them. */
export type FileMember = UnitSyntax | LineOf<"directive">;

const HEADINGS = new Set<Line["kind"]>(["program", "module", "submodule", "block_data", "subprogram"]);
const UNIT_ENDS = new Set(["", "program", "module", "submodule", "blockdata", "function", "subroutine", "procedure"]);
/** The keyword after `end`, for each block of declarations. */
export const BLOCK_ENDS = { interface: "interface", derived_type: "type", enum: "enum" } as const;

export function isUnit<Each extends UnitSyntax | Line>(member: Each): member is Extract<Each, { kind: "unit" }> {
  return member.kind === "unit";
}

/** A statement's keyword, without blanks. */
export function keywordOf(node: ast.AnyNode): string {
  return node.field("keyword")?.text.replaceAll(" ", "") ?? "";
}

/** The name in a unit's first statement. */
export function unitName({ heading }: UnitSyntax): string {
  if (heading?.kind === "error") return (heading.node.field("entity") ?? heading.node).field("name")?.text ?? "";
  if (heading?.kind === "module_procedure") return heading.node.field("entity").field("name").text;
  return heading?.node.field("name")?.text ?? "";
}

function endsUnit(line: Line | undefined, openBlocks = 0): boolean {
  if (line?.kind !== "end") return false;
  const keyword = keywordOf(line.node);
  // `end block data_copy` ends a `block` construct.
  return UNIT_ENDS.has(keyword) && !(openBlocks > 0 && keyword === "blockdata");
}

/** Returns the line if it can start a subprogram. */
function subprogramHeading(line: Line): SubprogramHeading | undefined {
  if (line.kind === "error") return /(subroutine|function) *[a-z]/.test(line.node.text) ? line : undefined;
  return line.kind === "subprogram" || line.kind === "module_procedure" ? line : undefined;
}

function unitHeading(line: Line): Heading | undefined {
  switch (line.kind) {
    case "program":
    case "module":
    case "submodule":
    case "block_data":
      return line;
    default:
      return subprogramHeading(line);
  }
}

export function groupUnits(lines: readonly Line[], diagnostics: Diagnostics): FileMember[] {
  let at = 0;
  let depth = 0;
  const members: FileMember[] = [];
  while (at < lines.length) {
    const line = lines[at];
    if (line.kind === "directive" && !startsMainProgram()) {
      members.push(line);
      at++;
    } else {
      members.push(readUnit(unitHeading(line)));
    }
  }
  return members;

  function startsMainProgram(): boolean {
    let next = at;
    while (lines[next]?.kind === "directive") next++;
    return next < lines.length && !HEADINGS.has(lines[next].kind);
  }

  /** Reads the unit that starts at the current line, which is its `heading` if it has one. */
  function readUnit<First extends Heading | undefined>(heading: First): UnitSyntax<First> {
    const first = lines[at];
    if (++depth > MAX_NESTING)
      throw new InputError("limit", first.node, `program units nest more than ${MAX_NESTING} deep`);
    if (heading) at++;
    const items = readItems();
    const contains = lines[at]?.kind === "contains" ? readSubprograms() : [];
    depth--;
    const ended = endsUnit(lines[at]);
    if (ended) at++;
    const syntax: UnitSyntax<First> = { kind: "unit", heading, items, contains, end: lines[at - 1] };
    if (ended) checkEnd(syntax);
    else diagnostics.error("syntax", first.node, `this ${unitKeyword(heading)} has no 'end' statement`);
    return syntax;
  }

  function readItems(): Item[] {
    const items: Item[] = [];
    for (let blocks = 0; at < lines.length;) {
      const line = lines[at];
      if (line.kind === "contains" || HEADINGS.has(line.kind) || endsUnit(line, blocks)) break;
      if (line.kind === "block") blocks++;
      at++;
      if (line.kind === "interface") items.push({ ...line, members: readBlock(line, readInterfaceMember) });
      else if (line.kind === "derived_type" || line.kind === "enum")
        items.push({ ...line, members: readBlock(line, () => lines[at++]) });
      else items.push(line);
    }
    return items;
  }

  function readSubprograms(): UnitSyntax["contains"] {
    const contains: UnitSyntax["contains"][number][] = [];
    for (at++; at < lines.length && !endsUnit(lines[at]);) {
      const line = lines[at];
      const heading = subprogramHeading(line);
      if (heading) {
        contains.push(readUnit(heading));
        continue;
      }
      if (HEADINGS.has(line.kind)) break;
      at++;
      if (line.kind === "directive") contains.push(line);
      else if (line.kind !== "error") diagnostics.error("syntax", line.node, "only subprograms may follow 'contains'");
    }
    return contains;
  }

  function readInterfaceMember(): Member {
    const heading = subprogramHeading(lines[at]);
    return heading && heading.kind !== "module_procedure" ? readUnit(heading) : lines[at++];
  }

  function checkEnd(syntax: UnitSyntax): void {
    const { heading, end } = syntax;
    if (heading?.kind === "error" || end.kind !== "end") return;
    const [keyword, name] = [unitKeyword(heading), unitName(syntax)];
    const written = keywordOf(end.node) + (end.node.field("name")?.text ?? "");
    const expected = keyword.replace(" ", "");
    if (written !== "" && written !== expected && written !== expected + name) {
      diagnostics.error("syntax", end.node, `expected 'end ${`${keyword} ${name}`.trim()}'`);
    }
  }

  function readBlock<Each>(opening: LineOf<keyof typeof BLOCK_ENDS>, readMember: () => Each): Each[] {
    const keyword = BLOCK_ENDS[opening.kind];
    const inside: Each[] = [];
    while (at < lines.length && lines[at].kind !== "end") inside.push(readMember());
    const end = lines.at(at);
    if (end?.kind === "end" && keywordOf(end.node) === keyword) at++;
    else diagnostics.error("syntax", opening.node, `this has no 'end ${keyword}' statement`);
    return inside;
  }
}

function unitKeyword(heading: Heading | undefined): string {
  if (heading?.kind === "subprogram") return keywordOf(heading.node);
  if (heading?.kind === "module_procedure" || heading?.kind === "error") return "procedure";
  return heading?.kind.replace("_", " ") ?? "program";
}
