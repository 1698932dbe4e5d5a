/** The state that a unit's OpenMP directives have built up so far. */
import type { Variable } from "../../model/symbols.ts";
import type { Scope } from "../scope.ts";

export class OpenMpState {
  /** The variables that `threadprivate` or `declare target` names. */
  readonly neverCopied = new Set<Variable>();
  /** The offsets of the `declare target` blocks that are open, and of those that have ended. */
  readonly targetStarts: number[] = [];
  readonly targetRanges: (readonly [start: number, end: number])[] = [];
  /** The scopes of the constructs that start a team. */
  readonly teams = new WeakSet<Scope>();
}
