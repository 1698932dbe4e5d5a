/**
 * Variable format expressions, such as `format(<n>i3)`. The runtime knows nothing of them, so the format becomes a string
 * that is joined from its fixed parts and the digits of each value, when the statement starts.
 */
import type { SourceText, Span } from "../../../source/text.ts";
import { INTEGER, rootVariable, SCALAR, variableRef, walkExpression, type Expr } from "../../model/index.ts";
import { parseExpression } from "../../syntax/lines.ts";
import { convert, folded, integer, text } from "../constants/index.ts";
import { expression, intrinsicOf, requireScalar } from "../expressions/index.ts";
import { binaryOperation } from "../expressions/operators.ts";
import { isUnknown, Names, newVariable, unknown } from "../scope.ts";
import { tokensOf } from "./format-tokens.ts";

/** The number of digits in the largest default integer. */
const DIGITS = 10;

/** Splits a format. The even positions hold its fixed parts, and the odd ones what stands between `<` and `>`. */
function partsOf(format: string): string[] {
  const parts: string[] = [];
  let from = 0;
  for (const { start, end, expression } of tokensOf(format)) {
    if (expression === undefined) continue;
    parts.push(format.slice(from, start), expression);
    from = end;
  }
  return [...parts, format.slice(from)];
}

export function hasExpressions(format: string): boolean {
  return format.includes("<") && partsOf(format).length > 1;
}

/** Builds an expression for the sign and the digits of an integer, with leading zeros. */
function digitsOf(value: Expr, span: Span, scope: Names): Expr {
  const call = (name: string, ...args: Expr[]): Expr => intrinsicOf(name, args, span, scope);
  const operate = (left: Expr, operator: string, right: Expr): Expr =>
    binaryOperation(operator, left, right, span, scope);
  const variable = newVariable("count", span, new Names("construct", "", scope), INTEGER, "construct");
  const count = variableRef(variable, span);
  const powers = Array.from({ length: DIGITS }, (_, place) => integer(10 ** (DIGITS - 1 - place), span).value);
  const digits = call(
    "mod",
    operate(call("abs", count), "/", folded(INTEGER, [DIGITS], powers, span)),
    integer(10, span),
  );
  const letters = call("achar", operate(digits, "+", integer("0".charCodeAt(0), span)));
  const sign = call("merge", text("-", span), text(" ", span), operate(count, "<", integer(0, span)));
  const body = operate(sign, "//", call("transfer", letters, text(" ".repeat(DIGITS), span)));
  const bindings = [{ variable, value: convert(value, INTEGER) }];
  return { kind: "let", type: body.type, shape: SCALAR, span, bindings, body };
}

function readCount(written: string, at: Span, changed: readonly Expr[], scope: Names): Expr {
  const source: SourceText = { text: written.toLowerCase(), resolve: () => at.source.resolve(at.start, at.end) };
  const node = parseExpression(
    { source, start: 0, end: written.length },
    scope.analysis.context.parser,
    scope.diagnostics,
  );
  if (!node) return unknown(at);
  const count = requireScalar(expression(node, scope), scope, "integer", "real");
  const roots = new Set(changed.map(rootVariable));
  let changes = false;
  walkExpression(count, (part) => {
    changes ||= part.kind === "variable" && roots.has(part.symbol);
  });
  return changes ? scope.unsupported(at, `'<${written}>', whose value may change while the format is in use,`) : count;
}

/**
 * Builds the expression for a format's text. `written` is where the format stands, `span` is the statement that uses
 * it, and `changed` has the variables that the statement assigns.
 */
export function withExpressions(
  format: string,
  written: Span,
  span: Span,
  changed: readonly Expr[],
  scope: Names,
): Expr {
  if (!hasExpressions(format)) return text(format, span);
  scope.diagnostics.extension(span, "this format has an expression in '<' and '>', which gfortran does not allow");
  const pieces = partsOf(format).map((part, position) => {
    if (position % 2 === 0) return text(part, span);
    const count = readCount(part, written, changed, scope);
    return isUnknown(count) ? count : digitsOf(count, span, scope);
  });
  return pieces.reduce((left, right) => binaryOperation("//", left, right, span, scope));
}
