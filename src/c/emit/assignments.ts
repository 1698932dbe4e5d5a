/** Emits `=`, the compound assignments, `++` and `--`. */
import * as cir from "../../dialects/cir/index.ts";
import type { Value } from "../../ir/operation.ts";
import type { AssignExpr, ModifyExpr, Update } from "../model/expressions.ts";
import { ATOMIC } from "../model/types.ts";
import { load, store, type Place } from "./access.ts";
import { updateAtomic } from "./atomics.ts";
import type { FunctionEmitter } from "./function.ts";
import { copyObject } from "./initializers.ts";
import { isAggregate } from "./types.ts";

export interface Assigned {
  readonly place: Place;
  value(): Value;
}

export function emitAssignment(f: FunctionEmitter, expr: AssignExpr): Assigned {
  const { target, value: source } = expr;
  if (isAggregate(target.type) && !((target.type.qualifiers | loadedType(expr).qualifiers) & ATOMIC)) {
    const from = f.place(source.kind === "load" ? source.operand : source);
    const place = f.place(target);
    const whole = target.kind === "variable" && target.symbol.type === target.type;
    f.at(expr);
    copyObject(f, place, from, f.unit.model.language === "c++" && !whole);
    return { place, value: () => load(f, place, expr) };
  }
  const given = f.value(source);
  const place = f.place(target);
  const stored = store(f, place, given, expr);
  return { place, value: () => stored };
}

function loadedType({ value }: AssignExpr): AssignExpr["type"] {
  return value.kind === "load" ? value.operand.type : value.type;
}

/** Evaluates an update's operand, and gives the function from the old value to the new. */
export function prepareUpdate(f: FunctionEmitter, update: Update): (old: Value) => Value {
  const operand = f.value(update.operand);
  return (old) => {
    f.held.set(update.held, operand).set(update.old, old);
    return f.fit(f.value(update.value), old.type);
  };
}

/**
 * Returns the step of `++` or `--` on an integer that needs no promotion. The implied operand 1 is recognised by having
 * the span of the whole expression.
 */
function stepOf(f: FunctionEmitter, { operand, value, old, span }: ModifyExpr): ((old: Value) => Value) | undefined {
  const isOne = operand.kind === "integer" && operand.value === 1n && operand.span === span;
  if (!isOne || value.kind !== "binary" || value.left !== old || value.type.kind !== "integer") return undefined;
  if (value.operator !== "+" && value.operator !== "-") return undefined;
  const kind = value.operator === "+" ? "inc" : "dec";
  return (input) => f.at(value).value(cir.UnaryOp, { kind, input, no_signed_wrap: cir.isSigned(input.type) });
}

export function emitModification(f: FunctionEmitter, expr: ModifyExpr): Assigned {
  const compute = stepOf(f, expr) ?? prepareUpdate(f, expr);
  const place = f.place(expr.target);
  if (place.type.qualifiers & ATOMIC) {
    const old = updateAtomic(f, place, compute, expr);
    return { place, value: () => (expr.postfix ? old : compute(old)) };
  }
  const old = load(f, place, expr);
  const stored = store(f, place, compute(old), expr);
  return { place, value: () => (expr.postfix ? old : stored) };
}
