/** Describes a builtin function by its number of arguments and its expansion. */
import type { Span } from "../../../source/text.ts";
import type { Expr } from "../../model/expressions.ts";
import type { Sema } from "../sema.ts";

export interface Builtin {
  /** The least and the most arguments. */
  readonly arity: readonly [number, number];
  /** The arguments are prvalues, and none is unknown. */
  expand(sema: Sema, given: Expr[], span: Span): Expr;
}

export function takes(least: number, expand: Builtin["expand"], most = least): Builtin {
  return { arity: [least, most], expand };
}
