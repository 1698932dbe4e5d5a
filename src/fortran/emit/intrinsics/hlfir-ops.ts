/** The transformational functions that HLFIR has an op for. The back end turns them into loops or runtime calls. */
import * as fir from "../../../dialects/fir/index.ts";
import * as hlfir from "../../../dialects/hlfir/index.ts";
import type { OpDefinition } from "../../../ir/definition.ts";
import type { Value } from "../../../ir/operation.ts";
import { i32 } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import { isPolymorphic, type Expr } from "../../model/index.ts";
import type { Context } from "../context.ts";
import { isPolymorphicEntity, lowerBoundsOf } from "../entity.ts";
import { emitEntity, emitValue } from "../expressions.ts";
import { destroyAtEnd } from "../temporaries.ts";
import { descriptorOf, firShape, isTrivial } from "../types.ts";
import { optionalOperand, valueOr } from "./arguments.ts";
import type { Procedure } from "./scalars.ts";

/** Defines a function as one op. `operands` computes the op's operands from the function's arguments. */
function applying<Fields, I>(
  op: OpDefinition<Fields, I>,
  operands: (cx: Context, args: readonly Expr[]) => NoInfer<I>,
): Procedure {
  return ({ cx, result }, args, shape) => {
    const inRegister = shape.length === 0 && isTrivial(result);
    const type = inRegister
      ? result
      : hlfir.expr(known(firShape(shape), "the rank of a result"), result, isPolymorphic(args[0].type));
    const value = cx.builder.value(op, operands(cx, args), type);
    return inRegister ? value : destroyAtEnd(cx, value);
  };
}

type Operands<Needed extends string, Optional extends string = never> = Record<Needed, Value> &
  Partial<Record<Optional, Value>>;

function reduction(cx: Context, [array, dim, mask]: readonly Expr[]): Operands<"array", "dim" | "mask"> {
  return { array: emitEntity(cx, array), dim: dim && emitValue(cx, dim), mask: optionalOperand(cx, mask) };
}

function maskReduction(cx: Context, [mask, dim]: readonly Expr[]): Operands<"mask", "dim"> {
  return { mask: emitEntity(cx, mask), dim: dim && emitValue(cx, dim) };
}

function location(cx: Context, args: readonly Expr[]): Operands<"array", "dim" | "mask" | "back"> {
  const back = args[4] && cx.math.as(fir.logical(4), valueOr(cx, args[4], cx.bool(false)));
  return { ...reduction(cx, args), back };
}

function product(cx: Context, [a, b]: readonly Expr[]): Operands<"lhs" | "rhs"> {
  return { lhs: emitEntity(cx, a), rhs: emitEntity(cx, b) };
}

/**
 * Emits the array of a shift, with lower bounds of 1. With others, the optimizer of Flang 22 computes wrong results.
 */
function fromOne(cx: Context, array: Expr): Value {
  const box = emitEntity(cx, array);
  if (lowerBoundsOf(cx, box).every(({ constant }) => constant === 1n)) return box;
  return cx.builder.value(fir.ReboxOp, { box }, descriptorOf(fir.dataType(box.type), isPolymorphicEntity(box)));
}

function shifting(cx: Context, [array, shift, dim]: readonly Expr[]): Operands<"array" | "shift", "dim"> {
  return { array: fromOne(cx, array), shift: emitValue(cx, shift), dim: dim && valueOr(cx, dim, cx.integer(1, i32)) };
}

export const hlfirFunctions: Readonly<Record<string, Procedure>> = {
  sum: applying(hlfir.SumOp, reduction),
  product: applying(hlfir.ProductOp, reduction),
  maxval: applying(hlfir.MaxvalOp, reduction),
  minval: applying(hlfir.MinvalOp, reduction),
  all: applying(hlfir.AllOp, maskReduction),
  any: applying(hlfir.AnyOp, maskReduction),
  count: applying(hlfir.CountOp, maskReduction),
  maxloc: applying(hlfir.MaxlocOp, location),
  minloc: applying(hlfir.MinlocOp, location),
  dot_product: applying(hlfir.DotProductOp, product),
  matmul: applying(hlfir.MatmulOp, product),
  transpose: applying(hlfir.TransposeOp, (cx, [matrix]) => ({ array: emitEntity(cx, matrix) })),
  cshift: applying(hlfir.CShiftOp, shifting),
  eoshift: applying(hlfir.EOShiftOp, (cx, [array, shift, boundary, dim]) => ({
    ...shifting(cx, [array, shift, dim]),
    boundary: optionalOperand(cx, boundary),
  })),
  reshape: applying(hlfir.ReshapeOp, (cx, [source, shape, pad, order]) => ({
    array: emitEntity(cx, source),
    shape: emitEntity(cx, shape),
    pad: optionalOperand(cx, pad),
    order: optionalOperand(cx, order),
  })),
};
