/** How a lambda's body reaches the variables of the functions around it. */
import type { Span } from "../../../../source/text.ts";
import { dereference, load, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Variable } from "../../../model/symbols.ts";
import { selectField } from "../../expressions/members.ts";
import { quoted, type Sema } from "../../sema.ts";

/** Returns the value of a variable that is a constant number. A lambda can read it without capturing it. */
export function foldedConstant(sema: Sema, variable: Variable): Expr | undefined {
  const value = sema.constants.get(variable);
  return value?.kind === "integer" || value?.kind === "float" ? value : undefined;
}

/**
 * Analyses a use of an automatic variable of an enclosing function, and captures it if the lambda has a default
 * capture.
 */
export function capturedVariable(sema: Sema, variable: Variable, span: Span): Expr {
  const { closure, self } = sema.body ?? {};
  let field = closure?.captures.get(variable);
  if (!field) {
    if (sema.frame.unevaluated) return variableExpr(variable, span);
    const constant = foldedConstant(sema, variable);
    if (constant) return { ...constant, span };
    field = closure?.implicit ? closure.capture(variable, closure.implicit === "&", span) : undefined;
  }
  if (field && self) return selectField(dereference(load(variableExpr(self, span))), field, span);
  const fault = closure ? "is not captured by this lambda" : "is a local variable of another function";
  return sema.mistyped(span, `${quoted(variable.name)} ${fault}`, variableExpr(variable, span));
}
