/** The builtin functions that only C++ has. */
import { placeOf } from "../../../../ir/location.ts";
import { encode, type Span } from "../../../../source/text.ts";
import { SyntaxNode } from "../../../../syntax/tree.ts";
import { addressOf, integerExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import { initialize } from "../../declarations/initializers.ts";
import { anonymousStatic } from "../../declarations/variables.ts";
import { builtinExpr } from "../../expressions/builtins.ts";
import { valueOf } from "../../expressions/conversions.ts";
import { asExpression, stringExpr } from "../../expressions/expressions.ts";
import type { Operand } from "../../expressions/operands.ts";
import { lookUpIn } from "../../scope.ts";
import { Sema } from "../../sema.ts";
import { classOf } from "../entities.ts";
import { standardEntity } from "../lookup.ts";
import { expandOperands } from "../templates/packs.ts";
import { callSet } from "./calls.ts";

/** Where the call stands whose default argument is being read. */
export function forCaller<T>(sema: Sema, span: Span, work: () => T): T {
  const { frame } = sema;
  const outer = frame.caller;
  frame.caller ??= { span, name: sema.body?.symbol.qualifiedName ?? "" };
  const result = work();
  frame.caller = outer;
  return result;
}

function siteOf(sema: Sema, span: Span): { file: Expr; name: Expr; line: Expr; column: Expr } {
  const caller = sema.frame.caller ?? { span, name: sema.body?.symbol.qualifiedName ?? "" };
  const { path, line, column } = placeOf(caller.span) ?? { path: "", line: 0, column: 0 };
  const text = (bytes: string): Expr => valueOf(sema, stringExpr(sema, bytes, sema.types.char, span));
  const number = (value: number): Expr => integerExpr(value, types.unsignedType, span);
  return { file: text(encode(path)), name: text(caller.name), line: number(line), column: number(column) };
}

/** The address of a constant that has the members of `std::source_location::__impl`. */
function sourceLocation(sema: Sema, span: Span): Expr {
  const outer = standardEntity(sema, "source_location");
  const type = outer?.kind === "type" ? classOf(outer.type)?.scope.tags?.get("__impl") : undefined;
  if (!type) return sema.mistyped(span, "this needs <source_location>");
  const items = Object.values(siteOf(sema, span)).map((value) => ({ value }));
  const constant = types.qualify(type, types.CONST);
  return addressOf(anonymousStatic(sema, constant, initialize(sema, type, { kind: "braces", span, items }), span));
}

function allocation(name: string): CppBuiltin {
  return (sema, given, span) => {
    const entity = lookUpIn(sema.fileScope, name);
    return callSet(
      sema,
      { kind: "functions", span, name, candidates: entity?.kind === "overloads" ? entity.functions : [] },
      given,
      span,
    );
  };
}

type CppBuiltin = (sema: Sema, given: readonly Operand[], span: Span) => Expr;

const builtins: Readonly<Record<string, CppBuiltin>> = {
  __builtin_addressof: (sema, [object], span) =>
    object ? addressOf(asExpression(sema, object), span) : sema.mistyped(span, "this needs an object"),
  __builtin_is_constant_evaluated: (_, __, span) => builtinExpr("is_constant_evaluated", types.boolType, [], span),
  __builtin_operator_new: allocation("operatornew"),
  __builtin_operator_delete: allocation("operatordelete"),
  __builtin_FILE: (sema, _, span) => siteOf(sema, span).file,
  __builtin_FUNCTION: (sema, _, span) => siteOf(sema, span).name,
  __builtin_LINE: (sema, _, span) => siteOf(sema, span).line,
  __builtin_COLUMN: (sema, _, span) => siteOf(sema, span).column,
  __builtin_source_location: (sema, _, span) => sourceLocation(sema, span),
};

/** Undefined if the name is none of these. */
export function cppBuiltinCall(sema: Sema, name: string, list: SyntaxNode, span: Span): Expr | undefined {
  return Object.hasOwn(builtins, name) ? builtins[name](sema, expandOperands(sema, list.children), span) : undefined;
}
