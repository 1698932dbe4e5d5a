/** Creates calls, and converts their arguments. */
import type { Span } from "../../../source/text.ts";
import { addressOf, convert, functionExpr, unknownExpr } from "../../model/build.ts";
import type { Category, Expr } from "../../model/expressions.ts";
import type { FunctionSymbol } from "../../model/symbols.ts";
import * as types from "../../model/types.ts";
import type { FunctionType, RecordDefinition, Type } from "../../model/types.ts";
import { implicitFunction } from "../declarations/symbols.ts";
import { quoted, type Sema } from "../sema.ts";
import { convertImplicitly, promoteArgument, valueOf } from "./conversions.ts";
import { libraryType } from "./library.ts";
import { asExpression, knownParts, type Operand } from "./operands.ts";

/** The unions that have the attribute `transparent_union`. A pointer may be passed for a parameter of such a type. */
export const transparentUnions = new WeakSet<RecordDefinition>();

function categoryOfResult(result: Type): Category {
  if (!types.isReference(result)) return "prvalue";
  return result.form === "lvalue-reference" ? "lvalue" : "xvalue";
}

/** Creates a call whose arguments have already been converted. */
export function callExpr(callee: Expr, signature: FunctionType, given: readonly Expr[], span: Span): Expr {
  const { result } = signature;
  const category = categoryOfResult(result);
  return { kind: "call", type: types.referent(result), category, span, callee, signature, arguments: given };
}

function passArgument(sema: Sema, argument: Operand, type: Type): Expr {
  if (sema.cpp) return sema.cpp.passed(sema, convertImplicitly(sema, argument, type));
  if (
    type.kind !== "record" ||
    ("type" in argument && argument.type.kind === "record") ||
    !transparentUnions.has(type.record)
  ) {
    return convertImplicitly(sema, argument, type);
  }
  const value = convert(convertImplicitly(sema, argument, types.voidPointerType), type.record.fields[0].type);
  return { kind: "aggregate", type, category: "prvalue", span: argument.span, elements: [{ offset: 0, value }] };
}

export function describeArity(count: number, atLeast: boolean, given: number): string {
  return `takes ${atLeast ? "at least " : ""}${count} argument${count === 1 ? "" : "s"}, but is given ${given}`;
}

/** Checks and creates a call of a function, or of a pointer to one. */
export function callValue(sema: Sema, target: Expr, given: readonly Operand[], span: Span): Expr {
  const callee = valueOf(sema, target);
  const signature = callee.type.kind === "pointer" ? callee.type.target : callee.type;
  if (signature.kind !== "function") {
    sema.mistyped(target.span, `${quoted(target.type)} is not a function`, callee);
    return unknownExpr(span, [callee, ...given.flatMap(knownParts)]);
  }
  const { parameters, variadic, prototyped, result } = signature;
  if (given.length < parameters.length || (given.length > parameters.length && prototyped && !variadic)) {
    const name = target.kind === "function" ? quoted(target.symbol.name) : "the function";
    const notes = target.kind === "function" ? [{ span: target.symbol.declared, message: "it is declared here" }] : [];
    sema.error("type", span, `${name} ${describeArity(parameters.length, variadic, given.length)}`, notes);
    return unknownExpr(span, [callee, ...given.flatMap(knownParts)]);
  }
  if (result.kind === "record" && !types.isComplete(result) && !sema.incomplete) {
    return sema.mistyped(span, `the result's type ${quoted(result)} is incomplete`, callee);
  }
  const converted = given.map((argument, at) =>
    at < parameters.length
      ? passArgument(sema, argument, parameters[at])
      : promoteArgument(sema, asExpression(sema, argument)),
  );
  return callExpr(callee, signature, converted, span);
}

/** Calls a function of the C library or the C++ runtime by its link name. */
export function callRuntime(
  sema: Sema,
  name: string,
  result: Type,
  given: readonly Expr[],
  span: Span,
  fixed = given.length,
): Expr {
  const type = types.functionOf(
    result,
    given.slice(0, fixed).map((argument) => argument.type),
    fixed < given.length,
  );
  const symbol = implicitFunction(sema, name, type, span);
  useImplicit(sema, symbol, span);
  return callExpr(addressOf(functionExpr(symbol, span)), type, given, span);
}

/** Calls one of the C library's functions, which the program need not have declared. */
export function callLibrary(sema: Sema, name: string, given: readonly Expr[], span: Span): Expr {
  const type = libraryType(name, sema.types) ?? types.functionOf(types.voidType, []);
  const symbol = implicitFunction(sema, name, type, span);
  useImplicit(sema, symbol, span);
  return callValue(sema, { ...functionExpr(symbol, span), type }, given, span);
}

function useImplicit(sema: Sema, symbol: FunctionSymbol, span: Span): void {
  if (sema.cpp) sema.cpp.useFunction(sema, symbol, span);
  else symbol.used ||= !sema.frame.unevaluated;
}
