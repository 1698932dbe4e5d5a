/** LLVM's arithmetic, comparisons and casts. */
import { anyType, defineOp, type OpDefinition } from "../../ir/definition.ts";
import { family } from "../../ir/family.ts";
import { quote } from "../../ir/literals.ts";
import {
  computing,
  converting,
  floatComparison,
  integerComparison,
  type Arithmetic,
  type Conversion,
} from "../../ir/meaning.ts";
import type { Value } from "../../ir/operation.ts";
import { flag, numberedEnum, type Codec } from "../../ir/properties.ts";
import { i1, withElement } from "../../ir/types.ts";
import type { Type } from "../../ir/entity.ts";
import { commonType } from "../syntax.ts";
import { properties } from "./attributes.ts";

const pair = { lhs: anyType, rhs: anyType };
const common = { operands: pair, results: { res: anyType }, traits: ["pure", "sameType"] } as const;
const fastMath = { fastmathFlags: properties.fastMath };
const overflow = { overflowFlags: properties.overflow };

const arithmetic: Partial<Record<string, { readonly arithmetic: Arithmetic }>> = {
  add: computing("add", "integer"),
  sub: computing("sub", "integer"),
  mul: computing("mul", "integer"),
  sdiv: computing("div", "signed"),
  udiv: computing("div", "unsigned"),
  srem: computing("rem", "signed"),
  urem: computing("rem", "unsigned"),
  and: computing("and", "integer"),
  or: computing("or", "integer"),
  xor: computing("xor", "integer"),
  fadd: computing("add", "float"),
  fsub: computing("sub", "float"),
  fmul: computing("mul", "float"),
  fdiv: computing("div", "float"),
  frem: computing("rem", "float"),
};

export const binary = {
  ...family(["add", "sub", "mul", "shl"], (name) =>
    defineOp(`llvm.${name}`, {
      ...common,
      summary: `LLVM's '${name}'.`,
      properties: overflow,
      meaning: { ...arithmetic[name], cannotOverflow: ({ overflowFlags }) => overflowFlags.includes("nsw") },
      format: "$lhs, $rhs {{overflow<$overflowFlags>}} attr-dict : type($res)",
    }),
  ),
  ...family(["sdiv", "udiv", "lshr", "ashr"], (name) =>
    defineOp(`llvm.${name}`, {
      ...common,
      summary: `LLVM's '${name}'.`,
      properties: { isExact: flag },
      meaning: arithmetic[name],
      format: "{{exact $isExact}} $lhs, $rhs attr-dict : type($res)",
    }),
  ),
  ...family(["srem", "urem", "and", "xor"], (name) =>
    defineOp(`llvm.${name}`, {
      ...common,
      summary: `LLVM's '${name}'.`,
      meaning: arithmetic[name],
      format: "$lhs, $rhs attr-dict : type($res)",
    }),
  ),
  ...family(["fadd", "fsub", "fmul", "fdiv", "frem"], (name) =>
    defineOp(`llvm.${name}`, {
      ...common,
      summary: `LLVM's '${name}'.`,
      properties: fastMath,
      meaning: { ...arithmetic[name], fastMath: "fastmathFlags" },
      format: "$lhs, $rhs attr-dict : type($res)",
    }),
  ),
  or: defineOp("llvm.or", {
    ...common,
    summary: "LLVM's 'or'.",
    properties: { isDisjoint: flag },
    meaning: arithmetic.or,
    format: "{{disjoint $isDisjoint}} $lhs, $rhs attr-dict : type($res)",
  }),
};

type Pair = { lhs: Value; rhs: Value };
/** Any member of `binary`, for code that chooses among them. */
export type BinaryOp = OpDefinition<Pair, Pair>;

export const FNegOp = defineOp("llvm.fneg", {
  ...common,
  summary: "Flips the sign of a floating-point value.",
  operands: { operand: anyType },
  properties: fastMath,
  format: "$operand attr-dict : type($res)",
});

export const FreezeOp = defineOp("llvm.freeze", {
  ...common,
  summary: "Turns an undefined or poison value into some fixed one.",
  operands: { val: anyType },
  format: "$val attr-dict : type($res)",
});

function quotedEnum<const C extends string>(cases: readonly C[]): Codec<C> {
  return {
    ...numberedEnum(cases),
    inline: {
      print: quote,
      parse(parser) {
        const word = parser.string();
        return cases.find((each) => each === word) ?? parser.fail(`'${word}' is not a predicate`);
      },
    },
  };
}

const integerPredicates = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] as const;
// prettier-ignore
const floatPredicates = [
  "_false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "_true",
] as const;
export type IntegerPredicate = (typeof integerPredicates)[number];
export type FloatPredicate = (typeof floatPredicates)[number];

const comparison = {
  operands: pair,
  results: { res: anyType },
  traits: ["pure", "sameOperandType"],
  format: "$predicate $lhs, $rhs attr-dict : type($lhs)",
  inferResults: ({ lhs }: Pair): Type[] => [withElement(lhs.type, i1)],
} as const;

export const ICmpOp = defineOp("llvm.icmp", {
  ...comparison,
  summary: "Compares integers or pointers.",
  properties: { predicate: quotedEnum(integerPredicates) },
  meaning: { compares: ({ predicate }) => integerComparison(predicate) },
});

export const FCmpOp = defineOp("llvm.fcmp", {
  ...comparison,
  summary: "Compares floating-point values.",
  properties: { predicate: quotedEnum(floatPredicates), ...fastMath },
  meaning: { compares: ({ predicate }) => floatComparison(predicate) },
});

export const SelectOp = defineOp("llvm.select", {
  summary: "Chooses one of two values.",
  operands: { condition: anyType, trueValue: anyType, falseValue: anyType },
  properties: fastMath,
  results: { res: anyType },
  traits: ["pure", "select"],
  inferResults: ({ trueValue }) => [trueValue.type],
  format: "$condition, $trueValue, $falseValue attr-dict : type($condition), custom(type)",
  custom: { type: commonType("trueValue", "falseValue") },
});

const conversion = { operands: { arg: anyType }, results: { res: anyType }, traits: ["pure"] } as const;
const conversionTail = "attr-dict : type($arg) to type($res)";

const conversions: Partial<Record<string, Conversion>> = {
  sext: "signed",
  zext: "unsigned",
  fpext: "exact",
  fptrunc: "rounds",
};

export const casts = {
  ...family(["sext", "sitofp", "fptosi", "fptoui", "fpext", "fptrunc", "ptrtoint", "inttoptr"], (name) =>
    defineOp(`llvm.${name}`, {
      ...conversion,
      summary: `LLVM's '${name}'.`,
      meaning: converting(conversions[name]),
      format: `$arg ${conversionTail}`,
    }),
  ),
  ...family(["bitcast", "addrspacecast"], (name) =>
    defineOp(`llvm.${name}`, {
      ...conversion,
      summary: `LLVM's '${name}'.`,
      roles: { viewOf: "arg" },
      meaning: { steps: () => [] },
      format: `$arg ${conversionTail}`,
    }),
  ),
  ...family(["zext", "uitofp"], (name) =>
    defineOp(`llvm.${name}`, {
      ...conversion,
      summary: `LLVM's '${name}'.`,
      properties: { nonNeg: flag },
      meaning: converting(conversions[name]),
      format: `{{nneg $nonNeg}} $arg ${conversionTail}`,
    }),
  ),
  trunc: defineOp("llvm.trunc", {
    ...conversion,
    summary: "LLVM's 'trunc'.",
    properties: overflow,
    meaning: converting("wraps"),
    format: `$arg {{overflow<$overflowFlags>}} ${conversionTail}`,
  }),
};

/** Any member of `casts`. */
export type CastOp = OpDefinition<{ arg: Value }, { arg: Value }>;
