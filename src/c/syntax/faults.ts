/** Turns the parser's faults into messages, and finds the declarations and statements that they have damaged. */
import type { Diagnostics } from "../../source/diagnostic.ts";
import { nearest } from "../../source/spelling.ts";
import { decode, lastAtOrBefore, type Span } from "../../source/text.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import type { Reader } from "./reader.ts";

/** The nodes whose children are analysed one by one, so that a fault in one does not lose the others. */
const LISTS = new Set(["translation_unit", "compound_statement", "member_list", "declaration_list"]);
const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*|[\w$\x80-\xff]+|->|\+\+|--|&&|\|\||::|[-+*/<>=!&|^]=|\S/g;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };
const SPECIFIERS =
  "char const double extern float inline int long short signed static struct typedef unsigned void volatile".split(" ");
const MOST_REPORTS = 20;
const MOST_TRIALS = 40;
const LONGEST_TRIAL = 4000;

interface Token extends Span {
  readonly text: string;
}

function tokensOf({ source, start, end }: Span): Token[] {
  return [...source.text.slice(start, end).matchAll(TOKEN)].map(({ 0: text, index }) => ({
    source,
    start: start + index,
    end: start + index + text.length,
    text,
  }));
}

const quote = (token: Token): string => (token.text[0] === "#" ? "directive" : `'${decode(token.text)}'`);
const lastByteOf = ({ source, end }: Span): Span => ({ source, start: Math.max(end - 1, 0), end });

type Finding = readonly [Span, string];

function unbalanced(tokens: readonly Token[]): Finding | undefined {
  const open: Token[] = [];
  for (const token of tokens) {
    if (Object.hasOwn(CLOSERS, token.text)) open.push(token);
    else if (")]}".includes(token.text)) {
      const opener = open.pop();
      if (!opener) return [token, `${quote(token)} closes nothing`];
      if (CLOSERS[opener.text] !== token.text)
        return [token, `expected '${CLOSERS[opener.text]}' before ${quote(token)}`];
    }
  }
  const unclosed = open.at(-1);
  return unclosed && [unclosed, `${quote(unclosed)} is never closed`];
}

/**
 * Tries to repair the most common mistakes at each token near a fault, and reports the first repair that makes the
 * item parse.
 */
function repair(reader: Reader, item: Span, fault: Span, topLevel: boolean): Finding | undefined {
  if (item.end - item.start > LONGEST_TRIAL) return undefined;
  const { text } = item.source;
  const parsesWith = (start: number, end: number, replacement: string): boolean => {
    const edited = text.slice(item.start, start) + replacement + text.slice(end, item.end);
    return (topLevel ? [edited] : [`void f(void) {${edited}\n}`, `struct s {${edited}\n};`]).some((whole) => {
      const source = { text: whole, resolve: item.source.resolve };
      return reader.accepts({ source, start: 0, end: whole.length });
    });
  };
  const tokens = tokensOf(item);
  const first = tokens.findLastIndex((token) => token.end <= fault.start);
  const near = tokens.filter((token, at) => at >= first && token.start <= fault.end + 1).slice(0, MOST_TRIALS);
  const endsLine = (token: Token): boolean => /^\s*(\n|$)/.test(text.slice(token.end, token.end + 80));
  const after = (candidates: Token[], added: string, what: string): Finding | undefined => {
    const token = candidates.findLast(({ end }) => parsesWith(end, end, ` ${added} `));
    return token && [lastByteOf(token), `expected ${what} after ${quote(token)}`];
  };
  const extra = (): Finding | undefined => {
    const token = near.findLast(({ start, end }) => parsesWith(start, end, " "));
    return token && [token, `unexpected ${quote(token)}`];
  };
  const operators = near.filter((token) => !/^[\w"')\]};]/.test(token.text));
  return (
    after(near.filter(endsLine), ";", "';'") ??
    after(near, ")", "')'") ??
    after(near, "]", "']'") ??
    after(operators, "0", "an expression") ??
    after(near, ";", "';'") ??
    after(near, ",", "',' or an operator") ??
    extra()
  );
}

/** Recognises the mistakes at an item's start that the parser notices only later. */
function misleadingStart({ source, start, end }: Span): Finding | undefined {
  const [first, second] = tokensOf({ source, start, end: Math.min(end, start + 200) });
  if (first?.text === "else") return [first, "this 'else' follows no 'if'"];
  const mistyped =
    second && /^\w/.test(first.text) && !SPECIFIERS.includes(first.text) && SPECIFIERS.includes(second.text);
  const meant = mistyped && nearest(first.text, SPECIFIERS);
  return meant ? [first, `unexpected ${quote(first)}; did you mean '${meant}'?`] : undefined;
}

function describe(reader: Reader, fault: SyntaxNode, item: Span, topLevel: boolean): Finding {
  const { source } = fault;
  const opening = misleadingStart(item);
  if (opening) return opening;
  if (fault.missing) {
    let end = fault.start;
    while (end > 0 && source.text[end - 1] <= " ") end--;
    const what = /^\w+$/.test(fault.kind) && fault.kind !== "while" ? "a name or an expression" : `'${fault.kind}'`;
    return [lastByteOf({ source, start: end, end }), `expected ${what}`];
  }
  const tokens = tokensOf(fault);
  const stray = tokens.find((token) => /^["'`@\\]$/.test(token.text));
  if (stray) return [stray, /["']/.test(stray.text) ? "this quotation is never closed" : `stray ${quote(stray)}`];
  const unexpected: Finding =
    tokens.length > 0 ? [tokens[0], `unexpected ${quote(tokens[0])}`] : [fault, "syntax error"];
  const rest = { source, start: item.start, end: source.text.length };
  return repair(reader, item, fault, topLevel) ?? unbalanced(tokensOf(topLevel ? rest : item)) ?? unexpected;
}

const WHOLE_ITEM = /_(?:declaration|definition|specification|instantiation|assertion)$|^(?:declaration|pragma)$/;

/** Returns a unit's items. If the parser gave up on the whole file, these are the items before the point where it failed. */
export function itemsOf(root: SyntaxNode): SyntaxNode[] {
  const { children } = root;
  const lost =
    root.kind === "ERROR"
      ? children.findIndex((child) => !WHOLE_ITEM.test(child.kind) || child.faults().length > 0)
      : -1;
  return lost < 0 ? children : children.slice(0, lost);
}

function describeLostWay(root: SyntaxNode): Finding {
  const rest = { source: root.source, start: itemsOf(root).at(-1)?.end ?? root.start, end: root.end };
  const [inner] = root.children.flatMap((child) => child.faults());
  const [token] = tokensOf(inner ?? rest);
  return (
    unbalanced(tokensOf(rest)) ??
    (token
      ? [token, `${inner ? "unexpected" : "cannot read the code that starts with"} ${quote(token)}`]
      : [inner ?? rest, "syntax error"])
  );
}

/** Reports a tree's faults. Returns the start offsets of the items that cannot be analysed. */
export function reportFaults(reader: Reader, root: SyntaxNode, diagnostics: Diagnostics): Set<number> {
  const damaged = new Set<number>();
  const faults = root.faults();
  if (faults.length === 0) return damaged;
  if (root.kind === "ERROR") {
    diagnostics.error("syntax", ...describeLostWay(root));
    return damaged.add(root.end);
  }
  const ends = faults.map((fault) => fault.end);
  const holdsFault = (node: Span): boolean => {
    const at = lastAtOrBefore(ends, node.end);
    return ends[at] <= node.end && faults[at].start >= node.start;
  };

  const reported = new Set<number>();
  const pending: { node: SyntaxNode; item: Span; around: Span; topLevel: boolean }[] = [
    { node: root, item: root, around: root, topLevel: true },
  ];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, item, around, topLevel } = next;
    if (node.kind === "ERROR" || node.missing) {
      // A declaration that lacks only its semicolon still declares its names.
      if (node.kind !== ";" || !("kind" in item && item.kind === "declaration")) damaged.add(item.start);
      if (reported.has(item.start) || reported.size >= MOST_REPORTS) continue;
      reported.add(item.start);
      diagnostics.error("syntax", ...describe(reader, node, around, topLevel));
      continue;
    }
    const { children } = node;
    for (let at = children.length - 1; at >= 0; at--) {
      const child = children[at];
      if (!holdsFault(child)) continue;
      if (!LISTS.has(node.kind)) pending.push({ ...next, node: child });
      else {
        // Text that the parser gave up on is often the start of the item after it.
        const end = child.kind === "ERROR" && children[at + 1] ? children[at + 1].end : child.end;
        const around = { source: child.source, start: child.start, end };
        pending.push({ node: child, item: child, around, topLevel: node.kind === "translation_unit" });
      }
    }
  }
  return damaged;
}
