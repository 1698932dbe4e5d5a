/** The elemental functions on the bits of integers. */
import * as arith from "../../../dialects/arith.ts";
import * as math from "../../../dialects/math.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Value } from "../../../ir/operation.ts";
import { widthOf } from "../../../ir/types.ts";
import type { ScalarFunction, Scalars } from "./scalars.ts";

/** Shifts bits. Fortran may shift them all out, which LLVM leaves undefined. */
function shift(m: Scalars, direction: "left" | "right", bits: Value, count: Value): Value {
  const shifted = m.binary(direction === "left" ? arith.ShLIOp : arith.ShRUIOp, bits, count);
  return m.select(m.compare(count, "<", widthOf(bits.type)), shifted, 0);
}

/** A mask of the lowest `count` bits. */
function lowBits(m: Scalars, type: Type, count: Value): Value {
  return m.not(shift(m, "left", m.as(type, -1), count));
}

function bitAt(m: Scalars, { type }: Value, position: Value): Value {
  return m.binary(arith.ShLIOp, m.as(type, 1), position);
}

function ibits(m: Scalars, i: Value, position: Value, length: Value): Value {
  return m.and(shift(m, "right", i, position), lowBits(m, i.type, length));
}

function ishftc(m: Scalars, i: Value, count: Value, given?: Value): Value {
  const size = m.as(count.type, given ?? widthOf(i.type));
  const left = m.select(m.compare(count, "<", 0), m.add(count, size), count);
  const mask = lowBits(m, i.type, size);
  const field = m.and(i, mask);
  const turned = m.or(shift(m, "left", field, left), shift(m, "right", field, m.sub(size, left)));
  return mergeBits(m, turned, i, mask);
}

function mergeBits(m: Scalars, i: Value, j: Value, mask: Value): Value {
  return m.or(m.and(i, mask), m.and(j, m.not(mask)));
}

/** Shifts `i` and `j`, side by side, to the left, and returns the high half. */
function doubleShift(m: Scalars, i: Value, j: Value, left: Value): Value {
  return m.or(shift(m, "left", i, left), shift(m, "right", j, m.sub(widthOf(i.type), left)));
}

function unsignedOrder(predicate: arith.IntegerPredicate): ScalarFunction {
  return (m, i, j) => {
    const { type } = widthOf(i.type) > widthOf(j.type) ? i : j;
    return m.builder.value(arith.CmpIOp, { predicate, lhs: m.unsigned(type, i), rhs: m.unsigned(type, j) });
  };
}

function counting(name: keyof typeof math.integerUnary): ScalarFunction {
  return (m, operand) => m.unsigned(m.result, m.builder.value(math.integerUnary[name], { operand }));
}

export const bitFunctions: Readonly<Record<string, ScalarFunction>> = {
  iand: (m, i, j) => m.and(i, j),
  ior: (m, i, j) => m.or(i, j),
  ieor: (m, i, j) => m.xor(i, j),
  not: (m, i) => m.not(i),
  btest: (m, i, position) => m.compare(m.and(i, bitAt(m, i, position)), "/=", 0),
  ibset: (m, i, position) => m.or(i, bitAt(m, i, position)),
  ibclr: (m, i, position) => m.and(i, m.not(bitAt(m, i, position))),
  ibits,
  ishft: (m, i, count) =>
    m.select(m.compare(count, "<", 0), shift(m, "right", i, m.neg(count)), shift(m, "left", i, count)),
  ishftc,
  shiftl: (m, i, count) => shift(m, "left", i, count),
  shiftr: (m, i, count) => shift(m, "right", i, count),
  shifta: (m, i, count) => m.binary(arith.ShRSIOp, i, m.min(count, widthOf(i.type) - 1)),
  dshiftl: doubleShift,
  dshiftr: (m, i, j, count) => doubleShift(m, i, j, m.sub(widthOf(i.type), count)),
  maskl: (m, count) => m.not(shift(m, "right", m.as(m.result, -1), count)),
  maskr: (m, count) => lowBits(m, m.result, count),
  merge_bits: mergeBits,
  bge: unsignedOrder("uge"),
  bgt: unsignedOrder("ugt"),
  ble: unsignedOrder("ule"),
  blt: unsignedOrder("ult"),
  leadz: counting("ctlz"),
  trailz: counting("cttz"),
  popcnt: counting("ctpop"),
  poppar: (m, i) => m.and(counting("ctpop")(m, i), 1),
};

/** What `mvbits` leaves in `to`. */
export function movedBits(m: Scalars, from: Value, fromAt: Value, length: Value, to: Value, toAt: Value): Value {
  const field = shift(m, "left", ibits(m, from, fromAt, length), toAt);
  return mergeBits(m, field, to, shift(m, "left", lowBits(m, to.type, length), toAt));
}
