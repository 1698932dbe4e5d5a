/** The variables and tables that the compiler generates for the C++ runtime, and the calls of it that do not return. */
import type { Span } from "../../../source/text.ts";
import type { Constant } from "../../model/constants.ts";
import type { Expr } from "../../model/expressions.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { builtinExpr } from "../../model/build.ts";
import { callRuntime } from "../expressions/calls.ts";
import { sequence } from "../expressions/operators.ts";
import type { Sema } from "../sema.ts";

export const addressWord = (target: Variable | FunctionSymbol, offset = 0): Constant => ({
  kind: "address",
  target,
  offset,
});

export const numberWord = (value: number): Constant => ({ kind: "integer", value: BigInt.asUintN(64, BigInt(value)) });

/** Returns a static variable that the compiler names. The first request creates it and calls `define`. */
export function generatedVariable(
  sema: Sema,
  linkName: string,
  type: Type,
  span: Span,
  define?: (variable: Variable) => void,
  storage: Variable["storage"] = "static",
): Variable {
  const existing = sema.cppState.generated.get(linkName);
  if (existing?.kind === "variable") return existing;
  const variable = sema.newVariable("", type, span, storage);
  variable.linkName = linkName;
  variable.linkage = "external";
  variable.used = true;
  variable.owner = undefined;
  sema.cppState.generated.set(linkName, variable);
  sema.symbols.push(variable);
  define?.(variable);
  return variable;
}

export function generatedTable(
  sema: Sema,
  linkName: string,
  internal: boolean,
  span: Span,
  words: (variable: Variable) => Constant[],
): Variable {
  return generatedVariable(sema, linkName, types.arrayOf(types.voidPointerType, undefined), span, (variable) =>
    fillTable(variable, internal, words(variable)),
  );
}

export function fillTable(variable: Variable, internal: boolean, words: readonly Constant[]): void {
  const data = words.map((value, at) => ({ offset: 8 * at, type: types.voidPointerType, value }));
  variable.type = types.arrayOf(types.voidPointerType, data.length);
  defineReadOnly(variable, internal, data);
}

export function defineReadOnly(variable: Variable, internal: boolean, data: Variable["data"]): void {
  variable.data = data;
  variable.readOnly = true;
  variable.linkage = internal ? "internal" : "shared";
}

/** Calls a function of the runtime that does not return. */
export function callWithoutReturn(sema: Sema, name: string, given: readonly Expr[], span: Span): Expr {
  return sequence(
    callRuntime(sema, name, types.voidType, given, span),
    builtinExpr("unreachable", types.voidType, [], span),
  );
}
