/** Sizes, alignments and record layout, by the x86-64 psABI and GCC's attributes. */
import { alignUp } from "../../ir/alignment.ts";
import type { Span } from "../../source/text.ts";
import { ATOMIC, type Field, type RecordDefinition, type Type } from "./types.ts";

const LARGEST_PADDED_ATOMIC = 16;

/** In bytes. `void` and functions have 1, as in GNU C; see `sizeExpr` for variable-length arrays. */
export function sizeOf(type: Type): number {
  switch (type.kind) {
    case "integer":
    case "float":
      return type.size;
    case "pointer":
      return 8;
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
  /** From `aligned` or `_Alignas`. */
  readonly aligned?: number;
  readonly packed?: boolean;
  /** For a class with `no_unique_address`: its size without the padding at its end, which other members may use. */
  readonly dataSize?: number;
}

export interface LayoutOptions {
  readonly packed?: boolean;
  readonly aligned?: number;
  /** The value of `#pragma pack`. */
  readonly pack?: number;
  /** C++: the bases and virtual table pointer, already placed. */
  readonly prefix?: { readonly fields: readonly Field[]; readonly size: number; readonly alignment: number };
  /** C++: takes an offset for a member, unless that would give two empty objects of one type the same address. */
  readonly claim?: (type: Type, offset: number) => boolean;
}

/** Completes a record. Returns the size of its data, without tail padding. */
export function layOut(
  record: RecordDefinition,
  members: readonly MemberDeclaration[],
  options: LayoutOptions,
): number {
  const { pack = Infinity, prefix, claim = () => true } = options;
  const fields = [...(prefix?.fields ?? [])];
  let endBit = 8 * (prefix?.size ?? 0);
  let extent = 0;
  let recordAlignment = Math.max(options.aligned ?? 1, prefix?.alignment ?? 1);

  for (const { name, type, span, width, aligned, dataSize, packed = options.packed } of members) {
    let bit = record.tag === "union" ? 0 : endBit;
    if (width === 0) {
      endBit = Math.max(endBit, alignUp(bit, 8 * Math.max(alignOf(type), aligned ?? 1)));
      continue;
    }
    const alignment = Math.min(pack, Math.max(packed ? 1 : alignOf(type), aligned ?? 1));
    if (width === undefined) {
      let offset = 0;
      if (record.tag !== "union" && !(dataSize === 0 && claim(type, 0))) {
        offset = alignUp(bit, 8 * alignment) / 8;
        while (!claim(type, offset)) offset += alignment;
      }
      fields.push({ name, type, span, offset, alignment, overlaps: dataSize !== undefined });
      if (dataSize !== 0) endBit = Math.max(endBit, 8 * (offset + (dataSize ?? sizeOf(type))));
      extent = Math.max(extent, offset + sizeOf(type));
      recordAlignment = Math.max(recordAlignment, alignment);
      continue;
    }
    const mayStraddle = packed || pack !== Infinity;
    if (!mayStraddle && (bit % (8 * alignment)) + width > 8 * sizeOf(type)) bit = alignUp(bit, 8 * alignment);
    else if (aligned !== undefined && aligned <= pack) bit = alignUp(bit, 8 * aligned);
    fields.push({ name, type, span, offset: Math.floor(bit / 8), bits: { start: bit % 8, width }, alignment: 1 });
    endBit = Math.max(endBit, bit + width);
    // Under #pragma pack, 'packed' no longer lowers the alignment that a bit-field gives its record.
    const given = pack === Infinity ? alignment : Math.min(pack, Math.max(alignOf(type), aligned ?? 1));
    if (name !== undefined) recordAlignment = Math.max(recordAlignment, given);
  }

  const dataSize = Math.ceil(endBit / 8);
  record.fields = fields;
  record.alignment = recordAlignment;
  record.size = alignUp(Math.max(dataSize, extent), recordAlignment);
  record.complete = true;
  return dataSize;
}
