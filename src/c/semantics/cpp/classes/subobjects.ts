/** The base subobjects of an object, and the final overrider of each virtual function (C++20 11.7.2). */
import type { FunctionSymbol } from "../../../model/symbols.ts";
import type { Type } from "../../../model/types.ts";
import { ClassInfo, classOf } from "../entities.ts";

export interface Subobject {
  readonly info: ClassInfo;
  /** The distance from the start of the complete object. */
  readonly offset: number;
  readonly isVirtual: boolean;
  /** The nearest virtual base that contains this subobject, which may be the subobject itself. */
  readonly virtualRoot: Subobject | undefined;
  /** Whether this is a non-virtual primary base of the class that names it. */
  readonly isPrimary: boolean;
  /** The direct bases, in order of declaration. All classes that name one virtual base share its subobject. */
  readonly bases: Subobject[];
}

/**
 * Builds the graph of a class's base subobjects. The class lies at `offset` in a complete object of the class `whole`.
 */
export function subobjectsOf(info: ClassInfo, whole = info, offset = 0): Subobject {
  const shared = new Map<Type, Subobject>();
  const build = (own: Omit<Subobject, "bases">): Subobject => {
    const bases: Subobject[] = [];
    const part = { ...own, bases };
    if (part.isVirtual) part.virtualRoot = part;
    part.bases = own.info.bases.map((field) => {
      const base = classOf(field.type);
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

/** Returns a subobject and all its bases, each once, in inheritance graph order. */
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

/** Returns a subobject, its primary base, the primary base of that, and so on. */
export function primaryChain(part: Subobject): Subobject[] {
  const primary = primaryOf(part);
  return primary ? [part, ...primaryChain(primary)] : [part];
}

export interface Overrider {
  readonly method: FunctionSymbol;
  readonly part: Subobject;
}

/**
 * Finds the final overrider of a function that `declaring` declares. The candidates are the subobjects that contain
 * `declaring` and declare the same key, and the one that contains all the others overrides them.
 */
export function finalOverrider(top: Subobject, declaring: Subobject, key: string): Overrider {
  const candidates = [...partsWithin(top)].flatMap((part) => {
    const method = part.info.virtuals.get(key);
    return method && partsWithin(part).has(declaring) ? [{ method, part }] : [];
  });
  return candidates.find(({ part }) => candidates.every((other) => partsWithin(part).has(other.part))) ?? candidates[0];
}
