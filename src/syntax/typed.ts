/**
 * Syntax nodes whose types say what their grammar says. A typed node is an ordinary `SyntaxNode` at run time, and
 * `scripts/node-types.js` generates one type for each kind of node in a grammar.
 *
 * The types describe only trees without syntax errors: after an error, the parser may leave a child out or insert an
 * `ERROR` node anywhere. So the parser returns a plain `SyntaxNode`, and `isWellFormed` is the only way to a typed one.
 */
import type { SyntaxNode } from "./tree.ts";

/** The key under which a node's type lists its fields. No node has such a property at run time. */
declare const fieldTypes: unique symbol;

interface HasFields {
  readonly [fieldTypes]: object;
}

/** The names of the fields that at least one member of a union of nodes has. */
type FieldName<Node> = Node extends HasFields ? keyof Node[typeof fieldTypes] & string : never;

/** What `field` returns for each member of a union of nodes. */
type Field<Node, Name> = Node extends { readonly [fieldTypes]: infer Fields }
  ? Name extends keyof Fields
    ? Fields[Name]
    : undefined
  : never;

type First<Children extends SyntaxNode[]> = Children extends [unknown, ...unknown[]]
  ? Children[0]
  : Children[number] | undefined;

export interface Grammar {
  /** The type of each kind of named node. */
  readonly nodes: object;
  /** The names of all fields. */
  readonly role: string;
}

/**
 * `Children` is a tuple, or a union of tuples, as far as the grammar fixes the order. `Fields` gives the type of each
 * field, with `undefined` if the field is optional.
 */
export interface TypedNode<
  G extends Grammar,
  Kind extends string,
  Children extends SyntaxNode[],
  Fields extends object,
> extends SyntaxNode {
  readonly [fieldTypes]: Fields;
  readonly kind: Kind;
  readonly role: G["role"] | "";
  readonly children: Children;
  readonly first: First<Children>;
  field<Self extends HasFields, Name extends FieldName<Self>>(this: Self, name: Name): Field<Self, Name>;
  fields<Self extends HasFields, Name extends FieldName<Self>>(
    this: Self,
    name: Name,
  ): NonNullable<Field<Self, Name>>[];
  all<Name extends keyof G["nodes"] & string>(kind: Name): Extract<G["nodes"][Name], SyntaxNode>[];
}

/**
 * Tests that a node has no syntax error at or below it, so that the types of its grammar hold. `Node` is the union of
 * the kinds that the grammar allows at that place. The test reads the whole subtree, so apply it once, near the root.
 */
export function isWellFormed<Node extends SyntaxNode>(node: SyntaxNode): node is Node {
  return node.faults().length === 0;
}
