/** Reads expressions, and checks that they have the type, rank or constancy that their context needs. */
import { InputError } from "../../../source/diagnostic.ts";
import type { Span } from "../../../source/text.ts";
import {
  ANY_RANK,
  describeType,
  integerValue,
  isThroughPointer,
  isVariable,
  rootVariable,
  walkExpression,
} from "../../model/index.ts";
import type { Category, Expr, Shape } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { BOZ, convert } from "../constants/index.ts";
import { isUnknown, unknown, type Names } from "../scope.ts";
import { truthOf } from "./truth.ts";

const MAX_DEPTH = 400;

/** Reads a node that must be an expression. An argument list may hold other nodes, which this reports. */
export function expression(node: ast.AnyNode, scope: Names): Expr {
  const { analysis } = scope;
  if (++analysis.nesting > MAX_DEPTH)
    throw new InputError("limit", node, `expressions nest more than ${MAX_DEPTH} deep`);
  const expr = analysis.entryPoints.expression(node, scope);
  analysis.nesting--;
  return expr;
}

/** Checks and folds a reference to an intrinsic function whose arguments have no keywords. */
export function intrinsicOf(name: string, args: readonly Expr[], span: Span, scope: Names): Expr {
  return scope.analysis.entryPoints.intrinsic(name, args, span, scope);
}

/** The shape of an elemental operation on two operands, or undefined if they do not conform. */
export function commonShape(a: Shape, b: Shape): Shape | undefined {
  if (a === ANY_RANK || b === ANY_RANK) return undefined;
  if (b.length === 0 || a === b) return a;
  if (a.length === 0) return b;
  if (a.length !== b.length) return undefined;
  const shape = a.map((extent, index) => extent ?? b[index]);
  return shape.every((extent, index) => (b[index] ?? extent) === extent) ? shape : undefined;
}

export function describeShape(shape: Shape): string {
  if (shape.length === 0) return shape === ANY_RANK ? "assumed rank" : "a scalar";
  return shape.includes(undefined) ? `rank ${shape.length}` : `shape [${shape.join(", ")}]`;
}

export function describeValue({ type, shape }: Expr): string {
  if (shape === ANY_RANK) return `an assumed-rank array of ${describeType(type)}`;
  return shape.length === 0 ? describeType(type) : `a rank-${shape.length} array of ${describeType(type)}`;
}

/** NVIDIA's and Intel's compilers take an integer where a logical value belongs. */
export function asLogical(expr: Expr, scope: Names): Expr {
  if (expr.type.category !== "integer") return expr;
  scope.diagnostics.extension(expr.span, "this integer is used as a logical value, which is true if it is not zero");
  return truthOf(expr, scope);
}

/** Checks that an expression is a scalar of one of some categories. */
export function requireScalar(expr: Expr, scope: Names, ...categories: Category[]): Expr {
  if (
    isUnknown(expr) ||
    (categories.includes(expr.type.category) && expr.shape.length === 0 && expr.shape !== ANY_RANK)
  )
    return expr;
  const isCondition = categories.join() === "logical" && expr.shape.length === 0 && expr.shape !== ANY_RANK;
  if (isCondition && expr.type.category === "integer") return asLogical(expr, scope);
  scope.fault(expr.span, `expected a scalar ${categories.join(" or ")} value, not ${describeValue(expr)}`);
  return unknown(expr.span, [expr]);
}

export function scalarInteger(node: ast.AnyNode, scope: Names): Expr {
  const expr = requireScalar(expression(node, scope), scope, "integer");
  return expr.type === BOZ ? convert(expr, BOZ) : expr;
}

export function condition(node: ast.AnyNode, scope: Names): Expr {
  return requireScalar(expression(node, scope), scope, "logical");
}

/**
 * Reads an expression that must be constant, so that it is folded however large it is. The caller checks the result.
 */
export function constantExpression(node: ast.AnyNode, scope: Names): Expr {
  const { analysis } = scope;
  const before = analysis.constantWanted;
  analysis.constantWanted = true;
  const expr = expression(node, scope);
  analysis.constantWanted = before;
  return expr;
}

/** Reads an integer constant. It returns undefined if the value is unknown, or after reporting an error. */
export function constantInteger(node: ast.AnyNode, scope: Names): number | undefined {
  const expr = requireScalar(constantExpression(node, scope), scope, "integer");
  const value = integerValue(expr);
  if (value === undefined) notConstant(expr, scope);
  return value;
}

/** Reports that an expression is not constant, unless something unknown in it may be the cause. */
export function notConstant(expr: Expr, scope: Names): Expr {
  let cause: "unknown" | "variable" | undefined;
  let unfolded: string | undefined;
  walkExpression(expr, (part) => {
    if (isUnknown(part)) cause = "unknown";
    else if (part.kind === "variable" || part.kind === "call") cause ??= "variable";
    else if (part.kind === "intrinsic") unfolded = part.name;
  });
  if (cause === "unknown") return unknown(expr.span);
  if (!cause && unfolded)
    return scope.unsupported(expr.span, `'${unfolded}' with these arguments in a constant expression`);
  return scope.fault(expr.span, "expected a constant");
}

/** Checks that an expression can be given a value. */
export function requireDefinable(expr: Expr, scope: Names): Expr {
  if (isUnknown(expr)) return expr;
  if (!isVariable(expr)) return scope.fault(expr.span, "expected a variable");
  const root = rootVariable(expr);
  if (root?.intent === "in" && !isThroughPointer(expr))
    scope.fault(expr.span, `'${root.name}' has intent(in), so it cannot be changed`);
  return expr;
}
