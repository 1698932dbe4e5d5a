/** The `math` dialect. Ops of one shape are grouped: `math.unary.sqrt`, `math.binary.powf`. */
import { defineOp } from "../ir/definition.ts";
import { summarized } from "../ir/family.ts";
import { i1, withElement } from "../ir/types.ts";
import { boolLike, fastmath, floatBinary, floatLike, floatUnary, integerBinary, integerLike } from "./arith.ts";

export const unary = summarized("math", floatUnary, {
  absf: "Absolute value.",
  acos: "Inverse cosine.",
  acosh: "Inverse hyperbolic cosine.",
  asin: "Inverse sine.",
  asinh: "Inverse hyperbolic sine.",
  atan: "Inverse tangent.",
  atanh: "Inverse hyperbolic tangent.",
  cbrt: "Cube root.",
  ceil: "Rounds up.",
  cos: "Cosine.",
  cosh: "Hyperbolic cosine.",
  erf: "The error function.",
  erfc: "The complementary error function.",
  exp: "A power of e.",
  exp2: "A power of two.",
  expm1: "A power of e, less one.",
  floor: "Rounds down.",
  log: "Natural logarithm.",
  log10: "Logarithm to base ten.",
  log1p: "Natural logarithm of one plus a value.",
  log2: "Logarithm to base two.",
  round: "Rounds to nearest, ties away from zero.",
  roundeven: "Rounds to nearest, ties to even.",
  rsqrt: "Reciprocal of the square root.",
  sin: "Sine.",
  sinh: "Hyperbolic sine.",
  sqrt: "Square root.",
  tan: "Tangent.",
  tanh: "Hyperbolic tangent.",
  trunc: "Rounds towards zero.",
});

export const binary = summarized("math", floatBinary, {
  atan2: "The angle of a point.",
  copysign: "One value's magnitude with another's sign.",
  powf: "A float to the power of a float.",
});

export const integerUnary = summarized(
  "math",
  (name, summary) =>
    defineOp(name, {
      summary,
      operands: { operand: integerLike },
      results: { result: integerLike },
      traits: ["pure", "sameType"],
      format: "$operand attr-dict : type($result)",
    }),
  {
    absi: "Absolute value of an integer.",
    ctlz: "Counts leading zero bits.",
    cttz: "Counts trailing zero bits.",
    ctpop: "Counts one bits.",
  },
);

export const classify = summarized(
  "math",
  (name, summary) =>
    defineOp(name, {
      summary,
      operands: { operand: floatLike },
      properties: { fastmath },
      results: { result: boolLike },
      traits: ["pure"],
      format: "$operand {{fastmath$fastmath}} attr-dict : type($operand)",
      inferResults: ({ operand }) => [withElement(operand.type, i1)],
    }),
  {
    isfinite: "Whether a float is finite.",
    isinf: "Whether a float is infinite.",
    isnan: "Whether a float is a NaN.",
    isnormal: "Whether a float is normal.",
  },
);

export const IPowIOp = integerBinary("math.ipowi", "An integer to the power of an integer.");

export const FPowIOp = defineOp("math.fpowi", {
  summary: "A float to the power of an integer.",
  operands: { lhs: floatLike, rhs: integerLike },
  properties: { fastmath },
  results: { result: floatLike },
  traits: ["pure"],
  format: "$lhs, $rhs {{fastmath$fastmath}} attr-dict : type($lhs), type($rhs)",
  inferResults: ({ lhs }) => [lhs.type],
});

export const FmaOp = defineOp("math.fma", {
  summary: "Multiplies and adds, rounding once.",
  operands: { a: floatLike, b: floatLike, c: floatLike },
  properties: { fastmath },
  results: { result: floatLike },
  traits: ["pure", "sameType"],
  format: "$a, $b, $c {{fastmath$fastmath}} attr-dict : type($result)",
});
