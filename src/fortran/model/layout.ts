/** Sizes and offsets in bytes, as Flang lays data out on a 64-bit target. */
import { alignUp } from "../../ir/alignment.ts";
import type { DataEntity, DerivedType } from "./symbols.ts";
import { elementCount, isPolymorphic, type Type } from "./types.ts";

export interface Layout {
  readonly size: number;
  readonly alignment: number;
}

export interface RecordLayout extends Layout {
  /** The offset of each component. */
  readonly offsets: readonly number[];
}

const ADDRESS: Layout = { size: 8, alignment: 8 };
const DESCRIPTOR_HEADER = 24;
const DESCRIPTOR_DIMENSION = 24;
const DESCRIPTOR_ADDENDUM = 16;
/** The sizes of the real kinds that are not named for their size. */
const REAL_SIZES: Readonly<Record<number, number>> = { 3: 2, 10: 16 };

/** The layout of one element, if its size is constant. A polymorphic type has the layout of its declared type. */
export function typeLayout(type: Type): Layout | undefined {
  switch (type.category) {
    case "integer":
    case "logical":
      return { size: type.kind, alignment: type.kind };
    case "real":
    case "complex": {
      const part = REAL_SIZES[type.kind] ?? type.kind;
      return { size: type.category === "real" ? part : 2 * part, alignment: part };
    }
    case "character":
      return typeof type.length === "number" ? { size: type.length * type.kind, alignment: type.kind } : undefined;
    case "derived":
      return recordLayout(type.derived);
    case "procedure":
      return ADDRESS;
    case "any":
    case "unknown":
      return undefined;
  }
}

/** The layout of a whole variable or component. A pointer or an allocatable has the layout of its descriptor. */
export function entityLayout({ type, shape, pointer, allocatable }: DataEntity): Layout | undefined {
  if (type.category === "procedure") return ADDRESS;
  if (pointer || allocatable) {
    const addendum = type.category === "derived" || isPolymorphic(type) ? DESCRIPTOR_ADDENDUM : 0;
    return { size: DESCRIPTOR_HEADER + DESCRIPTOR_DIMENSION * shape.length + addendum, alignment: 8 };
  }
  const element = typeLayout(type);
  const count = elementCount(shape);
  return element && count !== undefined ? { size: element.size * count, alignment: element.alignment } : undefined;
}

const recordLayouts = new WeakMap<DerivedType, RecordLayout>();

export function recordLayout(derived: DerivedType): RecordLayout | undefined {
  const known = recordLayouts.get(derived);
  if (known) return known;
  const offsets: number[] = [];
  let size = 0;
  let alignment = 1;
  for (const component of derived.components) {
    const layout = entityLayout(component);
    if (!layout) return undefined;
    size = alignUp(size, layout.alignment);
    offsets.push(size);
    size += layout.size;
    alignment = Math.max(alignment, layout.alignment);
  }
  const layout = { size: alignUp(size, alignment), alignment, offsets };
  recordLayouts.set(derived, layout);
  return layout;
}
