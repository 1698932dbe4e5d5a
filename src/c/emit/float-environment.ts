/**
 * `#pragma STDC FENV_ACCESS ON`. LLVM takes floating-point arithmetic to round to nearest and to have no effects. So each
 * operand and result goes through volatile memory, and then no operation is folded, shared, dropped, or moved past a call.
 */
import * as acc from "../../dialects/acc/index.ts";
import * as cir from "../../dialects/cir/index.ts";
import type { Value } from "../../ir/operation.ts";
import type { Expr } from "../model/expressions.ts";
import { isArithmetic, type Type } from "../model/types.ts";
import type { FunctionEmitter } from "./function.ts";

const isFloating = (type: Type): boolean => type.kind === "float" || type.kind === "complex";

/** A device has an environment of its own, which the program cannot set or test. */
function isInConstruct({ builder }: FunctionEmitter): boolean {
  for (let op = builder.block.region?.owner; op; op = op.parent) {
    if (acc.isComputeOp(op) || op.is(acc.LoopOp) || op.is(acc.AtomicUpdateOp)) return true;
  }
  return false;
}

export function dependsOnEnvironment(f: FunctionEmitter, expr: Expr): boolean {
  if (!f.unit.model.forbidden.has("fp-folding") || !f.symbol || !isArithmetic(expr.type)) return false;
  let operand = expr;
  if (expr.kind === "convert") operand = expr.operand;
  if (expr.kind === "compare") operand = expr.left;
  return (isFloating(expr.type) || isFloating(operand.type)) && !isInConstruct(f);
}

export function pinned(f: FunctionEmitter, value: Value): Value {
  const addr = f.allocate(value.type, "fenv");
  f.builder.create(cir.StoreOp, { value, addr, is_volatile: true });
  return f.builder.value(cir.LoadOp, { addr, is_volatile: true });
}
