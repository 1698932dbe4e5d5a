/**
 * The logical value of an integer, for DEC's extension.
 *
 * An integer is true if it is not zero, but the complement of 1 is not zero either. So where a complement, or an
 * integer computed from one, is used as a logical value, the operator applies to the truth of its operands.
 */
import type { Expr } from "../../model/index.ts";
import { convert } from "../constants/index.ts";
import type { Names } from "../scope.ts";

/** The logical values of the integers that are made from a complement. */
const truths = new WeakMap<Expr, Expr>();

export function setTruth(value: Expr, truth: Expr): void {
  truths.set(value, truth);
}

export function hasOwnTruth(value: Expr): boolean {
  return truths.has(value);
}

/** The logical value of an integer. */
export function truthOf(value: Expr, scope: Names): Expr {
  return truths.get(value) ?? convert(value, scope.defaults.logical);
}

/** Gives an expression in parentheses the logical value of what they hold. */
export function withTruthOf(inner: Expr, outer: Expr): Expr {
  const truth = truths.get(inner);
  if (truth) truths.set(outer, truth);
  return outer;
}
