/** Where the usual formulas make a complex product or quotient all NaN, C17 G.5.1 may ask for an infinity or a zero. */
import * as llvm from "../../dialects/llvm/index.ts";
import * as scf from "../../dialects/scf.ts";
import { FloatAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { valueType } from "./lowering.ts";

export type Parts = readonly [a: Value, b: Value, c: Value, d: Value];
export type Pair = readonly [real: Value, imaginary: Value];

/** Arithmetic on values of one floating type, and on truth values. */
class Floats {
  constructor(
    private readonly builder: Builder,
    private readonly type: Type,
  ) {}

  number(value: number): Value {
    return this.builder.value(llvm.ConstantOp, { value: FloatAttr.get({ value, type: this.type }) }, this.type);
  }

  logic(name: "and" | "or", lhs: Value, rhs: Value): Value {
    const { builder } = this;
    return name === "and" ? builder.value(llvm.binary.and, { lhs, rhs }) : builder.value(llvm.binary.or, { lhs, rhs });
  }

  apply(name: "fadd" | "fsub" | "fmul", lhs: Value, rhs: Value): Value {
    return this.builder.value(llvm.binary[name], { lhs, rhs });
  }

  compare(predicate: llvm.FloatPredicate, lhs: Value, rhs: Value): Value {
    return this.builder.value(llvm.FCmpOp, { predicate, lhs, rhs });
  }

  select(condition: Value, trueValue: Value, falseValue: Value): Value {
    return this.builder.value(llvm.SelectOp, { condition, trueValue, falseValue });
  }

  withSign(size: Value, sign: Value): Value {
    return this.builder.value(llvm.math.copysign, { args: [size, sign] });
  }

  isNaN(x: Value): Value {
    return this.compare("uno", x, x);
  }

  isInfinite(x: Value): Value {
    return this.compare("oeq", this.builder.value(llvm.math.fabs, { args: [x] }), this.number(Infinity));
  }

  anyInfinite(...values: Value[]): Value {
    return values.map((x) => this.isInfinite(x)).reduce((a, b) => this.logic("or", a, b));
  }

  /** Returns one for an infinity and zero for anything else, with the sign of `x`. */
  direction(x: Value): Value {
    return this.withSign(this.select(this.isInfinite(x), this.number(1), this.number(0)), x);
  }

  /** `scale * (a + ib) * (c + id)`. */
  product(scale: Value, [a, b, c, d]: Parts): Pair {
    const times = (x: Value, y: Value): Value => this.apply("fmul", x, y);
    return [
      times(scale, this.apply("fsub", times(a, c), times(b, d))),
      times(scale, this.apply("fadd", times(a, d), times(b, c))),
    ];
  }

  choose(condition: Value, first: Pair, second: Pair): Pair {
    return [this.select(condition, first[0], second[0]), this.select(condition, first[1], second[1])];
  }
}

function recoverProduct(m: Floats, [a, b, c, d]: Parts, plain: Pair): Pair {
  const [left, right] = [m.anyInfinite(a, b), m.anyInfinite(c, d)];
  const terms = [m.apply("fmul", a, c), m.apply("fmul", b, d), m.apply("fmul", a, d), m.apply("fmul", b, c)];
  const isInfinite = m.logic("or", m.logic("or", left, right), m.anyInfinite(...terms));
  const tamed = (x: Value, inInfinity: Value): Value =>
    m.select(m.logic("or", inInfinity, m.isNaN(x)), m.direction(x), x);
  const parts: Parts = [tamed(a, left), tamed(b, left), tamed(c, right), tamed(d, right)];
  return m.choose(isInfinite, m.product(m.number(Infinity), parts), plain);
}

/** An operand that is not finite where it would have to be makes these results NaN again. */
function recoverQuotient(m: Floats, [a, b, c, d]: Parts, plain: Pair): Pair {
  const [zero, infinity] = [m.number(0), m.number(Infinity)];
  const negated = (x: Value): Value => m.apply("fmul", x, m.number(-1));
  const finiteDivisor = m.apply("fadd", m.apply("fmul", c, zero), m.apply("fmul", d, zero));
  const ofInfinity = m.product(m.apply("fadd", infinity, finiteDivisor), [
    m.direction(a),
    m.direction(b),
    c,
    negated(d),
  ]);
  const byInfinity = m.product(zero, [a, b, m.direction(c), negated(m.direction(d))]);
  const pole = m.withSign(infinity, c);
  const byZero: Pair = [m.apply("fmul", pole, a), m.apply("fmul", pole, b)];
  const isByZero = m.logic("and", m.compare("oeq", c, zero), m.compare("oeq", d, zero));
  const otherwise = m.choose(m.anyInfinite(a, b), ofInfinity, m.choose(m.anyInfinite(c, d), byInfinity, plain));
  return m.choose(isByZero, byZero, otherwise);
}

/** Corrects `plain`, the result of the usual formula. The code calls no function, so that it can run on a device. */
export function withInfinities(builder: Builder, parts: Parts, plain: Pair, divides: boolean): Pair {
  const type = valueType(plain[0].type);
  const m = new Floats(builder, type);
  const condition = m.logic("and", m.isNaN(plain[0]), m.isNaN(plain[1]));
  const op = builder.create(scf.IfOp, { condition }, [type, type]);
  const recover = divides ? recoverQuotient : recoverProduct;
  builder.fill(op.regions[0], [], () => builder.create(scf.YieldOp, { results: recover(m, parts, plain) }));
  builder.fill(op.regions[1], [], () => builder.create(scf.YieldOp, { results: plain }));
  return [op.results[0], op.results[1]];
}
