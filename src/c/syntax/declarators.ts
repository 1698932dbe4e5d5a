/** Finds the parts of declarations and expressions in their syntax. */
import type { SyntaxNode } from "../../syntax/tree.ts";
import { hasKind } from "./kinds.ts";
import type * as Syntax from "./nodes.ts";

export function declaratorsOf(declaration: SyntaxNode): Syntax.InitDeclarator[] {
  return declaration.children.filter((child) => hasKind(child, "init_declarator"));
}

/** Whether a node is a declarator that wraps another declarator or a name. */
export function isDeclarator(node: SyntaxNode | undefined): node is Syntax.WrappingDeclarator {
  return node !== undefined && node.kind.endsWith("_declarator");
}

/** Whether a node is a specifier that defines a record or an enumeration. */
export function hasBody(node: SyntaxNode): boolean {
  return (hasKind(node, "record_specifier") || hasKind(node, "enum_specifier")) && node.field("body") !== undefined;
}

/** Returns the name that a declarator declares, if it has one. */
export function declaredName(declarator: SyntaxNode | undefined): SyntaxNode | undefined {
  while (isDeclarator(declarator)) declarator = declarator.field("declarator");
  return declarator;
}

export function withoutParentheses(node: SyntaxNode): SyntaxNode {
  while (hasKind(node, "parenthesized_expression")) node = node.first;
  return node;
}

/** Returns the part of a declarator that is nearest to its name, and so decides what kind of thing is declared. */
export function innermostDeclarator(outermost: SyntaxNode | undefined): Syntax.WrappingDeclarator | undefined {
  let found: Syntax.WrappingDeclarator | undefined;
  for (let node = outermost; isDeclarator(node); node = node.field("declarator")) {
    if (node.kind !== "parenthesized_declarator") found = node;
  }
  return found;
}

export function declaresPack(declarator: SyntaxNode | undefined): boolean {
  return innermostDeclarator(declarator)?.kind === "pack_declarator";
}
