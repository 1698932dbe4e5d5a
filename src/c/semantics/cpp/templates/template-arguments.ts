/** Reads template parameters and arguments, and binds the one to the other. */
import type { Span } from "../../../../source/text.ts";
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
import type { Variable } from "../../../model/symbols.ts";
import { isReference, longType, pointerTo, unknownType, type Type } from "../../../model/types.ts";
import * as types from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { declaredName, declaresPack } from "../../../syntax/declarators.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { decltypeAutoType, hasPlaceholder } from "../../declarations/placeholders.ts";
import { valueOf } from "../../expressions/conversions.ts";
import { adjustedParameterType, readDeclarator, typeName, typeSpelledBy } from "../../declarations/declarators.ts";
import { constantValue, dependsOnUnknown, requireConstant } from "../../constants/evaluate.ts";
import { fullExpression, operand } from "../../expressions/expressions.ts";
import { Scope, type Entity } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { autoType, readSpecifiers } from "../../declarations/specifiers.ts";
import { asMemberPointer } from "../classes/member-pointer-types.ts";
import { misreadAsParameters } from "../declarations/declarators.ts";
import { deducedType } from "../declarations/initializers.ts";
import { convertOperand } from "../overloading/conversions.ts";
import { isName } from "../scopes.ts";
import { dependentType, expansionIn, isDependent, opaque, templateArgument, typeArgument } from "./dependent.ts";
import { infoOf, type TemplateArgument, type TemplateParameter, type TemplateSource } from "../entities.ts";
import { peekEntity, resolveName } from "../lookup.ts";
import { adjustmentOf, memberPointerValue, identityOf } from "../classes/member-pointers.ts";
import { resolvedExpression } from "../expressions/names.ts";
import { expand } from "./packs.ts";
import { apart } from "../state.ts";
import { useFunction } from "../declarations/usage.ts";
import { parameterObject } from "./parameter-objects.ts";
import { inventedName } from "./syntax.ts";

export function readParameters(sema: Sema, list: Cpp.TemplateParameterList): TemplateParameter[] {
  return list.children.map((node) => {
    if (node.kind === "type_parameter") {
      const kind = node.field("parameters") ? "template" : "type";
      return {
        kind,
        name: node.field("name")?.text ?? inventedName(node),
        node,
        pack: node.field("pack") !== undefined,
      };
    }
    const [declarator, type] = [node.field("declarator"), node.field("type")];
    const constraint = sema.isCpp20 && type && namesConcept(sema, type) ? type : undefined;
    const name = declaredName(declarator)?.text ?? inventedName(node);
    return { kind: constraint ? "type" : "value", name, node, pack: declaresPack(declarator), constraint };
  });
}

function namesConcept(sema: Sema, name: Syntax.Node): boolean {
  return name.fields("scope").every(({ kind }) => kind === "identifier") && peekEntity(sema, name)?.kind === "concept";
}

const namedStatic = (expr: Expr): Variable | undefined =>
  expr.kind === "variable" && expr.symbol.storage === "static" ? expr.symbol : undefined;

function valueArgument(sema: Sema, expr: Expr, node: Span): TemplateArgument {
  const { type } = expr;
  if (type.kind === "unknown") return typeArgument(type === unknownType ? opaque(sema, node) : type);
  if (dependsOnUnknown(sema, expr)) return typeArgument(opaque(sema, node));
  if (type.kind === "float" || (type.kind === "record" && !asMemberPointer(type)))
    return { kind: "value", type: type.unqualified, value: 0n, written: expr, named: namedStatic(expr) };
  const adjustment = asMemberPointer(type) ? constantValue(sema, adjustmentOf(sema, expr)) : undefined;
  if (adjustment?.kind === "integer" && adjustment.value !== 0n)
    return typeArgument(
      sema.unsupported(node, "a template argument that points to a member function of a later base").type,
    );
  const value = valueOf(sema, expr);
  const constant = constantValue(sema, asMemberPointer(type) ? identityOf(sema, expr) : value);
  const named = namedStatic(expr);
  if (expr.kind === "string") return { kind: "value", type: value.type, value: 0n, written: expr };
  if (constant?.kind === "integer") return { kind: "value", type: value.type, value: constant.value, named };
  const target = constant?.kind === "place" && constant.offset === 0 ? constant.storage?.target : undefined;
  const symbol = target ?? named;
  if (symbol?.kind === "variable" || symbol?.kind === "function")
    return { kind: "value", type: value.type, value: 0n, symbol };
  if (!dependsOnUnknown(sema, value)) requireConstant(sema, value, "a template argument that is not a type");
  return typeArgument(opaque(sema, node));
}

function readArgument(sema: Sema, written: Syntax.Node): TemplateArgument {
  const misread = written.kind === "type_descriptor" && misreadAsParameters(sema, written.field("declarator"));
  const node = (misread && sema.reader.piece(written, "expression")) || written;
  if (node.kind === "type_descriptor") return typeArgument(typeName(sema, node));
  if (node.kind === "initializer_list")
    return { kind: "value", type: types.voidType, value: 0n, written: operand(sema, node) };
  if (!isName(node)) {
    const type = typeSpelledBy(sema, node);
    return type ? typeArgument(type) : valueArgument(sema, fullExpression(sema, node), node);
  }
  const resolved = resolveName(sema, node);
  if (resolved?.kind === "type") return typeArgument(resolved.type);
  if (resolved?.kind === "class-template" || resolved?.kind === "alias-template") return templateArgument(resolved);
  return valueArgument(sema, resolvedExpression(sema, resolved, node), node);
}

/**
 * Returns the pattern of an argument that ends in an ellipsis. The parser reads `T &...` as part of a fold, so that is
 * parsed again.
 */
function patternIn(sema: Sema, node: Syntax.Node): Syntax.Node | undefined {
  if (node.kind === "pack_expansion") return node.first;
  const { source, start, end } = node;
  return node.text.endsWith("...") ? sema.reader.piece({ source, start, end: end - "...".length }, "type") : undefined;
}

/** GCC's builtin `__integer_pack(3)...` expands to `0, 1, 2`. */
const INTEGER_PACK = "__integer_pack";

function integerPack(sema: Sema, pattern: Syntax.Node): TemplateArgument[] {
  const operand = sema.reader.piece(
    { source: pattern.source, start: pattern.start + INTEGER_PACK.length, end: pattern.end },
    "expression",
  );
  const count = operand && readArgument(sema, operand);
  if (count?.kind !== "value")
    return [typeArgument(dependentType({ form: "expansion", pattern: typeArgument(opaque(sema, pattern)) }))];
  sema.budget.spend("repeated", Number(count.value), pattern);
  return Array.from({ length: Number(count.value) }, (_, at) => ({
    kind: "value",
    type: count.type,
    value: BigInt(at),
  }));
}

/** Analyses the children of a template argument list, and expands the packs among them. */
export function readArguments(sema: Sema, nodes: readonly Syntax.Node[]): TemplateArgument[] {
  return sema.withoutEvaluating(() =>
    nodes.flatMap((node) => {
      const pattern = patternIn(sema, node);
      if (!pattern) return [readArgument(sema, node)];
      if (pattern.text.startsWith(INTEGER_PACK)) return integerPack(sema, pattern);
      const { results, dependent } = expand(sema, pattern, () => readArgument(sema, pattern));
      return dependent ? [typeArgument(dependentType({ form: "expansion", pattern: results[0] }))] : results;
    }),
  );
}

function entityFor(
  sema: Sema,
  parameter: Pick<TemplateParameter, "kind"> & { node: Span },
  argument: TemplateArgument,
): Entity {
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
        asMemberPointer(type) ? memberPointerValue(sema, type, bits) : convert(bits, type);
      if (!symbol)
        return {
          kind: "value",
          value: typed(integerExpr(value, type.kind === "integer" ? type : longType, span)),
          span,
        };
      if (symbol.kind === "function") apart(sema, sema.scope, () => useFunction(sema, symbol, span));
      else symbol.used = true;
      const named = symbol.kind === "function" ? functionExpr(symbol, span) : variableExpr(symbol, span);
      const isObject = type.kind === "record" && !asMemberPointer(type);
      if (type.kind === "float") return { kind: "value", value: valueOf(sema, named), span };
      return { kind: "value", value: isReference(type) || isObject ? named : typed(addressOf(named)), span };
    }
  }
}

/** Returns a scope in which the parameters of one declaration of a template are bound to arguments. */
export function bind(sema: Sema, source: TemplateSource, given: readonly TemplateArgument[]): Scope {
  const scope = new Scope("template", source.scope);
  for (const [at, argument] of given.entries()) {
    const parameter = source.parameters[at];
    if (parameter?.name) scope.set(parameter.name, entityFor(sema, parameter, argument));
  }
  return scope;
}

/**
 * Caches the types of value parameters that are spelled with keywords alone, since they are the same for every
 * instance.
 */
const plainTypes = new WeakMap<Syntax.Node, Type>();

export function parameterType(
  sema: Sema,
  source: TemplateSource,
  before: readonly TemplateArgument[],
  node: Syntax.Node,
): Type {
  const known = plainTypes.get(node);
  if (known) return known;
  const read = (): Type =>
    readDeclarator(sema, readSpecifiers(sema, node.children).type, node.field("declarator")).type;
  const type = adjustedParameterType(apart(sema, bind(sema, source, before), read)).unqualified;
  const isPlain = node.first?.kind === "primitive_type" && !node.field("declarator")?.kind.endsWith("_declarator");
  if (isPlain) plainTypes.set(node, type);
  return type;
}

/**
 * Converts an argument that is or becomes an object or a floating value. Such a value is held in a template parameter
 * object.
 */
function convertedArgument(
  sema: Sema,
  argument: TemplateArgument & { kind: "value" },
  wanted: Type,
  span: Span,
): TemplateArgument {
  const bound = entityFor(sema, { kind: "value", node: span }, argument);
  const given = argument.written ?? (bound.kind === "value" ? bound.value : unknownExpr(span));
  const type = deducedType(sema, wanted, { style: "equals", operands: [given] }, span).unqualified;
  if (type.kind === "unknown") return argument.written ? typeArgument(type) : argument;
  const value = sema.withoutEvaluating(() => convertOperand(sema, given, type));
  if (type.kind !== "record" && type.kind !== "float") return valueArgument(sema, value, span);
  const symbol = parameterObject(sema, value);
  return symbol
    ? { kind: "value", type, value: 0n, symbol }
    : typeArgument(requireConstant(sema, value, "a template argument").type);
}

/** Converts an argument for its parameter. `before` holds the arguments of the earlier parameters. */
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
  if (argument.kind !== kind) {
    sema.error("type", span, `this template needs a ${kind} as its argument ${before.length + 1}`);
    return undefined;
  }
  if (argument.kind !== "value") return argument;
  const type = parameterType(sema, source, before, node);
  const object = argument.named ?? argument.symbol;
  if (isReference(type) && object)
    return {
      kind: "value",
      type: hasPlaceholder(type) ? pointerTo(object.type, type.form) : type,
      value: 0n,
      symbol: object,
    };
  if (argument.written || (type.kind === "record" && type !== argument.type && !asMemberPointer(type)))
    return convertedArgument(sema, argument, type, span);
  if (
    type === argument.type ||
    type === autoType ||
    type === decltypeAutoType ||
    type.kind === "unknown" ||
    type.kind === "function"
  )
    return argument;
  if (asMemberPointer(type) && argument.type === types.nullptrType)
    return { kind: "value", type, value: asMemberPointer(type)?.member.kind === "function" ? 0n : -1n };
  if (asMemberPointer(type) && asMemberPointer(argument.type)) return { ...argument, type };
  const numbers = type.kind === "integer" && argument.type.kind === "integer" && !argument.symbol;
  if (numbers && (!type.enumeration || type === argument.type))
    return { kind: "value", type, value: wrapInteger(argument.value, type) };
  if (type.kind === "pointer" && (argument.symbol || argument.value === 0n)) return { ...argument, type };
  sema.error(
    "type",
    span,
    `${quoted(argument.type)} cannot be converted to the template parameter's type, ${quoted(type)}`,
  );
  return undefined;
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
 * Returns one converted argument for each parameter, with defaults where `given` has none, or undefined after an error.
 * The arguments of a pack are gathered into one.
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
    if (!argument) {
      sema.error("type", span, `this template needs an argument ${at + 1}`);
      return undefined;
    }
    const fitted = (argument.kind === "pack" ? argument.elements : [argument]).map((one) =>
      fit(sema, source, complete, one, span),
    );
    const elements = fitted.filter((one) => one !== undefined);
    if (elements.length < fitted.length) return undefined;
    complete.push(pack ? { kind: "pack", elements } : elements[0]);
  }
  return complete;
}
