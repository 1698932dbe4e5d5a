/** Reduction arithmetic on Fortran's integers, reals, complex numbers and logicals. */
import type { ReductionOperator } from "../../dialects/acc/index.ts";
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { i1, IntegerType } from "../../ir/types.ts";
import type { Identity, Scalar } from "../host.ts";

const identities: Readonly<Record<Identity, number>> = {
  zero: 0,
  one: 1,
  allBits: -1,
  least: -Infinity,
  greatest: Infinity,
  false: 0,
  true: 1,
};

const operations: Readonly<Record<ReductionOperator, (m: fir.Arithmetic, a: Value, b: Value) => Value>> = {
  add: (m, a, b) => m.add(a, b),
  mul: (m, a, b) => m.mul(a, b),
  max: (m, a, b) => m.max(b, a),
  min: (m, a, b) => m.min(b, a),
  iand: (m, a, b) => m.and(a, b),
  ior: (m, a, b) => m.or(a, b),
  xor: (m, a, b) => m.xor(a, b),
  eqv: (m, a, b) => m.compare(a, "==", b),
  neqv: (m, a, b) => m.compare(a, "/=", b),
  land: (m, a, b) => m.and(a, b),
  lor: (m, a, b) => m.or(a, b),
};

export function scalarOf(type: Type): Scalar {
  const working = type.is(fir.LogicalType) ? i1 : type;
  return {
    type,
    identity(builder, identity) {
      let value: number | bigint = identities[identity];
      if (type.is(IntegerType) && !Number.isFinite(value)) {
        const limit = 1n << BigInt(type.params.width - 1);
        value = value < 0 ? -limit : limit - 1n;
      }
      const m = new fir.Arithmetic(builder);
      return m.as(type, m.as(working, value));
    },
    combine(builder, operator, left, right) {
      const m = new fir.Arithmetic(builder);
      return m.as(type, operations[operator](m, m.as(working, left), m.as(working, right)));
    },
  };
}
