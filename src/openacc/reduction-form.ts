/** Recognises an assignment that has the form of a reduction, such as `x = a + x - b` or `x = max(x, a)`. */
import type { ReductionOperator } from "../dialects/acc/attributes.ts";

/** An operator or a function that can reduce. */
export interface Combination<E> {
  readonly operator: ReductionOperator;
  /** The first is the left one. */
  readonly operands: readonly E[];
  /** Whether the others are subtracted from the first. */
  readonly subtracts?: boolean;
}

/** `combinationIn` and `isTarget` see through conversions. The chain is followed by a loop, since it may be very long. */
export function reductionForm<E>(
  value: E,
  combinationIn: (expr: E) => Combination<E> | undefined,
  isTarget: (expr: E) => boolean,
): ReductionOperator | undefined {
  let link = combinationIn(value);
  const operator = link?.operator;
  while (link && link.operator === operator && link.operands.length > 0) {
    const position = link.operands.findLastIndex(isTarget);
    if (position >= 0) return position > 0 && link.subtracts ? undefined : operator;
    link = combinationIn(link.operands[0]);
  }
  return undefined;
}
