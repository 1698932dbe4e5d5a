/** Values that are known before the program starts. */
import type { StringExpr } from "./expressions.ts";
import type { Real } from "./reals.ts";
import type { FunctionSymbol, Label, Variable } from "./symbols.ts";
import type { Field, Type } from "./types.ts";

export type AddressTarget = Variable | FunctionSymbol | StringExpr | { readonly kind: "label"; readonly label: Label };

/** An `integer` may be of a pointer type, as null is, and an `address` may be of a 64-bit integer type. */
export type Constant =
  | { readonly kind: "integer"; readonly value: bigint }
  | { readonly kind: "float"; readonly value: Real }
  | { readonly kind: "bytes"; /** The contents of an array of characters. */ readonly bytes: string }
  | {
      readonly kind: "address";
      readonly target: AddressTarget;
      /** The offset is in bytes. */ readonly offset: number;
    };

/**
 * A scalar or a string within a static object. The parts are in order and do not overlap. A complex number has two
 * parts.
 */
export interface StaticPart {
  readonly offset: number;
  readonly type: Type;
  readonly value: Constant;
  readonly bits?: Field["bits"];
}
