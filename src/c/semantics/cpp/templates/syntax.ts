/** Finds the parts of a template's declaration, and of a fold, in their syntax. */
import { known } from "../../../../source/invariant.ts";
import { declaredName, declaresPack, innermostDeclarator } from "../../../syntax/declarators.ts";
import { childOfKind, typed } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import type { DeclaratorOwner, TemplateParameter, TemplateSource } from "../entities.ts";

/** Returns the node that holds a declaration's only declarator. */
export function declaratorOwner(node: Syntax.Node): Syntax.Node {
  return node.children.find((child) => child.kind === "init_declarator") ?? node;
}

/** Returns the node that holds the declarator of a declaration that is known to have one. */
export function soleDeclarator(node: Syntax.Node): DeclaratorOwner {
  if (node.kind === "function_definition") return node;
  return known(childOfKind(node, "init_declarator"), "the declarator of a declaration");
}

export function parameterListOf({ node }: TemplateSource): Syntax.Node | undefined {
  return innermostDeclarator(declaratorOwner(node).field("declarator"))?.field("parameters");
}

/** Returns the class specifier in a declaration of a class template. */
export function recordIn(declaration: Syntax.Node): Syntax.RecordSpecifier {
  return known(childOfKind(declaration, "record_specifier"), "the class specifier of a class template");
}

/** Returns the condition of the trailing `requires` clause in a declaration or a lambda. */
export function trailingRequirement(node: Syntax.Node): Syntax.Node | undefined {
  const declarator = innermostDeclarator(declaratorOwner(node).field("declarator"));
  return declarator && childOfKind(declarator, "requires_clause")?.first;
}

/**
 * Returns the operator and the operands of a fold, with the ellipsis among them, or undefined if the node is not a
 * fold.
 */
export function foldParts(node: Syntax.Node): { operator: string; operands: Syntax.Node[] } | undefined {
  const { kind, children } = node;
  if (kind !== "comma_expression" && kind !== "binary_expression" && kind !== "assignment_expression") return undefined;
  const flat = (part: Syntax.Node): Syntax.Node[] =>
    part.kind === kind && part.children.some((child) => child.kind === "ellipsis") ? part.children : [part];
  const operands = children.flatMap(flat).filter((child) => child.role !== "operator");
  return operands.some((one) => one.kind === "ellipsis")
    ? { operator: node.field("operator")?.kind ?? ",", operands }
    : undefined;
}

/** Returns the name of the template parameter that is invented for an `auto` parameter. */
export const inventedName = (parameter: Syntax.Node): string => `auto ${parameter.start}`;

/** Returns the template parameters that are invented for a function's `auto` parameters. */
export function inventedParameters(declarator: Syntax.Node | undefined): TemplateParameter[] {
  const list = innermostDeclarator(declarator)?.field("parameters");
  if (!list?.text.includes("auto")) return [];
  const isGeneric = ({ children }: Syntax.Node): boolean =>
    children.some(({ kind, text }) => kind === "primitive_type" && text === "auto") &&
    !children.some((child) => child.children.some(({ kind }) => kind === "trailing_return_type"));
  return list.children.filter(isGeneric).map((node) => ({
    kind: "type",
    name: inventedName(node),
    node: typed(declaredName(node.field("declarator")) ?? node.first ?? node),
    pack: declaresPack(node.field("declarator")),
    constraint: node.field("constraint"),
  }));
}
