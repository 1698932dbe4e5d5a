/**
 * Decides which of two declarations is more constrained (C++20 13.5.4).
 *
 * A constraint subsumes another if it implies it, with the atomic constraints taken as independent propositions. The
 * standard states this through normal forms, which can be exponentially large. `implies` searches for a proof in the
 * sequent calculus instead. A conjunction among the premises, or a disjunction among the goals, is just flattened. A
 * conjunction among the goals needs each of its parts to be proved, and a disjunction among the premises needs the
 * goals to follow from each of its parts. Each step preserves validity in both directions, so the order of the steps
 * does not matter. There is no negation, so once the goals are all atoms, a premise that mentions none of them cannot
 * help, and is never split.
 */
import type { Span } from "../../../../source/text.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { Sema } from "../../sema.ts";
import { about, type Concept, type TemplateArgument, type TemplateSource } from "../entities.ts";
import { peekEntity } from "../lookup.ts";
import { isName } from "../scopes.ts";
import { apart, quietly } from "../state.ts";
import { conceptIn, junctionIn, withoutGrouping } from "./constraints.ts";
import { argumentsKey, flattened, opaque, placeholders } from "./dependent.ts";
import { trailingRequirement } from "./syntax.ts";
import { bind } from "./template-arguments.ts";

/**
 * A constraint with its concepts expanded. Two atoms are equal if they are the same expression with the same arguments.
 */
type Normal = string | { readonly isAnd: boolean; readonly parts: readonly Normal[] };

function ofConcept(sema: Sema, concept: Concept, written: readonly TemplateArgument[], span: Span): Normal {
  const given = sema.cppRecursion.argumentsFor(sema, concept, written, span);
  const { source } = concept;
  if (!given) return `${concept.span.start} ${argumentsKey(written)}`;
  return sema.within(bind(sema, source, given), () => normalize(sema, source.node.field("value") ?? source.node));
}

function normalize(sema: Sema, written: Syntax.Node): Normal {
  const node = withoutGrouping(written);
  const junction = junctionIn(node);
  if (junction)
    return { isAnd: junction.isAnd, parts: [junction.left, junction.right].map((part) => normalize(sema, part)) };
  const named = isName(node) && peekEntity(sema, node)?.kind === "concept" ? conceptIn(sema, node) : undefined;
  return named ? ofConcept(sema, named.concept, named.rest, node) : `${node.start} ${opaque(sema, node).id}`;
}

/** Normalizes all the constraints of a template. `trailing` is the condition after a function's parameters. */
function ofTemplate(sema: Sema, source: TemplateSource, trailing: Syntax.Node | undefined): Normal {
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

/** Tests whether one of the goals holds wherever all the premises do. The steps that do not branch come first. */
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

/** Returns a positive number if `a` is more constrained, and a negative one if `b` is. */
export function compareConstraints(sema: Sema, a: Constrained, b: Constrained): number {
  if (!sema.isCpp20) return 0;
  const [first, second] = [normalOf(sema, a), normalOf(sema, b)];
  return Number(implies([first], [second])) - Number(implies([second], [first]));
}

/** Returns a key that is equal for declarations whose constraints are spelled alike. */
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
