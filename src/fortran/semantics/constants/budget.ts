/**
 * The budget for the constants of the current file. Constants are created where no scope is known, so this module holds
 * it.
 */
import { Budget, type Cost } from "../../../source/budget.ts";
import type { Span } from "../../../source/text.ts";
import { constantLength, type Type } from "../../model/index.ts";
import type { Analysis } from "../scope.ts";

/** A constant of up to this many elements or characters is free, so that a long file is not refused for its length. */
const FREE = 4096;

let budget = new Budget();
let analysis: Pick<Analysis, "constantWanted"> = { constantWanted: true };

/** A file is analysed without a pause, so one budget is in use at a time. */
export function startBudget(current: Analysis): Budget {
  analysis = current;
  budget = new Budget(current.context.environment);
  return budget;
}

export function currentBudget(): Budget {
  return budget;
}

function charactersIn(type: Type): number {
  return type.category === "character" ? (constantLength(type) ?? 0) * type.kind : 0;
}

/**
 * Charges the budget for `count` values, and for their characters if `type` is given. It throws an `InputError` if they
 * are too many.
 */
export function chargeFor(kind: Cost, count: number, span: Span, type?: Type): void {
  const bytes = type ? count * charactersIn(type) : 0;
  if (count > FREE) budget.spend(kind, count, span);
  if (bytes > FREE) budget.spend("bytes", bytes, span);
}

/**
 * Charges the budget for folding `count` values. If they are too many and the program can compute them at run time, it
 * returns false instead of throwing.
 */
export function mayFold(count: number, span: Span, type: Type): boolean {
  const bytes = count * charactersIn(type);
  if (count <= FREE && bytes <= FREE) return true;
  if (!analysis.constantWanted && !(budget.canSpare("computed", count) && budget.canSpare("bytes", bytes)))
    return false;
  chargeFor("computed", count, span, type);
  return true;
}
