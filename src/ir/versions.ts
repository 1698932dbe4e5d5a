/** The versions of MLIR's text form. They spell some ops differently, and mean the same by them. */
import type { Operation } from "./operation.ts";

export const syntaxes = ["llvm22", "main"] as const;
export type Syntax = (typeof syntaxes)[number];

const syntaxOfModule = new WeakMap<Operation, Syntax>();

/** Makes a module print in a syntax unless another is asked for. */
export function setSyntax(module: Operation, syntax: Syntax): void {
  syntaxOfModule.set(module, syntax);
}

/** The syntax of the module that an op is in: the one that it was read in, or else LLVM 22's. */
export function syntaxOf(op: Operation): Syntax {
  return syntaxOfModule.get(op.closest(({ parent }) => !parent) ?? op) ?? "llvm22";
}
