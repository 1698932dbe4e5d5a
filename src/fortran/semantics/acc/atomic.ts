/** Recognises the statements of an `atomic` construct (OpenACC 2.12). */
import { atomicKind, type Directive } from "../../../openacc/model.ts";
import { InputError } from "../../../source/diagnostic.ts";
import type { Span } from "../../../source/text.ts";
import { isDesignator, rootVariable, spellingOf, variableRef, walkExpression } from "../../model/index.ts";
import type { Assignment, AtomicAccess, Binding, Body, Expr } from "../../model/index.ts";
import { convert } from "../constants/index.ts";
import { isUnknown, newVariable, type Names } from "../scope.ts";

const OPERATORS = ["+", "-", "*", "/", ".and.", ".or.", ".eqv.", ".neqv."];
const INTRINSICS = ["max", "min", "iand", "ior", "ieor"];
const CATEGORIES = ["integer", "real", "complex", "logical"];

function reject(span: Span, message: string): never {
  throw new InputError("atomic-form", span, message);
}

function isSame(expr: Expr, x: Expr): boolean {
  return isDesignator(expr) && rootVariable(expr) === rootVariable(x) && spellingOf(expr) === spellingOf(x);
}

function countUses(expr: Expr, x: Expr): number {
  let count = 0;
  walkExpression(expr, (part) => {
    if (!isSame(part, x)) return true;
    count++;
    return false;
  });
  return count;
}

function withoutConversions(expr: Expr): Expr {
  while (expr.kind === "convert" || (expr.kind === "unary" && expr.operator === "()")) expr = expr.operand;
  return expr;
}

function checkVariable(expr: Expr): Expr {
  if (expr.shape.length > 0) reject(expr.span, "an atomic variable must be a scalar");
  if (!CATEGORIES.includes(expr.type.category))
    reject(expr.span, "an atomic variable must have a numeric or logical type");
  return expr;
}

function read({ target, value, span }: Assignment, scope: Names): AtomicAccess {
  const x = value.kind === "convert" ? value.operand : value;
  if (!isDesignator(x)) reject(value.span, "an atomic read assigns a variable's value: 'v = x'");
  if (isSame(target, x)) reject(target.span, "an atomic read needs two separate variables");
  if (countUses(x, target) + countUses(target, x) > 0) {
    scope.diagnostics.extension(span, "one variable of this atomic read is in a subscript of the other");
  }
  return { kind: "read", x: checkVariable(x), v: checkVariable(target) };
}

function write({ target, value }: Assignment): AtomicAccess {
  if (countUses(value, target) > 0)
    reject(value.span, "the value of an atomic write cannot use the variable that it is written to");
  return { kind: "write", x: checkVariable(target), value };
}

function update({ target: x, value }: Assignment, scope: Names): AtomicAccess {
  checkVariable(x);
  const uses = countUses(value, x);
  if (uses !== 1)
    reject(
      value.span,
      `an atomic update must use '${spellingOf(x)}' ${uses === 0 ? "in its value" : "only once in its value"}`,
    );
  if (isSame(withoutConversions(value), x))
    reject(value.span, "an atomic update must apply an operator or an intrinsic to its variable");
  return updateFrom(x, value, [x], scope);
}

/**
 * Builds an update. In `value`, each of `names` stands for the old value of `x`, converted to that name's type. Every
 * other operand is bound to a name, so that it can be evaluated before the atomic access.
 */
function updateFrom(x: Expr, value: Expr, names: readonly Expr[], scope: Names): AtomicAccess {
  const old = newVariable("old", x.span, scope, x.type, "construct");
  const operands: Binding[] = [];

  function rewrite(expr: Expr): Expr {
    if (names.some((name) => isSame(expr, name))) return convert(variableRef(old, expr.span), expr.type);
    if (expr.kind === "constant") return expr;
    if (names.every((name) => countUses(expr, name) === 0)) {
      const variable = newVariable(`operand${operands.length + 1}`, expr.span, scope, expr.type, "construct");
      operands.push({ variable, value: expr });
      return variableRef(variable, expr.span);
    }
    if (expr.kind === "convert" || (expr.kind === "unary" && expr.operator === "()"))
      return { ...expr, operand: rewrite(expr.operand) };
    if (expr.kind === "binary" && OPERATORS.includes(expr.operator))
      return { ...expr, left: rewrite(expr.left), right: rewrite(expr.right) };
    if (expr.kind === "intrinsic" && INTRINSICS.includes(expr.name))
      return { ...expr, args: expr.args.map((arg) => arg && rewrite(arg)) };
    return reject(expr.span, `an atomic update may use only ${[...OPERATORS, ...INTRINSICS].join(" ")}`);
  }
  return { kind: "update", x, old, operands, value: rewrite(value) };
}

function capture([first, second]: readonly Assignment[], scope: Names): AtomicAccess[] {
  const reads = (statement: Assignment, other: Assignment): boolean =>
    isSame(withoutConversions(statement.value), other.target);
  const readsFirst = reads(first, second);
  if (!readsFirst && !reads(second, first))
    reject(second.span, "one statement of 'atomic capture' must be 'v = x', and the other must assign to x");
  const [reading, changing] = readsFirst ? [first, second] : [second, first];
  const [{ target: v }, { target: x, value }] = [reading, changing];
  const changesX = countUses(value, x) > 0;
  if (!readsFirst) {
    if (countUses(v, x) > 0) reject(v.span, `this cannot use '${spellingOf(x)}', which the construct has just changed`);
    if (changesX) return [update(first, scope), read(second, scope)];
    scope.diagnostics.extension(first.span, "in 'atomic capture', a write should follow the read");
    return [updateFrom(checkVariable(x), value, [], scope), read(second, scope)];
  }
  const usesV = `'${spellingOf(v)}', which the construct assigns to`;
  if (countUses(x, v) > 0) reject(x.span, `this cannot use ${usesV}`);
  if (countUses(value, v) === 0) return [read(first, scope), changesX ? update(second, scope) : write(second)];
  scope.diagnostics.extension(value.span, `this should not use ${usesV}`);
  return [read(first, scope), updateFrom(x, value, [x, v], scope)];
}

/**
 * Returns the accesses of an `atomic` construct. It returns undefined after an error, or if the statements contain
 * something unknown.
 */
export function atomicAccesses(directive: Directive<Expr>, body: Body, scope: Names): AtomicAccess[] | undefined {
  const form = atomicKind(directive);
  if (
    body.some(
      (each) =>
        each.kind === "unknown" || (each.kind === "assignment" && (isUnknown(each.target) || isUnknown(each.value))),
    )
  )
    return undefined;
  try {
    const statements = body.map((each) =>
      each.kind === "assignment" ? each : reject(each.span, "'atomic' applies only to intrinsic assignments"),
    );
    if (form === "capture")
      return body.length === 2
        ? capture(statements, scope)
        : reject(directive.span, "'atomic capture' needs two statements");
    const [statement] = statements;
    if (form === "read") return [read(statement, scope)];
    return [form === "write" ? write(statement) : update(statement, scope)];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    scope.diagnostics.report(error.diagnostic);
    return undefined;
  }
}
