/** Ties the recursion over expressions and statements to the files that dispatch on their kinds. */
import type { EntryPoints } from "./function.ts";
import { emitPlace } from "./places.ts";
import { emitStatement } from "./statements.ts";
import { emitEffects, emitValue } from "./values.ts";

export const entryPoints: EntryPoints = {
  value: emitValue,
  effects: emitEffects,
  place: emitPlace,
  statement: emitStatement,
};
