/** What a calling convention decides. `sysv.ts` and `aapcs64.ts` have the rules of each. */
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import type { Lowering } from "./lowering.ts";

/** The part of a value that one register holds. */
export interface Piece {
  readonly type: Type;
  readonly offset: number;
  readonly bank: "integer" | "vector" | "x87";
}

export interface Passing {
  /**
   * - `direct`: the value is left to LLVM. It has pieces only so that its registers can be counted.
   * - `pieces`: each piece is an argument of its own, or a member of the result.
   * - `array`: the pieces are one argument, an array of the first one's type, which LLVM keeps together.
   * - `memory`: an argument is copied to the stack, and a result is built where the caller says.
   * - `reference`: the argument is the address of a copy, which the callee may change.
   */
  readonly kind: "direct" | "pieces" | "array" | "memory" | "reference";
  readonly pieces: readonly Piece[];
  /** The alignment of an `array` on the stack, if it is not that of its elements. */
  readonly stackAlignment?: number;
}

export const IN_MEMORY: Passing = { kind: "memory", pieces: [] };

export interface Convention {
  /** Whether an integer that is narrower than `int` is widened by whoever gives it. */
  readonly widensIntegers: boolean;
  resultPassing(type: Type): Passing;
  assignArguments(inputs: readonly Type[], result: Passing | undefined): Passing[];
  /** Emits `va_arg`. `list` is the address of the record of a `va_list`. */
  readVariableArgument(lowering: Lowering, list: Value, type: Type): Value;
}

/** Works out the passing of each type once. */
export function remembering(compute: (type: Type) => Passing): (type: Type) => Passing {
  const known = new WeakMap<Type, Passing>();
  return (type) => {
    const passing = known.get(type) ?? compute(type);
    known.set(type, passing);
    return passing;
  };
}
