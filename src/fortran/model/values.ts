/** Narrows the values of constants. A value's representation follows from its type, as `Scalar` describes. */
import type { Complex, Scalar, StructureValue } from "./expressions.ts";

function mismatch(expected: string): never {
  throw new Error(`a constant's value is not ${expected}, though its type says so`);
}

export function isComplex(value: Scalar): value is Complex {
  return typeof value === "object" && "re" in value;
}

export function asInteger(value: Scalar): bigint {
  return typeof value === "bigint" ? value : mismatch("an integer");
}

export function asComplex(value: Scalar): Complex {
  return isComplex(value) ? value : mismatch("a complex number");
}

export function asText(value: Scalar): string {
  return typeof value === "string" ? value : mismatch("a string");
}

export function asStructure(value: Scalar): StructureValue {
  return typeof value === "object" && !isComplex(value) ? value : mismatch("a structure");
}
