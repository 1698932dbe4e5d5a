/** Conversions, and the integer arithmetic of bounds and lengths, folded where the operands are constant. */
import * as arith from "../../dialects/arith.ts";
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { ComplexType, i1, index, IntegerType } from "../../ir/types.ts";
import type { Context } from "./context.ts";

/** Converts between any two numeric, logical, address or descriptor types that Fortran or FIR allows. */
export function convert(cx: Context, value: Value, type: Type): Value {
  if (value.type === type) return value;
  if (type === index || type.is(IntegerType)) {
    const known = value.constant;
    if (known !== undefined) return cx.integer(type === i1 ? Number(known !== 0n) : known, type);
  }
  const from = value.type.as(ComplexType);
  const to = type.as(ComplexType);
  if (to && !from) return cx.math.complex(convert(cx, value, to), cx.real(0, to));
  if (from && !to) return convert(cx, cx.math.parts(value)[0], type);
  return cx.builder.value(fir.ConvertOp, { value }, type);
}

export function toIndex(cx: Context, value: Value): Value {
  return convert(cx, value, index);
}

export function add(cx: Context, lhs: Value, rhs: Value): Value {
  const [a, b] = [lhs.constant, rhs.constant];
  if (a !== undefined && b !== undefined) return cx.integer(a + b, lhs.type);
  if (a === 0n) return rhs;
  return b === 0n ? lhs : cx.builder.value(arith.AddIOp, { lhs, rhs });
}

export function subtract(cx: Context, lhs: Value, rhs: Value): Value {
  const [a, b] = [lhs.constant, rhs.constant];
  if (a !== undefined && b !== undefined) return cx.integer(a - b, lhs.type);
  return b === 0n ? lhs : cx.builder.value(arith.SubIOp, { lhs, rhs });
}

export function multiply(cx: Context, lhs: Value, rhs: Value): Value {
  const [a, b] = [lhs.constant, rhs.constant];
  if (a !== undefined && b !== undefined) return cx.integer(a * b, lhs.type);
  if (a === 1n) return rhs;
  return b === 1n ? lhs : cx.builder.value(arith.MulIOp, { lhs, rhs });
}

export function divide(cx: Context, lhs: Value, rhs: Value): Value {
  const [a, b] = [lhs.constant, rhs.constant];
  if (a !== undefined && b) return cx.integer(a / b, lhs.type);
  return b === 1n ? lhs : cx.builder.value(arith.DivSIOp, { lhs, rhs });
}

export function maximum(cx: Context, lhs: Value, rhs: Value): Value {
  const [a, b] = [lhs.constant, rhs.constant];
  if (a !== undefined && b !== undefined) return a > b ? lhs : rhs;
  return cx.builder.value(arith.MaxSIOp, { lhs, rhs });
}

export function atLeastZero(cx: Context, value: Value): Value {
  return maximum(cx, value, cx.integer(0, value.type));
}

/** How many values `lower:upper:step` has. */
export function tripCount(cx: Context, lower: Value, upper: Value, step = cx.integer(1, lower.type)): Value {
  return atLeastZero(cx, divide(cx, add(cx, upper, subtract(cx, step, lower)), step));
}

/** The value of `first::step` at a one-based position. */
export function nthValue(cx: Context, first: Value, step: Value, position: Value): Value {
  return add(cx, first, multiply(cx, subtract(cx, position, cx.index(1)), step));
}

/** The upper bound of a dimension. */
export function lastIndex(cx: Context, lower: Value, extent: Value): Value {
  return add(cx, extent, subtract(cx, lower, cx.integer(1, lower.type)));
}

export function not(cx: Context, condition: Value): Value {
  return cx.builder.value(arith.XOrIOp, { lhs: condition, rhs: cx.bool(true) });
}

export function all(cx: Context, conditions: readonly Value[]): Value {
  if (conditions.length === 0) return cx.bool(true);
  return conditions.reduce((lhs, rhs) => cx.builder.value(arith.AndIOp, { lhs, rhs }));
}

export function any(cx: Context, conditions: readonly Value[]): Value {
  if (conditions.length === 0) return cx.bool(false);
  return conditions.reduce((lhs, rhs) => cx.builder.value(arith.OrIOp, { lhs, rhs }));
}

export function isNonNull(cx: Context, address: Value): Value {
  return cx.math.compare(toIndex(cx, address), "/=", cx.index(0));
}
