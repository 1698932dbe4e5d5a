/** Parses joined source into a flat list of statements. A statement that does not parse costs only its own line. */
import type { FrontEndContext } from "../../openacc/front-end.ts";
import type { OpenMpDirective } from "../../openmp/parse.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { decode, spanText, type Span } from "../../source/text.ts";
import type { Parser } from "../../syntax/parser.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import { refuseCudaFortran } from "../cuda.ts";
import type { FortranSource } from "../source/index.ts";
import { findHints } from "./hints.ts";

export interface Line {
  /** The node's kind; `error` if it did not parse, and `continue` for a label alone. */
  readonly kind: string;
  readonly node: SyntaxNode;
  readonly label?: number;
  /** The construct name before it. */
  readonly name?: string;
  readonly openmp?: OpenMpDirective;
}

/** Selects the grammar's entry point for one expression. */
const OPERAND = "\x06";
/** How many bytes are parsed at a time, so that the parser's own tree stays small. */
const CHUNK = 1 << 15;

/** Dialects in which a statement that does not parse may be valid. */
const CUDA_STATEMENT = /^[^'"=]*attributes *\(|<<<.*>>>/;
const DEC_STATEMENT = /^(structure *\/|record *\/|(end *)?(union|map)$|end *structure$)/;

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
    const [fault] = root.faults();
    if (!fault) return collect(root);
    if (text.indexOf("\n", start) === end - 1) return report(root, fault, { source, start, end: end - 1 });
    // Recovery may reach across lines, so each is parsed again on its own.
    nextHint = firstHint;
    for (let next = start; next < end;) parse(next, (next = text.indexOf("\n", next) + 1));
  }

  function collect(root: SyntaxNode): void {
    let label: number | undefined;
    let name: string | undefined;
    for (const node of root.children) {
      if (node.kind === "label" && text[node.end] !== "\n") label = Number(node.text);
      else if (node.kind === "label") lines.push({ kind: "continue", node, label: Number(node.text) });
      else if (node.kind === "construct_name") name = node.first!.text;
      else {
        lines.push({ kind: node.kind, node, label, name });
        label = name = undefined;
      }
    }
  }

  function report(root: SyntaxNode, fault: SyntaxNode, line: Span): void {
    const statement = { ...line, start: line.start + 1 };
    if (CUDA_STATEMENT.test(spanText(statement))) refuseCudaFortran(statement, "this statement", context);
    else if (DEC_STATEMENT.test(spanText(statement))) diagnostics.unsupported(statement, "a DEC structure");
    else if (!gaps.includes(-1)) diagnostics.error("syntax", ...describeFault(fault, statement, "statement"));
    const label = /^ (\d+)/.exec(text.slice(line.start, line.start + 7))?.[1];
    lines.push({ kind: "error", node: root, label: label === undefined ? undefined : Number(label) });
  }

  for (let start = 0; start < text.length;) {
    parse(start, (start = text.indexOf("\n", Math.min(start + CHUNK, text.length - 1)) + 1));
  }
  return lines;
}

function describeFault(fault: SyntaxNode, whole: Span, what: string): [Span, string] {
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

/** Parses an operand of a directive. Undefined after an error. */
export function parseExpression(span: Span, parser: Parser, diagnostics: Diagnostics): SyntaxNode | undefined {
  const root = parser.parse(span, { prefix: OPERAND });
  const [fault] = root.faults();
  if (fault) diagnostics.error("syntax", ...describeFault(fault, span, "expression"));
  return fault ? undefined : root.first;
}
