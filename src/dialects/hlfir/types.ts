/** HLFIR's type for values that are not in memory, and the types of variables. */
import { defineType, type Type } from "../../ir/entity.ts";
import { DYNAMIC, printShape } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import * as fir from "../fir/index.ts";

export interface ExprParameters {
  /** The extents, of which a scalar has none. */
  readonly shape: readonly number[];
  readonly element: Type;
  readonly polymorphic?: true;
}

export const ExprType = defineType<ExprParameters>("hlfir.expr", {
  summary: "An array, character or derived-type value.",
  print: ({ shape, element, polymorphic }, printer) =>
    `<${printShape(shape)}${printer.type(element)}${polymorphic ? "?" : ""}>`,
  parse: (parser) =>
    parser.between("<", ">", () => ({
      shape: parser.shape() ?? parser.fail("an expression has a known rank"),
      element: parser.type(),
      polymorphic: parser.accept("?") || undefined,
    })),
});

export function expr(shape: readonly number[], element: Type, polymorphic = false): Type {
  return ExprType.get({ shape, element, polymorphic: polymorphic || undefined });
}

/** Returns the scalar type of a variable or a value. */
export function elementType(type: Type): Type {
  return type.as(ExprType)?.element ?? fir.elementType(type);
}

/** Returns the extents of a variable or a value. A scalar has none, and the result is undefined for assumed rank. */
export function shapeOf(type: Type): readonly number[] | undefined {
  return type.as(ExprType)?.shape ?? fir.shapeOf(type);
}

/** Whether a value of this type is a variable, and so has an address. */
export function isVariable(type: Type): boolean {
  return fir.isAddress(type) || fir.isBox(type) || type.is(fir.BoxCharType);
}

/** Returns the type of `hlfir.declare`'s first result, which carries a variable's bounds and length with it. */
export function variableType(memory: Type, hasLowerBounds: boolean): Type {
  if (!fir.isAddress(memory) || fir.isBoxAddress(memory)) return memory;
  const { element: data, volatile } = known(fir.wrappedBy(memory), "the target of an address");
  const string = data.as(fir.CharacterType);
  if (string?.length === DYNAMIC) return fir.boxchar(string.kind);
  return hasLowerBounds || fir.hasDynamicSize(data) ? fir.BoxType.get({ element: data, volatile }) : memory;
}
