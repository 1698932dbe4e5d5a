/** Lowers conversions and operators on integers, floats and pointers. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { FloatAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { UnrealizedCastOp } from "../../ir/module.ts";
import type { Value } from "../../ir/operation.ts";
import { widthOf } from "../../ir/types.ts";
import { rule, valueType, type Lowering, type Rule } from "./lowering.ts";

export const CONTRACT = ["contract"] as const;
const NSW = ["nsw"] as const;

type BinaryName = keyof typeof llvm.binary;

const binaryOps: Record<cir.BinaryKind, readonly [signed: BinaryName, unsigned: BinaryName, float?: BinaryName]> = {
  add: ["add", "add", "fadd"],
  sub: ["sub", "sub", "fsub"],
  mul: ["mul", "mul", "fmul"],
  div: ["sdiv", "udiv", "fdiv"],
  rem: ["srem", "urem", "frem"],
  and: ["and", "and"],
  or: ["or", "or"],
  xor: ["xor", "xor"],
};

type Predicates = readonly [signed: llvm.IntegerPredicate, unsigned: llvm.IntegerPredicate, llvm.FloatPredicate];

const predicates: Record<cir.CompareKind, Predicates> = {
  lt: ["slt", "ult", "olt"],
  le: ["sle", "ule", "ole"],
  gt: ["sgt", "ugt", "ogt"],
  ge: ["sge", "uge", "oge"],
  eq: ["eq", "eq", "oeq"],
  ne: ["ne", "ne", "une"],
};

/** Returns a binary op's definition, typed by the fields that all binary ops share. */
export function binaryOp(name: BinaryName): llvm.BinaryOp {
  return llvm.binary[name];
}

function resizeOp(from: Type, to: Type, signed: boolean): llvm.CastOp | undefined {
  if (from === to) return undefined;
  if (widthOf(to) < widthOf(from)) return llvm.casts.trunc;
  return signed ? llvm.casts.sext : llvm.casts.zext;
}

/** Converts an integer to a builtin type. */
export function resize(builder: Builder, arg: Value, type: Type, signed = cir.isSigned(arg.type)): Value {
  const cast = resizeOp(valueType(arg.type), type, signed);
  return cast ? builder.value(cast, { arg }, type) : arg;
}

function floatConstant(builder: Builder, value: number | string, type: Type): Value {
  return builder.value(llvm.ConstantOp, { value: FloatAttr.get({ value, type }) }, type);
}

function lowerCast(op: OpOf<typeof cir.CastOp>, lowering: Lowering): void {
  const { builder } = lowering;
  const { kind, src: arg } = op.fields;
  const [from, to] = [valueType(arg.type), valueType(op.result.type)];
  const signed = cir.isSigned(arg.type);
  const cast = (definition: llvm.CastOp | undefined, value = arg): void =>
    definition ? lowering.become(op, definition, { arg: value }) : lowering.replace(op, value);
  switch (kind) {
    case "bitcast":
    case "array_to_ptrdecay":
      return cast(from === to ? undefined : llvm.casts.bitcast);
    case "integral":
    case "bool_to_int":
      return cast(resizeOp(from, to, signed));
    case "floating":
      if (from === to) return cast(undefined);
      return cast(widthOf(to) < widthOf(from) ? llvm.casts.fptrunc : llvm.casts.fpext);
    case "int_to_float":
    case "bool_to_float":
      return cast(signed ? llvm.casts.sitofp : llvm.casts.uitofp);
    case "float_to_int":
      return cast(cir.isSigned(op.result.type) ? llvm.casts.fptosi : llvm.casts.fptoui);
    case "int_to_ptr":
      return cast(llvm.casts.inttoptr, resize(builder, arg, valueType(cir.s64i)));
    case "ptr_to_int":
      return cast(llvm.casts.ptrtoint);
    case "float_to_bool":
      return lowering.become(op, llvm.FCmpOp, { predicate: "une", lhs: arg, rhs: floatConstant(builder, 0, from) });
    case "int_to_bool":
      return lowering.become(op, llvm.ICmpOp, { predicate: "ne", lhs: arg, rhs: llvm.constant(builder, 0, from) });
    case "ptr_to_bool":
      return lowering.become(op, llvm.ICmpOp, { predicate: "ne", lhs: arg, rhs: builder.value(llvm.ZeroOp, {}, from) });
  }
}

/** C lets a product be fused with a sum, but only within one expression. */
function isFusable({ fields: { kind, lhs, rhs }, result }: OpOf<typeof cir.BinOp>): boolean {
  const isSum = (each: cir.BinaryKind): boolean => each === "add" || each === "sub";
  if (isSum(kind)) return [lhs, rhs].some((operand) => operand.definingOp?.definition === llvm.binary.fmul);
  const user = result.firstUse?.owner;
  return kind === "mul" && user !== undefined && user.is(cir.BinOp) && isSum(user.fields.kind);
}

function lowerBinary(op: OpOf<typeof cir.BinOp>, lowering: Lowering): void {
  const { kind, lhs, rhs, no_signed_wrap } = op.fields;
  const [signed, unsigned, float] = binaryOps[kind];
  const isFloat = cir.floatFormat(lhs.type) !== undefined;
  const integer = cir.isSigned(lhs.type) ? signed : unsigned;
  const name = isFloat ? float : integer;
  if (!name) return lowering.error(op, `'${kind}' does not apply to floating-point values`);
  const fields = {
    lhs,
    rhs,
    overflowFlags: no_signed_wrap && lowering.liberties.noSignedWrap ? NSW : undefined,
    fastmathFlags: isFloat && lowering.liberties.contraction && isFusable(op) ? CONTRACT : undefined,
  };
  lowering.become(op, binaryOp(name), fields);
}

function lowerUnary(op: OpOf<typeof cir.UnaryOp>, lowering: Lowering): void {
  const { kind, input, no_signed_wrap } = op.fields;
  const isFloat = cir.floatFormat(input.type) !== undefined;
  if (isFloat && kind !== "minus") return lowering.error(op, `'${kind}' does not apply to floating-point values`);
  if (isFloat) return lowering.become(op, llvm.FNegOp, { operand: input });
  const constant = llvm.constant(lowering.builder, { minus: 0, not: -1, inc: 1, dec: 1 }[kind], valueType(input.type));
  const overflowFlags = no_signed_wrap && lowering.liberties.noSignedWrap ? NSW : undefined;
  if (kind === "not") lowering.become(op, llvm.binary.xor, { lhs: input, rhs: constant });
  else if (kind === "minus") lowering.become(op, llvm.binary.sub, { lhs: constant, rhs: input, overflowFlags });
  else lowering.become(op, llvm.binary[kind === "inc" ? "add" : "sub"], { lhs: input, rhs: constant, overflowFlags });
}

export function arithmeticRules(): Rule[] {
  return [
    rule(cir.CastOp, lowerCast),
    rule(cir.BinOp, lowerBinary),
    rule(cir.UnaryOp, lowerUnary),
    rule(cir.ShiftOp, (op, lowering) => {
      const { direction, value, amount } = op.fields;
      const rightShift = cir.isSigned(value.type) ? "ashr" : "lshr";
      const name = direction === "left" ? "shl" : rightShift;
      const rhs = resize(lowering.builder, amount, valueType(value.type), false);
      lowering.become(op, binaryOp(name), { lhs: value, rhs });
    }),
    rule(cir.CmpOp, (op, lowering) => {
      const { kind, lhs, rhs } = op.fields;
      const [signed, unsigned, float] = predicates[kind];
      if (cir.floatFormat(lhs.type)) lowering.become(op, llvm.FCmpOp, { predicate: float, lhs, rhs });
      else lowering.become(op, llvm.ICmpOp, { predicate: cir.isSigned(lhs.type) ? signed : unsigned, lhs, rhs });
    }),
    rule(cir.SelectOp, (op, lowering) => {
      const { condition, true_value, false_value } = op.fields;
      lowering.become(op, llvm.SelectOp, { condition, trueValue: true_value, falseValue: false_value });
    }),
    rule(UnrealizedCastOp, (op, lowering) => {
      const { inputs } = op.fields;
      const same = (input: Value, at: number): boolean => valueType(input.type) === valueType(op.results[at].type);
      if (inputs.length === op.results.length && inputs.every(same)) lowering.replace(op, ...inputs);
      else lowering.keep(op);
    }),
  ];
}
