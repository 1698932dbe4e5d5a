/** How an intrinsic procedure is described, and the parts that descriptions share. */
import { InputError } from "../../source/diagnostic.ts";
import type { Span } from "../../source/text.ts";
import { integerValue, kindOfType } from "../model/index.ts";
import type { Expr, IntrinsicType, Scalar, Shape, Type } from "../model/index.ts";
import { typeOfKind } from "../semantics/declarations/type-specs.ts";
import type { Names } from "../semantics/scope.ts";

/** A reference whose arguments are in order, and checked against the parameters. */
export interface Reference {
  readonly name: string;
  /** An omitted argument is undefined, though its type does not say so; see `byPosition`. */
  readonly args: readonly Expr[];
  /** The argument named `kind`, and the one named `dim`. */
  readonly kind?: Expr;
  readonly dim?: Expr;
  readonly span: Span;
  readonly scope: Names;
}

export type Result = Pick<Expr, "type" | "shape" | "span">;
export type TypeRule = (reference: Reference) => Type;

export interface Definition {
  /**
   * Each parameter is its `name`, then `?` if it is optional, then `:` and the letters of the types that it may have:
   * integer, real, complex (`z`), logical, character, derived, procedure, or `*` for any data. Then come any of: `0`,
   * `1` or `2` for a rank, `+` for any array, `=` for the type of the first parameter, and `!` for a variable that the
   * procedure assigns. `kind` and `dim` need no letters. A last `...` repeats the parameter before it.
   */
  readonly parameters: string;
  readonly elemental?: boolean;
  /** The type of the result. A subroutine has none. */
  readonly type?: TypeRule;
  /** The shape of the result. Without it, a function that is not elemental is scalar. */
  readonly shape?: (reference: Reference) => Shape;
  /**
   * Computes one element of the result from constant elements of the arguments, or returns undefined to leave it to the
   * program. It is a method so that each definition may narrow `values` to the types that its `parameters` allow.
   */
  foldElement?(values: readonly (Scalar | undefined)[], reference: Reference, type: Type): Scalar | undefined;
  /** Returns the expression that replaces the reference, if there is one. */
  readonly fold?: (reference: Reference, result: Result) => Expr | undefined;
  /** Whether only an intrinsic module makes it available. */
  readonly inModule?: boolean;
}

export type Definitions = Readonly<Record<string, Definition>>;

export function fail(span: Span, message: string): never {
  throw new InputError("type", span, message);
}

export function kindOf({ type }: Expr): number {
  return kindOfType(type);
}

export const likeFirst: TypeRule = ({ args }) => args[0].type;
export const defaultInteger: TypeRule = ({ scope }) => scope.defaults.integer;
export const defaultLogical: TypeRule = ({ scope }) => scope.defaults.logical;
export const realLikeFirst: TypeRule = ({ args }) => ({ category: "real", kind: kindOf(args[0]) });

/** The rule for a result whose kind is the `kind` argument, or else what `fallback` returns, or else the default. */
export function ofKind(category: IntrinsicType["category"], fallback?: (first: Expr) => number | undefined): TypeRule {
  return ({ args, kind, scope, span }) => {
    const isWidened = scope.analysis.context.options.convertsToReal8 && (category === "real" || category === "complex");
    if (kind)
      return typeOfKind(category, integerValue(kind) ?? fail(kind.span, "a kind must be constant"), kind.span, scope);
    const defaultKind = isWidened ? 8 : scope.defaults[category].kind;
    return typeOfKind(category, fallback?.(args[0]) ?? defaultKind, span, scope);
  };
}

export const integerOfKind = ofKind("integer");

export function elemental(parameters: string, type: TypeRule, foldElement?: Definition["foldElement"]): Definition {
  return { parameters, elemental: true, type, foldElement };
}

/** The `dim` argument counted from 0, if it is given and constant. */
export function dimensionOf({ dim }: Reference, rank: number): number | undefined {
  const value = integerValue(dim);
  if (!dim || value === undefined) return undefined;
  if (value < 1 || value > rank) fail(dim.span, `'dim' must be from 1 to ${rank}`);
  return value - 1;
}

export function unknownExtents(rank: number): Shape {
  return new Array<undefined>(rank).fill(undefined);
}
