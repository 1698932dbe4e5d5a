/** The operands of a directive whose `if` clause may be false. Those that could fault are evaluated only if it is true. */
import * as cir from "../../../dialects/cir/index.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Value } from "../../../ir/operation.ts";
import { asWritten, type Expr } from "../../model/expressions.ts";
import { isClosure } from "../../model/types.ts";
import { walk, type ModelNode } from "../../model/walk.ts";
import type { FunctionEmitter } from "../function.ts";
import { conditionally } from "../sequencing.ts";
import { isThis } from "./paths.ts";

const HARMLESS = new Set<ModelNode["kind"]>([
  ...(["variable", "integer", "float", "load", "convert", "decay", "address", "member", "full-expression"] as const),
  ...(["compare", "conditional", "comma", "offset", "difference", "section"] as const),
]);

function isHarmless(node: ModelNode): boolean {
  if (node.kind === "binary") return (node.operator !== "/" && node.operator !== "%") || node.right.kind === "integer";
  if (node.kind !== "dereference") return HARMLESS.has(node.kind);
  return isClosure(node.type) || isThis(asWritten(node.operand));
}

/** Whether evaluating an expression may fault or have an effect. */
export function mayFault(expr: Expr): boolean {
  let faults = false;
  walk(expr, (node) => {
    faults ||= !isHarmless(node);
    return !faults;
  });
  return faults;
}

/** Emits one of two computations, chosen by a builtin `i1`. The second is zero unless it is given. */
export function choose(
  f: FunctionEmitter,
  guard: Value,
  type: Type,
  then: () => Value,
  otherwise?: () => Value,
): Value {
  const { builder } = f;
  const op = builder.create(cir.TernaryOp, { cond: cir.fromBuiltin(builder, guard, cir.bool) }, [type]);
  conditionally(f, op, () => {
    f.fill(op.regions[0], () => f.fit(then(), type));
    f.fill(op.regions[1], () => (otherwise ? f.fit(otherwise(), type) : cir.constant(builder, cir.zero(type), type)));
  });
  return op.result;
}
