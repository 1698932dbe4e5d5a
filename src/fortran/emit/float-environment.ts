/**
 * Arithmetic that follows the rounding mode and raises its flags where it is written (Fortran 2018, 17.3 and 17.4).
 * LLVM assumes that arithmetic does neither, so each operand and result goes through volatile memory, as under C's
 * `FENV_ACCESS`.
 */
import * as fir from "../../dialects/fir/index.ts";
import type { Value } from "../../ir/operation.ts";
import { ComplexType, FloatType, IntegerType } from "../../ir/types.ts";
import { walkStatements, type Body } from "../model/index.ts";
import type { Context } from "./context.ts";

function calls(body: Body, names: RegExp): boolean {
  let found = false;
  walkStatements(body, (statement) => {
    found ||= statement.kind === "intrinsic-call" && names.test(statement.name);
    return !found;
  });
  return found;
}

/**
 * Whether a body changes a mode. That affects the whole file, since a mode applies to callees too, and LLVM may inline
 * any of them.
 */
export const setsRounding = (body: Body): boolean => calls(body, /^ieee_set_(?:rounding_mode|underflow_mode|modes)$/);

export const readsFlags = (body: Body): boolean => calls(body, /^ieee_(?:get_flag|set_halting_mode)$/);

const isFloating = (value: Value | undefined): boolean =>
  value !== undefined && (value.type.is(FloatType) || value.type.is(ComplexType));

function throughVolatile(cx: Context, value: Value): Value {
  if (!isFloating(value) && !value.type.is(IntegerType)) return value;
  const type = fir.ReferenceType.get({ element: value.type, volatile: true });
  const address = cx.builder.value(fir.VolatileCastOp, { value: cx.alloca(value.type) }, type);
  fir.store(cx.builder, value, address);
  return fir.load(cx.builder, address);
}

/**
 * Emits an operation so that it follows the floating-point environment. An operand may be omitted. `isRounded` says
 * that the operation depends on the environment even if no operand is floating.
 */
export function inEnvironment(
  cx: Context,
  operands: readonly Value[],
  operate: (operands: readonly Value[]) => Value,
  isRounded = false,
): Value {
  // A device has an environment of its own, which the program cannot set or test.
  if (!cx.followsEnvironment || cx.device || !(isRounded || operands.some(isFloating))) return operate(operands);
  return throughVolatile(cx, operate(operands.map((operand) => operand && throughVolatile(cx, operand))));
}
