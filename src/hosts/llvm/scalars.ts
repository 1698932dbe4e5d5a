/** Reduction arithmetic in the LLVM dialect. Its integers have no sign, and are taken to be signed. */
import type * as acc from "../../dialects/acc/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { FloatAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import type { OpDefinition } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { FloatType, i1, IntegerType, widthOf } from "../../ir/types.ts";
import { isKeyOf } from "../../source/tables.ts";
import type { Identity, Scalar } from "../host.ts";

/** C's records have names, so a pair of equal numbers without one is a complex number. */
export function complexElement(type: Type): Type | undefined {
  const { name, packed, members = [] } = type.as(llvm.StructType) ?? {};
  const isPair = name === undefined && !packed && members.length === 2 && members[0] === members[1];
  return isPair && (members[0].kind === FloatType || members[0].kind === IntegerType) ? members[0] : undefined;
}

function number(builder: Builder, value: number | bigint, type: Type): Value {
  const element = complexElement(type);
  if (element) return llvm.aggregate(builder, [number(builder, value, element), number(builder, 0, element)], type);
  if (type.kind === IntegerType) return llvm.constant(builder, value, type);
  if (type.kind !== FloatType) return builder.value(llvm.ZeroOp, {}, type);
  return builder.value(llvm.ConstantOp, { value: FloatAttr.get({ value: Number(value), type }) }, type);
}

function identityOf(builder: Builder, identity: Identity, type: Type): Value {
  const limit = type.kind === IntegerType ? 1n << BigInt(widthOf(type) - 1) : undefined;
  const extremes = limit ? { least: -limit, greatest: limit - 1n } : { least: -Infinity, greatest: Infinity };
  return number(builder, { zero: 0, false: 0, one: 1, true: 1, allBits: -1, ...extremes }[identity], type);
}

function partsOfComplex(builder: Builder, container: Value): Value[] {
  return [0n, 1n].map((at) => builder.value(llvm.ExtractValueOp, { container, position: [at] }));
}

function apply(builder: Builder, name: keyof typeof llvm.binary, lhs: Value, rhs: Value): Value {
  const forType = lhs.type.kind === FloatType ? `f${name}` : name;
  if (!isKeyOf(llvm.binary, forType)) throw new Error(`LLVM has no op '${forType}'`);
  const definition: OpDefinition<unknown, { lhs: Value; rhs: Value }> = llvm.binary[forType];
  return builder.value(definition, { lhs, rhs });
}

function truth(builder: Builder, lhs: Value): Value {
  if (complexElement(lhs.type)) {
    const [real, imaginary] = partsOfComplex(builder, lhs);
    return apply(builder, "or", truth(builder, real), truth(builder, imaginary));
  }
  const rhs = number(builder, 0, lhs.type);
  if (lhs.type.kind === FloatType) return builder.value(llvm.FCmpOp, { predicate: "une", lhs, rhs });
  return builder.value(llvm.ICmpOp, { predicate: "ne", lhs, rhs }, i1);
}

const arithmetic = { add: "add", mul: "mul", iand: "and", ior: "or", xor: "xor" } as const;
const logical = { land: "and", lor: "or", eqv: "xor", neqv: "xor" } as const;
const extrema = { max: [llvm.math.smax, llvm.math.maxnum], min: [llvm.math.smin, llvm.math.minnum] } as const;

function combine(builder: Builder, operator: acc.ReductionOperator, left: Value, right: Value): Value {
  const { type } = left;
  if (operator === "land" || operator === "lor" || operator === "eqv" || operator === "neqv") {
    const condition = apply(builder, logical[operator], truth(builder, left), truth(builder, right));
    const [trueValue, falseValue] = (operator === "eqv" ? [0, 1] : [1, 0]).map((each) => number(builder, each, type));
    return builder.value(llvm.SelectOp, { condition, trueValue, falseValue });
  }
  if (operator === "max" || operator === "min") {
    const [ofIntegers, ofFloats] = extrema[operator];
    const args = [left, right];
    return type.kind === FloatType ? builder.value(ofFloats, { args }) : builder.value(ofIntegers, { args });
  }
  const operate = (lhs: Value, rhs: Value): Value => apply(builder, arithmetic[operator], lhs, rhs);
  if (!complexElement(type)) return operate(left, right);
  const [[a, b], [c, d]] = [partsOfComplex(builder, left), partsOfComplex(builder, right)];
  if (operator !== "mul") return llvm.aggregate(builder, [operate(a, c), operate(b, d)], type);
  const real = apply(builder, "sub", operate(a, c), operate(b, d));
  return llvm.aggregate(builder, [real, apply(builder, "add", operate(a, d), operate(b, c))], type);
}

export function scalarOf(type: Type): Scalar {
  return { type, identity: (builder, identity) => identityOf(builder, identity, type), combine };
}
