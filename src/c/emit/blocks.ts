/** Emits sequences of statements. */
import type { Stmt } from "../model/statements.ts";
import type { FunctionEmitter } from "./function.ts";
import { leaveScopes } from "./jumps.ts";

/** Returns the statements that follow one in its block, which are those that its cleanup covers. */
export type Rest = () => readonly Stmt[];
const NOTHING: Rest = () => [];

/** Emits a block's statements, and runs their cleanups. */
export function emitStatements(f: FunctionEmitter, statements: readonly Stmt[]): void {
  const depth = f.scopes.length;
  emitSequence(f, statements);
  leaveScopes(f, depth);
}

/**
 * Emits statements, and leaves their cleanups for the caller to run. `after` returns the other statements that the
 * cleanups cover.
 */
export function emitSequence(f: FunctionEmitter, statements: readonly Stmt[], after = NOTHING): void {
  statements.forEach((statement, at) => f.statement(statement, () => [...statements.slice(at + 1), ...after()]));
}

/** Emits a statement that is a scope of its own, such as a loop's body. */
export function emitBody(f: FunctionEmitter, body: Stmt): void {
  emitStatements(f, body.kind === "block" ? body.statements : [body]);
}
