/** Builds C's operations on scalars of any type, complex ones included, and moves between CIR's types and MLIR's. */
import type { Builder } from "../../ir/builder.ts";
import type { Attribute, Type } from "../../ir/entity.ts";
import { unrealizedCast } from "../../ir/module.ts";
import type { Value } from "../../ir/operation.ts";
import { i1, integer } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import {
  BinOp,
  CastOp,
  CmpOp,
  ComplexCreateOp,
  ComplexDivOp,
  ComplexImagOp,
  ComplexMulOp,
  ComplexRealOp,
  ConstOp,
  SelectOp,
  UnaryOp,
  type BinaryKind,
  type CastKind,
  type CompareKind,
} from "./arithmetic.ts";
import { FloatAttr, intAttribute, PointerAttr } from "./attributes.ts";
import { PtrStrideOp } from "./memory.ts";
import {
  bool,
  bytePointer,
  ComplexType,
  floatFormat,
  IntType,
  isSigned,
  PointerType,
  pointerTo,
  s64i,
  u64i,
} from "./types.ts";

export function constant(builder: Builder, value: Attribute, type: Type): Value {
  return builder.value(ConstOp, { value }, type);
}

/** Emits a whole number as a constant of any scalar type. */
export function number(builder: Builder, value: bigint | number, type: Type): Value {
  if (type.kind === IntType || type === bool) return constant(builder, intAttribute(BigInt(value), type), type);
  if (type.kind === PointerType) return constant(builder, PointerAttr.get({ value: BigInt(value), type }), type);
  if (type.is(ComplexType))
    return complex(builder, number(builder, value, type.params), number(builder, 0, type.params));
  return constant(builder, FloatAttr.get({ value: Number(value), type }), type);
}

export function complex(builder: Builder, real: Value, imag: Value): Value {
  return builder.value(ComplexCreateOp, { real, imag });
}

export function complexParts(builder: Builder, operand: Value): [real: Value, imaginary: Value] {
  return [builder.value(ComplexRealOp, { operand }), builder.value(ComplexImagOp, { operand })];
}

export function select(builder: Builder, condition: Value, true_value: Value, false_value: Value): Value {
  return builder.value(SelectOp, { condition, true_value, false_value });
}

type ScalarClass = "int" | "bool" | "float" | "ptr";

function classOf(type: Type): ScalarClass {
  if (type.kind === IntType) return "int";
  if (type === bool) return "bool";
  return floatFormat(type) ? "float" : "ptr";
}

const castKinds: Record<ScalarClass, Partial<Record<ScalarClass, CastKind>>> = {
  int: { int: "integral", bool: "int_to_bool", float: "int_to_float", ptr: "int_to_ptr" },
  bool: { int: "bool_to_int", float: "bool_to_float" },
  float: { int: "float_to_int", bool: "float_to_bool", float: "floating" },
  ptr: { int: "ptr_to_int", bool: "ptr_to_bool", ptr: "bitcast" },
};

/** Emits C's conversion between any two scalar types. */
export function convert(builder: Builder, src: Value, type: Type): Value {
  if (src.type === type) return src;
  if (src.type.kind === ComplexType || type.kind === ComplexType) return convertComplex(builder, src, type);
  const kind = castKinds[classOf(src.type)][classOf(type)];
  return kind ? builder.value(CastOp, { kind, src }, type) : convert(builder, convert(builder, src, u64i), type);
}

function convertComplex(builder: Builder, value: Value, type: Type): Value {
  if (value.type.kind !== ComplexType) {
    const part = type.cast(ComplexType);
    return complex(builder, convert(builder, value, part), number(builder, 0, part));
  }
  const element = type.as(ComplexType);
  if (!element && type !== bool) return convert(builder, builder.value(ComplexRealOp, { operand: value }), type);
  const [real, imaginary] = complexParts(builder, value).map((part) => convert(builder, part, element ?? bool));
  return element ? complex(builder, real, imaginary) : binary(builder, "or", real, imaginary);
}

/**
 * Emits a binary operation on operands of one type. In a complex operation, one operand may be real. It is not widened,
 * so no zero imaginary part can disturb the result.
 */
export function binary(builder: Builder, kind: BinaryKind, lhs: Value, rhs: Value, no_signed_wrap = false): Value {
  const [leftIsComplex, rightIsComplex] = [lhs.type.kind === ComplexType, rhs.type.kind === ComplexType];
  if (!leftIsComplex && !rightIsComplex) return builder.value(BinOp, { kind, lhs, rhs, no_signed_wrap }, lhs.type);
  if (rightIsComplex && (kind === "div" || (kind === "mul" && leftIsComplex))) {
    const operands = { lhs: convert(builder, lhs, rhs.type), rhs };
    return builder.value(kind === "mul" ? ComplexMulOp : ComplexDivOp, { ...operands, range: "full" });
  }
  const [a, b] = leftIsComplex ? complexParts(builder, lhs) : [lhs];
  const [c, d] = rightIsComplex ? complexParts(builder, rhs) : [rhs];
  const real = binary(builder, kind, a, c);
  if (kind === "mul" || kind === "div") return complex(builder, real, binary(builder, kind, b ?? a, d ?? c));
  if (b && d) return complex(builder, real, binary(builder, kind, b, d));
  if (b) return complex(builder, real, b);
  const imaginary = known(d, "the imaginary part of either operand");
  return complex(builder, real, kind === "sub" ? negate(builder, imaginary) : imaginary);
}

export function negate(builder: Builder, input: Value): Value {
  if (input.type.kind !== ComplexType) {
    return builder.value(UnaryOp, { kind: "minus", input, no_signed_wrap: isSigned(input.type) });
  }
  const [real, imaginary] = complexParts(builder, input);
  return complex(builder, negate(builder, real), negate(builder, imaginary));
}

export function compare(builder: Builder, kind: CompareKind, lhs: Value, rhs: Value): Value {
  if (lhs.type.kind !== ComplexType) return builder.value(CmpOp, { kind, lhs, rhs }, bool);
  const [[a, b], [c, d]] = [complexParts(builder, lhs), complexParts(builder, rhs)];
  return binary(builder, kind === "eq" ? "and" : "or", compare(builder, kind, a, c), compare(builder, kind, b, d));
}

/** Emits a pointer to a `type` at a byte offset from an address. */
export function atOffset(builder: Builder, address: Value, bytes: number | Value, type: Type, wraps = false): Value {
  if (bytes === 0) return convert(builder, address, pointerTo(type));
  const base = convert(builder, address, bytePointer);
  const stride = typeof bytes === "number" ? number(builder, bytes, s64i) : bytes;
  return convert(builder, builder.value(PtrStrideOp, { base, stride, wraps }), pointerTo(type));
}

/** Casts an integer or a `bool` to MLIR's signless type of the same width, for the acc ops. */
export function toBuiltin(builder: Builder, value: Value): Value {
  const type = value.type === bool ? i1 : integer(value.type.cast(IntType).width);
  return unrealizedCast(builder, value, type);
}

/** Casts a signless integer back to a CIR type of the same width. */
export const fromBuiltin = unrealizedCast;
