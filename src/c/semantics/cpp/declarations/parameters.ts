/** What C++ adds to a function's parameters: defaults, packs, and a generic lambda's `auto`. */
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import type { Variable } from "../../../model/symbols.ts";
import { qualify } from "../../../model/types.ts";
import { declaredName, declaresPack } from "../../../syntax/reader.ts";
import { newParameter, parameterDeclarator } from "../../declarations/declarators.ts";
import { lookUp } from "../../scope.ts";
import type { Sema } from "../../sema.ts";
import { autoType, readSpecifiers } from "../../declarations/specifiers.ts";
import { dependentType, typeArgument } from "../templates/dependent.ts";
import type { PackEntity } from "../entities.ts";
import { expand, packsIn } from "../templates/packs.ts";
import { undeduced } from "./specifiers.ts";

/** The name of the template parameter that a generic lambda's `auto` stands for. */
export const inventedName = (parameter: SyntaxNode): string => `auto ${parameter.start}`;

function packsOf(sema: Sema, node: SyntaxNode): Map<string, PackEntity> {
  const invented = lookUp(sema.scope, inventedName(node));
  return invented?.kind === "pack" ? new Map([[inventedName(node), invented]]) : packsIn(sema, node);
}

/** `f(int...)` has C's ellipsis, without the comma. */
export function endsInEllipsis(sema: Sema, node: SyntaxNode): boolean {
  return (
    declaresPack(node.field("declarator")) && !declaredName(node.field("declarator")) && packsOf(sema, node).size === 0
  );
}

function readParameter(sema: Sema, node: SyntaxNode): Variable {
  let { type } = readSpecifiers(sema, node.children);
  if (type.unqualified === autoType) {
    const invented = lookUp(sema.scope, inventedName(node));
    type =
      invented?.kind === "type"
        ? qualify(invented.type, type.qualifiers)
        : sema.unsupported(node, "an 'auto' parameter outside a lambda").type;
  }
  return newParameter(sema, parameterDeclarator(sema, node, undeduced(sema, type, node)), node);
}

/** One declaration gives as many parameters as its pack has elements. */
export function cppParameters(sema: Sema, node: SyntaxNode, defaults: Map<Variable, SyntaxNode>): Variable[] {
  const declarator = node.field("declarator");
  if (!declaresPack(declarator) || endsInEllipsis(sema, node)) {
    const [variable, value] = [readParameter(sema, node), node.field("default")];
    if (value) defaults.set(variable, value);
    return [variable];
  }
  const { results, dependent } = expand(sema, node, () => readParameter(sema, node), packsOf(sema, node));
  const name = declaredName(declarator);
  if (name) sema.scope.set(name.text, { kind: "pack", span: name, elements: results, dependent });
  return dependent
    ? results.map((one) => ({
        ...one,
        type: dependentType({ form: "expansion", pattern: typeArgument(one.type.unqualified) }),
      }))
    : results;
}
