/**
 * Emits the expressions that order or choose among others. The caller says how the operand that gives the result is
 * evaluated.
 */
import * as cir from "../../dialects/cir/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { Type as IrType } from "../../ir/entity.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import type { ConditionalExpr, Destruction, Expr } from "../model/expressions.ts";
import { emitSequence } from "./blocks.ts";
import { unsupported, type FunctionEmitter } from "./function.ts";
import { inScope } from "./jumps.ts";

/** Evaluates an expression whose result is that of one of its parts, and which must have a result. */
export function emitResultOf<T>(f: FunctionEmitter, expr: Expr, evaluate: (inner: Expr) => T): T {
  return known(emitThrough(f, expr, evaluate), "the result of a statement expression");
}

/** Evaluates an expression whose result is that of one of its parts. A `void` statement expression has no such part. */
export function emitThrough<T>(f: FunctionEmitter, expr: Expr, evaluate: (inner: Expr) => T): T | undefined {
  switch (expr.kind) {
    case "comma": {
      const dropped: Expr[] = [];
      let first = expr.left;
      for (; first.kind === "comma"; first = first.left) dropped.push(first.right);
      for (let next: Expr | undefined = first; next; next = dropped.pop()) f.effects(next);
      return evaluate(expr.right);
    }
    case "let":
      f.held.set(expr.held, f.value(expr.value));
      return evaluate(expr.body);
    case "full-expression":
      return inOwnScope(f, () => evaluate(expr.operand));
    case "statements":
      return inOwnScope(f, () => {
        emitSequence(f, expr.statements);
        return expr.result && evaluate(expr.result);
      });
    default:
      return unsupported(expr, "this expression");
  }
}

function inOwnScope<T>(f: FunctionEmitter, emit: () => T): T {
  const { conditional } = f;
  f.conditional = undefined;
  const result = inScope(f, emit);
  f.conditional = conditional;
  return result;
}

/** Runs `emit`, which fills regions of `op` that may not run. */
export function conditionally(f: FunctionEmitter, op: Operation, emit: () => void): void {
  const { conditional } = f;
  f.conditional ??= op;
  emit();
  f.conditional = conditional;
}

/** Emits `?:` for a result of a type. */
export function emitChoice(
  f: FunctionEmitter,
  expr: ConditionalExpr,
  type: IrType,
  evaluate: (arm: Expr) => Value,
): Value {
  const result = emitArms(f, expr, [type], (arm) => {
    if (arm.type.kind !== "void") return f.fit(evaluate(arm), type);
    // This arm is C++'s `throw`, which gives no value.
    f.effects(arm);
    return cir.constant(f.builder, cir.zero(type), type);
  });
  return known(result, "the result of '?:'");
}

/** Emits `?:` for its effects only. */
export function emitChoiceEffects(f: FunctionEmitter, expr: ConditionalExpr, evaluate: (arm: Expr) => void): void {
  emitArms(f, expr, [], (arm) => void evaluate(arm));
}

function emitArms(
  f: FunctionEmitter,
  expr: ConditionalExpr,
  resultTypes: readonly IrType[],
  emitArm: (arm: Expr) => Value | undefined,
): Value | undefined {
  const { condition, then, otherwise } = expr;
  if (condition.kind === "integer") return emitArm(condition.value ? then : otherwise);
  const cond = f.value(condition);
  const op = f.at(expr).create(cir.TernaryOp, { cond }, resultTypes);
  conditionally(f, op, () => {
    f.fill(op.regions[0], () => emitArm(then));
    f.fill(op.regions[1], () => emitArm(otherwise));
  });
  return op.results[0];
}

export function emitDestruction(f: FunctionEmitter, { self, body }: Destruction, address: Value): void {
  f.held.set(self, address);
  f.effects(body);
}

/** Schedules a temporary's destruction. If it is constructed only conditionally, a flag records whether it was. */
export function addTemporaryCleanup(f: FunctionEmitter, destruction: Destruction, address: Value): void {
  const destroy = (): void => emitDestruction(f, destruction, address);
  let run = destroy;
  if (f.conditional) {
    const addr = f.allocate(cir.bool, "cleanup.cond");
    const set = (builder: Builder, value: number): unknown =>
      builder.create(cir.StoreOp, { value: cir.number(builder, value, cir.bool), addr });
    set(Builder.before(f.conditional), 0);
    set(f.builder, 1);
    run = () => {
      const condition = f.builder.value(cir.LoadOp, { addr });
      f.fill(f.builder.create(cir.IfOp, { condition }).regions[0], destroy);
    };
  }
  f.scopes.push({ kind: "cleanup", nodes: () => [], run });
}
