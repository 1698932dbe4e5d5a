/** Arithmetic on FIR's scalars, with the op chosen by the operands' type. */
import type { Builder } from "../../ir/builder.ts";
import type { OpDefinition } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { ComplexType, FloatType } from "../../ir/types.ts";
import * as arith from "../arith.ts";
import { aggregate, convert, partPath } from "./build.ts";
import { AddcOp, CmpcOp, ExtractValueOp, MulcOp, NegcOp, SubcOp } from "./values.ts";

/** A number stands for a constant of the other operand's type. */
export type Operand = Value | number | bigint;

export type Relation = "==" | "/=" | "<" | "<=" | ">" | ">=";

const predicates = {
  "==": ["eq", "oeq"],
  "/=": ["ne", "une"],
  "<": ["slt", "olt"],
  "<=": ["sle", "ole"],
  ">": ["sgt", "ogt"],
  ">=": ["sge", "oge"],
} as const;

type BinaryOp = { readonly name: string; readonly initial: { lhs: Value; rhs: Value } };

/** Returns the type of the first operand that is a value. One of the two must be. */
function typeOfPair(a: Operand, b: Operand): Type {
  if (typeof a === "object") return a.type;
  if (typeof b === "object") return b.type;
  throw new Error("neither operand has a type");
}

export class Arithmetic {
  constructor(readonly builder: Builder) {}

  /** Emits a constant of a type, or converts a value to it. */
  as(type: Type, operand: Operand): Value {
    const { builder } = this;
    if (typeof operand === "object") return convert(builder, operand, type);
    if (type.is(ComplexType)) return this.complex(this.as(type.params, operand), 0);
    if (type.is(FloatType)) return arith.floatConstant(builder, Number(operand), type);
    return arith.integerConstant(builder, operand, type);
  }

  /** The second operand is converted to the type of the first. */
  binary(op: BinaryOp, a: Operand, b: Operand): Value {
    const [lhs, rhs] = this.alike(a, b);
    // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- No one `OpDefinition` type fits them all.
    return this.builder.value(op as OpDefinition<unknown, BinaryOp["initial"]>, { lhs, rhs });
  }

  add(a: Operand, b: Operand): Value {
    return this.byType(a, b, arith.AddIOp, arith.AddFOp, AddcOp);
  }

  sub(a: Operand, b: Operand): Value {
    return this.byType(a, b, arith.SubIOp, arith.SubFOp, SubcOp);
  }

  mul(a: Operand, b: Operand): Value {
    return this.byType(a, b, arith.MulIOp, arith.MulFOp, MulcOp);
  }

  /** Divides integers or reals. */
  div(a: Operand, b: Operand): Value {
    return this.byType(a, b, arith.DivSIOp, arith.DivFOp);
  }

  /** Emits the remainder of integers or reals, which has the sign of `a`. */
  rem(a: Operand, b: Operand): Value {
    return this.byType(a, b, arith.RemSIOp, arith.RemFOp);
  }

  neg(operand: Value): Value {
    if (operand.type.is(ComplexType)) return this.builder.value(NegcOp, { operand });
    return operand.type.is(FloatType) ? this.builder.value(arith.NegFOp, { operand }) : this.sub(0, operand);
  }

  and(a: Operand, b: Operand): Value {
    return this.binary(arith.AndIOp, a, b);
  }

  or(a: Operand, b: Operand): Value {
    return this.binary(arith.OrIOp, a, b);
  }

  xor(a: Operand, b: Operand): Value {
    return this.binary(arith.XOrIOp, a, b);
  }

  not(a: Value): Value {
    return this.xor(a, -1);
  }

  /** Emits a comparison, whose result is an `i1`. */
  compare(a: Operand, relation: Relation, b: Operand): Value {
    const [lhs, rhs] = this.alike(a, b);
    const [signed, ordered] = predicates[relation];
    if (lhs.type.is(ComplexType)) return this.builder.value(CmpcOp, { predicate: ordered, lhs, rhs });
    if (lhs.type.is(FloatType)) return this.builder.value(arith.CmpFOp, { predicate: ordered, lhs, rhs });
    return this.builder.value(arith.CmpIOp, { predicate: signed, lhs, rhs });
  }

  select(condition: Value, a: Operand, b: Operand): Value {
    const [true_value, false_value] = this.alike(a, b);
    return this.builder.value(arith.SelectOp, { condition, true_value, false_value }, true_value.type);
  }

  /** Emits the maximum, which is `b` if either operand is a NaN. */
  max(a: Operand, b: Operand): Value {
    const [lhs, rhs] = this.alike(a, b);
    return this.select(this.compare(lhs, ">", rhs), lhs, rhs);
  }

  /** Emits the minimum, which is `b` if either operand is a NaN. */
  min(a: Operand, b: Operand): Value {
    const [lhs, rhs] = this.alike(a, b);
    return this.select(this.compare(lhs, "<", rhs), lhs, rhs);
  }

  complex(re: Operand, im: Operand): Value {
    const parts = this.alike(re, im);
    return aggregate(this.builder, ComplexType.get(parts[0].type), parts);
  }

  /** Emits the real and imaginary parts of a complex number. */
  parts(adt: Value): Value[] {
    return [0, 1].map((at) =>
      this.builder.value(ExtractValueOp, { adt, coor: partPath(at) }, adt.type.as(ComplexType)),
    );
  }

  private alike(a: Operand, b: Operand): [Value, Value] {
    const type = typeOfPair(a, b);
    return [this.as(type, a), this.as(type, b)];
  }

  private byType(a: Operand, b: Operand, integer: BinaryOp, float: BinaryOp, complex?: BinaryOp): Value {
    const type = typeOfPair(a, b);
    if (complex && type.is(ComplexType)) return this.binary(complex, a, b);
    return this.binary(type.is(FloatType) ? float : integer, a, b);
  }
}
