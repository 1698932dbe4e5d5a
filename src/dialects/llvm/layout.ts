/** Sizes, alignments and offsets of the LLVM dialect's types. */
import type { Type } from "../../ir/entity.ts";
import { arrayLayout, POINTER_LAYOUT, recordLayoutOf, scalarLayout } from "../../ir/layout.ts";
import type { Layout as PlainLayout } from "../../ir/layout.ts";
import { ComplexType, FloatType, IndexType, IntegerType, VectorType } from "../../ir/types.ts";
import { ArrayType, PointerType, StructType, type Struct } from "./types.ts";

export interface Layout extends PlainLayout {
  /** The offsets of a struct's members. */
  readonly offsets?: readonly number[];
}

const layouts = new Map<Type, Layout | undefined>();

/** Returns a type's layout, or undefined if it has no size or is not one of LLVM's. */
export function layoutOf(type: Type): Layout | undefined {
  if (!layouts.has(type)) layouts.set(type, computeLayout(type));
  return layouts.get(type);
}

/** Returns a type's size, or zero if it has none. */
export function sizeOf(type: Type): number {
  return layoutOf(type)?.size ?? 0;
}

function computeLayout(type: Type): Layout | undefined {
  if (type.is(IntegerType)) return scalarLayout(type.params.width);
  if (type.is(FloatType)) return scalarLayout(Number(/\d+/.exec(type.params)?.[0]));
  if (type.kind === PointerType || type.kind === IndexType) return POINTER_LAYOUT;
  if (type.is(StructType)) return structLayout(type.params);
  if (type.is(ComplexType)) return structLayout({ members: [type.params, type.params] });
  if (type.is(ArrayType)) {
    const element = layoutOf(type.params.element);
    return element && arrayLayout(element, type.params.count);
  }
  const vector = type.as(VectorType);
  const lane = vector && layoutOf(vector.element);
  return lane && scalarLayout(8 * lane.size * (vector.shape?.[0] ?? 1), Infinity);
}

function structLayout({ members, packed }: Struct): Layout | undefined {
  const parts = members?.map(layoutOf);
  return parts?.every((part) => part !== undefined) ? recordLayoutOf(parts, { packed }) : undefined;
}
