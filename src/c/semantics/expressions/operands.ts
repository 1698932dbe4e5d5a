/** What may stand as an initializer or an argument, and has no type until it meets its target. */
import type { Span } from "../../../source/text.ts";
import type { Expr } from "../../model/expressions.ts";
import type { Callable, TemplateArgument } from "../cpp/entities.ts";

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

/** C++: a name that stands for functions, of which a call or a target type will choose one. */
export interface FunctionSet {
  readonly kind: "functions";
  readonly span: Span;
  readonly name: string;
  readonly candidates: readonly Callable[];
  readonly templateArguments?: readonly TemplateArgument[];
  /** The object whose member it is. */
  readonly object?: Expr;
  /** Whether it has a qualifier, which rules out a virtual call and the arguments' namespaces. */
  readonly qualified?: boolean;
}

export type Operand = Expr | Braces | FunctionSet;

/** The expressions in an operand, for an unknown one to keep. */
export function knownParts(operand: Operand): Expr[] {
  if (operand.kind === "functions") return operand.object ? [operand.object] : [];
  return operand.kind === "braces" ? operand.items.flatMap((item) => knownParts(item.value)) : [operand];
}
