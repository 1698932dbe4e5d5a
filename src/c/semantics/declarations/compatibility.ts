/** Decides whether two types are compatible, and forms their composite type (C17 6.2.7). */
import { arrayOf, functionOf, pointerTo, withQualifiers } from "../../model/types.ts";
import type { FunctionType, Type } from "../../model/types.ts";
import { promotedArgumentType } from "../expressions/arithmetic.ts";

function compatibleFunctions(a: FunctionType, b: FunctionType): boolean {
  if (!compatible(a.result.unqualified, b.result.unqualified)) return false;
  if (!a.prototyped || !b.prototyped) {
    const { parameters, variadic } = a.prototyped ? a : b;
    return !variadic && parameters.every((type) => compatible(type, promotedArgumentType(type)));
  }
  const alike = a.variadic === b.variadic && a.parameters.length === b.parameters.length;
  return alike && a.parameters.every((type, at) => compatible(type, b.parameters[at]));
}

export function compatible(a: Type, b: Type): boolean {
  if (a === b || a.kind === "unknown" || b.kind === "unknown") return true;
  if (a.qualifiers !== b.qualifiers) return false;
  if (a.kind === "pointer" && b.kind === "pointer") return a.form === b.form && compatible(a.target, b.target);
  if (a.kind === "function" && b.kind === "function") return compatibleFunctions(a, b);
  if (a.kind === "array" && b.kind === "array") {
    return compatible(a.element, b.element) && (a.length ?? b.length) === (b.length ?? a.length);
  }
  if (a.kind === "integer" && b.kind === "integer" && !(a.enumeration && b.enumeration)) return a.name === b.name;
  return a.unqualified === b.unqualified;
}

/** Returns the composite of two compatible types. */
export function composite(a: Type, b: Type): Type {
  if (a === b) return a;
  if (a.kind === "pointer" && b.kind === "pointer") {
    return withQualifiers(pointerTo(composite(a.target, b.target), a.form), a.qualifiers);
  }
  if (a.kind === "array" && b.kind === "array") {
    const length = a.length ?? b.length;
    return arrayOf(composite(a.element, b.element), length, length === undefined ? (a.extent ?? b.extent) : undefined);
  }
  if (a.kind !== "function" || b.kind !== "function") return a;
  if (!a.prototyped || !b.prototyped) return a.prototyped ? a : b;
  const parameters = a.parameters.map((type, at) => composite(type, b.parameters[at]));
  return functionOf(composite(a.result, b.result), parameters, a.variadic);
}
