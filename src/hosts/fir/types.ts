/** Reads the parameters of a FIR type whose form the caller knows. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import type { Type } from "../../ir/entity.ts";
import { known } from "../../source/invariant.ts";

/** The extents in the type of a scalar or an array whose rank the caller knows not to be assumed. */
export function rankedShape(type: Type): readonly number[] {
  return known(hlfir.shapeOf(type), "the rank of an array");
}

/** The kind and length of what the caller knows to be a character type. */
export function characterOf(type: Type): { readonly kind: number; readonly length: number } {
  return known(type.as(fir.CharacterType), "a character type");
}
