/** The budget for the constants of the file at hand. Constants are made where no scope is known, so it is kept here. */
import { Budget, type Cost } from "../../../source/budget.ts";
import type { Span } from "../../../source/text.ts";
import type { Type } from "../../model/index.ts";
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
  return type.category === "character" && typeof type.length === "number" ? type.length * type.kind : 0;
}

/** Pays for `count` values, and for their characters if they have a type. Throws an `InputError` if they are too many. */
export function payFor(kind: Cost, count: number, span: Span, type?: Type): void {
  const bytes = type ? count * charactersIn(type) : 0;
  if (count > FREE) budget.spend(kind, count, span);
  if (bytes > FREE) budget.spend("bytes", bytes, span);
}

/** The same for folding, which says no instead if the program can compute the values itself. */
export function mayFold(count: number, span: Span, type: Type): boolean {
  const bytes = count * charactersIn(type);
  if (count <= FREE && bytes <= FREE) return true;
  if (!analysis.constantWanted && !(budget.canSpare("computed", count) && budget.canSpare("bytes", bytes)))
    return false;
  payFor("computed", count, span, type);
  return true;
}
