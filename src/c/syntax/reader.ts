/** Parses a unit, and pieces of it again once scope has shown that the parser chose the wrong reading. */
import type { Span } from "../../source/text.ts";
import type { Parser } from "../../syntax/parser.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";

/** The control bytes that select a grammar's entry point. */
const ENTRIES = { expression: "\x10", statement: "\x11", type: "\x12", declaration: "\x13", members: "\x14" };

/**
 * The control bytes that stand for a name's first byte (in C++, for the `(` before it), for a `<`, or for the braces
 * of a body that is not yet needed.
 */
export const HINTS = { type: 1, value: 2, less: 3, arguments: 4, skipFrom: 5, skipTo: 6 };

export type Entry = keyof typeof ENTRIES;
export type Hint = readonly [offset: number, byte: number];

const ANGLE_TOKEN = /\b(?:template|operator|\w+_cast)\s*<|<[<=]|->|[<>;{}]/g;

/** Hints for the `<`s of template arguments that nest three deep or more, going by their brackets alone. */
function nestedAngles({ source, start, end }: Span): Hint[] {
  const hints: Hint[] = [];
  let [group, depth, deepest]: [Hint[], number, number] = [[], 0, 0];
  for (const { 0: token, index } of source.text.slice(start, end).matchAll(ANGLE_TOKEN)) {
    if (token === "<") group.push([start + index, HINTS.arguments]);
    if (token.endsWith("<") && token !== "<<") deepest = Math.max(deepest, ++depth);
    else if (token === ">" && --depth === 0 && deepest >= 3) hints.push(...group);
    if (depth <= 0 || ";{}".includes(token)) [group, depth, deepest] = [[], 0, 0];
  }
  return hints;
}

/** Each open `<` doubles the readings that are alive, and the parser may drop the right one. Hints then tell it. */
export function parseTree(parser: Parser, span: Span, prefix: string, hints: readonly Hint[]): SyntaxNode {
  const root = parser.parse(span, { prefix, hints });
  const faults = root.faults().length;
  const angles = faults > 0 ? nestedAngles(span) : [];
  const second = angles.length > 0 && parser.parse(span, { prefix, hints: [...angles, ...hints] });
  return second && second.faults().length < faults ? second : root;
}

/** The tree of a span as one thing, or undefined if it is not one. */
export function parseAs(parser: Parser, span: Span, entry: Entry, hints: readonly Hint[] = []): SyntaxNode | undefined {
  const root = parseTree(parser, span, ENTRIES[entry], hints);
  return root.faults().length === 0 ? root.first : undefined;
}

/** The name that a declarator declares, if it has one. */
export function declaredName(declarator: SyntaxNode | undefined): SyntaxNode | undefined {
  while (declarator?.kind.endsWith("_declarator")) declarator = declarator.field("declarator");
  return declarator;
}

export function withoutParentheses(node: SyntaxNode): SyntaxNode {
  while (node.kind === "parenthesized_expression") node = node.first!;
  return node;
}

/** The part of a declarator that is nearest its name, and so says what is declared. */
export function innermostDeclarator(outermost: SyntaxNode | undefined): SyntaxNode | undefined {
  let found: SyntaxNode | undefined;
  for (let node = outermost; node?.kind.endsWith("_declarator"); node = node.field("declarator")) {
    if (node.kind !== "parenthesized_declarator") found = node;
  }
  return found;
}

export function declaresPack(declarator: SyntaxNode | undefined): boolean {
  return innermostDeclarator(declarator)?.kind === "pack_declarator";
}
