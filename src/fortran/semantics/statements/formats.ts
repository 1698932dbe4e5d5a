/** The format of an input or output statement, as an expression for its text. */
import { spanText, type Span } from "../../../source/text.ts";
import { characterType, isNumeric, type Expr, type Io } from "../../model/index.ts";
import type { LineOf } from "../../syntax/lines.ts";
import type * as ast from "../../syntax/nodes.ts";
import { folded, integer, text } from "../constants/index.ts";
import { describeValue, expression, intrinsicOf } from "../expressions/index.ts";
import { binaryOperation } from "../expressions/operators.ts";
import { isUnknown, type Names } from "../scope.ts";
import type { Execution } from "./execution.ts";
import { hasExpressions, withExpressions } from "./format-expressions.ts";

/** What follows the keyword of a `format` statement. */
function listOf({ node }: LineOf<"format">): Span {
  return { source: node.source, start: node.start + node.text.indexOf("("), end: node.end };
}

/** The format whose label a variable holds, chosen among all those that `assign` names. */
function assignedFormat(variable: Expr, scope: Names, run: Execution): Expr | undefined {
  const { span } = variable;
  const formats = [...run.assigned].flatMap((label) => {
    const line = run.labelled.get(label);
    return line?.kind === "format" ? [{ label, list: spanText(listOf(line)) }] : [];
  });
  if (formats.some(({ list }) => hasExpressions(list)))
    return scope.unsupported(span, "an assigned format that has an expression in '<' and '>'");
  const longest = Math.max(...formats.map(({ list }) => list.length));
  return formats.reduce<Expr | undefined>((otherwise, { label, list }) => {
    const format = text(list.padEnd(longest), span);
    const chosen = binaryOperation("==", variable, integer(label, span), span, scope);
    return otherwise ? intrinsicOf("merge", [format, otherwise, chosen], span, scope) : format;
  }, undefined);
}

/** Reads a format. `changed` has the variables that the statement assigns. */
export function readFormat(node: ast.Argument, changed: readonly Expr[], scope: Names, run: Execution): Io["format"] {
  if (node.kind === "star") return "*";
  if (node.kind === "integer") {
    const line = run.labelled.get(Number(node.text));
    if (line?.kind === "format") return withExpressions(spanText(listOf(line)), line.node, node, changed, scope);
    return line?.kind === "error" || scope.hasGap(0, Infinity)
      ? "*"
      : scope.fault(node, `no 'format' statement has the label ${node.text}`, "undeclared");
  }
  const format = expression(node, scope);
  if (format.kind === "constant" && typeof format.value === "string" && hasExpressions(format.value))
    return withExpressions(format.value, node, node, changed, scope);
  if (isUnknown(format) || format.type.category === "character") return format;
  if (format.shape.length > 0 && isNumeric(format.type)) {
    // An array of numbers holds Hollerith text.
    return intrinsicOf("transfer", [format, folded(characterType(1), [1], [" "], node)], node, scope);
  }
  const assigned =
    format.kind === "variable" && format.type.category === "integer" && assignedFormat(format, scope, run);
  return assigned || scope.fault(node, `a format cannot be ${describeValue(format)}`);
}
