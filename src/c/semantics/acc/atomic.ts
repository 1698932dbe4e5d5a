/** Recognises the statements that an `atomic` construct allows (OpenACC 2.12). */
import { atomicKind, findClause, type Directive } from "../../../openacc/model.ts";
import { heldExpr } from "../../model/build.ts";
import { asWritten, type Expr } from "../../model/expressions.ts";
import type { AtomicForm, Stmt } from "../../model/statements.ts";
import { isScalar } from "../../model/types.ts";
import { childrenOf, containsNode, isUnknown, type ModelNode } from "../../model/walk.ts";
import type { Sema } from "../sema.ts";

const ASSOCIATIVE = new Set(["+", "*", "&", "|", "^"]);
const DETAILS = ["symbol", "field", "operator", "bytes"] as const;

const EXPECTED = {
  read: "'v = x'",
  write: "'x = expr'",
  update: "'x++', '--x', 'x op= expr', 'x = x op expr' or 'x = expr op x'",
  capture: "'v = ' and an update of x, or a block that has 'v = x' and an update of x, in either order",
};

/** Whether two expressions are written the same, apart from parentheses. */
function alike(a: ModelNode, b: ModelNode): boolean {
  if (a.kind !== b.kind || (a.kind === "integer" && b.kind === "integer" && a.value !== b.value)) return false;
  if (DETAILS.some((key) => Reflect.get(a, key) !== Reflect.get(b, key))) return false;
  const [left, right] = [childrenOf(a), childrenOf(b)];
  return left.length === right.length && left.every((child, at) => alike(child, right[at]));
}

const isObject = (expr: Expr): boolean =>
  expr.category === "lvalue" && isScalar(expr.type) && expr.kind !== "assign" && expr.kind !== "modify";

function readIn(expr: Expr): AtomicForm | undefined {
  if (expr.kind !== "assign") return undefined;
  const x = asWritten(expr.value);
  return isObject(x) && isObject(expr.target) ? { kind: "read", x, v: expr.target } : undefined;
}

function writeIn(expr: Expr): AtomicForm | undefined {
  return expr.kind === "assign" && isObject(expr.target)
    ? { kind: "write", x: expr.target, value: expr.value }
    : undefined;
}

/** Replaces the operand under an expression's implicit conversions, and keeps the conversions. */
function underConversions(expr: Expr, replacement: Expr): Expr {
  return expr.kind === "convert" && !expr.explicit
    ? { ...expr, operand: underConversions(expr.operand, replacement) }
    : replacement;
}

/** Regroups `x + a + b` as `x + (a + b)`, which is how the standard interprets it. */
function regrouped(expr: Expr): Expr {
  while (expr.kind === "binary" && expr.left.kind === "binary" && ASSOCIATIVE.has(expr.operator)) {
    const { left, right } = expr;
    const subtractsFirst = expr.operator === "+" && left.operator === "-";
    if ((left.operator !== expr.operator && !subtractsFirst) || expr.type.kind === "complex") break;
    expr = { ...left, right: { ...expr, operator: left.operator, left: left.right, right } };
  }
  return expr;
}

function updateIn(expr: Expr): AtomicForm | undefined {
  if ((expr.kind !== "modify" && expr.kind !== "assign") || !isObject(expr.target)) return undefined;
  const x = expr.target;
  if (expr.kind === "modify") {
    const { operator, operand, held, old, value } = expr;
    return operator === "%" ? undefined : { kind: "update", x, operator, operand, held, old, value };
  }
  const isX = (operand: Expr): boolean => alike(asWritten(operand), x);
  const old = heldExpr(x.type, x.span);
  const written = asWritten(expr.value);
  const operation = written.kind === "binary" && !isX(written.right) ? regrouped(written) : written;
  if (operation.kind === "offset" && isX(operation.pointer)) {
    const held = heldExpr(operation.index.type, x.span);
    const value = underConversions(expr.value, { ...operation, pointer: old, index: held });
    return { kind: "update", x, operator: "+", operand: operation.index, held, old, value };
  }
  if (operation.kind !== "binary" || operation.operator === "%") return undefined;
  const [own, other] = isX(operation.left) ? (["left", "right"] as const) : (["right", "left"] as const);
  if (!isX(operation[own])) return undefined;
  const operand = operation[other];
  const held = heldExpr(operand.type, operand.span);
  const value = underConversions(expr.value, {
    ...operation,
    [own]: underConversions(operation[own], old),
    [other]: held,
  });
  return { kind: "update", x, operator: operation.operator, operand, held, old, value };
}

function captureIn(exprs: readonly Expr[]): (AtomicForm | undefined)[] {
  const [first, second] = exprs;
  if (second) {
    const orders = [
      [readIn(first), updateIn(second) ?? writeIn(second)],
      [updateIn(first), readIn(second)],
    ];
    return orders.find(([a, b]) => a && b && alike(a.x, b.x)) ?? [];
  }
  if (first.kind !== "assign" || !isObject(first.target)) return [];
  const change = asWritten(first.value);
  const update = updateIn(change);
  if (!update) return [];
  const read: AtomicForm = { kind: "read", x: update.x, v: first.target };
  return change.kind === "modify" && change.postfix ? [read, update] : [update, read];
}

export function atomicForms(sema: Sema, directive: Directive<Expr>, body: Stmt): AtomicForm[] | undefined {
  const kind = atomicKind(directive);
  const statements =
    body.kind === "block" && kind === "capture" && body.statements.length === 2 ? body.statements : [body];
  const exprs = statements.flatMap((statement) => (statement.kind === "expression" ? [statement.expr] : []));
  const recognise = { read: readIn, write: writeIn, update: updateIn };
  const formsIn = (): (AtomicForm | undefined)[] =>
    kind === "capture" ? captureIn(exprs) : exprs.map(recognise[kind]);
  const found = exprs.length < statements.length ? [] : formsIn();
  const forms = found.filter((form) => form !== undefined);
  if (forms.length > 0) return forms;
  if (!containsNode(body, isUnknown))
    sema.error(
      "atomic-form",
      body.span,
      `the statement after 'atomic${findClause(directive, kind) ? ` ${kind}` : ""}' must be ${EXPECTED[kind]}, where x is a scalar`,
    );
  return undefined;
}
