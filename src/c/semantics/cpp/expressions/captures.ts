/** How a lambda's body reaches the variables of the functions around it. */
import type { Span } from "../../../../source/text.ts";
import { dereference, load, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Variable } from "../../../model/symbols.ts";
import { selectField } from "../../expressions/members.ts";
import { quoted, type Sema } from "../../sema.ts";

/** The value of a constant number, which needs no capture. */
export function foldedConstant(sema: Sema, variable: Variable): Expr | undefined {
  const value = sema.constants.get(variable);
  return value?.kind === "integer" || value?.kind === "float" ? value : undefined;
}

/** An automatic variable that belongs to another function than the one at hand. */
export function capturedVariable(sema: Sema, variable: Variable, span: Span): Expr {
  const { closure, self } = sema.body ?? {};
  let field = closure?.captures.get(variable);
  if (!field) {
    if (sema.frame.unevaluated) return variableExpr(variable, span);
    const constant = foldedConstant(sema, variable);
    if (constant) return { ...constant, span };
    field = closure?.implicit ? closure.capture(variable, closure.implicit === "&", span) : undefined;
  }
  if (field) return selectField(dereference(load(variableExpr(self!, span))), field, span);
  const fault = closure ? "is not captured by this lambda" : "is a local variable of another function";
  return sema.mistyped(span, `${quoted(variable.name)} ${fault}`, variableExpr(variable, span));
}
