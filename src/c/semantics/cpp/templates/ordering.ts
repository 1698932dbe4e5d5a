/**
 * Decides which of two function templates is more specialized (C++20 13.7.6.2).
 *
 * A template is at least as specialized as another if the other's parameters can be deduced from its own parameter
 * types. The standard first replaces the template's parameters by unique invented types. Our placeholders serve as
 * those: `Deduction` binds only the placeholders of the pattern, and treats those of the other side as opaque types
 * that equal only themselves.
 *
 * The first round lets a non-deduced parameter match anything. If each template then accepts the other, a second round
 * requires such a parameter to have the same form on both sides. A remaining tie is broken by the kinds of reference
 * and their qualifiers, then by the number of packs, and last by the constraints.
 */
import type { FunctionSymbol } from "../../../model/symbols.ts";
import { isReference, referent, type Type } from "../../../model/types.ts";
import * as types from "../../../model/types.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import type { FunctionSet } from "../../expressions/operands.ts";
import { involvesUnknown, Sema } from "../../sema.ts";
import { ensureDefined } from "../declarations/usage.ts";
import type { FunctionTemplate, TemplateArgument } from "../entities.ts";
import { CONVERSION_KEY } from "../scopes.ts";
import { isEligible } from "./constraints.ts";
import { Deduction } from "./deduction.ts";
import { deducibleIn, dependentOf, expansionIn, typeArgument } from "./dependent.ts";
import { instanceForType, patternOf } from "./function-templates.ts";
import { compareConstraints } from "./subsumption.ts";

/**
 * Returns the parameter types that take part in the ordering. When a member is compared with a non-member, its object
 * is the first.
 */
function comparedTypes(sema: Sema, template: FunctionTemplate, count: number, hasObject: boolean): readonly Type[] {
  const { parameters, result, qualifiers } = patternOf(sema, template);
  const { owner } = template.home;
  if (template.name === CONVERSION_KEY) return [result];
  const self = hasObject && owner ? [types.pointerTo(types.qualify(owner.type, qualifiers), "lvalue-reference")] : [];
  const all = [...self, ...parameters];
  const pack = all.findIndex((type) => expansionIn(typeArgument(type)));
  return all.slice(0, pack === count ? count + 1 : count);
}

const bare = (type: Type): Type => referent(type).unqualified;

/** Tests whether the general template's parameters can be deduced from the specific template's parameter types. */
function accepts(
  general: FunctionTemplate,
  patterns: readonly Type[],
  specific: readonly Type[],
  isStrict: boolean,
): boolean {
  const actual = specific.map(typeArgument);
  const deduction = new Deduction(general.source.parameters);
  const matches = (one: TemplateArgument, other: TemplateArgument): boolean => {
    if (one.kind !== "type" || other.kind !== "type") return false;
    const [pattern, type] = [bare(one.type), bare(other.type)];
    const isDeduced = deducibleIn(one).size > 0 || !involvesUnknown(pattern);
    return isDeduced || !isStrict
      ? deduction.matchType(pattern, type)
      : dependentOf(type)?.form === dependentOf(pattern)?.form;
  };
  for (const [at, type] of patterns.entries()) {
    const pattern = expansionIn(typeArgument(type));
    if (pattern)
      return deduction.matchEach(pattern, actual.slice(at), (item) => matches(pattern, expansionIn(item) ?? item));
    if (actual[at] && (expansionIn(actual[at]) || !matches(typeArgument(type), actual[at]))) return false;
  }
  return true;
}

function compareReferences(first: readonly Type[], second: readonly Type[]): number {
  for (const [at, one] of first.entries()) {
    const other = second[at];
    if (!other || !isReference(one) || !isReference(other)) continue;
    const order =
      Number(one.form === "lvalue-reference") - Number(other.form === "lvalue-reference") ||
      one.target.qualifiers - other.target.qualifiers;
    if (order !== 0) return order;
  }
  return 0;
}

/**
 * Returns a positive number if `a` is more specialized for a call with `count` operands, and a negative one if `b` is.
 * With `mixed`, only one is a member, and its object is among the operands.
 */
export function compareTemplates(
  sema: Sema,
  a: FunctionTemplate,
  b: FunctionTemplate,
  count: number,
  mixed = false,
): number {
  const [first, second] = [a, b].map((template) => comparedTypes(sema, template, count, mixed));
  for (const isStrict of [false, true]) {
    const [aFits, bFits] = [accepts(b, second, first, isStrict), accepts(a, first, second, isStrict)];
    if (aFits !== bFits) return Number(aFits) - Number(bFits);
    if (!aFits && !isStrict) return 0;
  }
  const packs = (template: FunctionTemplate): number =>
    patternOf(sema, template).parameters.filter((type) => expansionIn(typeArgument(type))).length;
  return (
    compareReferences(first, second) ||
    packs(b) - packs(a) ||
    compareConstraints(sema, a.declarations[0], b.declarations[0])
  );
}

/** Chooses among overloads for a target type (C++20 12.5): one that is no template, or else the most specialized. */
export function functionWithType(
  sema: Sema,
  set: FunctionSet,
  type: types.FunctionType,
  fits: (symbol: FunctionSymbol) => boolean,
): FunctionSymbol | undefined {
  const { candidates, templateArguments, span } = set;
  const isFit = (symbol: FunctionSymbol | undefined): symbol is FunctionSymbol => {
    if (!symbol || !isEligible(sema, symbol)) return false;
    if (hasPlaceholder(symbol.type.result)) ensureDefined(sema, symbol, span);
    return fits(symbol);
  };
  const plain = templateArguments ? undefined : candidates.filter((one) => one.kind === "function").find(isFit);
  if (plain) return plain;
  let best: { symbol: FunctionSymbol; template: FunctionTemplate } | undefined;
  for (const template of candidates.filter((one) => one.kind !== "function")) {
    const symbol = instanceForType(sema, template, templateArguments, type, span);
    if (isFit(symbol) && (!best || compareTemplates(sema, template, best.template, type.parameters.length) > 0))
      best = { symbol, template };
  }
  return best?.symbol;
}
