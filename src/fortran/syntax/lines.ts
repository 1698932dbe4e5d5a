/** Parses joined source into a flat list of statements. A statement that does not parse costs only its own line. */
import type { FrontEndContext } from "../../openacc/front-end.ts";
import type { OpenMpDirective } from "../../openmp/parse.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { decode, spanText, type Span } from "../../source/text.ts";
import type { Parser } from "../../syntax/parser.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import { isWellFormed } from "../../syntax/typed.ts";
import { refuseCudaFortran } from "../cuda.ts";
import type { FortranSource } from "../source/index.ts";
import { findHints } from "./hints.ts";
import type * as ast from "./nodes.ts";

/** The label and the construct name that may precede a statement. */
interface Prefixed {
  readonly label?: number;
  readonly name?: string;
}

/** A label alone on its line counts as a statement. */
type StatementKind = (ast.Statement | ast.Label)["kind"];

type ParsedLine<Kind extends StatementKind = StatementKind> = {
  [Each in Kind]: Prefixed & { readonly kind: Each; readonly node: ast.Nodes[Each] };
}[Kind];

/** A statement that did not parse. Its tree may have any form, so it is untyped. */
interface ErrorLine extends Prefixed {
  readonly kind: "error";
  readonly node: SyntaxNode;
}

interface OpenMpLine<Kind> extends Prefixed {
  readonly kind: Kind;
  readonly node: ast.Directive;
  /** For an `end` directive, this is the directive that it ends. */
  readonly openmp: OpenMpDirective;
}

export type Line =
  ParsedLine | ErrorLine | OpenMpLine<"openmp"> | OpenMpLine<"openmp_declaration"> | OpenMpLine<"openmp_end">;

export type LineOf<Kind extends Line["kind"]> = Extract<Line, { kind: Kind }>;

/** This prefix selects the grammar's entry point for one expression. */
const OPERAND = "\x06";
/** How many bytes are parsed at a time, so that the parser's own tree stays small. */
const CHUNK = 1 << 15;

/** Dialects in which a statement that does not parse may be valid. */
const CUDA_STATEMENT = /^[^'"=]*attributes *\(|<<<.*>>>/;
const DEC_STATEMENT = /^(structure *\/|record *\/|(end *)?(union|map)$|end *structure$)/;

// prettier-ignore
const EXPRESSION_KINDS: ReadonlySet<string> = new Set<ast.Expression["kind"]>([
  "array", "binary", "boz", "coindexed", "integer", "logical", "member", "name", "parenthesized", "real", "reference",
  "string", "unary",
]);

/** The root of a tree holds either statements or one expression, depending on the entry point. */
function isExpression(node: ast.AnyNode): node is ast.Expression {
  return EXPRESSION_KINDS.has(node.kind);
}

function parsedLine<Kind extends StatementKind>(
  kind: Kind,
  node: ast.Nodes[Kind],
  label: number | undefined,
  name: string | undefined,
): ParsedLine<Kind> {
  return { kind, node, label, name };
}

/** If a header is missing, a line that does not parse may use one of its macros, and is no error of its own. */
export function parseLines({ text: source, gaps }: FortranSource, context: FrontEndContext): Line[] {
  const { options, parser, diagnostics } = context;
  const { text } = source;
  const hints = findHints(source, options.fixedForm === true);
  const lines: Line[] = [];
  let nextHint = 0;

  function parse(start: number, end: number): void {
    const firstHint = nextHint;
    while (nextHint < hints.length && hints[nextHint][0] < end) nextHint++;
    const adjust = (bytes: Uint8Array): void => {
      for (const [offset, byte] of hints.slice(firstHint, nextHint)) bytes[offset - start] = byte;
    };
    const root = parser.parse({ source, start, end }, { adjust });
    if (isWellFormed<ast.Source>(root)) return collect(root);
    if (text.indexOf("\n", start) === end - 1) return report(root, { source, start, end: end - 1 });
    // Recovery may reach across lines, so each is parsed again on its own.
    nextHint = firstHint;
    for (let next = start; next < end;) {
      const lineEnd = text.indexOf("\n", next) + 1;
      parse(next, lineEnd);
      next = lineEnd;
    }
  }

  function collect(root: ast.Source): void {
    let label: number | undefined;
    let name: string | undefined;
    for (const node of root.children) {
      if (node.kind === "label" && text[node.end] !== "\n") label = Number(node.text);
      else if (node.kind === "label") lines.push({ kind: "label", node, label: Number(node.text) });
      else if (node.kind === "construct_name") name = node.first.text;
      else if (!isExpression(node)) {
        lines.push(parsedLine(node.kind, node, label, name));
        label = undefined;
        name = undefined;
      }
    }
  }

  function report(root: SyntaxNode, line: Span): void {
    const statement = { ...line, start: line.start + 1 };
    if (CUDA_STATEMENT.test(spanText(statement))) refuseCudaFortran(statement, "this statement", context);
    else if (DEC_STATEMENT.test(spanText(statement))) diagnostics.unsupported(statement, "a DEC structure");
    else if (!gaps.includes(-1)) diagnostics.error("syntax", ...describeFault(root, statement, "statement"));
    const label = /^ (\d+)/.exec(text.slice(line.start, line.start + 7))?.[1];
    lines.push({ kind: "error", node: root, label: label === undefined ? undefined : Number(label) });
  }

  for (let start = 0; start < text.length;) {
    const end = text.indexOf("\n", Math.min(start + CHUNK, text.length - 1)) + 1;
    parse(start, end);
    start = end;
  }
  return lines;
}

/** Returns the place and the message for the first syntax error in a tree. */
function describeFault(root: SyntaxNode, whole: Span, what: string): [Span, string] {
  const [fault] = root.faults();
  const start = Math.min(Math.max(fault.start, whole.start), whole.end);
  const span = { source: whole.source, start, end: Math.min(Math.max(fault.end, start + 1), whole.end) };
  if (fault.missing && /^[!-~]$/.test(fault.kind)) return [span, `expected '${fault.kind}'`];
  if (fault.missing && fault.kind !== "\n") return [span, "expected a name or an expression"];
  const text = whole.source.text.slice(whole.start, whole.end);
  const bare = text.replace(/'[^']*'|"[^"]*"/g, "");
  if (/['"]/.test(bare)) return [whole, "a character constant has no closing quote"];
  if (bare.split("(").length !== bare.split(")").length) return [whole, `the parentheses of this ${what} do not match`];
  if (fault.missing || span.start === span.end) return [span, `this ${what} is incomplete`];
  if (span.end - span.start > 24 || start === whole.start) return [whole, `this is not a Fortran ${what}`];
  return [span, `unexpected '${decode(whole.source.text.slice(span.start, span.end)).trim()}'`];
}

/** Parses an operand of a directive. It returns undefined after reporting an error. */
export function parseExpression(span: Span, parser: Parser, diagnostics: Diagnostics): ast.AnyNode | undefined {
  const root = parser.parse(span, { prefix: OPERAND });
  if (isWellFormed<ast.Source>(root)) return root.first;
  diagnostics.error("syntax", ...describeFault(root, span, "expression"));
  return undefined;
}

export function isOneOf<Kind extends Line["kind"]>(line: Line, kinds: readonly Kind[]): line is LineOf<Kind> {
  return kinds.some((kind) => kind === line.kind);
}

/** Tests the kind of a node that may have syntax errors below it, and so has no type. */
export function hasKind(node: SyntaxNode, kind: ast.AnyNode["kind"]): boolean {
  return node.kind === kind;
}
