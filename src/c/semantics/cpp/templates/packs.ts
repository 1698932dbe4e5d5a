/** Expands parameter packs, by analysing a pattern once for each element. */
import { known } from "../../../../source/invariant.ts";
import { integerExpr, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import { sizeType } from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { operand } from "../../expressions/expressions.ts";
import type { Operand } from "../../expressions/operands.ts";
import { Scope } from "../../scope.ts";
import type { Sema } from "../../sema.ts";
import type { PackEntity } from "../entities.ts";
import { foldParts } from "./syntax.ts";

/**
 * Looks up a pack. An inner expansion expands the whole pack again, so this skips the elements that outer expansions
 * have bound.
 */
function packNamed(from: Scope, name: string): PackEntity | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const entity = scope.kind === "expansion" ? undefined : scope.own(name);
    if (entity) return entity.kind === "pack" ? entity : undefined;
  }
  return undefined;
}

const isFold = (node: Syntax.Node): boolean =>
  node.kind === "parenthesized_expression" && foldParts(node.first) !== undefined;

/** Returns the packs that a pattern names and does not itself expand. */
export function packsIn(sema: Sema, pattern: Syntax.Node): Map<string, PackEntity> {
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
  pattern: Syntax.Node,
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
      scope.set(
        name,
        pack.elements[at] ??
          known(
            all.find((one) => one.dependent),
            "a dependent pack",
          ).elements[0],
      );
    return sema.within(scope, each);
  });
  return { results, dependent };
}

/** Analyses a list of arguments or initializers, and expands the packs in it. */
export function expandOperands(sema: Sema, nodes: readonly Syntax.Node[]): Operand[] {
  return nodes.flatMap((node) => {
    if (node.kind !== "pack_expansion") return [operand(sema, node)];
    const { results, dependent } = expand(sema, node.first, () => operand(sema, node.first));
    return dependent ? [unknownExpr(node)] : results;
  });
}

export function packSize(sema: Sema, node: Cpp.PackSize): Expr {
  const pack = packNamed(sema.scope, node.first.text);
  if (!pack) return sema.mistyped(node, "'sizeof...' needs a pack");
  return pack.dependent ? unknownExpr(node) : integerExpr(pack.elements.length, sizeType, node);
}
