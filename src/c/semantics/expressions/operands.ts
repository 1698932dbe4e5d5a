/**
 * An operand is an initializer or an argument. Unlike an expression, it may have no type until its target is
 * known.
 */
import type { Span } from "../../../source/text.ts";
import { unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import { lanesOf } from "../../model/types.ts";
import type { Sema } from "../sema.ts";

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

/**
 * C++: a name that refers to a set of functions, from which a call or a target type chooses one. cpp/entities.ts adds
 * the candidates.
 */
export interface FunctionSet {
  readonly kind: "functions";
  readonly span: Span;
  readonly name: string;
  /** The object whose member it is. */
  readonly object?: Expr;
  /** Whether it has a qualifier, which rules out a virtual call and the arguments' namespaces. */
  readonly qualified?: boolean;
}

export type Operand = Expr | Braces | FunctionSet;

/** Returns the expressions within an operand, so that an unknown expression can keep them. */
export function knownParts(operand: Operand): Expr[] {
  if (operand.kind === "functions") return operand.object ? [operand.object] : [];
  return operand.kind === "braces" ? operand.items.flatMap((item) => knownParts(item.value)) : [operand];
}

/** Converts an operand to an expression where there is no target to give it a type. */
export function asExpression(sema: Sema, given: Operand): Expr {
  if (given.kind === "functions") return sema.cpp?.soleFunction(sema, given) ?? unknownExpr(given.span);
  return given.kind === "braces"
    ? sema.mistyped(given.span, "a list in braces cannot stand here", ...knownParts(given))
    : given;
}

export const isVector = ({ type }: Expr): boolean => lanesOf(type) !== undefined;
