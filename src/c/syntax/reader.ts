/** Parses a unit, and pieces of it again once scope has shown that the parser chose the wrong reading. */
import type { Span } from "../../source/text.ts";
import type { Parser } from "../../syntax/parser.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import { angleHints, nestsAngles } from "./angles.ts";
import type { Hint } from "./hints.ts";

/** The control bytes that select a grammar's entry point. */
const ENTRIES = { expression: "\x10", statement: "\x11", type: "\x12", declaration: "\x13", members: "\x14" };

export type Entry = keyof typeof ENTRIES;

/**
 * Each open `<` doubles the readings that are alive, and the parser may drop the right one. Hints from the text alone
 * then tell it. They are guesses, so the reading with fewer faults is taken.
 */
export function parseTree(parser: Parser, span: Span, prefix: string, hints: readonly Hint[]): SyntaxNode {
  const parse = (angles: readonly Hint[]): SyntaxNode =>
    parser.parse(span, { prefix, hints: angles.length > 0 ? [...angles, ...hints] : hints });
  const early = nestsAngles(span) ? angleHints(span) : [];
  const root = parse(early);
  const faults = root.faults().length;
  const late = faults > 0 && early.length === 0 ? angleHints(span) : [];
  const second = faults > 0 && early.length + late.length > 0 && parse(late);
  return second && second.faults().length < faults ? second : root;
}

/** The tree of a span as one thing, or undefined if it is not one. */
export function parseAs(parser: Parser, span: Span, entry: Entry, hints: readonly Hint[] = []): SyntaxNode | undefined {
  const root = parseTree(parser, span, ENTRIES[entry], hints);
  return root.faults().length === 0 ? root.first : undefined;
}

export function declaratorsOf(declaration: SyntaxNode): SyntaxNode[] {
  return declaration.children.filter(({ kind }) => kind === "init_declarator");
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
