/**
 * The context of the code that is being analysed. Analysis that jumps elsewhere, as to instantiate a template,
 * gets a new frame, and so cannot disturb this one.
 */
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
  /** Whether this is an unevaluated operand, as of `sizeof`, where naming a symbol does not use it. */
  unevaluated = false;
  /** Whether this is a variable in a clause, where sections are allowed. */
  inClause = false;
  /** This collects the parser's misreadings, if the current piece of syntax can be parsed again. */
  misreadings: Misreading[] | undefined = undefined;
  /** The declarations of the variable array lengths that the current declarator or type name computes. */
  extents: Stmt[] = [];
  /** Unnamed `routine` directives that wait for their function. */
  pendingRoutines: Directive<Expr>[] = [];
  /** Whether the current full expression has created a temporary that needs a destructor. */
  hasTemporaries = false;
  /** C++: whether this is within `extern "C"`. */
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

/**
 * Returns a name only where an error is a substitution failure. A valid program can observe such failures, so the
 * checks are stricter there.
 */
export function substitutedName({ frame }: { readonly frame: Frame }): string | undefined {
  return frame.attempt?.substituted;
}
