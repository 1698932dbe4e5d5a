/** Sizes, alignments and offsets of Fortran's types, as Flang lays data out. */
import { arrayLayout, descriptorLayout, POINTER_LAYOUT, recordLayoutOf, scalarLayout } from "../../ir/layout.ts";
import type { Layout, RecordLayout } from "../../ir/layout.ts";
import type { DataEntity, DerivedType } from "./symbols.ts";
import { elementCount, isPolymorphic, type Type } from "./types.ts";

/** The kind of bfloat16, which alone is not named for its number of bytes. */
const BRAIN_FLOAT = 3;

function realLayout(kind: number): Layout {
  return scalarLayout(kind === BRAIN_FLOAT ? 16 : 8 * kind);
}

/** The layout of one element, if its size is constant. A polymorphic type has the layout of its declared type. */
export function typeLayout(type: Type): Layout | undefined {
  switch (type.category) {
    case "integer":
    case "logical":
      return scalarLayout(8 * type.kind);
    case "real":
      return realLayout(type.kind);
    case "complex":
      return arrayLayout(realLayout(type.kind), 2);
    case "character":
      return typeof type.length === "number" ? arrayLayout(scalarLayout(8 * type.kind), type.length) : undefined;
    case "derived":
      return recordLayout(type.derived);
    case "procedure":
      return POINTER_LAYOUT;
    case "any":
    case "unknown":
      return undefined;
  }
}

/** The layout of a whole variable or component. A pointer or an allocatable has the layout of its descriptor. */
export function entityLayout({ type, shape, pointer, allocatable }: DataEntity): Layout | undefined {
  if (type.category === "procedure") return POINTER_LAYOUT;
  if (pointer || allocatable) return descriptorLayout(shape.length, type.category === "derived" || isPolymorphic(type));
  const element = typeLayout(type);
  const count = elementCount(shape);
  return element && count !== undefined ? arrayLayout(element, count) : undefined;
}

const recordLayouts = new WeakMap<DerivedType, RecordLayout>();

export function recordLayout(derived: DerivedType): RecordLayout | undefined {
  const known = recordLayouts.get(derived);
  if (known) return known;
  const components = derived.components.map(entityLayout);
  if (!components.every((layout) => layout !== undefined)) return undefined;
  const layout = recordLayoutOf(components);
  recordLayouts.set(derived, layout);
  return layout;
}
