/** Expands parameter packs, by analysing a pattern once for each element. */
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { integerExpr, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import { boolType, sizeType } from "../../../model/types.ts";
import { discarded } from "../../expressions/conversions.ts";
import { expression, operand } from "../../expressions/expressions.ts";
import type { Operand } from "../../expressions/operands.ts";
import { Scope } from "../../scope.ts";
import type { Sema } from "../../sema.ts";
import type { PackEntity } from "../entities.ts";
import { binaryOperator } from "../expressions/operators.ts";

/** An inner expansion means the whole pack again, so this looks past the elements that outer ones have bound. */
function packNamed(from: Scope, name: string): PackEntity | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const entity = scope.kind === "expansion" ? undefined : scope.own(name);
    if (entity) return entity.kind === "pack" ? entity : undefined;
  }
  return undefined;
}

const isFold = (node: SyntaxNode): boolean =>
  node.kind === "parenthesized_expression" && foldParts(node.first!) !== undefined;

/** The packs that a pattern names, and does not itself expand. */
export function packsIn(sema: Sema, pattern: SyntaxNode): Map<string, PackEntity> {
  const packs = new Map<string, PackEntity>();
  const pending = [pattern];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.kind === "identifier" && node.role !== "field" && node.role !== "declarator") {
      const pack = packNamed(sema.scope, node.text);
      if (pack) packs.set(node.text, pack);
    } else if (node.kind !== "pack_expansion" && node.kind !== "pack_size" && !isFold(node))
      pending.push(...node.children);
  }
  return packs;
}

export function expand<T>(
  sema: Sema,
  pattern: SyntaxNode,
  each: () => T,
  packs = packsIn(sema, pattern),
): { results: T[]; dependent: boolean } {
  const all = [...packs.values()];
  const dependent = all.some((pack) => pack.dependent);
  const count = dependent ? 1 : all[0]?.elements.length;
  if (count === undefined || (!dependent && all.some((pack) => pack.elements.length !== count))) {
    if (count === undefined && sema.incomplete) return { results: [each()], dependent: true };
    sema.error(
      "type",
      pattern,
      count === undefined ? "there is no pack here for '...' to expand" : "the packs here differ in length",
    );
    return { results: [], dependent: false };
  }
  const results = Array.from({ length: count }, (_, at) => {
    const scope = new Scope("expansion", sema.scope);
    for (const [name, pack] of packs)
      scope.set(name, pack.elements[at] ?? all.find((one) => one.dependent)!.elements[0]);
    return sema.within(scope, each);
  });
  return { results, dependent };
}

/** The items of a list of arguments or initializers. */
export function expandOperands(sema: Sema, nodes: readonly SyntaxNode[]): Operand[] {
  return nodes.flatMap((node) => {
    if (node.kind !== "pack_expansion") return [operand(sema, node)];
    const { results, dependent } = expand(sema, node.first!, () => operand(sema, node.first!));
    return dependent ? [unknownExpr(node)] : results;
  });
}

export function packSize(sema: Sema, node: SyntaxNode): Expr {
  const pack = packNamed(sema.scope, node.first!.text);
  if (!pack) return sema.mistyped(node, "'sizeof...' needs a pack");
  return pack.dependent ? unknownExpr(node) : integerExpr(pack.elements.length, sizeType, node);
}

/** The operator of a fold, and its operands with the ellipsis among them. */
export function foldParts(node: SyntaxNode): { operator: string; operands: SyntaxNode[] } | undefined {
  const { kind, children } = node;
  if (kind !== "comma_expression" && kind !== "binary_expression" && kind !== "assignment_expression") return undefined;
  const flat = (part: SyntaxNode): SyntaxNode[] =>
    part.kind === kind && part.children.some((child) => child.kind === "ellipsis") ? part.children : [part];
  const operands = children.flatMap(flat).filter((child) => child.role !== "operator");
  return operands.some((one) => one.kind === "ellipsis")
    ? { operator: node.field("operator")?.kind ?? ",", operands }
    : undefined;
}

export function foldExpression(sema: Sema, node: SyntaxNode, operator: string, operands: readonly SyntaxNode[]): Expr {
  const rightward = operands[0].kind !== "ellipsis" && packsIn(sema, operands[0]).size > 0;
  const [pattern, , start] = rightward ? operands : operands.toReversed();
  const seed = start && !rightward ? [expression(sema, start)] : [];
  const { results, dependent } = expand(sema, pattern, () => expression(sema, pattern));
  if (dependent) return unknownExpr(node);
  const all = [...seed, ...results, ...(start && rightward ? [expression(sema, start)] : [])];
  if (all.length > 0) {
    return rightward
      ? all.reduceRight((right, left) => binaryOperator(sema, operator, left, right, node))
      : all.reduce((left, right) => binaryOperator(sema, operator, left, right, node));
  }
  const truth = integerExpr(Number(operator === "&&"), boolType, node);
  if (operator === "&&" || operator === "||") return truth;
  return operator === ","
    ? discarded(truth)
    : sema.mistyped(node, `a fold over '${operator}' of an empty pack has no value`);
}
