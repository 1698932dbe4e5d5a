/** Groups statements into program units, interface blocks and type definitions. */
import { InputError, type Diagnostics } from "../../source/diagnostic.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import type { Line } from "./lines.ts";

/** A statement, or the first statement of an interface block, type definition or enumeration with what it holds. */
export interface Item extends Line {
  /** Without the `end` statement. */
  readonly members?: readonly Member[];
}

export interface UnitSyntax {
  readonly kind: "unit";
  /** Absent for a main program with no `program` statement. */
  readonly heading?: Line;
  readonly items: readonly Item[];
  /** Subprograms, and any directives between them. */
  readonly contains: readonly Member[];
  /** Its `end` statement, or else its last. */
  readonly end: Line;
}

export type Member = UnitSyntax | Line;

export const MAX_NESTING = 250;

const HEADINGS = new Set(["program", "module", "submodule", "block_data", "subprogram"]);
const UNIT_ENDS = new Set(["", "program", "module", "submodule", "blockdata", "function", "subroutine", "procedure"]);
const BLOCK_ENDS: Readonly<Record<string, string>> = { interface: "interface", derived_type: "type", enum: "enum" };

export const isUnit = (member: Member): member is UnitSyntax => member.kind === "unit";

/** A statement's keyword, without blanks. */
export function keywordOf(node: SyntaxNode): string {
  return node.field("keyword")?.text.replaceAll(" ", "") ?? "";
}

/** The name in a unit's first statement. */
export function unitName({ heading }: UnitSyntax): string {
  return (heading?.node.field("entity") ?? heading?.node)?.field("name")?.text ?? "";
}

export function groupUnits(lines: readonly Line[], diagnostics: Diagnostics): Member[] {
  let at = 0;
  let depth = 0;
  const members: Member[] = [];
  while (at < lines.length) members.push(standsAlone(lines[at]) ? lines[at++] : unit());
  return members;

  function standsAlone({ kind }: Line): boolean {
    return kind === "directive" && !startsMainProgram();
  }

  function startsMainProgram(): boolean {
    let next = at;
    while (lines[next]?.kind === "directive") next++;
    return next < lines.length && !HEADINGS.has(lines[next].kind);
  }

  function endsUnit({ kind, node }: Line, openBlocks = 0): boolean {
    // `end block data_copy` ends a `block` construct.
    return kind === "end" && UNIT_ENDS.has(keywordOf(node)) && !(openBlocks > 0 && keywordOf(node) === "blockdata");
  }

  /** A first statement that does not parse still starts a subprogram. */
  function startsSubprogram({ kind, node }: Line): boolean {
    return kind === "subprogram" || (kind === "error" && /(subroutine|function) *[a-z]/.test(node.text));
  }

  function unit(): UnitSyntax {
    const first = lines[at];
    if (++depth > MAX_NESTING)
      throw new InputError("limit", first.node, `program units nest more than ${MAX_NESTING} deep`);
    const headed = HEADINGS.has(first.kind) || first.kind === "module_procedure" || startsSubprogram(first);
    const heading = headed ? lines[at++] : undefined;
    const items: Item[] = [];
    const contains: Member[] = [];
    for (let blocks = 0; at < lines.length;) {
      const line = lines[at];
      if (line.kind === "contains" || HEADINGS.has(line.kind) || endsUnit(line, blocks)) break;
      if (line.kind === "block") blocks++;
      at++;
      items.push(line.kind in BLOCK_ENDS ? { ...line, members: block(line) } : line);
    }
    if (lines[at]?.kind === "contains") {
      for (at++; at < lines.length && !endsUnit(lines[at]);) {
        const line = lines[at];
        if (startsSubprogram(line) || line.kind === "module_procedure") contains.push(unit());
        else if (HEADINGS.has(line.kind)) break;
        else if (lines[at++].kind === "directive") contains.push(line);
        else if (line.kind !== "error")
          diagnostics.error("syntax", line.node, "only subprograms may follow 'contains'");
      }
    }
    depth--;
    const ended = at < lines.length && endsUnit(lines[at]);
    const syntax: UnitSyntax = { kind: "unit", heading, items, contains, end: lines[ended ? at++ : at - 1] };
    if (ended) checkEnd(syntax);
    else diagnostics.error("syntax", first.node, `this ${unitKeyword(heading)} has no 'end' statement`);
    return syntax;
  }

  function checkEnd(syntax: UnitSyntax): void {
    const { heading, end } = syntax;
    if (heading?.kind === "error") return;
    const [keyword, name] = [unitKeyword(heading), unitName(syntax)];
    const written = keywordOf(end.node) + (end.node.field("name")?.text ?? "");
    const expected = keyword.replace(" ", "");
    if (written !== "" && written !== expected && written !== expected + name) {
      diagnostics.error("syntax", end.node, `expected 'end ${`${keyword} ${name}`.trim()}'`);
    }
  }

  function block(opening: Line): Member[] {
    const keyword = BLOCK_ENDS[opening.kind];
    const inside: Member[] = [];
    while (at < lines.length && lines[at].kind !== "end") {
      if (keyword === "interface" && startsSubprogram(lines[at])) inside.push(unit());
      else inside.push(lines[at++]);
    }
    if (at < lines.length && keywordOf(lines[at].node) === keyword) at++;
    else diagnostics.error("syntax", opening.node, `this has no 'end ${keyword}' statement`);
    return inside;
  }
}

function unitKeyword(heading: Line | undefined): string {
  if (heading?.kind === "subprogram") return keywordOf(heading.node);
  if (heading?.kind === "module_procedure" || heading?.kind === "error") return "procedure";
  return heading?.kind.replace("_", " ") ?? "program";
}
