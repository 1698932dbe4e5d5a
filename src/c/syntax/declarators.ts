/** Finds the parts of declarations and expressions in their syntax. */
import type { SyntaxNode } from "../../syntax/tree.ts";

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
