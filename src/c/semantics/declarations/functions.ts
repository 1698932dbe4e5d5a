/** Declares functions, and sets up the analysis of a function's body. */
import { exceptionMask } from "../../../source/cpu-targets.ts";
import type { Span } from "../../../source/text.ts";
import { integerExpr } from "../../model/build.ts";
import type { Stmt } from "../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import * as types from "../../model/types.ts";
import type { FunctionType } from "../../model/types.ts";
import { applyPendingRoutines } from "../acc/directives.ts";
import { callRuntime } from "../expressions/calls.ts";
import { declareName } from "../expressions/names.ts";
import type { Scope } from "../scope.ts";
import type { Body, Sema } from "../sema.ts";
import { checkLabels } from "../statements/jumps.ts";
import type { Attributes } from "./attributes.ts";
import { composite } from "./compatibility.ts";
import type { Declared } from "./declarations.ts";
import { applyLinkAttributes, earlierSymbol } from "./linkage.ts";
import { EXTERN, INLINE, NORETURN, STATIC } from "./specifiers.ts";
import { link, newFunction } from "./symbols.ts";
import { checkObjectType } from "./variables.ts";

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
  const merged = symbol.implicit ? type : composite(type, symbol.type);
  if (merged.kind === "function") symbol.type = merged;
  if (flags & STATIC && (symbol !== earlier || symbol.implicit)) symbol.linkage = "internal";
  symbol.implicit = false;
  if (attributes.gnu_inline && flags & EXTERN) sema.externallyDefined.delete(symbol);
  if (asksForDefinition(sema, declared, defines)) sema.externallyDefined.add(symbol);
  applyFunctionAttributes(symbol, attributes, flags);
  declareName(sema, symbol.name, symbol, name);
  applyPendingRoutines(sema, symbol, defines);
  return symbol;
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
