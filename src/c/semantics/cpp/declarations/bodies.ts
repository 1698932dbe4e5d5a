/** The bodies of functions, written and generated, with what constructors and destructors do around them. */
import type { Span } from "../../../../source/text.ts";
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { checkAttributes } from "../../declarations/attributes.ts";
import { addressOf, dereference, load, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Declared } from "../../declarations/declarations.ts";
import { defineBody } from "../../declarations/functions.ts";
import { zeroOf } from "../../declarations/initializers.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import { fully } from "../../expressions/objects.ts";
import { Scope } from "../../scope.ts";
import type { Sema } from "../../sema.ts";
import { CONSTEXPR } from "../../declarations/specifiers.ts";
import { block, blockItems, expressionStatement } from "../../statements/statements.ts";
import { exportTables } from "../classes/tables.ts";
import { exportVariants, hasBaseVariant, sharedBodyOf } from "../classes/variants.ts";
import { destructorPrologue, writtenInitializers } from "../classes/constructors.ts";
import { keyFunction } from "../classes/virtuals.ts";
import { about, functions, type Closure } from "../entities.ts";
import { callFunction } from "../expressions/calls.ts";
import { isNoexcept, terminating, tryStatement } from "../statements/exceptions.ts";
import { deduceResult, elideResultCopy } from "../statements/returns.ts";
import {} from "../statements/statements.ts";
import { apart } from "../state.ts";

/** A body's tree, parsed now if it was skipped. Undefined after an error. */
export function bodyOf(sema: Sema, node: SyntaxNode, members = false): SyntaxNode | undefined {
  if (node.kind !== "skipped_body") return node;
  const parsed = sema.reader.body(node, members ? "members" : "statement");
  if (parsed.kind === "ERROR" || parsed.missing) return void sema.error("syntax", parsed, "this cannot be read");
  checkAttributes(sema, parsed);
  return parsed;
}

/** Makes a definition that is wanted whether or not it is used. One in a class waits until the class is complete. */
export function defineInTurn(sema: Sema, symbol: FunctionSymbol): void {
  const info = about(symbol);
  const { define } = info;
  if (sema.frame.openClasses > 0) return void sema.frame.waitingBodies.push(symbol);
  info.define = undefined;
  if (define) apart(sema, info.home, define);
}

function newParameters(sema: Sema, given: readonly types.Type[], span: Span, named = ""): Variable[] {
  return given.map((type) => Object.assign(sema.newVariable(named, type, span, "parameter", true), { used: true }));
}

export const objectOf = (self: Variable, span: Span): Expr => dereference(load(variableExpr(self, span)));

function finishDefinition(sema: Sema, symbol: FunctionSymbol): void {
  const { owner } = about(symbol).home;
  if (symbol.linkage !== "external" || !owner) return;
  exportVariants(sema, symbol);
  if (keyFunction(owner) === symbol) exportTables(sema, owner, symbol.span);
}

/**
 * A constructor or destructor of a class with virtual bases does more to a whole object than to a base, and the ABI has a function
 * for each. Both call one that has the body. That takes the tables of a base as its second parameter, and null for a whole object.
 */
function defineMember(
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
    sema.body!.baseTables = baseTables;
    return build();
  });
  const own = newParameters(sema, symbol.type.parameters, span);
  const call = (given: Expr[]): Expr =>
    callFunction(sema, shared, given.toSpliced(1, 0, zeroOf(types.voidPointerType, span)), span);
  defineBody(sema, symbol, own, new Scope("parameters", sema.scope), span, () => [
    expressionStatement(forwardedParameters(sema, own, call)),
  ]);
}

export function defineFromSyntax(
  sema: Sema,
  symbol: FunctionSymbol,
  declared: Declared,
  node: SyntaxNode,
  closure?: Closure,
): void {
  const { role } = about(symbol);
  const { variables, scope, extents } = declared.parameters!;
  const [self] =
    role === "function"
      ? []
      : newParameters(sema, symbol.type.parameters.slice(0, 1), declared.name, closure ? "" : "this");
  if (self && !closure) scope.set("this", self);
  scope.function = symbol;
  const span = { source: node.source, start: Math.min(declared.whole.start, node.start), end: node.end };
  defineMember(sema, symbol, self ? [self, ...variables] : variables, scope, span, () => {
    const body = Object.assign(sema.body!, { self, closure, declaredResult: symbol.type.result });
    const object = self && objectOf(self, declared.name);
    const written = bodyOf(sema, node.field("body")!);
    const tries = written?.kind === "try_statement";
    const prologue =
      role === "constructor"
        ? writtenInitializers(sema, object, tries ? written : node)
        : role === "destructor"
          ? destructorPrologue(sema, object, declared.name)
          : [];
    const items = blockItems(sema, (tries ? written.field("body") : written)?.children ?? []);
    const rethrows = role === "constructor" || role === "destructor";
    const statements = tries
      ? [tryStatement(sema, written, block([...prologue, ...items], written), rethrows)]
      : [...prologue, ...items];
    if (hasPlaceholder(symbol.type.result)) deduceResult(sema, body, undefined, node);
    elideResultCopy(body, statements);
    // The library keeps its promises.
    const checked = !sema.inLibrary(node) && isNoexcept(sema, symbol) && statements.length > 0;
    return [...extents, ...(checked ? [terminating(sema, block(statements, span))] : statements)];
  });
  finishDefinition(sema, symbol);
}

/** Gives a function a body that has no syntax. `this` is the first parameter, if there is one. */
export function synthesize(
  sema: Sema,
  symbol: FunctionSymbol,
  build: (parameters: Variable[], span: Span) => Stmt[],
): void {
  const parameters = newParameters(sema, symbol.type.parameters, symbol.span);
  const scope = new Scope("parameters", sema.scope);
  const define = functions.get(symbol)?.isVariant === undefined && functions.has(symbol) ? defineMember : defineBody;
  define(sema, symbol, parameters, scope, symbol.span, () => build(parameters, symbol.span));
  if (about(symbol)?.special && !(about(symbol).flags & CONSTEXPR)) finishDefinition(sema, symbol);
}

/** A call that is given a function's own parameters, as the value that it returns. */
export function forwardedParameters(sema: Sema, parameters: readonly Variable[], call: (given: Expr[]) => Expr): Expr {
  const forwarded = (variable: Variable): Expr => {
    const named = variableExpr(variable, variable.span);
    if (types.isReference(variable.type)) return addressOf(named);
    // An object that is passed by its address is passed on as it is.
    return named.type.kind === "record" && named.type.record.indirect ? named : load(named);
  };
  return fully(sema, () => {
    const result = call(parameters.map(forwarded));
    return result.category === "prvalue" || result.kind === "unknown" ? result : addressOf(result);
  });
}
