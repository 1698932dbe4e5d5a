/**
 * Narrows plain syntax nodes to the types of nodes.ts.
 *
 * Those types hold only where there is no syntax error. `isWellFormed` cannot be the test here, since a function with one
 * bad statement is still analysed. Instead, the semantics skip each item of a list that `reportFaults` has marked as
 * damaged, so the kind of any node that they reach is enough to know its fields.
 */
import type { SyntaxNode } from "../../syntax/tree.ts";
import type * as Syntax from "./nodes.ts";

/** Gives a node the union of all node types, which a `switch` on its kind can then narrow. */
export function typed(node: SyntaxNode): Syntax.Node {
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- The comment at the top says why this holds.
  return node as Syntax.Node;
}

export function hasKind<Kind extends Syntax.Node["kind"]>(
  node: SyntaxNode | undefined,
  kind: Kind,
): node is Syntax.OfKind<Kind> {
  return node?.kind === kind;
}

/** Returns the first child of a kind. */
export function childOfKind<Kind extends Syntax.Node["kind"]>(
  parent: SyntaxNode,
  kind: Kind,
): Syntax.OfKind<Kind> | undefined {
  return parent.children.find((child) => hasKind(child, kind));
}
