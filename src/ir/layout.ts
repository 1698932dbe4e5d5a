/**
 * The one layout of data in memory. Each language and dialect only describes its types in these terms. Every CPU target
 * and NVPTX agree on all of it but unnamed bit-fields, so host and device code can share any object.
 */
import { alignUp } from "./alignment.ts";

/** In bytes. */
export interface Layout {
  /** The distance between two elements of an array. */
  readonly size: number;
  readonly alignment: number;
}

export const POINTER_LAYOUT: Layout = { size: 8, alignment: 8 };

/** A number is aligned to its size, rounded up to a power of two. A vector has no greatest alignment. */
export function scalarLayout(bits: number, greatestAlignment = 16): Layout {
  const bytes = Math.ceil(bits / 8);
  const alignment = Math.min(2 ** Math.ceil(Math.log2(bytes)), greatestAlignment);
  return { size: alignUp(bytes, alignment), alignment };
}

export function arrayLayout({ size, alignment }: Layout, count: number): Layout {
  return { size: size * count, alignment };
}

const DESCRIPTOR_HEADER = 24;
const DESCRIPTOR_DIMENSION = 24;
/** The type description and one length parameter, which follow the dimensions for a derived type. */
export const DESCRIPTOR_ADDENDUM = 16;

/** The layout of Flang's descriptor of a Fortran array, pointer or allocatable. */
export function descriptorLayout(rank: number, hasAddendum: boolean): Layout {
  const size = DESCRIPTOR_HEADER + DESCRIPTOR_DIMENSION * rank + (hasAddendum ? DESCRIPTOR_ADDENDUM : 0);
  return { size, alignment: POINTER_LAYOUT.alignment };
}

/** A member of a record: the layout of its type, and what C and C++ can say besides. */
export interface Member extends Layout {
  /** A bit-field's width in bits. */
  readonly width?: number;
  /** Whether the member is a bit-field that gives its record no alignment. */
  readonly isPadding?: boolean;
  /** The alignment that `aligned` or `_Alignas` asks for. */
  readonly aligned?: number;
  readonly packed?: boolean;
  /** The member's size without the padding at its end, if later members may lie in that padding. */
  readonly occupies?: number;
  /** Takes an offset for it, unless that would give two empty objects of one type the same address. */
  readonly claim?: (offset: number) => boolean;
}

export interface RecordRules {
  readonly isUnion?: boolean;
  readonly packed?: boolean;
  /** The value of `#pragma pack`. */
  readonly pack?: number;
  /** The record's own `aligned`. */
  readonly aligned?: number;
  /** What is placed before the members: the bases and the virtual table pointer of a class. */
  readonly prefix?: Layout;
}

export interface RecordLayout extends Layout {
  /** The offset of each member. A bit-field has that of the byte that holds its lowest bit. */
  readonly offsets: readonly number[];
  /** For each member, its first bit within that byte, and what its offset is a multiple of. */
  readonly placements: readonly { readonly bit: number; readonly alignment: number }[];
  /** The size without the padding at the end. */
  readonly dataSize: number;
  /** The alignment that it would have without its own `aligned`. */
  readonly memberAlignment: number;
}

/** Where a member starts, in bits, and the alignment that it gives its record. */
interface Position {
  readonly start: number;
  readonly given: number;
}

function placeObject(member: Member, from: number, alignment: number, isUnion: boolean): Position {
  const { occupies, claim = () => true } = member;
  if (isUnion || (occupies === 0 && claim(0))) return { start: 0, given: alignment };
  let offset = alignUp(from, 8 * alignment) / 8;
  while (!claim(offset)) offset += alignment;
  return { start: 8 * offset, given: alignment };
}

function placeBits(member: Member, width: number, from: number, packed: boolean, pack: number): Position {
  const { size, aligned } = member;
  const unpacked = Math.max(member.alignment, aligned ?? 1);
  // No packing applies to a bit-field of no width, which only moves the next member to a boundary.
  if (width === 0) return { start: alignUp(from, 8 * unpacked), given: unpacked };
  const alignment = packed ? (aligned ?? 1) : unpacked;
  // Under #pragma pack, 'packed' no longer lowers the alignment that a bit-field gives its record.
  const given = pack === Infinity ? alignment : Math.min(pack, unpacked);
  const mayStraddle = packed || pack !== Infinity;
  if (!mayStraddle && (from % (8 * alignment)) + width > 8 * size)
    return { start: alignUp(from, 8 * alignment), given };
  return { start: aligned !== undefined && aligned <= pack ? alignUp(from, 8 * aligned) : from, given };
}

/** Places members in order, each at the first offset that its alignment allows, as the System V ABIs and GCC do. */
export function recordLayoutOf(members: readonly Member[], rules: RecordRules = {}): RecordLayout {
  const { isUnion = false, pack = Infinity, prefix } = rules;
  const offsets: number[] = [];
  const placements: { bit: number; alignment: number }[] = [];
  let endBit = 8 * (prefix?.size ?? 0);
  let extent = 0;
  let memberAlignment = prefix?.alignment ?? 1;

  for (const member of members) {
    const { size, width, occupies = size, packed = rules.packed ?? false } = member;
    const from = isUnion ? 0 : endBit;
    const alignment = Math.min(pack, Math.max(packed ? 1 : member.alignment, member.aligned ?? 1));
    const { start, given } =
      width === undefined
        ? placeObject(member, from, alignment, isUnion)
        : placeBits(member, width, from, packed, pack);
    offsets.push(Math.floor(start / 8));
    placements.push({ bit: start % 8, alignment: width === undefined ? alignment : 1 });
    if (member.occupies !== 0) endBit = Math.max(endBit, start + (width ?? 8 * occupies));
    if (width === undefined) extent = Math.max(extent, start / 8 + size);
    if (!member.isPadding) memberAlignment = Math.max(memberAlignment, given);
  }

  const dataSize = Math.ceil(endBit / 8);
  const alignment = Math.max(memberAlignment, rules.aligned ?? 1);
  const size = alignUp(Math.max(dataSize, extent), alignment);
  return { size, alignment, offsets, placements, dataSize, memberAlignment };
}
