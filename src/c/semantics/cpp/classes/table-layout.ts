/**
 * Computes the layout of a class's vtables and of its VTT, by the Itanium ABI (2.5 and 2.6).
 *
 * A class has one vtable for each vtable pointer in a complete object, and they form one group. A pointer points at its
 * table's first function slot. Before that slot lie the type's descriptor, the offset to the top of the object, and
 * then the offsets of virtual bases and virtual calls. A primary base shares its derived class's pointer, so its table
 * must be a part of the derived class's table, with each word at the same index. That holds because both directions
 * only grow outwards: the slots start with the primary base's slots, and `offsetWords` walks the chain of primary bases
 * from the innermost.
 */
import type { Type } from "../../../model/types.ts";
import { ClassInfo } from "../entities.ts";
import { partsWithin, primaryChain, primaryOf, subobjectsOf, type Subobject } from "./subobjects.ts";

/** The indexes of the words before the first slot. The further offsets continue downwards from `offsets`. */
export const WORDS = { typeInfo: -1, offsetToTop: -2, offsets: -3 };

/**
 * A virtual base offset, or a virtual call offset, which leads from a virtual base to the overrider of one of its
 * functions.
 */
export type OffsetWord = { readonly base: Subobject } | { readonly declaring: Subobject; readonly key: string };

/** Returns the offset words of a subobject's vtable, starting with the one nearest the slots. */
export function offsetWords(part: Subobject): OffsetWord[] {
  const words: OffsetWord[] = [];
  const addFunctions = (declaring: Subobject): void => {
    const bases = declaring.bases.filter(({ isVirtual }) => !isVirtual);
    bases.filter(({ isPrimary }) => isPrimary).forEach(addFunctions);
    for (const key of declaring.info.virtuals.keys()) {
      if (!words.some((word) => "key" in word && word.key === key)) words.push({ declaring, key });
    }
    bases.filter(({ isPrimary }) => !isPrimary).forEach(addFunctions);
  };
  for (const link of primaryChain(part).reverse()) {
    for (const base of partsWithin(link)) {
      const isNew = base.isVirtual && base !== link && !words.some((word) => "base" in word && word.base === base);
      if (isNew) words.push({ base });
    }
    if (link.isVirtual) addFunctions(link);
  }
  return words;
}

export function virtualBaseWord(info: ClassInfo, base: Type): number {
  return (
    WORDS.offsets - offsetWords(subobjectsOf(info)).findIndex((word) => "base" in word && word.base.info.type === base)
  );
}

export interface Table {
  readonly part: Subobject;
  readonly offsets: readonly OffsetWord[];
  /** The position of the table's first slot in the group, in bytes. */
  readonly start: number;
}

/** Returns the vtables of a class and its bases, in the order of their group. */
export function tablesOf(top: Subobject): Table[] {
  const parts: Subobject[] = [];
  const addWithin = (part: Subobject): void => {
    if (part.info.isDynamic && !part.isPrimary && !parts.some(({ offset }) => offset === part.offset)) parts.push(part);
    for (const base of part.bases) if (!base.isVirtual) addWithin(base);
  };
  addWithin(top);
  const all = [...partsWithin(top)];
  const sharesTable = (part: Subobject): boolean =>
    all.some((other) => other.offset === part.offset && primaryOf(other) === part);
  for (const part of all.filter(({ isVirtual }) => isVirtual)) {
    if (sharesTable(part)) part.bases.filter(({ isVirtual }) => !isVirtual).forEach(addWithin);
    else addWithin(part);
  }
  let words = 0;
  return parts.map((part) => {
    const offsets = offsetWords(part);
    const start = 8 * (words + offsets.length - WORDS.offsetToTop);
    words = start / 8 + part.info.slots.length;
    return { part, offsets, start };
  });
}

/**
 * An entry of the VTT. It points to the vtable that the subobject `part` has while the class `top` is being
 * constructed.
 */
export interface TableEntry {
  readonly top: Subobject;
  readonly part: Subobject;
}

const hasVirtualBases = ({ info }: Subobject): boolean => info.virtualBases.length > 0;

/** Returns the sub-VTT that the base-object constructor of the class `top` reads. */
export function entriesFor(top: Subobject): TableEntry[] {
  const nested = top.bases.filter((base) => !base.isVirtual && hasVirtualBases(base)).flatMap(entriesFor);
  const viaVirtual = new Set(
    [...partsWithin(top)].filter((part) => part.isVirtual && part !== top).flatMap((part) => [...partsWithin(part)]),
  );
  const secondary = [...partsWithin(top)].filter(
    (part) => part !== top && part.info.isDynamic && !part.isPrimary && (hasVirtualBases(part) || viaVirtual.has(part)),
  );
  return [{ top, part: top }, ...nested, ...secondary.map((part) => ({ top, part }))];
}

/** Returns the VTT of a complete object, which also holds the sub-VTTs of its virtual bases. */
export function allEntries(top: Subobject): TableEntry[] {
  const virtualBases = [...partsWithin(top)].filter((part) => part.isVirtual && hasVirtualBases(part));
  return [top, ...virtualBases].flatMap(entriesFor);
}
