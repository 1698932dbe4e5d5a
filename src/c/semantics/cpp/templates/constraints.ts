/** Concepts and `requires`: whether a constraint is satisfied (C++20 13.5.2). */
import type { Span } from "../../../../source/text.ts";
import { boolExpr, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { integerValue } from "../../constants/evaluate.ts";
import { truthOf } from "../../expressions/conversions.ts";
import { fullExpression } from "../../expressions/expressions.ts";
import { substitutedName } from "../../frame.ts";
import { quoted, Sema } from "../../sema.ts";
import { cppParameters } from "../declarations/parameters.ts";
import { cppTypeSpecifier, declaredTypeOf } from "../declarations/specifiers.ts";
import { cannotThrow } from "../declarations/usage.ts";
import {
  about,
  type Concept,
  type TemplateArgument,
  type TemplateParameter,
  type TemplateSource,
} from "../entities.ts";
import { dropped } from "../expressions/temporaries.ts";
import { peekEntity } from "../lookup.ts";
import { lastComponent } from "../scopes.ts";
import { apart, asSubstitution, deeper, quietly, tentatively } from "../state.ts";
import { argumentsKey, dependentOf, flattened, isDependent, opaque, typeArgument } from "./dependent.ts";
import { foldParts } from "./syntax.ts";
import { bind, readArguments } from "./template-arguments.ts";

/**
 * Splits a conjunction or disjunction of constraints. Each operand is substituted on its own, unlike those of an
 * ordinary expression.
 */
export function junctionIn(node: Syntax.Node): { isAnd: boolean; left: Syntax.Node; right: Syntax.Node } | undefined {
  if (node.kind !== "binary_expression" || foldParts(node)) return undefined;
  const [left, { kind }, right] = node.children;
  return kind === "&&" || kind === "||" ? { isAnd: kind === "&&", left, right } : undefined;
}

/** Removes the parentheses around a constraint, but not those that belong to a fold. */
export function withoutGrouping(node: Syntax.Node): Syntax.Node {
  const inner = node.kind === "parenthesized_expression" ? node.first : undefined;
  return inner && !foldParts(inner) ? withoutGrouping(inner) : node;
}

/** Runs a test as a substitution, in which an error only means that the constraint is not satisfied. */
function attempt(sema: Sema, work: () => boolean): boolean {
  return tentatively(sema, asSubstitution(sema, substitutedName(sema) ?? "a constraint", work)) === true;
}

/** Tests a constraint in the current scope, from left to right and with short circuits. */
export function isSatisfied(sema: Sema, written: Syntax.Node): boolean {
  const node = withoutGrouping(written);
  const junction = junctionIn(node);
  if (!junction) return attempt(sema, () => integerValue(sema, truthOf(sema, fullExpression(sema, node))) === 1n);
  const isFirstTrue = isSatisfied(sema, junction.left);
  return isFirstTrue === junction.isAnd ? isSatisfied(sema, junction.right) : isFirstTrue;
}

/** Tests whether arguments satisfy a concept. It returns undefined if they are dependent or invalid. */
export function satisfiesConcept(
  sema: Sema,
  concept: Concept,
  written: readonly TemplateArgument[],
  span: Span,
): boolean | undefined {
  const given = sema.cppRecursion.argumentsFor(sema, concept, written, span);
  if (!given || given.some(isDependent)) return undefined;
  const key = argumentsKey(given);
  const known = concept.instances.get(key);
  if (known !== undefined) return known;
  // While it is being decided, a concept that leads back to itself does not hold.
  concept.instances.set(key, false);
  const { source } = concept;
  const unfinished = sema.cppState.unfinishedUses;
  const holds = deeper(sema, span, () =>
    apart(sema, bind(sema, source, given), () => isSatisfied(sema, source.node.field("value") ?? source.node)),
  );
  if (holds || unfinished === sema.cppState.unfinishedUses) concept.instances.set(key, holds);
  else concept.instances.delete(key);
  return holds;
}

/** Returns the concept that a type constraint names, with the arguments that follow the constrained type. */
export function conceptIn(
  sema: Sema,
  constraint: Syntax.Node,
): { concept: Concept; rest: TemplateArgument[] } | undefined {
  const concept = peekEntity(sema, constraint);
  if (concept?.kind !== "concept") {
    sema.error("type", constraint, `${quoted(constraint.text)} is not a concept`);
    return undefined;
  }
  return { concept, rest: readArguments(sema, lastComponent(constraint).field("arguments")?.children ?? []) };
}

function fitsConstraint(sema: Sema, constraint: Syntax.Node, subject: TemplateArgument): boolean {
  return attempt(sema, () => {
    const named = conceptIn(sema, constraint);
    return named !== undefined && satisfiesConcept(sema, named.concept, [subject, ...named.rest], constraint) !== false;
  });
}

export const isConstrained = ({ parameters, requirement }: TemplateSource): boolean =>
  requirement !== undefined || parameters.some(({ constraint }) => constraint);

/** Tests whether arguments satisfy the constraints in a template's head. Dependent arguments are assumed to. */
export function satisfiesHead(sema: Sema, source: TemplateSource, given: readonly TemplateArgument[]): boolean {
  if (!isConstrained(source) || given.some(isDependent)) return true;
  return apart(sema, bind(sema, source, given), () => {
    const fits = ({ constraint }: TemplateParameter, at: number): boolean =>
      !constraint || flattened([given[at]]).every((subject) => fitsConstraint(sema, constraint, subject));
    return source.parameters.every(fits) && (!source.requirement || isSatisfied(sema, source.requirement));
  });
}

/** Tests whether a function satisfies its trailing `requires` clause. */
export function isEligible(sema: Sema, symbol: FunctionSymbol): boolean {
  const info = about(symbol);
  const { requirement } = info;
  if (!requirement || info.isEligible !== undefined) return info.isEligible ?? true;
  info.isEligible = false;
  const check = asSubstitution(sema, info.key, () => isSatisfied(sema, requirement.node));
  info.isEligible = deeper(sema, symbol.span, () => apart(sema, requirement.scope, () => quietly(sema, check).result));
  return info.isEligible;
}

function meetsRequirement(sema: Sema, node: Syntax.Node): boolean {
  const subject = node.first ?? node;
  if (node.kind === "nested_requirement") return isSatisfied(sema, node.children.at(-1) ?? node);
  if (node.kind === "type_requirement") return attempt(sema, () => cppTypeSpecifier(sema, subject).kind !== "unknown");
  return attempt(sema, () => {
    const expr = dropped(sema, fullExpression(sema, subject));
    if (expr.kind === "unknown" || (node.field("noexcept") && !cannotThrow(sema, expr))) return false;
    const constraint = node.field("constraint");
    const value = expr.kind === "temporary" ? expr.value : expr;
    return !constraint || fitsConstraint(sema, constraint, typeArgument(declaredTypeOf(sema, value, undefined)));
  });
}

export function requiresExpression(sema: Sema, node: Cpp.RequiresExpression): Expr {
  const dependent = dependentOf(opaque(sema, node));
  const parts = dependent?.form === "expression" ? dependent.parts : [];
  if (parts.some((part) => typeof part !== "string" && isDependent(part))) return unknownExpr(node);
  const holds = sema.within("parameters", () => {
    const parameters = node.field("parameters")?.children.filter((one) => one.kind === "parameter_declaration") ?? [];
    const declare = (): boolean =>
      parameters.flatMap((one) => cppParameters(sema, one, new Map())).every(({ type }) => type.kind !== "void");
    return (
      attempt(sema, declare) && node.children.every((one) => one.role === "parameters" || meetsRequirement(sema, one))
    );
  });
  return boolExpr(holds, node);
}
