/** Overload resolution (C++17 16.3). */
import type { Note } from "../../../../source/diagnostic.ts";
import type { Span } from "../../../../source/text.ts";
import { unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { promoteArgument } from "../../expressions/conversions.ts";
import { asExpression, knownParts, type Operand } from "../../expressions/operands.ts";
import { involvesUnknown, quoted, type Sema } from "../../sema.ts";
import { EXPLICIT } from "../../declarations/specifiers.ts";
import { toBase } from "../classes/bases.ts";
import { isUnknown } from "../expressions/objects.ts";
import { isConstrained, isEligible } from "../templates/constraints.ts";
import { compareTemplates } from "../templates/ordering.ts";
import { compareConstraints } from "../templates/subsumption.ts";
import { implicitConversion } from "./conversions.ts";
import {
  about,
  ownerOf,
  pathToBase,
  type Callable,
  type FunctionInfo,
  type FunctionTemplate,
  type TemplateArgument,
} from "../entities.ts";
import { instanceForCall, isBeingRead, patternOf } from "../templates/function-templates.ts";
import { isDeleted } from "../classes/special-members.ts";
import { temporary } from "../expressions/temporaries.ts";
import { compareConversions, describeOperand, ELLIPSIS, EXACT, type Conversion } from "./ranks.ts";

export interface Viable {
  readonly symbol: FunctionSymbol;
  /** The conversion of the implicit object argument. Its `apply` gives the object itself, as the function's class. */
  readonly object: Conversion | undefined;
  readonly conversions: readonly Conversion[];
  /** For a conversion function, this converts its result to the target type. */
  readonly after?: Conversion;
  /** Marks a rewritten comparison. A `reversed` one takes the operands in the other order. */
  readonly rewritten?: "forward" | "reversed";
}

export interface OverloadOptions {
  readonly object?: Expr;
  readonly templateArguments?: readonly TemplateArgument[];
  /** Rules out user-defined conversions of the arguments. */
  readonly standardOnly?: boolean;
  /**
   * Rules out user-defined conversions only for the argument of a copy or move constructor, where they would recurse.
   */
  readonly notForCopies?: boolean;
  readonly noExplicit?: boolean;
}

function objectConversion(sema: Sema, object: Expr, info: FunctionInfo): Conversion | undefined {
  const { qualifiers, reference } = info.signature;
  const owner = ownerOf(info);
  const path = pathToBase(object.type, owner.type);
  const isLvalue = object.category === "lvalue";
  if (!path || object.type.qualifiers & (types.CONST | types.VOLATILE) & ~qualifiers) return undefined;
  if (reference === "&&" ? isLvalue : reference === "&" && !isLvalue && qualifiers !== types.CONST) return undefined;
  const target = types.withQualifiers(owner.type, qualifiers);
  const form = reference === "&" ? "lvalue-reference" : "rvalue-reference";
  const bound = reference === "" ? undefined : types.pointerTo(target, form);
  // Functions that one lookup finds count as members of one class, even those that `using` brought in.
  return {
    rank: EXACT,
    reference: bound,
    target: types.withQualifiers(object.type, qualifiers),
    apply: () => toBase(temporary(sema, object), target),
  };
}

function viability(
  sema: Sema,
  symbol: FunctionSymbol,
  given: readonly Operand[],
  options: OverloadOptions,
): Viable | undefined {
  const info = about(symbol);
  const { parameters, variadic, required } = info.signature;
  if (given.length < required || (given.length > parameters.length && !variadic)) return undefined;
  if ((options.noExplicit && info.flags & EXPLICIT) || !isEligible(sema, symbol)) return undefined;
  const needsObject = options.object && info.role !== "function" && info.role !== "constructor";
  const object = needsObject ? objectConversion(sema, options.object, info) : undefined;
  if (needsObject && !object) return undefined;
  const copies =
    info.role === "constructor" &&
    given.length === 1 &&
    types.referent(parameters[0] ?? types.voidType).unqualified === ownerOf(info).type;
  if (copies && info.instance && !types.isReference(parameters[0])) return undefined;
  const standardOnly = options.standardOnly || (options.notForCopies && copies);
  const conversions: Conversion[] = [];
  for (const [at, argument] of given.entries()) {
    const conversion =
      at < parameters.length
        ? implicitConversion(sema, argument, parameters[at], { standardOnly })
        : { rank: ELLIPSIS, apply: () => promoteArgument(sema, asExpression(sema, argument)) };
    if (!conversion) return undefined;
    conversions.push(conversion);
  }
  const ignored =
    info.defaulted && (info.special === "move" || info.special === "move-assign") && isDeleted(sema, symbol);
  return ignored ? undefined : { symbol, object, conversions };
}

/**
 * Tests the object of a member template before substitution, since substituting into a function that cannot be called
 * might be an error.
 */
function mayTakeObject(sema: Sema, template: FunctionTemplate, { type }: Expr): boolean {
  if (
    !(type.qualifiers & types.CONST) ||
    !template.home.owner ||
    /\bstatic\b/.test(template.declarations[0].node.text.split("(")[0])
  )
    return true;
  return (patternOf(sema, template).qualifiers & types.CONST) !== 0;
}

/**
 * As in GCC, a leading parameter that depends on no template parameter rules a template out before its default arguments are
 * substituted, which might be an error. Constraints come first, and a library's templates do not rely on this.
 */
function mayTakeFixed(
  sema: Sema,
  template: FunctionTemplate,
  given: readonly Operand[],
  options: OverloadOptions,
): boolean {
  const [source] = template.declarations;
  const hasDefaults = source.parameters.some(({ node }) => node.field("default"));
  if (!hasDefaults || isConstrained(source) || sema.inLibrary(template.span) || isBeingRead(template)) return true;
  const { parameters } = patternOf(sema, template);
  const dependent = parameters.findIndex(involvesUnknown);
  const fixed = parameters.slice(0, Math.min(given.length, dependent < 0 ? Infinity : dependent));
  return fixed.every((type, at) => implicitConversion(sema, given[at], type, { standardOnly: options.standardOnly }));
}

export function viableFunctions(
  sema: Sema,
  candidates: readonly Callable[],
  given: readonly Operand[],
  span: Span,
  options: OverloadOptions = {},
): Viable[] {
  const found: Viable[] = [];
  const { templateArguments } = options;
  for (const candidate of candidates) {
    if (candidate.kind === "function" ? templateArguments : given.some(isUnknown)) continue;
    if (candidate.kind !== "function" && options.object && !mayTakeObject(sema, candidate, options.object)) continue;
    if (candidate.kind !== "function" && !mayTakeFixed(sema, candidate, given, options)) continue;
    const symbol =
      candidate.kind === "function" ? candidate : instanceForCall(sema, candidate, templateArguments, given, span);
    const viable = symbol && viability(sema, symbol, given, options);
    if (viable) found.push(viable);
  }
  return found;
}

/**
 * Returns a candidate's conversions in the order of the operands, so that a member's object lines up with a
 * non-member's first argument.
 */
function sequenceOf({ object, conversions, rewritten }: Viable): readonly Conversion[] {
  const all = object ? [object, ...conversions] : conversions;
  return rewritten === "reversed" ? all.toReversed() : all;
}

const rewritingOf = ({ rewritten }: Viable): number => [undefined, "forward", "reversed"].indexOf(rewritten);

/** Orders two candidates whose conversions are equally good. Either both are instances of templates, or neither is. */
function compareDeclarations(sema: Sema, a: Viable, b: Viable): number {
  const [x, y] = [about(a.symbol), about(b.symbol)];
  if (!x.instance || !y.instance)
    return (x.requirement ?? y.requirement) ? compareConstraints(sema, a.symbol, b.symbol) : 0;
  if ((a.rewritten === "reversed") !== (b.rewritten === "reversed")) return 0;
  const mixed = a.conversions.length !== b.conversions.length;
  return compareTemplates(
    sema,
    x.instance.template,
    y.instance.template,
    Math.max(a.conversions.length, b.conversions.length),
    mixed,
  );
}

function isBetter(sema: Sema, a: Viable, b: Viable): boolean {
  const [first, second] = [sequenceOf(a), sequenceOf(b)];
  let better = false;
  for (let back = 1; back <= Math.min(first.length, second.length); back++) {
    const order = compareConversions(first[first.length - back], second[second.length - back]);
    if (order < 0) return false;
    better ||= order > 0;
  }
  const afterwards = a.after && b.after ? compareConversions(a.after, b.after) : 0;
  if (better || afterwards !== 0) return better || afterwards > 0;
  const [x, y] = [about(a.symbol), about(b.symbol)];
  if (!x.instance !== !y.instance) return !x.instance;
  const order = compareDeclarations(sema, a, b) || rewritingOf(b) - rewritingOf(a);
  if (order !== 0) return order > 0;
  // A class's own member hides the like one that it inherits through `using`.
  return (
    x.home !== y.home &&
    x.home.owner !== undefined &&
    y.home.owner !== undefined &&
    pathToBase(x.home.owner.type, y.home.owner.type) !== undefined
  );
}

/**
 * Returns the candidate that is better than all the others, if there is one. Such a candidate takes the lead when the
 * first pass reaches it and never loses it, and the second pass checks the leader.
 */
export function bestOf(sema: Sema, viable: readonly Viable[]): Viable | undefined {
  if (viable.length <= 1) return viable[0];
  const best = viable.reduce((leader, other) => (isBetter(sema, other, leader) ? other : leader));
  return viable.every((other) => other.symbol === best.symbol || isBetter(sema, best, other)) ? best : undefined;
}

const MOST_NOTES = 4;

function describeCandidate(candidate: Callable): string {
  if (candidate.kind !== "function") return "this template is a candidate";
  const { parameters, qualifiers } = about(candidate).signature;
  const listed = parameters.map((type) => quoted(type)).join(", ") || "no arguments";
  return `this ${qualifiers & types.CONST ? "const " : ""}candidate takes ${listed}`;
}

/** Reports that no function, or no best one, takes these arguments, unless something about them is unknown. */
export function noMatch(
  sema: Sema,
  what: string,
  candidates: readonly Callable[],
  viable: readonly Viable[],
  given: readonly Operand[],
  span: Span,
): Expr {
  const uncertain = given.some(isUnknown) || viable.some(({ symbol }) => involvesUnknown(symbol.type));
  const listed = viable.length > 0 ? viable.map(({ symbol }) => symbol) : candidates;
  const notes: Note[] = listed.slice(0, MOST_NOTES).map((one) => ({
    span: one.span,
    message: describeCandidate(one),
  }));
  const described = given.length > 0 ? given.map(describeOperand).join(", ") : "no arguments";
  if (!uncertain)
    sema.error(
      "type",
      span,
      viable.length > 0 ? `more than one ${what} takes ${described} equally well` : `no ${what} takes ${described}`,
      notes,
    );
  return unknownExpr(span, given.flatMap(knownParts));
}
