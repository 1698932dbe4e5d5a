/** Sizes, alignments and offsets of FIR's types. */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import { arrayLayout, descriptorLayout, POINTER_LAYOUT, recordLayoutOf, scalarLayout } from "../../ir/layout.ts";
import type { Layout } from "../../ir/layout.ts";
import { ComplexType, FloatType, IntegerType, none, TupleType, widthOf } from "../../ir/types.ts";

import { rankedShape } from "./types.ts";

const GREATEST_RANK = 15;

/** Where one of the members of a structure starts. */
export function offsetOf(members: readonly Type[], at: number, packed: boolean): number {
  return recordLayoutOf(members.slice(0, at + 1).map(layoutOf), { packed }).offsets[at];
}

/** The type's size must be constant. That of a descriptor is the size of the descriptor itself. */
export function layoutOf(type: Type): Layout {
  if (type.is(IntegerType) || type.is(FloatType)) return scalarLayout(widthOf(type));
  if (type.is(ComplexType)) return arrayLayout(layoutOf(type.params), 2);
  if (type.is(fir.LogicalType)) return scalarLayout(8 * type.params);
  if (type.is(fir.CharacterType)) return arrayLayout(scalarLayout(8 * type.params.kind), type.params.length);
  if (type.is(fir.SequenceType)) return rankedShape(type).reduce(arrayLayout, layoutOf(type.params.element));
  if (type.is(fir.RecordType)) {
    const members = type.params.members.map((member) => layoutOf(member.type));
    return recordLayoutOf(members, { packed: type.params.packed });
  }
  if (type.is(TupleType)) return recordLayoutOf(type.params.map(layoutOf));
  if (type.is(fir.BoxCharType)) return arrayLayout(POINTER_LAYOUT, 2);
  if (!fir.isBox(type)) return POINTER_LAYOUT;
  const element = fir.elementType(type);
  const hasAddendum = type.is(fir.ClassType) || element.is(fir.RecordType) || element === none;
  return descriptorLayout(fir.shapeOf(type)?.length ?? GREATEST_RANK, hasAddendum);
}
