/** The signatures of function templates, and the deduction and substitution that give their instances. */
import type { Span } from "../../../../source/text.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import { isReference, referent, type FunctionType, type Type } from "../../../model/types.ts";
import type { Declared } from "../../declarations/declarations.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import type { FunctionSet, Operand } from "../../expressions/operands.ts";
import type { Sema } from "../../sema.ts";
import { CONSTEXPR, INLINE, readSpecifiers } from "../../declarations/specifiers.ts";
import { readLambdaDeclared, readQualifiedDeclared } from "../declarations/declarators.ts";
import { defineFromSyntax } from "../declarations/definitions.ts";
import { signatureOf } from "../declarations/signatures.ts";
import { isLeftToOthers } from "../declarations/usage.ts";
import { satisfiesHead } from "./constraints.ts";
import { Deduction } from "./deduction.ts";
import { argumentsKey, byParameter, describeArguments, expansionIn, placeholders, typeArgument } from "./dependent.ts";
import {
  about,
  type FunctionTemplate,
  type Instance,
  type Signature,
  type TemplateArgument,
  type TemplateSource,
} from "../entities.ts";
import { applyClause, createFunction } from "../declarations/functions.ts";
import { apart, asSubstitution, deeper, quietly, tentatively } from "../state.ts";
import { firstDeclarationOf } from "./redeclarations.ts";
import { declaratorOwner, parameterListOf, soleDeclarator } from "./syntax.ts";
import { bind, completeArguments } from "./template-arguments.ts";

/** Analyses the declaration of a function template in the current scope. */
function readSource(sema: Sema, { node, whole }: TemplateSource): Declared {
  if (node.kind === "lambda_expression") return readLambdaDeclared(sema, node);
  return readQualifiedDeclared(sema, whole, readSpecifiers(sema, node.children), soleDeclarator(node));
}

export function sourcePattern(sema: Sema, source: TemplateSource, guide?: FunctionTemplate["guide"]): Signature {
  const read = (): Declared => guide?.() ?? readSource(sema, source);
  return apart(sema, bind(sema, source, placeholders(source)), () => signatureOf(quietly(sema, read).result));
}

/** The templates whose signatures are being analysed. A template is not a candidate within its own signature. */
const beingRead = new WeakSet<FunctionTemplate>();

export const isBeingRead = (template: FunctionTemplate): boolean => beingRead.has(template);

export function patternOf(sema: Sema, template: FunctionTemplate): Signature {
  if (template.pattern) return template.pattern;
  beingRead.add(template);
  template.pattern = sourcePattern(sema, template.declarations[0], template.guide);
  beingRead.delete(template);
  return template.pattern;
}

function defineInstance(
  sema: Sema,
  symbol: FunctionSymbol,
  instance: Instance<FunctionTemplate>,
  first: Declared,
): void {
  const { template, arguments: given } = instance;
  if (!template.source.node.field("body") && template.home.owner)
    sema.cppRecursion.defineOutOfLine(sema, template.home.owner, template.name);
  firstDeclarationOf(sema, template);
  const { source } = template;
  if (!source.node.field("body")) {
    // The template may still be defined later in the unit.
    about(symbol).define = () => defineInstance(sema, symbol, instance, first);
    return;
  }
  const declared =
    source === template.declarations[0]
      ? first
      : sema.within(bind(sema, source, given), () => readSource(sema, source));
  about(symbol).flags |= declared.flags & (INLINE | CONSTEXPR);
  if (!isLeftToOthers(sema, symbol)) defineFromSyntax(sema, symbol, declared, source.node, template.closure);
}

export function substitute(
  sema: Sema,
  template: FunctionTemplate,
  given: readonly TemplateArgument[],
): FunctionSymbol | undefined {
  const [source] = template.declarations;
  if (!satisfiesHead(sema, source, given)) return undefined;
  return apart(sema, bind(sema, source, given), () => {
    const declared = tentatively(
      sema,
      asSubstitution(sema, template.name, () => template.guide?.() ?? readSource(sema, source)),
    );
    if (declared?.type.kind !== "function") return undefined;
    const symbol = createFunction(sema, declared, template.home, describeArguments(given));
    const info = about(symbol);
    const instance = { template, arguments: given };
    info.instance = instance;
    symbol.lambda = template.closure !== undefined;
    info.define = () => defineInstance(sema, symbol, instance, declared);
    if (!template.guide) applyClause(sema, symbol, declaratorOwner(source.node).field("value"));
    return symbol;
  });
}

/** Returns the instance for the deduced arguments, with defaults for the rest, or undefined if substitution fails. */
function instanceFor(
  sema: Sema,
  template: FunctionTemplate,
  found: Deduction["found"],
  span: Span,
): FunctionSymbol | undefined {
  return deeper(sema, span, () => {
    const complete = (): TemplateArgument[] | undefined => completeArguments(sema, template.declarations, found, span);
    const given = tentatively(sema, asSubstitution(sema, template.name, complete));
    if (!given) return undefined;
    const key = argumentsKey(given);
    // While it is substituted, a signature that names its own template finds nothing there.
    if (template.instances.has(key)) return template.instances.get(key);
    template.instances.set(key, undefined);
    const unfinished = sema.cppState.unfinishedUses;
    const symbol = substitute(sema, template, given);
    if (symbol || unfinished === sema.cppState.unfinishedUses) template.instances.set(key, symbol);
    else template.instances.delete(key);
    return symbol;
  });
}

type Explicit = readonly TemplateArgument[] | undefined;

function deduce(
  sema: Sema,
  template: FunctionTemplate,
  explicit: Explicit,
  span: Span,
  match: (deduction: Deduction, pattern: Signature) => boolean,
): FunctionSymbol | undefined {
  const given = byParameter(template, explicit ?? []);
  const deduction = given && new Deduction(template.source.parameters, given);
  return deduction && match(deduction, patternOf(sema, template))
    ? instanceFor(sema, firstDeclarationOf(sema, template), deduction.found, span)
    : undefined;
}

const arities = new WeakMap<FunctionTemplate, number>();

/** Tests the number of arguments against a template's syntax, which avoids analysing most signatures. */
function mayTake(template: FunctionTemplate, count: number): boolean {
  if (template.pattern) return true;
  let most = arities.get(template);
  if (most === undefined) {
    const list = parameterListOf(template.declarations[0]);
    most = !list || list.text.includes("...") ? Infinity : list.children.length;
    arities.set(template, most);
  }
  return count <= most;
}

export function instanceForCall(
  sema: Sema,
  template: FunctionTemplate,
  explicit: Explicit,
  given: readonly Operand[],
  span: Span,
): FunctionSymbol | undefined {
  if (!mayTake(template, given.length) || beingRead.has(template)) return undefined;
  return deduce(sema, template, explicit, span, (deduction, { parameters, required, variadic }) => {
    const pack = parameters.findIndex((type) => expansionIn(typeArgument(type)));
    const fewest = pack < 0 ? required : Math.min(required, pack);
    const countFits = given.length >= fewest && (pack >= 0 || variadic || given.length <= parameters.length);
    return countFits && deduction.matchCall(sema, parameters, given);
  });
}

/** Deduces the instance that has this result and these parameters. */
export function instanceForType(
  sema: Sema,
  template: FunctionTemplate,
  explicit: Explicit,
  type: Pick<FunctionType, "result" | "parameters">,
  span: Span,
): FunctionSymbol | undefined {
  return deduce(
    sema,
    template,
    explicit,
    span,
    (deduction, { parameters, result }) =>
      deduction.matchList(parameters.map(typeArgument), type.parameters.map(typeArgument)) &&
      (hasPlaceholder(result) || hasPlaceholder(type.result) || deduction.matchType(result, type.result)),
  );
}

export function instanceForConversion(
  sema: Sema,
  template: FunctionTemplate,
  to: Type,
  span: Span,
): FunctionSymbol | undefined {
  return deduce(sema, template, [], span, (deduction, { result }) =>
    deduction.matchType(
      referent(result),
      isReference(result) && isReference(to) ? to.target : referent(to).unqualified,
      true,
    ),
  );
}

/** Returns the functions that a name stands for without deduction from a call. */
export function instancesWithoutCall(sema: Sema, set: FunctionSet): FunctionSymbol[] {
  const { candidates, templateArguments, span } = set;
  return candidates.flatMap((one) => {
    if (one.kind === "function") return templateArguments ? [] : [one];
    return (templateArguments && deduce(sema, one, templateArguments, span, () => true)) ?? [];
  });
}
