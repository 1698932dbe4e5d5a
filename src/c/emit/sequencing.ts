/** The expressions that order or choose among others, whatever those are evaluated for. */
import * as cir from "../../dialects/cir/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { Type as IrType } from "../../ir/entity.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import type { ConditionalExpr, Destruction, Expr } from "../model/expressions.ts";
import { unsupported, type FunctionEmitter } from "./function.ts";
import { inScope } from "./jumps.ts";
import { emitSequence } from "./statements.ts";
import { emitEffects, emitValue } from "./values.ts";

/** Evaluates an expression whose result is that of one of its parts. */
export function emitThrough<T>(f: FunctionEmitter, expr: Expr, evaluate: (inner: Expr) => T): T {
  switch (expr.kind) {
    case "comma": {
      const dropped: Expr[] = [];
      let first = expr.left;
      for (; first.kind === "comma"; first = first.left) dropped.push(first.right);
      for (let next: Expr | undefined = first; next; next = dropped.pop()) emitEffects(f, next);
      return evaluate(expr.right);
    }
    case "let":
      f.held.set(expr.held, emitValue(f, expr.value));
      return evaluate(expr.body);
    case "full-expression":
      return inOwnScope(f, () => evaluate(expr.operand));
    case "statements":
      return inOwnScope(f, () => {
        emitSequence(f, expr.statements);
        return (expr.result && evaluate(expr.result)) as T;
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

/** `?:`, with a result if there is a type. */
export function emitChoice(
  f: FunctionEmitter,
  expr: ConditionalExpr,
  type: IrType | undefined,
  evaluate: (arm: Expr) => Value | void,
): Value | undefined {
  const emitArm = (arm: Expr): Value | undefined => {
    if (type && arm.type.kind !== "void") return f.fit(evaluate(arm)!, type);
    if (!type) return void evaluate(arm);
    // C++'s `throw`, which gives no value.
    emitEffects(f, arm);
    return cir.constant(f.builder, cir.zero(type), type);
  };
  const { condition, then, otherwise } = expr;
  if (condition.kind === "integer") return emitArm(condition.value ? then : otherwise);
  const cond = emitValue(f, condition);
  const op = f.at(expr).create(cir.TernaryOp, { cond }, type ? [type] : []);
  conditionally(f, op, () => {
    f.fill(op.regions[0], () => emitArm(then));
    f.fill(op.regions[1], () => emitArm(otherwise));
  });
  return op.results[0];
}

export function emitDestruction(f: FunctionEmitter, { self, body }: Destruction, address: Value): void {
  f.held.set(self, address);
  emitEffects(f, body);
}

/** A temporary that may not have been made has a flag that says whether it was. */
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
