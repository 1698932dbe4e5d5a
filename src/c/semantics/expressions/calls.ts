/** Calls, and the conversion of their arguments. */
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { addressOf, convert, functionExpr, unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import type { FunctionSymbol } from "../../model/symbols.ts";
import * as types from "../../model/types.ts";
import type { FunctionType, Type } from "../../model/types.ts";
import { builtinCall, vaListOf } from "./builtins.ts";
import { convertImplicitly, promoteArgument, valueOf } from "./conversions.ts";
import { typeName } from "../declarations/declarators.ts";
import { asExpression, expression } from "./expressions.ts";
import { implicitFunction } from "../declarations/functions.ts";
import { libraryType } from "./library.ts";
import { isKeyword } from "./names.ts";
import { knownParts, type Operand } from "./operands.ts";
import { transparentUnions } from "../declarations/records.ts";
import { lookUp } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";

/** A call whose arguments have been converted. */
export function callExpr(callee: Expr, signature: FunctionType, given: readonly Expr[], span: Span): Expr {
  const { result } = signature;
  const reference = types.isReference(result);
  const category = !reference ? "prvalue" : result.form === "lvalue-reference" ? "lvalue" : "xvalue";
  return {
    kind: "call",
    type: reference ? result.target : result,
    category,
    span,
    callee,
    signature,
    arguments: given,
  };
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

/** Calls a function, or what points to one. */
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

/** C89 declares a function by calling it. A library function gets its real type, as in GCC and Clang. */
function declareImplicitly(sema: Sema, name: SyntaxNode): void {
  const { text } = name;
  if (!sema.linked.has(text))
    sema.extension(name, `${quoted(text)} is called without a declaration`, "implicit-function-declaration");
  const type = libraryType(text, sema.types) ?? types.functionOf(types.intType, [], false, false);
  sema.scope.set(text, implicitFunction(sema, text, type, name));
}

export function callExpression(sema: Sema, node: SyntaxNode): Expr {
  const [callee, list] = node.children;
  if (callee.kind === "identifier" && !lookUp(sema.scope, callee.text)) {
    const builtin = builtinCall(sema, callee.text, list.children, node);
    if (builtin) return builtin;
    if (!sema.incomplete && !isKeyword(callee.text)) declareImplicitly(sema, callee);
  }
  const target = expression(sema, callee);
  return callValue(
    sema,
    target,
    list.children.map((argument) => expression(sema, argument)),
    node,
  );
}

export function vaArg(sema: Sema, node: SyntaxNode): Expr {
  const [list, named] = node.children;
  const operand = vaListOf(sema, expression(sema, list));
  const type = typeName(sema, named).unqualified;
  if (!types.isComplete(type) || type.kind === "array")
    return sema.mistyped(named, `no argument has the type ${quoted(type)}`);
  return { kind: "va-arg", type, category: "prvalue", span: node, operand };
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

export function useImplicit(sema: Sema, symbol: FunctionSymbol, span: Span): void {
  if (sema.cpp) sema.cpp.useFunction(sema, symbol, span);
  else symbol.used ||= !sema.frame.unevaluated;
}
