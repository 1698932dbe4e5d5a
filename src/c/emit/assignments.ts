/** Emits `=`, the compound assignments, `++` and `--`. */
import * as cir from "../../dialects/cir/index.ts";
import type { Value } from "../../ir/operation.ts";
import type { AssignExpr, ModifyExpr, Update } from "../model/expressions.ts";
import { ATOMIC } from "../model/types.ts";
import { updateAtomic } from "./atomics.ts";
import type { FunctionEmitter } from "./function.ts";
import { copyObject } from "./initializers.ts";
import { emitPlace, load, store, type Place } from "./places.ts";
import { isAggregate } from "./types.ts";
import { emitValue } from "./values.ts";

export interface Assigned {
  readonly place: Place;
  value(): Value;
}

export function emitAssignment(f: FunctionEmitter, expr: AssignExpr): Assigned {
  const { target, value: source } = expr;
  if (isAggregate(target.type) && !((target.type.qualifiers | loadedType(expr).qualifiers) & ATOMIC)) {
    const from = emitPlace(f, source.kind === "load" ? source.operand : source);
    const place = emitPlace(f, target);
    const whole = target.kind === "variable" && target.symbol.type === target.type;
    f.at(expr);
    copyObject(f, place, from, f.unit.model.language === "c++" && !whole);
    return { place, value: () => load(f, place, expr) };
  }
  const given = emitValue(f, source);
  const place = emitPlace(f, target);
  const stored = store(f, place, given, expr);
  return { place, value: () => stored };
}

function loadedType({ value }: AssignExpr): AssignExpr["type"] {
  return value.kind === "load" ? value.operand.type : value.type;
}

/** Evaluates an update's operand, and gives the function from the old value to the new. */
export function prepareUpdate(f: FunctionEmitter, update: Update): (old: Value) => Value {
  const operand = emitValue(f, update.operand);
  return (old) => {
    f.held.set(update.held, operand).set(update.old, old);
    return f.fit(emitValue(f, update.value), old.type);
  };
}

/** For `++` or `--` of an integer that needs no promotion. Its operand is in no place of its own. */
function stepOf(f: FunctionEmitter, { operand, value, old, span }: ModifyExpr): ((old: Value) => Value) | undefined {
  const isOne = operand.kind === "integer" && operand.value === 1n && operand.span === span;
  if (!isOne || value.kind !== "binary" || value.left !== old || value.type.kind !== "integer") return undefined;
  if (value.operator !== "+" && value.operator !== "-") return undefined;
  const kind = value.operator === "+" ? "inc" : "dec";
  return (input) => f.at(value).value(cir.UnaryOp, { kind, input, no_signed_wrap: cir.isSigned(input.type) });
}

export function emitModification(f: FunctionEmitter, expr: ModifyExpr): Assigned {
  const compute = stepOf(f, expr) ?? prepareUpdate(f, expr);
  const place = emitPlace(f, expr.target);
  if (place.type.qualifiers & ATOMIC) {
    const old = updateAtomic(f, place, compute, expr);
    return { place, value: () => (expr.postfix ? old : compute(old)) };
  }
  const old = load(f, place, expr);
  const stored = store(f, place, compute(old), expr);
  return { place, value: () => (expr.postfix ? old : stored) };
}
