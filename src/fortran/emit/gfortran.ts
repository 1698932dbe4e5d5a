/** Passes an array to a procedure that gfortran compiled, whose descriptors are not Flang's. */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { i16, i32, i8, index } from "../../ir/types.ts";
import { spanText } from "../../source/text.ts";
import * as model from "../model/index.ts";
import { all, convert, divide, multiply, subtract } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { pointer, structures } from "./io/tables.ts";
import { buildIf } from "./regions.ts";
import { stopWithError } from "./runtime/stop.ts";

const TYPE_CODES: Partial<Record<model.Category, number>> = {
  integer: 1,
  logical: 2,
  real: 3,
  complex: 4,
  derived: 5,
  character: 6,
};

/** Whether the procedure may use the argument's own memory after it returns, so that a copy will not do (Fortran 2018, 15.5.2.4). */
export function keepsAssociation(actual: model.Expr, dummy: model.Variable): boolean {
  const root = model.rootVariable(actual);
  const isTarget = root ? root.target || model.isThroughPointer(actual) : model.isVariable(actual);
  return (dummy.target && isTarget) || dummy.asynchronous || dummy.volatile;
}

/**
 * Emits a stride in elements, as gfortran counts it. That cannot describe a component whose structure's size is not a
 * multiple of its own, so such an argument stops the program.
 */
function strideOf(cx: Context, actual: model.Expr, box: Value, dim: number, size: Value): Value {
  const { extent, stride } = entities.dimension(cx, box, dim);
  const unit = cx.math.max(size, cx.index(1));
  const elements = divide(cx, stride, unit);
  const isUneven = all(cx, [
    cx.math.compare(multiply(cx, elements, unit), "/=", stride),
    cx.math.compare(extent, ">", cx.index(1)),
  ]);
  const message = `gfortran's code cannot be given '${spanText(actual.span)}', whose stride is not a whole number of elements`;
  buildIf(cx, isUneven, () => stopWithError(cx, message, actual.span));
  return elements;
}

export function describeForGfortran(cx: Context, actual: model.Expr, variable: Value, type: Type): Value {
  const code = TYPE_CODES[actual.type.category];
  if (!code || entities.rankOf(variable) < 0)
    cx.unsupported("passing an assumed type or rank to gfortran's code", actual.span);
  const size = cx.builder.value(fir.BoxEleSizeOp, { val: entities.boxOf(cx, variable) }, index);
  let [dense, offset] = [cx.index(1), cx.index(0)];
  const dimensions = entities.extentsOf(cx, variable).flatMap((extent, dim) => {
    const stride = fir.isBox(variable.type) ? strideOf(cx, actual, variable, dim, size) : dense;
    offset = subtract(cx, offset, stride);
    dense = multiply(cx, dense, extent);
    return [stride, cx.index(1), extent];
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
