/** Opens the bodies of functions, and builds those that the compiler generates. */
import { known } from "../../../../source/invariant.ts";
import type { Span } from "../../../../source/text.ts";
import { typed } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { checkAttributes } from "../../declarations/attributes.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { defineBody } from "../../declarations/functions.ts";
import { zeroOf } from "../../declarations/initializers.ts";
import { Scope } from "../../scope.ts";
import type { Body, Sema } from "../../sema.ts";
import { CONSTEXPR } from "../../declarations/specifiers.ts";
import { expressionStatement } from "../../statements/statements.ts";
import { exportTables } from "../classes/tables.ts";
import { exportVariants, hasBaseVariant, sharedBodyOf } from "../classes/variants.ts";
import { keyFunction } from "../classes/virtuals.ts";
import { about, functions } from "../entities.ts";
import { forwardedParameters } from "../expressions/objects.ts";
import { apart } from "../state.ts";

/**
 * Returns the tree of a body, and parses it now if the parser skipped it. It returns undefined after a syntax error.
 */
export function bodyOf(sema: Sema, node: Syntax.Node, members = false): Syntax.Node | undefined {
  if (node.kind !== "skipped_body") return node;
  const parsed = sema.reader.body(node, members ? "members" : "statement");
  if (parsed.kind === "ERROR" || parsed.missing) {
    sema.error("syntax", parsed, "this cannot be read");
    return undefined;
  }
  checkAttributes(sema, parsed);
  return typed(parsed);
}

/**
 * Analyses a definition that is needed whether or not it is used. One inside a class waits until the class is complete.
 */
export function defineInTurn(sema: Sema, symbol: FunctionSymbol): void {
  const info = about(symbol);
  const { define } = info;
  if (sema.frame.openClasses > 0) {
    sema.frame.waitingBodies.push(symbol);
    return;
  }
  info.define = undefined;
  if (define) apart(sema, info.home, define);
}

export function newParameters(sema: Sema, given: readonly types.Type[], span: Span, named = ""): Variable[] {
  return given.map((type) => {
    const parameter = sema.newVariable(named, type, span, "parameter", true);
    parameter.used = true;
    return parameter;
  });
}

export const openBody = (sema: Sema): Body => known(sema.body, "the body that is being defined");

export function finishDefinition(sema: Sema, symbol: FunctionSymbol): void {
  const { owner } = about(symbol).home;
  if (symbol.linkage !== "external" || !owner) return;
  exportVariants(sema, symbol);
  if (keyFunction(owner) === symbol) exportTables(sema, owner, symbol.span);
}

/**
 * Defines a function's body. For a class with virtual bases, the ABI has a complete-object and a base-object form of
 * each constructor and destructor. Both call one function that holds the body. Its second parameter is the VTT for a
 * base, and null for a complete object.
 */
export function defineMember(
  sema: Sema,
  symbol: FunctionSymbol,
  parameters: readonly Variable[],
  scope: Scope,
  span: Span,
  build: () => Stmt[],
): void {
  if (!hasBaseVariant(symbol)) return defineBody(sema, symbol, parameters, scope, span, build);
  const shared = sharedBodyOf(sema, symbol);
  const [baseTables] = newParameters(sema, [types.voidPointerType], span);
  defineBody(sema, shared, parameters.toSpliced(1, 0, baseTables), scope, span, () => {
    openBody(sema).baseTables = baseTables;
    return build();
  });
  const own = newParameters(sema, symbol.type.parameters, span);
  const call = (given: Expr[]): Expr =>
    sema.cppRecursion.callFunction(sema, shared, given.toSpliced(1, 0, zeroOf(types.voidPointerType, span)), span);
  defineBody(sema, symbol, own, new Scope("parameters", sema.scope), span, () => [
    expressionStatement(forwardedParameters(sema, own, call)),
  ]);
}

/** Gives a function a body that has no syntax. `this` is the first parameter, if there is one. */
export function synthesize(
  sema: Sema,
  symbol: FunctionSymbol,
  build: (parameters: Variable[], span: Span) => Stmt[],
): void {
  const parameters = newParameters(sema, symbol.type.parameters, symbol.span);
  const scope = new Scope("parameters", sema.scope);
  const info = functions.get(symbol);
  const define = info && !info.isVariant ? defineMember : defineBody;
  define(sema, symbol, parameters, scope, symbol.span, () => build(parameters, symbol.span));
  if (info?.special && !(info.flags & CONSTEXPR)) finishDefinition(sema, symbol);
}
