/** Where the words of a class's virtual tables lie, by the Itanium ABI (2.5 and 2.6). */
import type { Type } from "../../../model/types.ts";
import { ClassInfo } from "../entities.ts";
import { partsWithin, primaryChain, primaryOf, subobjectsOf, type Subobject } from "./subobjects.ts";

/** By their places before the slots. The offsets go on downwards. */
export const WORDS = { typeInfo: -1, offsetToTop: -2, offsets: -3 };

/** A word before the slots: the way to a virtual base, or from a virtual base to the overrider of one of its functions. */
export type OffsetWord = { readonly base: Subobject } | { readonly declaring: Subobject; readonly key: string };

/** Those of a subobject's table, from the nearest the slots. Its primary base's come first, so that the table suits that too. */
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
  /** Where its slots start in the group, in bytes. */
  readonly start: number;
}

/** The tables of a class and its bases, in the order of their group. */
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

/** An entry in the table of tables: the table of the subobject at `part`, while the class at `top` is being constructed. */
export interface TableEntry {
  readonly top: Subobject;
  readonly part: Subobject;
}

const hasVirtualBases = ({ info }: Subobject): boolean => info.virtualBases.length > 0;

/** The entries that the constructor of the class at `top` reads when that is a base. */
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

/** A whole object's table of tables has its virtual bases' entries too. */
export function allEntries(top: Subobject): TableEntry[] {
  const virtualBases = [...partsWithin(top)].filter((part) => part.isVirtual && hasVirtualBases(part));
  return [top, ...virtualBases].flatMap(entriesFor);
}
