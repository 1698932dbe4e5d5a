/** The `acc.bounds` of a section, innermost first. */
import * as acc from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import { unit } from "../../../ir/attributes.ts";
import type { Value } from "../../../ir/operation.ts";
import { integerExpr, sizeExpr } from "../../model/build.ts";
import type { Expr, SectionExpr } from "../../model/expressions.ts";
import { intType, type Type } from "../../model/types.ts";
import type { FunctionEmitter } from "../function.ts";
import { signedInteger, signlessLong } from "./scalars.ts";

export interface Dimension {
  readonly lower: Expr;
  readonly length: Expr;
  readonly element: Type;
  /** Whether what is subscripted is a pointer. */
  readonly ofPointer: boolean;
  /** The parts that the source spells out. This is absent if the dimension is implied. */
  readonly written?: SectionExpr["written"];
}

export function boundsInBytes(f: FunctionEmitter, dimensions: readonly Dimension[], guard?: Value): Value[] {
  const emit = ({ lower, length, element, ofPointer }: Dimension, at: number): Value => {
    const parts = [lower, length, sizeExpr(element, lower.span)];
    const [lowerbound, extent, stride] = parts.map((part) => signlessLong(f, part, guard));
    const startIdx = lowerbound.constant === 0n ? lowerbound : new Integers(f.builder).of(0);
    const op = f.builder.create(acc.BoundsOp, { lowerbound, extent, stride, startIdx, strideInBytes: true });
    if (ofPointer && at > 0) op.setAttribute(acc.INDIRECT, unit);
    return op.result;
  };
  return dimensions.toReversed().map(emit).reverse();
}

/** Undoes a bound's conversion to `long`, which Clang does not make. */
function unconverted(bound: Expr): Expr {
  if (bound.kind === "convert" && !bound.explicit && bound.operand.type.kind === "integer") return bound.operand;
  const isInt = bound.kind === "integer" && BigInt.asIntN(32, bound.value) === bound.value;
  return isInt ? integerExpr(bound.value, intType, bound.span) : bound;
}

/**
 * Emits bounds in Clang's form, which counts elements. `whole` is the type of what the outermost dimension subscripts.
 */
export function boundsInElements(
  f: FunctionEmitter,
  whole: Type,
  dimensions: readonly Dimension[],
  guard?: Value,
): Value[] {
  const given = (bound: Expr): Value => signedInteger(f, unconverted(bound), guard);
  const constant = (value: number): Value => new Integers(f.builder).of(value);
  return dimensions.map(({ lower, length, written }, at) => {
    const array = dimensions.at(at + 1)?.element ?? whole;
    const count = array.kind === "array" && typeof array.length === "number" ? array.length : undefined;
    const lowerbound = written?.lower ? given(lower) : constant(0);
    const isToEnd = written?.colon && !written.length && count !== undefined;
    const end = isToEnd
      ? { upperbound: constant(count - 1) }
      : { extent: written?.colon ? given(length) : constant(1) };
    return f.builder.value(acc.BoundsOp, { lowerbound, ...end, startIdx: constant(0), stride: constant(1) });
  });
}
