/** Types that are built on `auto`. */
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { autoType } from "./specifiers.ts";

export const decltypeAutoType = types.newType<types.UnknownType>({ kind: "unknown" });

export function coreOf(type: Type): Type {
  if (type.kind === "pointer") return coreOf(type.target);
  return type.kind === "array" ? coreOf(type.element) : type.unqualified;
}

/** Whether a type is built on `auto` or `decltype(auto)`. */
export function hasPlaceholder(type: Type): boolean {
  return coreOf(type) === autoType || coreOf(type) === decltypeAutoType;
}

/** Rebuilds a type with another in the place of the placeholder at its core. */
export function withCore(type: Type, core: Type): Type {
  if (type.kind === "unknown") return types.qualify(core, type.qualifiers);
  if (type.kind === "array") return types.arrayOf(withCore(type.element, core), type.length, type.extent);
  if (type.kind === "function")
    return types.withSuffix(types.functionOf(withCore(type.result, core), type.parameters, type.variadic), type.suffix);
  if (type.kind !== "pointer") return type;
  return types.withQualifiers(derivedPointer(withCore(type.target, core), type.form), type.qualifiers);
}

/** Returns a pointer or a reference to a type. A reference to a reference collapses. */
export function derivedPointer(target: Type, form: types.PointerType["form"]): Type {
  if (!types.isReference(target) || form === "pointer") return types.pointerTo(target, form);
  return types.pointerTo(target.target, form === "rvalue-reference" ? target.form : form);
}

/** Infers the type of C's `auto *p`. The declared pointers must match the outermost pointers of the value's type. */
export function inferredThroughPointers(declared: Type, value: Type): Type | undefined {
  if (declared.kind === "unknown") return types.qualify(value, declared.qualifiers);
  const target =
    declared.kind === "pointer" && value.kind === "pointer"
      ? inferredThroughPointers(declared.target, value.target)
      : undefined;
  return target && types.qualify(types.pointerTo(target), declared.qualifiers);
}
