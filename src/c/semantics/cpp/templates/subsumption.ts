/** Which of two declarations is the more constrained (C++20 13.5.4). */
import type { Span } from "../../../../source/text.ts";
import { SyntaxNode } from "../../../../syntax/tree.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import { innermostDeclarator } from "../../../syntax/declarators.ts";
import { Sema } from "../../sema.ts";
import { about, type Concept, type TemplateArgument, type TemplateSource } from "../entities.ts";
import { isName, peekEntity } from "../lookup.ts";
import { apart, quietly } from "../state.ts";
import { argumentsFor } from "./class-templates.ts";
import { conceptIn, junctionIn, withoutGrouping } from "./constraints.ts";
import { argumentsKey, flattened } from "./dependent.ts";
import { declaratorOwner } from "./function-templates.ts";
import { bind, opaque, placeholders } from "./template-arguments.ts";

/** A constraint with its concepts spelled out. Two atoms are the same if they are one expression with the same arguments. */
type Normal = string | { readonly isAnd: boolean; readonly parts: readonly Normal[] };

function ofConcept(sema: Sema, concept: Concept, written: readonly TemplateArgument[], span: Span): Normal {
  const given = argumentsFor(sema, concept, written, span);
  const { source } = concept;
  if (!given) return `${concept.span.start} ${argumentsKey(written)}`;
  return sema.within(bind(sema, source, given), () => normalize(sema, source.node.field("value") ?? source.node));
}

function normalize(sema: Sema, written: SyntaxNode): Normal {
  const node = withoutGrouping(written);
  const junction = junctionIn(node);
  if (junction)
    return { isAnd: junction.isAnd, parts: [junction.left, junction.right].map((part) => normalize(sema, part)) };
  const named = isName(node) && peekEntity(sema, node)?.kind === "concept" ? conceptIn(sema, node) : undefined;
  return named ? ofConcept(sema, named.concept, named.rest, node) : `${node.start} ${opaque(sema, node).id}`;
}

/** `trailing` is the condition after a function's parameters. */
function ofTemplate(sema: Sema, source: TemplateSource, trailing: SyntaxNode | undefined): Normal {
  const own = placeholders(source);
  return apart(sema, bind(sema, source, own), () => {
    const ofParameters = source.parameters.flatMap(({ constraint }, at) => {
      const named = constraint && conceptIn(sema, constraint);
      return named ? ofConcept(sema, named.concept, [...flattened([own[at]]), ...named.rest], constraint) : [];
    });
    const clauses = [source.requirement, trailing].flatMap((node) => (node ? normalize(sema, node) : []));
    return { isAnd: true, parts: [...ofParameters, ...clauses] };
  });
}

/** Whether one of the goals holds wherever all the premises do. Steps that do not branch are taken first. */
function implies(premises: readonly Normal[], goals: readonly Normal[]): boolean {
  const spread = (all: readonly Normal[], isAnd: boolean): Normal[] =>
    all.flatMap((one) => (typeof one !== "string" && one.isAnd === isAnd ? spread(one.parts, isAnd) : [one]));
  const [known, wanted] = [spread(premises, true), spread(goals, false)];
  const spelled = new Set(known.map((one) => JSON.stringify(one)));
  if (wanted.some((one) => spelled.has(JSON.stringify(one)))) return true;
  const without = (all: readonly Normal[], left: Normal): Normal[] => all.filter((one) => one !== left);
  const conjunction = wanted.find((one) => typeof one !== "string");
  if (conjunction) return conjunction.parts.every((part) => implies(known, [...without(wanted, conjunction), part]));
  const mentions = (one: Normal): boolean =>
    typeof one === "string" ? wanted.includes(one) : one.parts.some(mentions);
  const choice = known.find((one): one is Exclude<Normal, string> => typeof one !== "string" && mentions(one));
  return choice !== undefined && choice.parts.every((part) => implies([...without(known, choice), part], wanted));
}

const normals = new WeakMap<object, Normal>();

/** A template's declaration, or a function that is no template's instance. */
type Constrained = TemplateSource | FunctionSymbol;

function normalOf(sema: Sema, declaration: Constrained): Normal {
  const known = normals.get(declaration);
  if (known) return known;
  const read = (): Normal => {
    if (!("kind" in declaration)) return ofTemplate(sema, declaration, trailingRequirement(declaration.node));
    const { requirement } = about(declaration);
    return requirement
      ? apart(sema, requirement.scope, () => normalize(sema, requirement.node))
      : { isAnd: true, parts: [] };
  };
  const normal = quietly(sema, read).result;
  normals.set(declaration, normal);
  return normal;
}

/** The condition after the parameters of the function that a declaration or a lambda declares. */
export function trailingRequirement(node: SyntaxNode): SyntaxNode | undefined {
  const declarator = innermostDeclarator(declaratorOwner(node).field("declarator"));
  return declarator?.children.find(({ kind }) => kind === "requires_clause")?.first;
}

/** Positive if `a` is the more constrained, and negative if `b` is. */
export function compareConstraints(sema: Sema, a: Constrained, b: Constrained): number {
  if (!sema.isCpp20) return 0;
  const [first, second] = [normalOf(sema, a), normalOf(sema, b)];
  return Number(implies([first], [second])) - Number(implies([second], [first]));
}

/** Equal for declarations whose constraints are spelled alike. */
export function constraintKey(sema: Sema, source: TemplateSource): string {
  const nodes = [
    ...source.parameters.map(({ constraint }) => constraint),
    source.requirement,
    trailingRequirement(source.node),
  ];
  return apart(sema, bind(sema, source, placeholders(source)), () =>
    nodes.map((node) => node && opaque(sema, node).id).join(),
  );
}
