/**
 * Multiplies a complex number by a real one in two operations, not six. Fortran allows that, and only an infinity or
 * the sign of a zero can show the difference.
 */
import * as arith from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { FloatAttr } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";

/** Returns the real number that a complex one was converted from, if it was. */
function realIn({ definingOp: second }: Value): Value | undefined {
  if (!second?.is(fir.InsertValueOp)) return undefined;
  const first = second.fields.adt.definingOp;
  if (!first?.is(fir.InsertValueOp) || !first.fields.adt.definingOp?.is(fir.UndefOp)) return undefined;
  const imaginary = second.operands[1].definingOp;
  return imaginary?.is(arith.ConstantOp) && imaginary.fields.value.as(FloatAttr)?.value === 0
    ? first.fields.val
    : undefined;
}

export function useRealFactors(code: Operation): void {
  for (const product of code.collect(fir.MulcOp)) {
    const [lhs, rhs] = product.operands;
    const left = realIn(lhs);
    const factor = left ?? realIn(rhs);
    if (!factor) continue;
    const math = new fir.Arithmetic(Builder.before(product));

    const [re, im] = math.parts(left ? rhs : lhs);
    product.replaceWith([math.complex(math.mul(factor, re), math.mul(factor, im))]);
  }
}
