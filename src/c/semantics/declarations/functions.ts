/** Declares and defines functions. */
import { libraryFunction } from "../../../openacc/library.ts";
import { exceptionMask } from "../../../source/cpu-targets.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { convert, integerExpr, load, variableExpr } from "../../model/build.ts";
import type { Stmt } from "../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import * as types from "../../model/types.ts";
import type { FunctionType } from "../../model/types.ts";
import { declaratorsOf } from "../../syntax/declarators.ts";
import { promotedArgumentType } from "../expressions/arithmetic.ts";
import { callRuntime } from "../expressions/calls.ts";
import type { Attributes } from "./attributes.ts";
import { composite } from "./compatibility.ts";
import { readDeclared, type Declared } from "./declarations.ts";
import { newParameter, readDeclarator, type ParameterList } from "./declarators.ts";
import { applyPendingRoutines } from "../acc/directives.ts";
import { checkLabels } from "../statements/jumps.ts";
import { applyLinkAttributes, earlierSymbol, link } from "./linkage.ts";
import { declareName } from "../expressions/names.ts";
import type { Scope } from "../scope.ts";
import { quoted, type Body, type Sema } from "../sema.ts";
import { EXTERN, INLINE, NORETURN, readSpecifiers, STATIC } from "./specifiers.ts";
import { blockItems } from "../statements/statements.ts";
import { checkObjectType } from "./variables.ts";

export function newFunction(
  sema: Sema,
  name: string,
  type: FunctionType,
  span: Span,
  declarationStart = span,
  qualifiedName = name,
): FunctionSymbol {
  return {
    kind: "function",
    name,
    span,
    linkage: "external",
    linkName: name,
    used: false,
    type,
    qualifiedName,
    declared: span,
    declarationStart,
    fromSystemHeader: sema.inLibrary(span),
    returnsTwice: libraryFunction(name)?.returns === "twice",
    implicit: false,
    definition: undefined,
    constructorPriority: undefined,
    destructorPriority: undefined,
    noThrow: undefined,
    noReturn: undefined,
    noInline: undefined,
    alwaysInline: undefined,
    visibility: undefined,
    lambda: undefined,
  };
}

/** An external function that the program need not have declared. */
export function implicitFunction(sema: Sema, name: string, type: FunctionType, span: Span): FunctionSymbol {
  const known = sema.linked.get(name);
  if (known?.kind === "function") return known;
  return link(sema, {
    ...newFunction(sema, name, type, span),
    implicit: true,
    fromSystemHeader: type.prototyped,
    noThrow: libraryFunction(name)?.throws === undefined,
  });
}

export function applyFunctionAttributes(symbol: FunctionSymbol, attributes: Attributes, flags: number): void {
  applyLinkAttributes(symbol, attributes);
  if (attributes.noreturn || flags & NORETURN) symbol.noReturn = true;
  if (attributes.noinline) symbol.noInline = true;
  if (attributes.always_inline) symbol.alwaysInline = true;
  if (attributes.returns_twice) symbol.returnsTwice = true;
  symbol.constructorPriority ??= attributes.runsFirst;
  symbol.destructorPriority ??= attributes.runsLast;
  symbol.used ||= (attributes.runsFirst ?? attributes.runsLast) !== undefined;
}

/** Whether a declaration asks for an external definition. GNU's old `inline` has the opposite rule to C99's. */
function asksForDefinition(sema: Sema, { flags, attributes }: Declared, defines: boolean): boolean {
  if (attributes.gnu_inline || /(89|90)$/.test(sema.context.options.standard ?? "")) {
    return flags & INLINE ? !(flags & EXTERN) : defines;
  }
  return !sema.body && (flags & (INLINE | EXTERN)) !== INLINE;
}

export function declareFunction(sema: Sema, declared: Declared, type: FunctionType, defines: boolean): FunctionSymbol {
  const { name, flags, attributes, whole } = declared;
  const earlier = earlierSymbol(sema, declared);
  const symbol = earlier?.kind === "function" ? earlier : link(sema, newFunction(sema, name.text, type, name, whole));
  symbol.type = symbol.implicit ? type : (composite(type, symbol.type) as FunctionType);
  if (flags & STATIC && (symbol !== earlier || symbol.implicit)) symbol.linkage = "internal";
  symbol.implicit = false;
  if (attributes.gnu_inline && flags & EXTERN) sema.externallyDefined.delete(symbol);
  if (asksForDefinition(sema, declared, defines)) sema.externallyDefined.add(symbol);
  applyFunctionAttributes(symbol, attributes, flags);
  declareName(sema, symbol.name, symbol, name);
  applyPendingRoutines(sema, symbol, defines);
  return symbol;
}

/** Reads an old-style definition's declarations. Its real parameters have the promoted types, unless a prototype says otherwise. */
function oldStyleParameters(
  sema: Sema,
  node: SyntaxNode,
  { names = [], scope }: ParameterList,
  symbol: FunctionSymbol,
): ParameterList {
  const extents: Stmt[] = (sema.frame.extents = []);
  for (const declaration of node.fields("parameter")) {
    const { type } = readSpecifiers(sema, declaration.children);
    for (const one of declaratorsOf(declaration)) {
      const { name, span } = newParameter(sema, readDeclarator(sema, type, one.field("declarator")), one);
      if (!names.some(({ text }) => text === name))
        sema.error("undeclared", span, `${quoted(name)} is not a parameter`);
    }
  }
  const { prototyped, parameters } = symbol.type;
  if (prototyped && parameters.length !== names.length) {
    sema.redeclared(
      symbol.span,
      `${quoted(symbol.name)} has ${parameters.length} parameters in its prototype`,
      symbol.declared,
    );
  }
  const copies: Stmt[] = [];
  const variables = names.map((name, at) => {
    const given = scope.own(name.text);
    if (!given) sema.extension(name, "no type is given, so it is 'int'", "implicit-int");
    const variable =
      given?.kind === "variable"
        ? given
        : newParameter(sema, { type: types.intType, name, parameters: undefined, boundsQualifiers: 0 }, name);
    const passed = parameters[at] ?? promotedArgumentType(variable.type);
    if (passed === variable.type.unqualified || !types.isScalar(passed)) return variable;
    const real = sema.newVariable("", passed, name, "parameter");
    Object.assign(variable, { storage: "automatic", owner: symbol });
    copies.push({
      kind: "declaration",
      span: name,
      variable,
      initializer: convert(load(variableExpr(real, name)), variable.type),
    });
    return real;
  });
  return { variables, scope, extents: [...copies, ...extents] };
}

/** Runs `build` as the body of a function, whose parameters are in `scope`, and gives the function its definition. */
export function defineBody(
  sema: Sema,
  symbol: FunctionSymbol,
  parameters: readonly Variable[],
  scope: Scope,
  span: Span,
  build: () => Stmt[],
): void {
  const body: Body = { symbol, labels: [], labelScopes: [new Map()], loops: 0, breakable: 0, openSwitch: undefined };
  const outer = sema.frame;
  sema.frame = outer.with({
    body,
    unevaluated: false,
    inClause: false,
    misreadings: undefined,
    pendingRoutines: [],
  });
  for (const parameter of parameters) {
    parameter.owner = symbol;
    checkObjectType(sema, parameter);
  }
  const statements = sema.within(scope, build);
  const { traps } = sema.context.options;
  if (symbol.linkName === "main" && traps) {
    const mask = integerExpr(exceptionMask(sema.target, traps), types.intType, span);
    const enable = callRuntime(sema, "feenableexcept", types.intType, [mask], span);
    statements.unshift({ kind: "expression", span, expr: enable });
  }
  if (symbol.linkName === "main" && symbol.type.result === types.intType && statements.at(-1)?.kind !== "return") {
    const end = { source: span.source, start: span.end - 1, end: span.end };
    statements.push({ kind: "return", span: end, value: integerExpr(0, types.intType, end) });
  }
  checkLabels(sema, body);
  sema.frame = outer;
  const { result, variadic } = symbol.type;
  const type = types.functionOf(
    result,
    parameters.map((parameter) => parameter.type.unqualified),
    variadic,
  );
  symbol.definition = { span, parameters, type, body: { kind: "block", span, statements }, labels: body.labels };
}

export function functionDefinition(sema: Sema, node: SyntaxNode): void {
  const declared = readDeclared(sema, node, readSpecifiers(sema, node.children), node);
  const { name, type, parameters: list } = declared;
  if (type.kind !== "function" || !list)
    return sema.error("syntax", name, `expected a parameter list or ';' after ${quoted(name.text)}`);
  const symbol = declareFunction(sema, declared, type, true);
  if (
    symbol.definition &&
    sema.externallyDefined.has(symbol) &&
    !(declared.flags & INLINE && declared.attributes.gnu_inline)
  ) {
    if (!sema.text.inSystemHeader(symbol.span.start))
      sema.redeclared(name, `${quoted(symbol.name)} is already defined`, symbol.span);
  }
  symbol.span = name;
  if (!types.isComplete(type.result) && type.result.kind !== "void" && !sema.incomplete) {
    sema.error("type", name, `the result's type ${quoted(type.result)} is incomplete`);
  }
  if (!list.names && node.field("parameter"))
    sema.error("syntax", node.field("declarator")!, "expected ';' or a body after this declarator");
  const { variables, scope, extents } = list.names
    ? sema.within(list.scope, () => oldStyleParameters(sema, node, list, symbol))
    : list;
  defineBody(sema, symbol, variables, scope, node, () => [
    ...extents,
    ...blockItems(sema, node.field("body")!.children),
  ]);
}
