/** What may stand as an initializer or an argument, and has no type until it meets its target. */
import type { Span } from "../../source/text.ts";
import type { Expr } from "../model/expressions.ts";

/** `.name`, `[first]`, or GNU's `[first ... last]`. */
export type Designator = { readonly span: Span } & (
  { readonly name: string } | { readonly first: number; readonly last: number }
);

export interface Item {
  readonly designators?: readonly Designator[];
  readonly value: Operand;
}

export interface Braces {
  readonly kind: "braces";
  readonly span: Span;
  readonly items: readonly Item[];
}

export type Operand = Expr | Braces;

/** The expressions in an operand, for an unknown one to keep. */
export function knownParts(operand: Operand): Expr[] {
  return operand.kind === "braces" ? operand.items.flatMap((item) => knownParts(item.value)) : [operand];
}
