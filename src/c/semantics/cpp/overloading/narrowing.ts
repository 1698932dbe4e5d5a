/** The conversions that braces do not allow (C++17 11.6.4). */
import type { Expr } from "../../../model/expressions.ts";
import { isBool, type IntegerType, type Type } from "../../../model/types.ts";
import { constantValue, integerValue } from "../../constants/evaluate.ts";
import { valueOf } from "../../expressions/conversions.ts";
import { substitutedName } from "../../frame.ts";
import type { Sema } from "../../sema.ts";

function rangeOf({ name, size, signed }: IntegerType): [least: bigint, most: bigint] {
  const bits = name === "bool" ? 1 : 8 * size;
  return signed ? [-(1n << BigInt(bits - 1)), (1n << BigInt(bits - 1)) - 1n] : [0n, (1n << BigInt(bits)) - 1n];
}

/**
 * Tests for a narrowing conversion that is an error. As in GCC, only that from a floating type to an integer is one,
 * except during substitution.
 */
export function narrows(sema: Sema, value: Expr, to: Type): boolean {
  const from = value.type;
  if (from.kind === "float" && to.kind === "integer") return true;
  if (substitutedName(sema) === undefined) return false;
  if (isBool(to) && (from.kind === "pointer" || from.kind === "array")) return true;
  if (from.kind === "integer" && to.kind === "integer") {
    // The values of an enumeration may need fewer bits than its type has.
    if (from.enumeration) return false;
    const constant = integerValue(sema, valueOf(sema, value));
    const [least, most] = rangeOf(to);
    return (constant === undefined ? rangeOf(from) : [constant]).some((each) => each < least || each > most);
  }
  const mayRound = to.kind === "float" && (from.kind === "integer" || (from.kind === "float" && from.size > to.size));
  return mayRound && constantValue(sema, valueOf(sema, value)) === undefined;
}
