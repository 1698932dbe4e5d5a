/** Reads template parameters and arguments, and binds the one to the other. */
import type { Span } from "../../../../source/text.ts";
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import {
  addressOf,
  convert,
  functionExpr,
  integerExpr,
  unknownExpr,
  variableExpr,
  wrapInteger,
} from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import { isReference, longType, pointerTo, unknownType, type Type } from "../../../model/types.ts";
import { declaredName, declaresPack, parseAs } from "../../../syntax/reader.ts";
import { valueOf } from "../../expressions/conversions.ts";
import { readDeclarator, typeName, typeSpelledBy } from "../../declarations/declarators.ts";
import { constantValue, dependsOnUnknown, requireConstant } from "../../constants/evaluate.ts";
import { fullExpression } from "../../expressions/expressions.ts";
import { Scope, type Entity } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { autoType, readSpecifiers } from "../../declarations/specifiers.ts";
import { misreadAsParameters } from "../declarations/declarations.ts";
import { dependentType, expansionIn, isDependent, templateArgument, typeArgument } from "./dependent.ts";
import {
  infoOf,
  type Template,
  type TemplateArgument,
  type TemplateParameter,
  type TemplateSource,
} from "../entities.ts";
import { isName, resolveName } from "../lookup.ts";
import { asMemberPointer, memberPointerValue, withWords } from "../classes/member-pointers.ts";
import { resolvedExpression } from "../expressions/names.ts";
import { expand } from "./packs.ts";
import { hasPlaceholder } from "../declarations/specifiers.ts";
import { apart } from "../state.ts";
import { useFunction } from "../declarations/usage.ts";

export function readParameters(list: SyntaxNode): TemplateParameter[] {
  return list.children.map((node) => {
    const declarator = node.field("declarator");
    if (node.kind !== "type_parameter")
      return { kind: "value", name: declaredName(declarator)?.text, node, pack: declaresPack(declarator) };
    return {
      kind: node.field("parameters") ? "template" : "type",
      name: node.field("name")?.text,
      node,
      pack: node.field("pack") !== undefined,
    };
  });
}

export function opaque(node: SyntaxNode): Type {
  return dependentType({ form: "expression", text: node.text.replace(/\s+/g, "") });
}

function valueArgument(sema: Sema, expr: Expr, node: SyntaxNode): TemplateArgument {
  const { type } = expr;
  if (type.kind === "unknown") return typeArgument(type === unknownType ? opaque(node) : type);
  const value = valueOf(sema, expr);
  const constant = constantValue(sema, asMemberPointer(type) ? withWords(sema, expr, (first) => first) : value);
  const named = expr.kind === "variable" && expr.symbol.storage === "static" ? expr.symbol : undefined;
  if (constant?.kind === "integer") return { kind: "value", type: value.type, value: constant.value, named };
  const target = constant?.kind === "place" && constant.offset === 0 ? constant.storage?.target : undefined;
  const symbol = target ?? named;
  if (symbol?.kind === "variable" || symbol?.kind === "function")
    return { kind: "value", type: value.type, value: 0n, symbol };
  if (!dependsOnUnknown(sema, value)) requireConstant(sema, value, "a template argument that is not a type");
  return typeArgument(opaque(node));
}

function readArgument(sema: Sema, written: SyntaxNode): TemplateArgument {
  const misread = written.kind === "type_descriptor" && misreadAsParameters(sema, written.field("declarator"));
  const node = (misread && parseAs(sema.context.parser, written, "expression")) || written;
  if (node.kind === "type_descriptor") return typeArgument(typeName(sema, node));
  if (!isName(node)) {
    const type = typeSpelledBy(sema, node);
    return type ? typeArgument(type) : valueArgument(sema, fullExpression(sema, node), node);
  }
  const resolved = resolveName(sema, node);
  if (resolved?.kind === "type") return typeArgument(resolved.type);
  if (resolved?.kind === "class-template" || resolved?.kind === "alias-template") return templateArgument(resolved);
  return valueArgument(sema, resolvedExpression(sema, resolved, node), node);
}

/** What an argument expands, if it ends in an ellipsis. The parser reads `T &...` as part of a fold. */
function patternIn(sema: Sema, node: SyntaxNode): SyntaxNode | undefined {
  if (node.kind === "pack_expansion") return node.first;
  const { source, start, end } = node;
  return node.text.endsWith("...")
    ? parseAs(sema.context.parser, { source, start, end: end - "...".length }, "type")
    : undefined;
}

/** Of a list's children. */
export function readArguments(sema: Sema, nodes: readonly SyntaxNode[]): TemplateArgument[] {
  return sema.withoutEvaluating(() =>
    nodes.flatMap((node) => {
      const pattern = patternIn(sema, node);
      if (!pattern) return [readArgument(sema, node)];
      const { results, dependent } = expand(sema, pattern, () => readArgument(sema, pattern));
      return dependent ? [typeArgument(dependentType({ form: "expansion", pattern: results[0] }))] : results;
    }),
  );
}

function entityFor(sema: Sema, parameter: TemplateParameter, argument: TemplateArgument): Entity {
  const span = parameter.node;
  switch (argument.kind) {
    case "pack": {
      const pattern = argument.elements.map(expansionIn).find((one) => one !== undefined);
      const elements = (pattern ? [pattern] : argument.elements).map((element) => entityFor(sema, parameter, element));
      return { kind: "pack", span, elements, dependent: pattern !== undefined };
    }
    case "template":
      return argument.template;
    case "type":
      if (parameter.kind !== "value") return { kind: "type", type: argument.type, span };
      return { kind: "value", value: { ...unknownExpr(span), type: argument.type }, span };
    case "value": {
      const { type, value, symbol } = argument;
      const typed = (bits: Expr): Expr =>
        asMemberPointer(type) ? memberPointerValue(type, bits) : convert(bits, type);
      if (!symbol)
        return {
          kind: "value",
          value: typed(integerExpr(value, type.kind === "integer" ? type : longType, span)),
          span,
        };
      if (symbol.kind === "function") apart(sema, sema.scope, () => useFunction(sema, symbol, span));
      else symbol.used = true;
      const named = symbol.kind === "function" ? functionExpr(symbol, span) : variableExpr(symbol, span);
      return { kind: "value", value: isReference(type) ? named : typed(addressOf(named)), span };
    }
  }
}

/** The scope in which a declaration of a template means one instance. */
export function bind(sema: Sema, source: TemplateSource, given: readonly TemplateArgument[]): Scope {
  const scope = new Scope("template", source.scope);
  for (const [at, argument] of given.entries()) {
    const parameter = source.parameters[at];
    if (parameter?.name) scope.set(parameter.name, entityFor(sema, parameter, argument));
  }
  return scope;
}

/** The arguments that stand for a template's own parameters. */
export function placeholders({ parameters }: TemplateSource): TemplateArgument[] {
  return parameters.map(({ pack }, index) => {
    const pattern = typeArgument(dependentType({ form: "parameter", index }));
    return pack ? { kind: "pack", elements: [typeArgument(dependentType({ form: "expansion", pattern }))] } : pattern;
  });
}

/** An argument as its parameter takes it. `before` are the arguments of the parameters before that one. */
function fit(
  sema: Sema,
  source: TemplateSource,
  before: readonly TemplateArgument[],
  argument: TemplateArgument,
  span: Span,
): TemplateArgument | undefined {
  const { kind, node } = source.parameters[before.length];
  if (isDependent(argument) && (argument.kind !== "type" || argument.type.kind === "unknown" || kind === "type"))
    return argument;
  const injected =
    kind === "template" &&
    argument.kind === "type" &&
    argument.type.kind === "record" &&
    infoOf(argument.type).instance;
  if (injected) return templateArgument(injected.template);
  if (argument.kind !== kind)
    return void sema.error("type", span, `this template needs a ${kind} as its argument ${before.length + 1}`);
  if (argument.kind !== "value") return argument;
  const declared = apart(
    sema,
    bind(sema, source, before),
    () => readDeclarator(sema, readSpecifiers(sema, node.children).type, node.field("declarator")).type,
  );
  const type = declared.unqualified;
  const object = argument.named ?? argument.symbol;
  if (isReference(type) && object)
    return {
      kind: "value",
      type: hasPlaceholder(type) ? pointerTo(object.type, type.form) : type,
      value: 0n,
      symbol: object,
    };
  if (type === argument.type || type === autoType || type.kind === "unknown" || type.kind === "function")
    return argument;
  const numbers = type.kind === "integer" && argument.type.kind === "integer" && !argument.symbol;
  if (numbers && (!type.enumeration || type === argument.type))
    return { kind: "value", type, value: wrapInteger(argument.value, type) };
  if (type.kind === "pointer" && (argument.symbol || argument.value === 0n)) return { ...argument, type };
  return void sema.error(
    "type",
    span,
    `${quoted(argument.type)} cannot be converted to the template parameter's type, ${quoted(type)}`,
  );
}

function defaultArgument(
  sema: Sema,
  sources: readonly TemplateSource[],
  before: readonly TemplateArgument[],
): TemplateArgument | undefined {
  for (const source of sources) {
    const node = source.parameters[before.length]?.node.field("default");
    if (!node) continue;
    const name = source.parameters[before.length].kind === "template" ? node.field("type") : undefined;
    return apart(sema, bind(sema, source, before), () => readArguments(sema, [name ?? node])[0]);
  }
  return undefined;
}

/**
 * One argument for each parameter, converted, with defaults where `given` has none. A pack's is a `pack`.
 * Undefined after an error.
 */
export function completeArguments(
  sema: Sema,
  sources: readonly TemplateSource[],
  given: readonly (TemplateArgument | undefined)[],
  span: Span,
): TemplateArgument[] | undefined {
  const [source] = sources;
  const complete: TemplateArgument[] = [];
  for (const [at, { pack }] of source.parameters.entries()) {
    const argument = given[at] ?? (pack ? { kind: "pack", elements: [] } : defaultArgument(sema, sources, complete));
    if (!argument) return void sema.error("type", span, `this template needs an argument ${at + 1}`);
    const fitted = (argument.kind === "pack" ? argument.elements : [argument]).map((one) =>
      fit(sema, source, complete, one, span),
    );
    const elements = fitted.filter((one) => one !== undefined);
    if (elements.length < fitted.length) return undefined;
    complete.push(pack ? { kind: "pack", elements } : elements[0]);
  }
  return complete;
}

/** Written arguments by parameter, with those for a pack gathered. Undefined if there are too many. */
export function byParameter(
  { source }: Template,
  written: readonly TemplateArgument[],
): TemplateArgument[] | undefined {
  const pack = source.parameters.findIndex((parameter) => parameter.pack);
  if (pack < 0 || written.length <= pack) return written.length <= source.parameters.length ? [...written] : undefined;
  return [...written.slice(0, pack), { kind: "pack", elements: written.slice(pack) }];
}
