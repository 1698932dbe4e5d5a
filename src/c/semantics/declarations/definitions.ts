/** Analyses the definition of a C function, which may have an old-style parameter list. */
import { convert, load, variableExpr } from "../../model/build.ts";
import type { Stmt } from "../../model/statements.ts";
import type { FunctionSymbol } from "../../model/symbols.ts";
import * as types from "../../model/types.ts";
import { declaratorsOf } from "../../syntax/declarators.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { promotedArgumentType } from "../expressions/arithmetic.ts";
import { quoted, type Sema } from "../sema.ts";
import { blockItems } from "../statements/statements.ts";
import { readDeclared } from "./declarations.ts";
import { newParameter, readDeclarator, type ParameterList } from "./declarators.ts";
import { declareFunction, defineBody } from "./functions.ts";
import { INLINE, readSpecifiers } from "./specifiers.ts";

/** Reads an old-style definition's declarations. Its real parameters have the promoted types, unless a prototype says otherwise. */
function oldStyleParameters(
  sema: Sema,
  node: Syntax.FunctionDefinition,
  { names = [], scope }: ParameterList,
  symbol: FunctionSymbol,
): ParameterList {
  const extents: Stmt[] = [];
  sema.frame.extents = extents;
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

export function functionDefinition(sema: Sema, node: Syntax.FunctionDefinition): void {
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
    sema.error("syntax", node.field("declarator"), "expected ';' or a body after this declarator");
  const { variables, scope, extents } = list.names
    ? sema.within(list.scope, () => oldStyleParameters(sema, node, list, symbol))
    : list;
  const body = node.field("body");
  // Only C++ has other kinds of body, and it defines its functions itself.
  const items = body.kind === "compound_statement" ? body.children : [];
  defineBody(sema, symbol, variables, scope, node, () => [...extents, ...blockItems(sema, items)]);
}
