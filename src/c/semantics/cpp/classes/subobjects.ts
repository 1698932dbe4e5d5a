/** The parts of an object that are its bases, and the functions that finally override each virtual one (C++20 11.7.2). */
import type { FunctionSymbol } from "../../../model/symbols.ts";
import type { Type } from "../../../model/types.ts";
import { ClassInfo, classOf } from "../entities.ts";

export interface Subobject {
  readonly info: ClassInfo;
  /** From the start of the whole object. */
  readonly offset: number;
  readonly isVirtual: boolean;
  /** The nearest virtual base that it is or lies in. */
  readonly virtualRoot: Subobject | undefined;
  /** Whether it is the primary base of the class that names it, and not virtual. */
  readonly isPrimary: boolean;
  /** Its direct bases, in order of declaration. All that name one virtual base share it. */
  readonly bases: Subobject[];
}

/** A class with its bases, where it lies at an offset in a whole object. */
export function subobjectsOf(info: ClassInfo, whole = info, offset = 0): Subobject {
  const shared = new Map<Type, Subobject>();
  const build = (own: Omit<Subobject, "bases">): Subobject => {
    const part = { ...own, bases: [] as Subobject[] };
    if (part.isVirtual) part.virtualRoot = part;
    part.bases = own.info.bases.map((field) => {
      const base = classOf(field.type)!;
      if (!field.virtual) {
        const isPrimary = own.info.primary?.base === base && !own.info.primary.virtual;
        return build({
          info: base,
          offset: own.offset + field.offset,
          isVirtual: false,
          virtualRoot: part.virtualRoot,
          isPrimary,
        });
      }
      const at = whole.virtualBases.find(({ type }) => type === field.type)?.offset ?? 0;
      const found =
        shared.get(field.type) ??
        build({ info: base, offset: at, isVirtual: true, virtualRoot: undefined, isPrimary: false });
      shared.set(field.type, found);
      return found;
    });
    return part;
  };
  return build({ info, offset, isVirtual: false, virtualRoot: undefined, isPrimary: false });
}

/** A subobject and all within it, each once, in the order in which a walk of the bases first meets them. */
export function partsWithin(top: Subobject, found = new Set<Subobject>()): Set<Subobject> {
  if (found.has(top)) return found;
  found.add(top);
  for (const base of top.bases) partsWithin(base, found);
  return found;
}

export function primaryOf(part: Subobject): Subobject | undefined {
  const { primary } = part.info;
  if (!primary?.virtual) return part.bases.find(({ isPrimary }) => isPrimary);
  return [...partsWithin(part)].find(({ info, isVirtual }) => isVirtual && info === primary.base);
}

/** A subobject, its primary base, that one's, and so on. */
export function primaryChain(part: Subobject): Subobject[] {
  const primary = primaryOf(part);
  return primary ? [part, ...primaryChain(primary)] : [part];
}

export interface Overrider {
  readonly method: FunctionSymbol;
  readonly part: Subobject;
}

/** For the function with a key that `declaring` declares. */
export function finalOverrider(top: Subobject, declaring: Subobject, key: string): Overrider {
  const candidates = [...partsWithin(top)].flatMap((part) => {
    const method = part.info.virtuals.get(key);
    return method && partsWithin(part).has(declaring) ? [{ method, part }] : [];
  });
  return candidates.find(({ part }) => candidates.every((other) => partsWithin(part).has(other.part))) ?? candidates[0];
}
