/**
 * Reads a field by name, for code that handles ops of several kinds. Code that knows its op reads `op.fields`. The name
 * decides the field's type, so these functions hold the casts that such code would otherwise need.
 */
import { known } from "../source/invariant.ts";
import type { Fields } from "./definition.ts";
import { Type } from "./entity.ts";
import type { Block, Operation, Value } from "./operation.ts";
import type { OpState } from "./syntax.ts";

/** Returns a single or optional operand, or undefined if the op has none of that name. */
export function operandNamed(op: Operation, name: string): Value | undefined {
  return op.fields[name] as Value | undefined;
}

/** Returns an operand that must be there, from the fields of an op or of one that is being parsed. */
export function valueIn(fields: object, name: string): Value {
  return known((fields as Fields)[name] as Value | undefined, "an operand");
}

/** Returns the values of an operand of any arity. */
export function valuesIn(fields: object, name: string): readonly Value[] {
  const field = (fields as Fields)[name] as Value | Value[] | undefined;
  if (field === undefined) return [];
  return Array.isArray(field) ? field : [field];
}

/** Returns the blocks of a successor of any arity. */
export function blocksIn(fields: Fields, name: string): readonly Block[] {
  const field = fields[name] as Block | Block[] | undefined;
  if (field === undefined) return [];
  return Array.isArray(field) ? field : [field];
}

/** Returns a field that is a list, or an empty list if it is absent. */
export function listIn<T>(fields: Fields, name: string): readonly T[] {
  return (fields[name] as readonly T[] | undefined) ?? [];
}

/** Returns the state of an op that is being parsed, for the parsers that ops of several kinds share. */
export function untypedState<F>(state: OpState<F>): OpState {
  return state as OpState;
}

/** Returns the type of a function of any dialect, or undefined for any other op. */
export function functionTypeOf({ fields }: Operation): Type | undefined {
  return fields.function_type instanceof Type ? fields.function_type : undefined;
}

/** Returns a variadic operand's values, or none if the op has no operand of that name. */
export function operandsNamed(op: Operation, name: string): readonly Value[] {
  return listIn(op.fields, name);
}
