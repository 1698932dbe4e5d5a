/** Where analysis stands. Work that is done in another place has a frame of its own, and so cannot disturb this one. */
import type { Directive } from "../../openacc/model.ts";
import type { Span } from "../../source/text.ts";
import type { Expr } from "../model/expressions.ts";
import type { Stmt } from "../model/statements.ts";
import type { FunctionSymbol } from "../model/symbols.ts";
import type { Misreading } from "./readings.ts";
import type { Scope } from "./scope.ts";
import type { Body } from "./sema.ts";

export class Frame {
  body: Body | undefined = undefined;
  /** Within `sizeof` and its like, where naming something does not use it. */
  unevaluated = false;
  /** Within a clause's variable, where sections are allowed. */
  inClause = false;
  /** Collects wrong readings, if the piece at hand can be parsed again. */
  misreadings: Misreading[] | undefined = undefined;
  /** The declarations of the array lengths that the declarator or type name at hand computes. */
  extents: Stmt[] = [];
  /** Unnamed `routine` directives that wait for their function. */
  pendingRoutines: Directive<Expr>[] = [];
  /** Whether the full expression at hand has made a temporary that needs a destructor. */
  hasTemporaries = false;
  /** C++: within `extern "C"`. */
  cLinkage = false;
  /** C++: how many class definitions are open, and the bodies that wait for them all to close. */
  openClasses = 0;
  waitingBodies: FunctionSymbol[] = [];
  /** C++: the call whose default argument is being read, and the function that it is in. */
  caller: { readonly span: Span; readonly name: string } | undefined = undefined;
  /** C++: set where an error only makes an attempt fail. It has the name of the template or trait that is being substituted. */
  attempt: { substituted?: string } | undefined = undefined;

  constructor(public scope: Scope) {}

  with(changes: Partial<Frame>): Frame {
    return Object.assign(new Frame(this.scope), this, changes);
  }
}

/** Set where an error is a substitution failure. A valid program can observe those, so more is checked there. */
export function substitutedName({ frame }: { readonly frame: Frame }): string | undefined {
  return frame.attempt?.substituted;
}
