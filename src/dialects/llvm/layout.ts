/** Sizes, alignments and offsets of the LLVM dialect's types. x86-64 and NVPTX agree on them. */
import { alignUp } from "../../ir/alignment.ts";
import type { Type } from "../../ir/entity.ts";
import { ComplexType, FloatType, IndexType, IntegerType, VectorType } from "../../ir/types.ts";
import { ArrayType, PointerType, StructType, type Struct } from "./types.ts";

/** In bytes. */
export interface Layout {
  /** The distance between two in an array. */
  readonly size: number;
  readonly alignment: number;
  /** Of a struct's members. */
  readonly offsets?: readonly number[];
}

export const hostTriple = "x86_64-pc-linux-gnu";
export const hostDataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

const layouts = new Map<Type, Layout | undefined>();

/** Undefined for a type that has no size, or that LLVM does not have. */
export function layoutOf(type: Type): Layout | undefined {
  if (!layouts.has(type)) layouts.set(type, computeLayout(type));
  return layouts.get(type);
}

/** Zero for a type that has none. */
export function sizeOf(type: Type): number {
  return layoutOf(type)?.size ?? 0;
}

function computeLayout(type: Type): Layout | undefined {
  if (type.is(IntegerType)) return scalarLayout(type.params.width, 16);
  if (type.is(FloatType)) return scalarLayout(Number(/\d+/.exec(type.params)?.[0]), 16);
  if (type.kind === PointerType || type.kind === IndexType) return scalarLayout(64, 16);
  if (type.is(StructType)) return structLayout(type.params);
  if (type.is(ComplexType)) return structLayout({ members: [type.params, type.params] });
  if (type.is(ArrayType)) {
    const element = layoutOf(type.params.element);
    return element && { size: element.size * type.params.count, alignment: element.alignment };
  }
  const vector = type.as(VectorType);
  const lane = vector && layoutOf(vector.element);
  return lane && scalarLayout(8 * lane.size * (vector.shape?.[0] ?? 1), Infinity);
}

function scalarLayout(bits: number, greatestAlignment: number): Layout {
  const bytes = Math.ceil(bits / 8);
  const alignment = Math.min(2 ** Math.ceil(Math.log2(bytes)), greatestAlignment);
  return { size: alignUp(bytes, alignment), alignment };
}

function structLayout({ members, packed }: Struct): Layout | undefined {
  if (!members) return undefined;
  const offsets: number[] = [];
  let size = 0;
  let alignment = 1;
  for (const member of members) {
    const layout = layoutOf(member);
    if (!layout) return undefined;
    if (!packed) {
      size = alignUp(size, layout.alignment);
      alignment = Math.max(alignment, layout.alignment);
    }
    offsets.push(size);
    size += layout.size;
  }
  return { size: alignUp(size, alignment), alignment, offsets };
}
