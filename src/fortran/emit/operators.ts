/** Intrinsic operators and conversions, on scalars. A logical result is an `i1`. */
import * as arith from "../../dialects/arith.ts";
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { characterOf } from "../../hosts/fir/types.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { ComplexType, DYNAMIC, i1, IntegerType } from "../../ir/types.ts";
import type * as model from "../model/index.ts";
import { add, convert, not } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { addressOf, elementTypeOf, lengthOf, load } from "./entity.ts";
import { inEnvironment } from "./float-environment.ts";
import { complexDivide, power } from "./intrinsics/arithmetic.ts";
import { Scalars } from "./intrinsics/scalars.ts";
import { compareStrings } from "./intrinsics/strings.ts";
import { makeTemporary, toValue, toVariable } from "./temporaries.ts";

const WRAPPING: Readonly<Record<"+" | "-" | "*", typeof arith.AddIOp>> = {
  "+": arith.AddIOp,
  "-": arith.SubIOp,
  "*": arith.MulIOp,
};
const NO_WRAP = ["nsw"] as const;

export function toCondition(cx: Context, logical: Value): Value {
  return convert(cx, load(cx, logical), i1);
}

/** The type of a string value of that length, which the back end will put on the stack. */
function stringType(cx: Context, like: Value, length: Value): Type {
  const { kind } = characterOf(elementTypeOf(like));
  if (length.constant === undefined) cx.stackGrowth++;
  return hlfir.expr([], fir.character(kind, Number(length.constant ?? DYNAMIC)));
}

function concatenate(cx: Context, left: Value, right: Value): Value {
  const length = add(cx, lengthOf(cx, left), lengthOf(cx, right));
  return cx.builder.value(hlfir.ConcatOp, { strings: [left, right], length }, stringType(cx, left, length));
}

/** Pads or cuts a string value to a length. */
export function withLength(cx: Context, string: Value, length: Value): Value {
  return cx.builder.value(hlfir.SetLengthOp, { string, length }, stringType(cx, string, length));
}

/** Compares two numbers or two strings. */
export function applyRelation(cx: Context, relation: model.RelationalOperator, left: Value, right: Value): Value {
  if (!elementTypeOf(left).is(fir.CharacterType)) return cx.math.compare(load(cx, left), relation, load(cx, right));
  return compareStrings(new Scalars(cx, i1), left, relation, right);
}

function applyArithmetic(cx: Context, operator: model.ArithmeticOperator, lhs: Value, rhs: Value): Value {
  if (operator === "**") return power(cx, lhs, rhs);
  if (operator === "/") return lhs.type.is(ComplexType) ? complexDivide(cx, lhs, rhs) : cx.math.div(lhs, rhs);
  if (lhs.type.is(IntegerType)) {
    const overflowFlags = cx.noWrap && !cx.unit.options.wraps ? NO_WRAP : undefined;
    return cx.builder.value(WRAPPING[operator], { lhs, rhs, overflowFlags });
  }
  if (operator === "+") return cx.math.add(lhs, rhs);
  return operator === "-" ? cx.math.sub(lhs, rhs) : cx.math.mul(lhs, rhs);
}

export function applyBinary(cx: Context, operator: model.BinaryOperator, left: Value, right: Value): Value {
  switch (operator) {
    case "+":
    case "-":
    case "*":
    case "/":
    case "**":
      return inEnvironment(cx, [load(cx, left), load(cx, right)], ([lhs, rhs]) =>
        applyArithmetic(cx, operator, lhs, rhs),
      );
    case ".and.":
      return cx.math.and(toCondition(cx, left), toCondition(cx, right));
    case ".or.":
      return cx.math.or(toCondition(cx, left), toCondition(cx, right));
    case ".eqv.":
    case ".neqv.":
      return cx.math.compare(toCondition(cx, left), operator === ".eqv." ? "==" : "/=", toCondition(cx, right));
    case "//":
      return concatenate(cx, left, right);
    default:
      return applyRelation(cx, operator, left, right);
  }
}

export function applyUnary(cx: Context, operator: model.Unary["operator"], operand: Value): Value {
  if (operator === "()") return toValue(cx, operand);
  return operator === "-" ? cx.math.neg(load(cx, operand)) : not(cx, toCondition(cx, operand));
}

export function applyConversion(cx: Context, type: model.Type, operand: Value): Value {
  if (type.category !== "character") {
    const isRounded = type.category === "real" || type.category === "complex";
    return inEnvironment(cx, [load(cx, operand)], ([value]) => convert(cx, value, cx.types.element(type)), isRounded);
  }
  const count = lengthOf(cx, operand);
  const result = makeTemporary(cx, cx.types.element(type), { extents: [], length: count });
  cx.builder.create(fir.CharConvertOp, {
    from: addressOf(cx, toVariable(cx, operand)),
    count,
    to: addressOf(cx, result),
  });
  return result;
}
