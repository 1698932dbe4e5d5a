/** Faults that have no place in a source file. They are the user's to mend, so they print without a stack. */
import type { RuleName } from "./rules.ts";
import type { Span } from "./text.ts";

/** The work cannot go on: a file cannot be read or written, or a tool is missing or has failed. */
export class Failure extends Error {
  constructor(
    readonly rule: RuleName,
    message: string,
    /** The source that a tool could not compile, where that is known. */
    readonly span?: Span,
  ) {
    super(message);
  }
}

/** The call itself is wrong: an unknown option, or options that contradict each other. */
export class UsageError extends Error {}

/** Whether the input nests more deeply than the stack allows. */
export function isOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes("call stack");
}

/** Whether some text has passed the length that V8 allows. */
export function isTooLong(error: unknown): boolean {
  return error instanceof Error && /^Invalid string length|^Cannot create a string longer/.test(error.message);
}
