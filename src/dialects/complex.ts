/** The `complex` dialect. Ops of one shape are grouped: `complex.binary.mul`, `complex.toReal.abs`. */
import { anyFloat, anyInteger, defineOp, optional, type TypeConstraint } from "../ir/definition.ts";
import type { Type } from "../ir/entity.ts";
import { summarized } from "../ir/family.ts";
import { anyAttribute, arrayOf } from "../ir/properties.ts";
import { ComplexType } from "../ir/types.ts";
import { comparing, fastmath, floatBinary } from "./arith.ts";

const anyComplex: TypeConstraint = { description: "complex type", test: (type) => type.is(ComplexType) };

const unaryTo = (result: TypeConstraint, resultType: (operand: Type) => Type) => (name: string, summary: string) =>
  defineOp(name, {
    summary,
    operands: { complex: anyComplex },
    properties: { fastmath },
    results: { result },
    traits: ["pure"],
    format: "$complex {{fastmath$fastmath}} attr-dict : type($complex)",
    inferResults: ({ complex }) => [resultType(complex.type)],
  });

export const unary = summarized(
  "complex",
  unaryTo(anyComplex, (type) => type),
  {
    conj: "Conjugate.",
    cos: "Cosine.",
    exp: "A power of e.",
    expm1: "A power of e, less one.",
    log: "Natural logarithm.",
    log1p: "Natural logarithm of one plus a value.",
    neg: "Negates.",
    rsqrt: "Reciprocal of the square root.",
    sign: "A value divided by its magnitude.",
    sin: "Sine.",
    sqrt: "Square root.",
    tan: "Tangent.",
    tanh: "Hyperbolic tangent.",
  },
);

export const toReal = summarized(
  "complex",
  unaryTo(anyFloat, (type) => type.as(ComplexType) ?? type),
  { abs: "Magnitude.", angle: "Argument.", im: "Imaginary part.", re: "Real part." },
);

export const binary = summarized("complex", (name, summary) => floatBinary(name, summary, anyComplex), {
  add: "Adds.",
  sub: "Subtracts.",
  mul: "Multiplies.",
  div: "Divides.",
  pow: "Raises to a complex power.",
  atan2: "Inverse tangent of a quotient.",
});

export const compare = summarized(
  "complex",
  (name, summary) => defineOp(name, { ...comparing(summary, anyComplex), format: "$lhs, $rhs attr-dict : type($lhs)" }),
  { eq: "Whether two values are equal.", neq: "Whether two values differ." },
);

export const PowiOp = defineOp("complex.powi", {
  summary: "Raises to an integer power.",
  operands: { lhs: anyComplex, rhs: anyInteger },
  properties: { fastmath: optional(fastmath.codec) },
  results: { result: anyComplex },
  traits: ["pure"],
  format: "$lhs, $rhs {{fastmath$fastmath}} attr-dict : type($result), type($rhs)",
  inferResults: ({ lhs }) => [lhs.type],
});

export const CreateOp = defineOp("complex.create", {
  summary: "Makes a complex number from its parts.",
  operands: { real: anyFloat, imaginary: anyFloat },
  results: { complex: anyComplex },
  traits: ["pure", "sameOperandType"],
  format: "$real, $imaginary attr-dict : type($complex)",
  inferResults: ({ real }) => [ComplexType.get(real.type)],
});

export const ConstantOp = defineOp("complex.constant", {
  summary: "A complex constant.",
  properties: { value: arrayOf(anyAttribute) },
  results: { complex: anyComplex },
  traits: ["pure"],
  format: "$value attr-dict : type($complex)",
  resultName: () => "cst",
});
