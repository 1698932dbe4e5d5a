/** Sizes, alignments and offsets of the types of C and C++. */
import { POINTER_LAYOUT, recordLayoutOf, type Member } from "../../ir/layout.ts";
import type { CpuTarget } from "../../source/cpu-targets.ts";
import type { Span } from "../../source/text.ts";
import { ATOMIC, type Field, type RecordDefinition, type Type } from "./types.ts";

const LARGEST_PADDED_ATOMIC = 16;

/**
 * Returns a type's size in bytes. `void` and functions have size 1, as in GNU C. Use `sizeExpr` for a variable-
 * length array.
 */
export function sizeOf(type: Type): number {
  switch (type.kind) {
    case "integer":
    case "float":
      return type.size;
    case "pointer":
      return POINTER_LAYOUT.size;
    case "complex":
      return 2 * type.element.size;
    case "array":
      return (type.length ?? 0) * sizeOf(type.element);
    case "record": {
      const { size } = type.record;
      const padded = type.qualifiers & ATOMIC && size > 0 && size <= LARGEST_PADDED_ATOMIC;
      return padded ? 2 ** Math.ceil(Math.log2(size)) : size;
    }
    default:
      return 1;
  }
}

export function alignOf(type: Type): number {
  if (type.alignment !== undefined) return type.alignment;
  if (type.kind === "array") return alignOf(type.element);
  const size = sizeOf(type);
  if (type.qualifiers & ATOMIC && size > 0 && size <= LARGEST_PADDED_ATOMIC) return size;
  if (type.kind === "record") return type.record.alignment;
  return type.kind === "complex" ? type.element.size : size;
}

/** A member as it was declared. */
export interface MemberDeclaration {
  readonly name: string | undefined;
  readonly type: Type;
  readonly span: Span | undefined;
  readonly width?: number;
  /** The alignment that `aligned` or `_Alignas` asks for. */
  readonly aligned?: number;
  readonly packed?: boolean;
  /** The size of a `no_unique_address` member without its tail padding, which other members may use. */
  readonly dataSize?: number;
}

export interface LayoutOptions {
  readonly packed?: boolean;
  readonly aligned?: number;
  /** The value of `#pragma pack`. */
  readonly pack?: number;
  /** C++: the bases and virtual table pointer, already placed. */
  readonly prefix?: { readonly fields: readonly Field[]; readonly size: number; readonly alignment: number };
  /**
   * C++: tries to place a member at an offset. It fails if two empty objects of one type would then have the same
   * address.
   */
  readonly claim?: (type: Type, offset: number) => boolean;
}

/** Completes a record. Returns the size of its data, without tail padding. */
export function layOut(
  record: RecordDefinition,
  members: readonly MemberDeclaration[],
  target: CpuTarget,
  { prefix, claim, ...rules }: LayoutOptions = {},
): number {
  const described = members.map(({ name, type, width, aligned, packed, dataSize }): Member => ({
    size: sizeOf(type),
    alignment: alignOf(type),
    width,
    isPadding: width !== undefined && name === undefined && !target.countsUnnamedBitFields,
    aligned,
    packed,
    occupies: dataSize,
    claim: claim && ((offset) => claim(type, offset)),
  }));
  const layout = recordLayoutOf(described, { ...rules, prefix, isUnion: record.tag === "union" });
  const fields = members.flatMap(({ name, type, span, width, dataSize }, at): Field[] => {
    const offset = layout.offsets[at];
    const { bit, alignment } = layout.placements[at];
    if (width === undefined) return [{ name, type, span, offset, alignment, overlaps: dataSize !== undefined }];
    return width === 0 ? [] : [{ name, type, span, offset, bits: { start: bit, width }, alignment }];
  });
  record.fields = [...(prefix?.fields ?? []), ...fields];
  record.size = layout.size;
  record.alignment = layout.alignment;
  record.memberAlignment = layout.memberAlignment;
  record.complete = true;
  return layout.dataSize;
}
