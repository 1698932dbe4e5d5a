/** Multiplies a complex number by a real one in two steps, not six. Fortran allows it, and only an infinity or a zero's sign can tell. */
import * as arith from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { FloatAttr } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";

/** The real number that a complex one was converted from. */
function realIn({ definingOp: second }: Value): Value | undefined {
  const first = second?.is(fir.InsertValueOp) ? second.fields.adt.definingOp : undefined;
  if (!first?.is(fir.InsertValueOp) || !first.fields.adt.definingOp?.is(fir.UndefOp)) return undefined;
  const imaginary = second!.operands[1].definingOp;
  return imaginary?.is(arith.ConstantOp) && imaginary.fields.value.as(FloatAttr)?.value === 0
    ? first.fields.val
    : undefined;
}

export function useRealFactors(code: Operation): void {
  for (const product of code.collect(fir.MulcOp)) {
    const position = product.operands.findIndex((operand) => realIn(operand) !== undefined);
    if (position < 0) continue;
    const math = new fir.Arithmetic(Builder.before(product));
    const [factor, other] = [realIn(product.operands[position])!, product.operands[1 - position]];
    const [re, im] = math.parts(other);
    product.replaceWith([math.complex(math.mul(factor, re), math.mul(factor, im))]);
  }
}
