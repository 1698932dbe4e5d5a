/** What C++ adds to a function's parameters: defaults, packs, and a generic lambda's `auto`. */
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { addressOf } from "../../../model/build.ts";
import type { Variable } from "../../../model/symbols.ts";
import { qualify } from "../../../model/types.ts";
import * as types from "../../../model/types.ts";
import { declaredName, declaresPack, innermostDeclarator } from "../../../syntax/declarators.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { newParameter, parameterDeclarator } from "../../declarations/declarators.ts";
import { lookUp, Scope } from "../../scope.ts";
import type { Sema } from "../../sema.ts";
import { autoType, qualifierOf, readSpecifiers } from "../../declarations/specifiers.ts";
import { imaginary } from "../expressions/objects.ts";
import { declaringScope } from "../scopes.ts";
import { quietly } from "../state.ts";
import { dependentOf, dependentType, typeArgument } from "../templates/dependent.ts";
import type { PackEntity } from "../entities.ts";
import { expand, packsIn } from "../templates/packs.ts";
import { inventedName } from "../templates/syntax.ts";
import { readArguments } from "../templates/template-arguments.ts";
import { undeduced } from "./specifiers.ts";

function packsOf(sema: Sema, node: Syntax.Node): Map<string, PackEntity> {
  const invented = lookUp(sema.scope, inventedName(node));
  return invented?.kind === "pack" ? new Map([[inventedName(node), invented]]) : packsIn(sema, node);
}

/** Tests for a parameter such as the one in `f(int...)`, which ends in C's ellipsis without the comma. */
export function endsInEllipsis(sema: Sema, node: Syntax.Node): boolean {
  return (
    declaresPack(node.field("declarator")) && !declaredName(node.field("declarator")) && packsOf(sema, node).size === 0
  );
}

function readParameter(sema: Sema, node: Syntax.ParameterDeclaration): Variable {
  let { type } = readSpecifiers(sema, node.children);
  if (type.unqualified === autoType) {
    const invented = lookUp(sema.scope, inventedName(node));
    if (invented?.kind === "type") type = qualify(invented.type, type.qualifiers);
  }
  const declarator = parameterDeclarator(sema, node, type);
  return newParameter(sema, { ...declarator, type: undeduced(sema, declarator.type, node) }, node);
}

/** Declares the parameters of one parameter declaration. A pack gives one for each of its elements. */
export function cppParameters(
  sema: Sema,
  node: Syntax.ParameterDeclaration,
  defaults: Map<Variable, SyntaxNode>,
): Variable[] {
  const declarator = node.field("declarator");
  if (!declaresPack(declarator) || endsInEllipsis(sema, node)) {
    const [variable, value] = [readParameter(sema, node), node.field("default")];
    // The parser takes `int()` for a type, which only a template's parameter can have as its default.
    if (value)
      defaults.set(variable, (value.kind === "type_descriptor" && sema.reader.piece(value, "expression")) || value);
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

const qualifiersOf = (declarator: Syntax.Node): number =>
  declarator.children.reduce((all, one) => (one.kind === "type_qualifier" ? all | qualifierOf(one) : all), 0) &
  ~types.RESTRICT;

/**
 * Reads the qualifiers and the exception specification after a parameter list. The `noexcept` condition of a declared
 * function is evaluated only when it is needed, so it is left out of the type here.
 */
export function readSuffix(sema: Sema, declarator: Syntax.Node): types.FunctionSuffix {
  const { children } = declarator;
  const written = children.find(({ kind }) => kind === "ref_qualifier")?.text;
  const reference = written === "&" || written === "&&" ? written : "";
  const suffix = { qualifiers: qualifiersOf(declarator), reference, noThrow: false } as const;
  const promise = children.find(({ kind }) => kind === "noexcept" || kind === "throw_specifier");
  if (!promise?.first) return { ...suffix, noThrow: promise !== undefined };
  const isDeclared =
    declaredName(declarator) !== undefined && innermostDeclarator(declarator)?.start === declarator.start;
  if (promise.kind !== "noexcept" || isDeclared || declarator.source.text[declarator.start - 1] === "]") return suffix;
  const [condition] = quietly(sema, () => readArguments(sema, promise.children)).result;
  if (condition.kind === "value") return { ...suffix, noThrow: condition.value !== 0n };
  return condition.kind === "type" && dependentOf(condition.type)?.form === "parameter"
    ? { ...suffix, noThrow: condition.type }
    : suffix;
}

/** Returns the scope for what follows a function's parameters. A member function has `this` there. */
export function afterParameters(parameters: Scope, declarator: Syntax.Node | undefined): Scope {
  const owner = parameters.parent && declaringScope(parameters.parent).owner;
  if (!owner || !declarator) return parameters;
  const scope = new Scope("block", parameters);
  const value = addressOf(imaginary(qualify(owner.type, qualifiersOf(declarator)), declarator));
  scope.set("this", { kind: "value", value, span: declarator });
  return scope;
}
