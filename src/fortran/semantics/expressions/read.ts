/**
 * Reads each kind of expression node, by handing it to the module for that kind. Those modules recurse through
 * `expression` in `index.ts`, which reaches this file by `entryPoints`.
 */
import type { Expr } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { intrinsicFunction } from "../calls/intrinsics.ts";
import { folded, isFolded, valuesOf } from "../constants/index.ts";
import type { EntryPoints, Names } from "../scope.ts";
import { arrayConstructor } from "./array-constructors.ts";
import { designator } from "./designators.ts";
import { expression } from "./index.ts";
import { bozLiteral, integerLiteral, logicalLiteral, realLiteral, stringLiteral } from "./literals.ts";
import { binaryOperation, standardSpelling, unaryOperation } from "./operators.ts";
import { withTruthOf } from "./truth.ts";

function read(node: ast.AnyNode, scope: Names): Expr {
  switch (node.kind) {
    case "name":
    case "reference":
    case "member":
    case "coindexed":
      return designator(node, scope);
    case "binary":
      return binaryChain(node, scope);
    case "unary":
      return unary(node, scope);
    case "integer":
    case "digits":
      return integerLiteral(node, scope);
    case "real":
      return realLiteral(node, scope);
    case "string":
      return stringLiteral(node, scope);
    case "logical":
      return logicalLiteral(node, scope);
    case "boz":
      return bozLiteral(node, scope);
    case "array":
      return arrayConstructor(node, scope);
    case "parenthesized":
      return parenthesized(node, scope);
    default:
      return scope.fault(node, "expected an expression", "syntax");
  }
}

function parenthesized(node: ast.Parenthesized, scope: Names): Expr {
  const parts = node.children;
  if (parts.length > 2)
    return scope.fault(node, "expected one expression, or the two parts of a complex number", "syntax");
  const [operand, imaginary] = parts.map((part) => expression(part, scope));
  if (imaginary) return intrinsicFunction("complex", [{ value: operand }, { value: imaginary }], node, scope);
  if (isFolded(operand)) return withTruthOf(operand, folded(operand.type, operand.shape, valuesOf(operand), node));
  const { type, shape } = operand;
  return withTruthOf(operand, { kind: "unary", type, shape, span: node, operator: "()", operand });
}

/** Follows the left operands with a loop, since a long sum is a deep tree. */
function binaryChain(root: ast.Binary, scope: Names): Expr {
  const steps: { whole: ast.Binary; parts: ast.Binary["children"] }[] = [];
  let node: ast.Expression = root;
  while (node.kind === "binary") {
    const parts: ast.Binary["children"] = node.children;
    steps.push({ whole: node, parts });
    node = parts[0];
  }
  let result = expression(node, scope);
  for (let index = steps.length - 1; index >= 0; index--) {
    const { whole, parts } = steps[index];
    const [, operator, right] = parts;
    result = binaryOperation(standardSpelling(operator.text), result, expression(right, scope), whole, scope);
  }
  return result;
}

function unary(span: ast.Unary, scope: Names): Expr {
  const [{ text: operator }, node] = span.children;
  const operand = node.kind === "integer" ? integerLiteral(node, scope, operator === "-") : expression(node, scope);
  return unaryOperation(operator, operand, span, scope);
}

export const entryPoints: EntryPoints = {
  expression: read,
  intrinsic(name, args, span, scope) {
    const actuals = args.map((value) => ({ value }));
    return intrinsicFunction(name, actuals, span, scope);
  },
};
