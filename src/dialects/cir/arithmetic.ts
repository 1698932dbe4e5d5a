/** Constants, conversions and operators. */
import { anyType, defineOp } from "../../ir/definition.ts";
import { family } from "../../ir/family.ts";
import { anyAttribute, flag, int32, numberedEnum } from "../../ir/properties.ts";
import { BoolAttr, constantType, IntAttr } from "./attributes.ts";
import { anyComplex, anyInt, bool, ComplexType } from "./types.ts";

export const ConstOp = defineOp("cir.const", {
  summary: "A constant.",
  properties: { value: anyAttribute },
  results: { res: anyType },
  traits: ["pure"],
  inferResults: ({ value }) => [constantType(value) ?? bool],
  integerValue: ({ value }) => (value.is(BoolAttr) ? BigInt(value.params.value) : value.as(IntAttr)?.value),
  format: "$value attr-dict",
  verify({ fields, result }, report) {
    if (constantType(fields.value) !== result.type) report("requires a CIR constant of its result's type");
  },
});

// prettier-ignore
const castKinds = [
  "bitcast", "array_to_ptrdecay", "integral", "floating", "int_to_bool", "float_to_bool", "ptr_to_bool", "bool_to_int",
  "bool_to_float", "int_to_float", "float_to_int", "int_to_ptr", "ptr_to_int",
] as const;
export type CastKind = (typeof castKinds)[number];

export const CastOp = defineOp("cir.cast", {
  summary: "Converts a scalar.",
  operands: { src: anyType },
  properties: { kind: numberedEnum(castKinds, int32) },
  results: { result: anyType },
  traits: ["pure"],
  roles: { viewOf: "src" },
  format: "$kind $src : type($src) -> type($result) attr-dict",
});

const binaryKinds = ["mul", "div", "rem", "add", "sub", "and", "xor", "or"] as const;
export type BinaryKind = (typeof binaryKinds)[number];

export const BinOp = defineOp("cir.binop", {
  summary: "Arithmetic on two integers or floats. With `nsw`, a signed result does not overflow.",
  operands: { lhs: anyType, rhs: anyType },
  properties: { kind: numberedEnum(binaryKinds, int32), no_signed_wrap: flag },
  results: { result: anyType },
  traits: ["pure", "sameType"],
  format: "($kind, $lhs, $rhs) {{nsw $no_signed_wrap}} : type($lhs) attr-dict",
});

export const ShiftOp = defineOp("cir.shift", {
  summary: "Shifts an integer.",
  operands: { value: anyInt, amount: anyInt },
  properties: { direction: numberedEnum(["right", "left"], int32) },
  results: { result: anyInt },
  traits: ["pure"],
  format: "($direction, $value : type($value), $amount : type($amount)) -> type($result) attr-dict",
});

export const UnaryOp = defineOp("cir.unary", {
  summary: "Negates a number, inverts the bits of an integer or `bool`, or steps an integer by one.",
  operands: { input: anyType },
  properties: { kind: numberedEnum(["minus", "not", "inc", "dec"], int32), no_signed_wrap: flag },
  results: { result: anyType },
  traits: ["pure", "sameType"],
  format: "($kind, $input) {{nsw $no_signed_wrap}} : type($input), type($result) attr-dict",
});

const compareKinds = ["lt", "le", "gt", "ge", "eq", "ne"] as const;
export type CompareKind = (typeof compareKinds)[number];

export const CmpOp = defineOp("cir.cmp", {
  summary: "Compares two integers, floats or pointers.",
  operands: { lhs: anyType, rhs: anyType },
  properties: { kind: numberedEnum(compareKinds, int32) },
  results: { result: bool },
  traits: ["pure", "sameOperandType", "inquiry"],
  format: "($kind, $lhs, $rhs) : type($lhs), type($result) attr-dict",
});

export const SelectOp = defineOp("cir.select", {
  summary: "Chooses one of two values.",
  operands: { condition: bool, true_value: anyType, false_value: anyType },
  results: { result: anyType },
  traits: ["pure", "select"],
  inferResults: ({ true_value }) => [true_value.type],
  format: "if $condition then $true_value else $false_value : signature() attr-dict",
});

export const ComplexCreateOp = defineOp("cir.complex.create", {
  summary: "A complex number from its parts.",
  operands: { real: anyType, imag: anyType },
  results: { result: anyComplex },
  traits: ["pure", "sameOperandType"],
  inferResults: ({ real }) => [ComplexType.get(real.type)],
  format: "$real, $imag : type($real) -> type($result) attr-dict",
});

export const { real: ComplexRealOp, imag: ComplexImagOp } = family(["real", "imag"], (name) =>
  defineOp(`cir.complex.${name}`, {
    summary: "A part of a complex number.",
    operands: { operand: anyComplex },
    results: { result: anyType },
    traits: ["pure"],
    inferResults: ({ operand }) => [operand.type.cast(ComplexType)],
    format: "$operand : type($operand) -> type($result) attr-dict",
  }),
);

export const { mul: ComplexMulOp, div: ComplexDivOp } = family(["mul", "div"], (name) =>
  defineOp(`cir.complex.${name}`, {
    summary: "Complex arithmetic. `full` recovers infinities, as C's Annex G does; `improved` calls no library.",
    operands: { lhs: anyComplex, rhs: anyComplex },
    properties: { range: numberedEnum(["full", "improved"], int32) },
    results: { result: anyComplex },
    traits: ["pure", "sameType"],
    format: "$lhs, $rhs range($range) : type($result) attr-dict",
  }),
);

export const BuiltinIntCastOp = defineOp("cir.builtin_int_cast", {
  summary: "Converts between one of CIR's integers and a builtin one.",
  operands: { src: anyType },
  results: { result: anyType },
  traits: ["pure"],
  format: "$src : type($src) -> type($result) attr-dict",
});
