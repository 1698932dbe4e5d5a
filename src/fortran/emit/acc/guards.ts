/** An operand is not evaluated if an optional argument that it needs is absent (OpenACC 2.17.1), or under a false `if`. */
import type { Type } from "../../../ir/entity.ts";
import type { Value } from "../../../ir/operation.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as model from "../../model/index.ts";
import { all } from "../arithmetic.ts";
import type { Context } from "../context.ts";
import { isPresent } from "../entity.ts";
import { choose } from "../regions.ts";
import { lookUp } from "../variables.ts";

/** The arguments that a call only passes on or inquires about, and that may therefore be absent. */
function passedOn(expr: model.Expr): (model.Expr | undefined)[] {
  if (expr.kind === "intrinsic" && expr.name === "present") return [...expr.args];
  return expr.kind === "call" ? expr.args.filter((_, at) => expr.signature?.dummies[at]?.optional) : [];
}

function optionalsIn(parts: readonly model.Expr[]): Set<model.Variable> {
  const found = new Set<model.Variable>();
  const spared = new Set<model.Expr | undefined>();
  for (const part of parts) {
    model.walkExpression(part, (expr) => {
      for (const argument of passedOn(expr)) spared.add(argument);
      if (expr.kind === "variable" && expr.symbol.optional && !spared.has(expr)) found.add(expr.symbol);
    });
  }
  return found;
}

const INQUIRIES = new Set(["size", "lbound", "ubound", "len", "allocated", "associated", "present"]);
const ARITHMETIC = new Set(["min", "max", "abs", "int"]);

/** Whether locating a variable or its descriptor may fault, even though none of its data is read. */
export function mayFaultToFind(expr: model.Expr): boolean {
  if (expr.kind === "variable") return expr.symbol.optional;
  return expr.kind === "component" ? mayFault(expr.base) : mayFault(expr);
}

/** Whether evaluating an expression may fault or have a side effect. */
export function mayFault(expr: model.Expr): boolean {
  switch (expr.kind) {
    case "constant":
      return false;
    case "variable":
    case "component": {
      const { pointer, allocatable } = expr.kind === "variable" ? expr.symbol : expr.component;
      return pointer || allocatable || mayFaultToFind(expr);
    }
    case "intrinsic":
      if (INQUIRIES.has(expr.name)) return model.operandsOf(expr).some(mayFaultToFind);
      return !ARITHMETIC.has(expr.name) || model.operandsOf(expr).some(mayFault);
    case "binary":
      return (expr.operator === "/" && expr.right.kind !== "constant") || model.operandsOf(expr).some(mayFault);
    case "unary":
    case "convert":
      return mayFault(expr.operand);
    default:
      return true;
  }
}

/**
 * Emits the condition under which some expressions may be evaluated, or returns undefined if they always may.
 * `condition` is the value of the directive's `if` clause.
 */
export function guardOf(cx: Context, parts: readonly model.Expr[], condition: Value | undefined): Value | undefined {
  const tests = [...optionalsIn(parts)].map((variable) => isPresent(cx, lookUp(cx, variable)));
  if (condition) tests.push(condition);
  return tests.length > 0 ? all(cx, tests) : undefined;
}

/** Returns the value that `emit` computes, or zero if there is a guard and it is false. */
export function zeroUnless(cx: Context, guard: Value | undefined, type: Type, emit: () => Value): Value {
  if (!guard) return emit();
  const converted = (): Value => fir.convert(cx.builder, emit(), type);
  return choose(cx, guard, type, converted, () => cx.integer(0, type));
}
