/** DEC's logical operators on integers, which work on each bit. `truth.ts` gives their results a logical value. */
import type { Span } from "../../../source/text.ts";
import type { Expr } from "../../model/index.ts";
import { convert, foldElements, widerType } from "../constants/index.ts";
import type { Names } from "../scope.ts";
import { intrinsicOf } from "./index.ts";
import { hasOwnTruth, setTruth, truthOf } from "./truth.ts";

const FUNCTIONS: Readonly<Record<string, string>> = {
  ".and.": "iand",
  ".or.": "ior",
  ".xor.": "ieor",
  ".neqv.": "ieor",
  ".eqv.": "ieor",
};

function complement(bits: Expr, operand: Expr, span: Span, scope: Names): Expr {
  const result = intrinsicOf("not", [bits], span, scope);
  const negation = {
    kind: "unary",
    type: operand.type,
    shape: operand.shape,
    span,
    operator: ".not.",
    operand,
  } as const;
  setTruth(result, foldElements([operand], negation, ([value]) => !value) ?? negation);
  return result;
}

/** `applyLogical` applies an operator to two logical values. */
export function bitwiseOperation(
  operator: string,
  operands: readonly Expr[],
  span: Span,
  scope: Names,
  applyLogical: (operator: string, left: Expr, right: Expr) => Expr,
): Expr {
  scope.diagnostics.extension(span, `'${operator}' is applied to the bits of integers`);
  const [left, right] = operands;
  if (operator === ".not.") return complement(left, truthOf(left, scope), span, scope);
  const [a, b] = [left.type, right.type];
  const type = a.category === "integer" && b.category === "integer" ? widerType(a, b) : a;
  const bits = intrinsicOf(FUNCTIONS[operator], [convert(left, type), convert(right, type)], span, scope);
  const onTruths = (logical: string): Expr => applyLogical(logical, truthOf(left, scope), truthOf(right, scope));
  if (operator === ".eqv.") return complement(bits, onTruths(".neqv."), span, scope);
  if (operands.some(hasOwnTruth)) setTruth(bits, onTruths(operator));
  return bits;
}
