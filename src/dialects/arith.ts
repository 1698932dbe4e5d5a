/** The `arith` dialect: integer and floating-point arithmetic. */
/* eslint-disable @typescript-eslint/explicit-function-return-type -- an op's type is derived from its declaration */
import { defineFlags, FloatAttr, IntegerAttr, typeOfAttribute } from "../ir/attributes.ts";
import type { Builder } from "../ir/builder.ts";
import { anyType, defineOp, optional, type Report, type TypeConstraint } from "../ir/definition.ts";
import type { Attribute, Type } from "../ir/entity.ts";
import { valueIn } from "../ir/fields.ts";
import { computing, converting, floatComparison, integerComparison, resizing } from "../ir/meaning.ts";
import type { Meaning, Operator } from "../ir/meaning.ts";
import type { Operation, Value } from "../ir/operation.ts";
import { typeText } from "../ir/print/entities.ts";
import { anyAttribute, attributeOf, flag, int32, numberedEnum, withDefault } from "../ir/properties.ts";
import { elementOf, FloatType, i1, index, IntegerType, MemRefType, widthOf, withElement } from "../ir/types.ts";
import { known } from "../source/invariant.ts";
import { Interned } from "../source/maps.ts";

const FAST = ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"] as const;
export const FastMathAttr = defineFlags("arith.fastmath", FAST, { groups: { fast: FAST } });
export const OverflowAttr = defineFlags("arith.overflow", ["nsw", "nuw"], { separator: ", " });
export const fastmath = withDefault(attributeOf(FastMathAttr), []);
const overflowFlags = withDefault(attributeOf(OverflowAttr), []);

function like(description: string, test: (element: Type) => boolean): TypeConstraint {
  return { description, test: (type) => test(elementOf(type)) };
}

const isSignless = (type: Type): boolean => type.as(IntegerType)?.sign === "";
export const integerLike = like("signless-integer-like", (type) => type === index || isSignless(type));
export const floatLike = like("floating-point-like", (type) => type.is(FloatType));
export const boolLike = like("bool-like", (type) => type === i1);
const fixedInteger = like("signless-fixed-width-integer-like", isSignless);
const orMemRef = ({ description, test }: TypeConstraint): TypeConstraint => ({
  description: `${description} or a memref of it`,
  test: (type) => test(type.as(MemRefType)?.element ?? type),
});

const constantNames = new Interned((value: Attribute): string => {
  const number = value.as(IntegerAttr);
  if (!number) return "cst";
  if (number.type === i1) return String(number.value !== 0n);
  return number.type === index ? `c${number.value}` : `c${number.value}_${typeText(number.type)}`;
});

export const ConstantOp = defineOp("arith.constant", {
  summary: "An integer or floating-point constant.",
  properties: { value: anyAttribute },
  results: { result: anyType },
  traits: ["pure"],
  format: {
    print(op, printer) {
      const dictionary = printer.attributeDictionary(op, ["value"]);
      return `${dictionary && " "}${dictionary} ${printer.attribute(op.fields.value)}`;
    },
    parse(parser, state) {
      parser.attributeDictionary(state);
      const value = parser.attribute();
      Object.assign(state.fields, { value });
      state.resultTypes = [typeOfAttribute(value) ?? parser.fail("invalid kind of attribute specified")];
    },
  },
  inferResults: ({ value }) => [known(typeOfAttribute(value), "a constant's type")],
  integerValue: ({ value }) => value.as(IntegerAttr)?.value,
  resultName: (op) => constantNames.of(op.fields.value),
  verify({ fields, result }, report) {
    if (typeOfAttribute(fields.value) !== result.type) {
      report("failed to verify that all of {value, result} have same type");
    } else if (elementOf(result.type).as(IntegerType)?.sign) report("integer return type must be signless");
  },
});

/** Emits an integer, index or boolean constant. The value wraps to the type's width. */
export function integerConstant(builder: Builder, value: bigint | number, type: Type): Value {
  const wrapped = type === i1 ? BigInt(value) & 1n : BigInt.asIntN(widthOf(type), BigInt(value));
  return builder.value(ConstantOp, { value: IntegerAttr.get({ value: wrapped, type }) });
}

export function indexConstant(builder: Builder, value: bigint | number): Value {
  return integerConstant(builder, value, index);
}

export function boolConstant(builder: Builder, value: boolean): Value {
  return integerConstant(builder, Number(value), i1);
}

export function floatConstant(builder: Builder, value: number | string, type: Type): Value {
  return builder.value(ConstantOp, { value: FloatAttr.get({ value, type }) });
}

/** Converts between integer and index types, extending the sign. */
export function castInteger(builder: Builder, value: Value, type: Type): Value {
  if (value.type === type) return value;
  if (value.type === index || type === index) return builder.value(IndexCastOp, { in: value }, type);
  if (widthOf(type) > widthOf(value.type)) return builder.value(ExtSIOp, { in: value }, type);
  return builder.value(TruncIOp, { in: value }, type);
}

const binary = (summary: string, of: TypeConstraint, flags = "") =>
  ({
    summary,
    operands: { lhs: of, rhs: of },
    results: { result: of },
    traits: ["pure", "sameType"],
    format: `$lhs, $rhs ${flags} attr-dict : type($result)`,
  }) as const;

const FASTMATH = "{{fastmath$fastmath}}";
const OVERFLOW = "{{overflow$overflowFlags}}";

type Pure = Meaning<unknown>;

export const integerBinary = (name: string, summary: string, meaning?: Pure) =>
  defineOp(name, { ...binary(summary, integerLike), meaning });
const wrapping = (name: string, summary: string, meaning?: Pure) =>
  defineOp(name, {
    ...binary(summary, integerLike, OVERFLOW),
    properties: { overflowFlags },
    meaning: { ...meaning, cannotOverflow: (fields) => fields.overflowFlags.includes("nsw") },
  });
const exact = (name: string, summary: string, meaning?: Pure) =>
  defineOp(name, { ...binary(summary, integerLike, "{{exact $isExact}}"), properties: { isExact: flag }, meaning });
export const floatBinary = (name: string, summary: string, of = floatLike, meaning?: Pure) =>
  defineOp(name, { ...binary(summary, of, FASTMATH), properties: { fastmath }, meaning });
const floatArithmetic = (name: string, summary: string, operator: Operator) =>
  floatBinary(name, summary, floatLike, { ...computing(operator, "float"), fastMath: "fastmath" });
export const floatUnary = (name: string, summary: string) =>
  defineOp(name, {
    summary,
    operands: { operand: floatLike },
    properties: { fastmath },
    results: { result: floatLike },
    traits: ["pure", "sameType"],
    format: `$operand ${FASTMATH} attr-dict : type($result)`,
  });

export const AddIOp = wrapping("arith.addi", "Adds integers.", computing("add", "integer"));
export const SubIOp = wrapping("arith.subi", "Subtracts integers.", computing("sub", "integer"));
export const MulIOp = wrapping("arith.muli", "Multiplies integers.", computing("mul", "integer"));
export const ShLIOp = wrapping("arith.shli", "Shifts left.");
export const DivSIOp = exact("arith.divsi", "Divides signed integers, towards zero.", computing("div", "signed"));
export const DivUIOp = exact("arith.divui", "Divides unsigned integers.", computing("div", "unsigned"));
export const ShRSIOp = exact("arith.shrsi", "Shifts right, copying the sign.");
export const ShRUIOp = exact("arith.shrui", "Shifts right, filling with zeros.");
export const CeilDivSIOp = integerBinary(
  "arith.ceildivsi",
  "Divides signed integers, rounding up.",
  computing("div", "signed"),
);
export const CeilDivUIOp = integerBinary(
  "arith.ceildivui",
  "Divides unsigned integers, rounding up.",
  computing("div", "unsigned"),
);
export const FloorDivSIOp = integerBinary(
  "arith.floordivsi",
  "Divides signed integers, rounding down.",
  computing("div", "signed"),
);
export const RemSIOp = integerBinary("arith.remsi", "The remainder of a signed division.", computing("rem", "signed"));
export const RemUIOp = integerBinary(
  "arith.remui",
  "The remainder of an unsigned division.",
  computing("rem", "unsigned"),
);
export const AndIOp = integerBinary("arith.andi", "Bitwise and.", computing("and", "integer"));
export const OrIOp = integerBinary("arith.ori", "Bitwise or.", computing("or", "integer"));
export const XOrIOp = integerBinary("arith.xori", "Bitwise exclusive or.", computing("xor", "integer"));
export const MaxSIOp = integerBinary("arith.maxsi", "The greater signed integer.", computing("max", "signed"));
export const MaxUIOp = integerBinary("arith.maxui", "The greater unsigned integer.", computing("max", "unsigned"));
export const MinSIOp = integerBinary("arith.minsi", "The lesser signed integer.", computing("min", "signed"));
export const MinUIOp = integerBinary("arith.minui", "The lesser unsigned integer.", computing("min", "unsigned"));
export const NegFOp = floatUnary("arith.negf", "Negates a float.");
export const AddFOp = floatArithmetic("arith.addf", "Adds floats.", "add");
export const SubFOp = floatArithmetic("arith.subf", "Subtracts floats.", "sub");
export const MulFOp = floatArithmetic("arith.mulf", "Multiplies floats.", "mul");
export const DivFOp = floatArithmetic("arith.divf", "Divides floats.", "div");
export const RemFOp = floatArithmetic("arith.remf", "The remainder of a division of floats.", "rem");
export const MaximumFOp = floatBinary("arith.maximumf", "The greater float, or a NaN if either is one.");
export const MinimumFOp = floatBinary("arith.minimumf", "The lesser float, or a NaN if either is one.");
export const MaxNumFOp = floatArithmetic("arith.maxnumf", "The greater float, passing over a NaN.", "max");
export const MinNumFOp = floatArithmetic("arith.minnumf", "The lesser float, passing over a NaN.", "min");

type CastRule = (from: Type, to: Type) => boolean;
const widens: CastRule = (from, to) => widthOf(from) < widthOf(to);
const narrows: CastRule = (from, to) => widens(to, from);
const crossesIndex: CastRule = (from, to) => (from === index) !== (to === index);

const casting = (summary: string, from: TypeConstraint, to: TypeConstraint, rule?: CastRule, flags = "") =>
  ({
    summary,
    operands: { in: from },
    results: { out: to },
    traits: ["pure"],
    format: `$in ${flags} attr-dict : type($in) to type($out)`,
    verify({ operands, results }: Operation<unknown>, report: Report): void {
      const types = [operands[0].type, results[0].type];
      const [source, target] = types.map((type) => elementOf(type.as(MemRefType)?.element ?? type));
      if (rule?.(source, target) ?? true) return;
      report(`operand type '${typeText(types[0])}' and result type '${typeText(types[1])}' are cast incompatible`);
    },
  }) as const;
const cast = (name: string, ...rest: Parameters<typeof casting>) => defineOp(name, casting(...rest));

const anyIndex = orMemRef(integerLike);
const bits = orMemRef(like("signless-integer-or-float-like", (type) => isSignless(type) || type.is(FloatType)));
const sameWidth: CastRule = (from, to) => widthOf(from) === widthOf(to);
const resized = (extension: "signed" | "unsigned"): Pure => ({
  converts: ({ operands, result }) =>
    result.type.is(MemRefType) ? undefined : resizing(elementOf(operands[0].type), elementOf(result.type), extension),
});
const extension = (name: string, summary: string, sign: "signed" | "unsigned") =>
  defineOp(name, { ...casting(summary, fixedInteger, fixedInteger, widens), meaning: converting(sign) });
const indexCast = (name: string, summary: string, sign: "signed" | "unsigned") =>
  defineOp(name, { ...casting(summary, anyIndex, anyIndex, crossesIndex), meaning: resized(sign) });

export const ExtSIOp = extension("arith.extsi", "Widens a signed integer.", "signed");
export const ExtUIOp = extension("arith.extui", "Widens an unsigned integer.", "unsigned");
export const SIToFPOp = cast("arith.sitofp", "Converts a signed integer to a float.", fixedInteger, floatLike);
export const UIToFPOp = cast("arith.uitofp", "Converts an unsigned integer to a float.", fixedInteger, floatLike);
export const FPToSIOp = cast("arith.fptosi", "Converts a float to a signed integer.", floatLike, fixedInteger);
export const FPToUIOp = cast("arith.fptoui", "Converts a float to an unsigned integer.", floatLike, fixedInteger);
export const IndexCastOp = indexCast("arith.index_cast", "Converts to or from index.", "signed");
export const IndexCastUIOp = indexCast("arith.index_castui", "An unsigned index_cast.", "unsigned");
export const BitcastOp = cast("arith.bitcast", "Reads the same bits as another type.", bits, bits, sameWidth);

export const TruncIOp = defineOp("arith.trunci", {
  ...casting("Narrows an integer.", fixedInteger, fixedInteger, narrows, OVERFLOW),
  properties: { overflowFlags },
  meaning: converting("wraps"),
});
export const ExtFOp = defineOp("arith.extf", {
  ...casting("Widens a float.", floatLike, floatLike, widens, FASTMATH),
  properties: { fastmath: optional(fastmath.codec) },
  meaning: converting("exact"),
});
const ROUNDINGS = ["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"] as const;
export const TruncFOp = defineOp("arith.truncf", {
  ...casting("Narrows a float.", floatLike, floatLike, narrows, `{{$roundingmode}} ${FASTMATH}`),
  properties: { roundingmode: optional(numberedEnum(ROUNDINGS, int32)), fastmath: optional(fastmath.codec) },
  meaning: converting("rounds"),
});

const INTEGER_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] as const;
const ORDERED = ["oeq", "ogt", "oge", "olt", "ole", "one", "ord"] as const;
const UNORDERED = ["ueq", "ugt", "uge", "ult", "ule", "une", "uno"] as const;
const FLOAT_PREDICATES = ["false", ...ORDERED, ...UNORDERED, "true"] as const;
export type IntegerPredicate = (typeof INTEGER_PREDICATES)[number];
export type FloatPredicate = (typeof FLOAT_PREDICATES)[number];
export const integerPredicate = numberedEnum(INTEGER_PREDICATES);
export const floatPredicate = numberedEnum(FLOAT_PREDICATES);

export const comparing = (summary: string, of: TypeConstraint) =>
  ({
    summary,
    operands: { lhs: of, rhs: of },
    results: { result: boolLike },
    traits: ["pure", "sameOperandType"],
    inferResults: ({ lhs }: { lhs: Value }): Type[] => [withElement(lhs.type, i1)],
  }) as const;

export const CmpIOp = defineOp("arith.cmpi", {
  ...comparing("Compares integers.", integerLike),
  properties: { predicate: integerPredicate },
  meaning: { compares: ({ predicate }) => integerComparison(predicate) },
  format: "$predicate, $lhs, $rhs attr-dict : type($lhs)",
});

export const CmpFOp = defineOp("arith.cmpf", {
  ...comparing("Compares floats.", floatLike),
  properties: { predicate: floatPredicate, fastmath },
  meaning: { compares: ({ predicate }) => floatComparison(predicate) },
  format: `$predicate, $lhs, $rhs ${FASTMATH} attr-dict : type($lhs)`,
});

export const SelectOp = defineOp("arith.select", {
  summary: "Chooses one of two values.",
  operands: { condition: boolLike, true_value: anyType, false_value: anyType },
  results: { result: anyType },
  traits: ["pure", "select"],
  format: "$condition, $true_value, $false_value attr-dict : custom(types)",
  custom: {
    types: {
      print: ({ fields: { condition }, result }, printer) =>
        printer.types(condition.type === i1 ? [result.type] : [condition.type, result.type]),
      parse(parser, state) {
        const first = parser.type();
        const [condition, type] = parser.accept(",") ? [first, parser.type()] : [i1, first];
        const operands = ["condition", "true_value", "false_value"].map((name) => valueIn(state.fields, name));
        parser.typed(operands, [condition, type, type]);
      },
    },
  },
  inferResults: ({ true_value }) => [true_value.type],
  verify({ fields, result }, report) {
    if (fields.true_value.type === result.type && fields.false_value.type === result.type) return;
    report("failed to verify that all of {true_value, false_value, result} have same type");
  },
});
