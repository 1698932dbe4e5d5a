/** Passes an array to a procedure that gfortran compiled, whose descriptors are not Flang's. */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { i16, i32, i8, index } from "../../ir/types.ts";
import type * as model from "../model/index.ts";
import { convert, multiply, subtract } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { pointer, structures } from "./io/tables.ts";

const TYPE_CODES: Partial<Record<model.Category, number>> = {
  integer: 1,
  logical: 2,
  real: 3,
  complex: 4,
  derived: 5,
  character: 6,
};

/** `variable` is contiguous. */
export function describeForGfortran(cx: Context, actual: model.Expr, variable: Value, type: Type): Value {
  const code = TYPE_CODES[actual.type.category];
  if (!code || entities.rankOf(variable) < 0)
    cx.unsupported("passing an assumed type or rank to gfortran's code", actual.span);
  const size = cx.builder.value(fir.BoxEleSizeOp, { val: entities.boxOf(cx, variable) }, index);
  let [stride, offset] = [cx.index(1), cx.index(0)];
  const dimensions = entities.extentsOf(cx, variable).flatMap((extent) => {
    const dimension = [stride, cx.index(1), extent];
    offset = subtract(cx, offset, stride);
    stride = multiply(cx, stride, extent);
    return dimension;
  });
  const [version, attribute] = [cx.integer(0, i32), cx.integer(0, i16)];
  const element = [size, version, cx.integer(actual.shape.length, i8), cx.integer(code, i8), attribute];
  const descriptor = structures(cx, [
    [pointer(cx, entities.addressOf(cx, variable)), offset, ...element, size, ...dimensions],
  ]);
  if (!type.is(fir.BoxCharType)) return descriptor;
  const memref = convert(cx, descriptor, fir.ref(fir.dataType(type)));
  return cx.builder.value(fir.EmboxCharOp, { memref, len: entities.lengthOf(cx, variable) });
}
