/** Analyses the syntax of a C call, whose callee may be a builtin or an undeclared function, and of `va_arg`. */
import type { Expr } from "../../model/expressions.ts";
import * as types from "../../model/types.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { typeName } from "../declarations/declarators.ts";
import { implicitFunction } from "../declarations/symbols.ts";
import { lookUp } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";
import { builtinCall, vaListOf } from "./builtins.ts";
import { callValue } from "./calls.ts";
import { expression } from "./expressions.ts";
import { libraryType } from "./library.ts";
import { isKeyword } from "./names.ts";

/** C89 declares a function by calling it. A library function gets its real type, as in GCC and Clang. */
function declareImplicitly(sema: Sema, name: Syntax.Identifier): void {
  const { text } = name;
  if (!sema.linked.has(text))
    sema.extension(name, `${quoted(text)} is called without a declaration`, "implicit-function-declaration");
  const type = libraryType(text, sema.types) ?? types.functionOf(types.intType, [], false, false);
  sema.scope.set(text, implicitFunction(sema, text, type, name));
}

export function callExpression(sema: Sema, node: Syntax.CallExpression): Expr {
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

export function vaArg(sema: Sema, node: Syntax.VaArgExpression): Expr {
  const [list, named] = node.children;
  const operand = vaListOf(sema, expression(sema, list));
  const type = typeName(sema, named).unqualified;
  if (!types.isComplete(type) || type.kind === "array")
    return sema.mistyped(named, `no argument has the type ${quoted(type)}`);
  return { kind: "va-arg", type, category: "prvalue", span: node, operand };
}
