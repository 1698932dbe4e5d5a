/**
 * DEC's logical operators on integers, which work on each bit.
 *
 * An integer is true if it is not zero, but the complement of 1 is not zero either. So where a complement, or what is made
 * from one, is used as a logical value, the operator applies to the truth of its operands.
 */
import type { Span } from "../../../source/text.ts";
import type { Expr } from "../../model/index.ts";
import { intrinsicOf } from "../calls/intrinsics.ts";
import { convert, foldElements } from "../constants/index.ts";
import type { Names } from "../scope.ts";
import { binaryOperation, widerType } from "./operators.ts";

const FUNCTIONS: Readonly<Record<string, string>> = {
  ".and.": "iand",
  ".or.": "ior",
  ".xor.": "ieor",
  ".neqv.": "ieor",
  ".eqv.": "ieor",
};

/** The logical values of the integers that are made from a complement. */
const truths = new WeakMap<Expr, Expr>();

/** The logical value of an integer. */
export function truthOf(value: Expr, scope: Names): Expr {
  return truths.get(value) ?? convert(value, scope.defaults.logical);
}

/** Gives an expression in parentheses the logical value of what they hold. */
export function withTruthOf(inner: Expr, outer: Expr): Expr {
  const truth = truths.get(inner);
  if (truth) truths.set(outer, truth);
  return outer;
}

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
  truths.set(result, foldElements([operand], negation, ([value]) => !value) ?? negation);
  return result;
}

export function bitwiseOperation(operator: string, operands: readonly Expr[], span: Span, scope: Names): Expr {
  scope.diagnostics.extension(span, `'${operator}' is applied to the bits of integers`);
  const [left, right] = operands;
  if (operator === ".not.") return complement(left, truthOf(left, scope), span, scope);
  const [a, b] = [left.type, right.type];
  const type = a.category === "integer" && b.category === "integer" ? widerType(a, b) : a;
  const bits = intrinsicOf(FUNCTIONS[operator], [convert(left, type), convert(right, type)], span, scope);
  const onTruths = (logical: string): Expr =>
    binaryOperation(logical, truthOf(left, scope), truthOf(right, scope), span, scope);
  if (operator === ".eqv.") return complement(bits, onTruths(".neqv."), span, scope);
  if (operands.some((operand) => truths.has(operand))) truths.set(bits, onTruths(operator));
  return bits;
}
