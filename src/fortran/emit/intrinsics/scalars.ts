/** The operations that the code of an intrinsic is written with: arithmetic, and the C library's mathematics. */
import * as arith from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as math from "../../../dialects/math.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Value } from "../../../ir/operation.ts";
import { ComplexType, f32, FloatType, i1, widthOf } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import type { Expr, Shape } from "../../model/index.ts";
import { convert } from "../arithmetic.ts";
import type { Context } from "../context.ts";
import type { Elements } from "../elements.ts";

/**
 * One element of an elemental function. Numbers and logicals come as values, strings and structures as entities, and
 * an argument that is left out as undefined. The result is converted to the function's type afterwards.
 */
export type ScalarFunction = (m: Scalars, ...args: Value[]) => Value;

/** A function or subroutine that evaluates its own arguments. One that is left out is undefined. */
export type Procedure<R = Value> = (m: Scalars, args: readonly Expr[], shape: Shape) => R;

/** A transformational function whose result is computed one element at a time, wherever that is wanted. */
export type View = Procedure<Elements>;

type UnaryName = keyof typeof math.unary;

export class Scalars extends fir.Arithmetic {
  /** `result` is the type of the function's elements. */
  constructor(
    readonly cx: Context,
    readonly result: Type,
  ) {
    super(cx.builder);
  }

  override as(type: Type, operand: fir.Operand): Value {
    if (typeof operand === "object") return convert(this.cx, operand, type);
    if (type.is(FloatType)) return this.cx.real(Number(operand), type);
    return type.is(ComplexType) ? super.as(type, operand) : this.cx.integer(operand, type);
  }

  /** Selects the value at a one-based position. */
  pick(position: Value, values: readonly Value[]): Value {
    const known = position.constant;
    if (known !== undefined) return values[Number(known) - 1];
    return values.reduce((earlier, value, at) => this.select(this.compare(position, "==", at + 1), value, earlier));
  }

  /** Converts a logical to an `i1`. */
  truth(logical: Value): Value {
    return this.as(i1, logical);
  }

  /** Widens an integer with zeros, or cuts it. */
  unsigned(type: Type, value: Value): Value {
    if (widthOf(type) <= widthOf(value.type)) return this.as(type, value);
    return this.builder.value(arith.ExtUIOp, { in: value }, type);
  }

  abs(operand: Value): Value {
    if (operand.type.is(FloatType)) return this.builder.value(math.unary.absf, { operand });
    return this.builder.value(math.integerUnary.absi, { operand });
  }

  conjugate(z: Value): Value {
    const [re, im] = this.parts(z);
    return this.complex(re, this.neg(im));
  }

  copySign(magnitude: fir.Operand, sign: Value): Value {
    return this.binary(math.binary.copysign, magnitude, sign);
  }

  isNaN(x: Value): Value {
    return this.compare(x, "/=", x);
  }

  isFinite(x: Value): Value {
    return this.compare(this.abs(x), "<", Infinity);
  }

  /** A function of one real. */
  math(name: UnaryName, x: Value): Value {
    return this.builder.value(math.unary[name], { operand: x });
  }

  math2(name: "atan2" | "powf", a: Value, b: Value): Value {
    return this.binary(math.binary[name], a, b);
  }

  /**
   * Calls the version of a C function that suits the first real argument. The result has that type, unless one is
   * given.
   */
  libm(name: string, given: readonly Value[], result?: Type): Value {
    const { type } = known(
      given.find((argument) => argument.type.is(FloatType)),
      "a real argument",
    );
    return this.callC(type === f32 ? `${name}f` : name, given, result ?? type);
  }

  callC(callee: string, args: readonly Value[], result?: Type): Value {
    const results = result ? [result] : [];
    this.cx.unit.function(callee, { inputs: args.map((argument) => argument.type), results });
    return this.builder.create(fir.CallOp, { callee, args }, results).result;
  }
}
