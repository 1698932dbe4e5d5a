/** The sizes of FIR types on a 64-bit target. */
import * as fir from "../../dialects/fir/index.ts";
import { alignUp } from "../../ir/alignment.ts";
import type { Type } from "../../ir/entity.ts";
import { ComplexType, f80, FloatType, IntegerType, none, TupleType, widthOf } from "../../ir/types.ts";
import { rankedShape } from "./types.ts";

export interface Layout {
  readonly size: number;
  readonly alignment: number;
}

const DESCRIPTOR_HEADER = 24;
const DESCRIPTOR_DIMENSION = 24;
/** The type description and one length parameter, which follow the dimensions for a derived type. */
export const DESCRIPTOR_ADDENDUM = 16;

function natural(size: number): Layout {
  return { size, alignment: size };
}

function repeated({ size, alignment }: Layout, count: number): Layout {
  return { size: size * count, alignment };
}

function sequential(members: readonly Type[], packed = false): Layout {
  let size = 0;
  let alignment = 1;
  for (const member of members.map(layoutOf)) {
    const step = packed ? 1 : member.alignment;
    size = alignUp(size, step) + member.size;
    alignment = Math.max(alignment, step);
  }
  return { size: alignUp(size, alignment), alignment };
}

/** Where one of the members of a structure starts. */
export function offsetOf(members: readonly Type[], at: number, packed: boolean): number {
  const ends = (offset: number, member: Type, position: number): number => {
    const { size, alignment } = layoutOf(member);
    return alignUp(offset, packed ? 1 : alignment) + (position < at ? size : 0);
  };
  return members.slice(0, at + 1).reduce(ends, 0);
}

/** The type's size must be constant. That of a descriptor is the size of the descriptor itself. */
export function layoutOf(type: Type): Layout {
  if (type === f80) return natural(16);
  if (type.is(IntegerType) || type.is(FloatType)) return natural(Math.ceil(widthOf(type) / 8));
  if (type.is(ComplexType)) return repeated(layoutOf(type.params), 2);
  if (type.is(fir.LogicalType)) return natural(type.params);
  if (type.is(fir.CharacterType)) return repeated(natural(type.params.kind), type.params.length);
  if (type.is(fir.SequenceType)) return rankedShape(type).reduce(repeated, layoutOf(type.params.element));
  if (type.is(fir.RecordType))
    return sequential(
      type.params.members.map((member) => member.type),
      type.params.packed,
    );
  if (type.is(TupleType)) return sequential(type.params);
  if (type.is(fir.BoxCharType)) return repeated(natural(8), 2);
  if (!fir.isBox(type)) return natural(8);
  const element = fir.elementType(type);
  const addendum = type.is(fir.ClassType) || element.is(fir.RecordType) || element === none ? DESCRIPTOR_ADDENDUM : 0;
  return {
    size: DESCRIPTOR_HEADER + DESCRIPTOR_DIMENSION * (fir.shapeOf(type)?.length ?? 15) + addendum,
    alignment: 8,
  };
}
