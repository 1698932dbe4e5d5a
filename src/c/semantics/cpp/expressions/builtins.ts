/** The builtin functions that only C++ has. */
import { placeOf } from "../../../../ir/location.ts";
import { encode, type Span } from "../../../../source/text.ts";
import { builtinExpr, addressOf, integerExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { initialize } from "../../declarations/initializers.ts";
import { anonymousStatic } from "../../declarations/variables.ts";
import { valueOf } from "../../expressions/conversions.ts";
import { stringExpr } from "../../expressions/expressions.ts";
import { asExpression, type Operand } from "../../expressions/operands.ts";
import { lookUpIn } from "../../scope.ts";
import { Sema } from "../../sema.ts";
import { classOf } from "../entities.ts";
import { standardEntity } from "../scopes.ts";
import { expandOperands } from "../templates/packs.ts";
import { callSet } from "./calls.ts";

function siteOf(sema: Sema, span: Span): { file: Expr; name: Expr; line: Expr; column: Expr } {
  const caller = sema.frame.caller ?? { span, name: sema.body?.symbol.qualifiedName ?? "" };
  const { path, line, column } = placeOf(caller.span) ?? { path: "", line: 0, column: 0 };
  const text = (bytes: string): Expr => valueOf(sema, stringExpr(sema, bytes, sema.types.char, span));
  const number = (value: number): Expr => integerExpr(value, types.unsignedType, span);
  return { file: text(encode(path)), name: text(caller.name), line: number(line), column: number(column) };
}

/** Returns the address of a constant `std::source_location::__impl` for the call. */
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

/** Analyses a call of one of these builtins. It returns undefined for any other name. */
export function cppBuiltinCall(
  sema: Sema,
  name: string,
  list: Syntax.OfKind<"argument_list">,
  span: Span,
): Expr | undefined {
  return Object.hasOwn(builtins, name) ? builtins[name](sema, expandOperands(sema, list.children), span) : undefined;
}
