/**
 * Completes a class: this computes its layout by the Itanium ABI (2.4), and finds which special members are trivial.
 *
 * The order of placement is the ABI's: the primary base or the vtable pointer, the other non-virtual bases, the data
 * members, and then the virtual bases. A part goes at the end of the data so far, which may lie in the tail padding of
 * an earlier base. An empty base is tried at offset 0 first. Two subobjects of one type must have different addresses,
 * and only empty ones can collide, so each placement claims the offsets of its empty subobjects and moves on if one is
 * taken.
 */
import { alignUp } from "../../../../ir/alignment.ts";
import { layOut, sizeOf, type LayoutOptions, type MemberDeclaration } from "../../../model/layout.ts";
import { CONST, innermostElement, isReference, voidPointerType, type Field, type Type } from "../../../model/types.ts";
import { checkMembers } from "../../declarations/records.ts";
import type { Sema } from "../../sema.ts";
import { VIRTUAL } from "../../declarations/specifiers.ts";
import { about, classOf, lineage, type BaseField, type ClassInfo, type Special } from "../entities.ts";
import { declareImpliedEquality } from "../expressions/comparisons.ts";
import { declaredSpecial, isUserProvided, VIRTUAL_POINTER } from "./members.ts";
import { dropIneligibleMembers } from "./special-members.ts";
import { findVirtuals } from "./virtuals.ts";

const POINTER_SIZE = 8;
const COPYING: readonly Special[] = ["copy", "move", "copy-assign", "move-assign"];

/** Returns a key, made of the type and the offset, for each empty subobject of an object that lies at `offset`. */
function emptyParts(type: Type, offset: number): string[] {
  const info = classOf(innermostElement(type));
  if (!info) return [];
  const inner = info.type.record.fields.flatMap((field) =>
    field.virtual ? [] : emptyParts(field.type, offset + field.offset),
  );
  return info.dataSize === 0 ? [`${info.type.id}@${offset}`, ...inner] : inner;
}

export interface Base {
  readonly base: ClassInfo;
  readonly virtual: boolean;
}

type Claim = NonNullable<LayoutOptions["claim"]>;

/**
 * Returns the function that claims offsets for one class. It refuses an offset at which two empty subobjects of one
 * type would meet.
 */
function emptyPartsApart(info: ClassInfo, bases: readonly Base[]): Claim {
  if (bases.length === 0 && !info.members.some(({ dataSize }) => dataSize === 0)) return () => true;
  const taken = new Set<string>();
  return (type, offset) => {
    const parts = emptyParts(type, offset);
    if (parts.some((part) => taken.has(part))) return false;
    for (const part of parts) taken.add(part);
    return true;
  };
}

/** A nearly empty class holds only a vtable pointer. */
const isNearlyEmpty = ({ isDynamic, dataSize }: ClassInfo): boolean => isDynamic && dataSize === POINTER_SIZE;

/** Returns the virtual bases, direct or not, in the ABI's inheritance graph order. */
function virtualBasesAmong(bases: readonly Base[]): ClassInfo[] {
  const within = ({ bases: fields }: ClassInfo): Base[] =>
    fields.map(({ type, virtual }) => ({ base: classOf(type), virtual: virtual === true }));
  return [
    ...new Set(bases.flatMap(({ base, virtual }) => [...(virtual ? [base] : []), ...virtualBasesAmong(within(base))])),
  ];
}

/** Returns the virtual bases that are the primary base of some other base. */
function indirectPrimaries(bases: readonly Base[]): Set<ClassInfo> {
  return new Set(
    bases.flatMap(({ base }) => lineage(base)).flatMap(({ primary }) => (primary?.virtual ? primary.base : [])),
  );
}

function choosePrimary(bases: readonly Base[]): Base | undefined {
  const direct = bases.find(({ base, virtual }) => !virtual && base.isDynamic);
  if (direct) return direct;
  const [candidates, taken] = [virtualBasesAmong(bases).filter(isNearlyEmpty), indirectPrimaries(bases)];
  const base = candidates.find((one) => !taken.has(one)) ?? candidates.at(0);
  return base && { base, virtual: true };
}

/** The progress of a layout: `size` is the end of the data so far, and `extent` also covers the empty bases. */
interface Extent {
  size: number;
  extent: number;
  alignment: number;
}

function placeBase(base: ClassInfo, end: Extent, claim: Claim, pack: number): BaseField {
  const { type, dataSize } = base;
  const alignment = Math.min(base.baseAlignment, pack);
  const isFirst = dataSize === 0 && claim(type, 0);
  let offset = isFirst ? 0 : alignUp(end.size, alignment);
  while (!isFirst && !claim(type, offset)) offset += alignment;
  if (dataSize > 0) end.size = offset + dataSize;
  end.extent = Math.max(end.extent, offset + (dataSize || type.record.size));
  end.alignment = Math.max(end.alignment, alignment);
  return { name: undefined, type, span: type.record.span, offset, alignment, base: true };
}

/** Places the vtable pointer and the non-virtual bases, with the primary base first. */
function placeBases(
  { isDynamic, primary }: ClassInfo,
  bases: readonly Base[],
  end: Extent,
  claim: Claim,
  pack: number,
): { fields: Field[]; baseFields: BaseField[] } {
  const fields: Field[] = [];
  if (isDynamic && primary?.virtual !== false) {
    end.size = POINTER_SIZE;
    end.extent = POINTER_SIZE;
    end.alignment = Math.min(POINTER_SIZE, pack);
    fields.push({ name: VIRTUAL_POINTER, type: voidPointerType, span: undefined, offset: 0, alignment: end.alignment });
  }
  const plain = bases
    .filter(({ virtual }) => !virtual)
    .sort((a, b) => Number(b.base === primary?.base) - Number(a.base === primary?.base));
  const baseFields = plain.map(({ base }) => placeBase(base, end, claim, pack));
  return { fields: [...fields, ...baseFields], baseFields };
}

/**
 * Places the virtual bases after everything else. One that is a primary base lies at the address of the first class
 * that it is primary for.
 */
function placeVirtualBases(
  info: ClassInfo,
  bases: readonly Base[],
  end: Extent,
  claim: Claim,
  pack: number,
): Map<ClassInfo, BaseField> {
  const placed = new Map<ClassInfo, BaseField>();
  const shared = indirectPrimaries(bases);
  const fieldAt = ({ type, baseAlignment }: ClassInfo, offset: number): BaseField => ({
    name: undefined,
    type,
    span: type.record.span,
    offset,
    alignment: baseAlignment,
    base: true,
    virtual: true,
  });
  const placePrimaries = ({ primary, bases: fields }: ClassInfo, offset: number): void => {
    if (primary?.virtual && !placed.has(primary.base)) {
      placed.set(primary.base, fieldAt(primary.base, offset));
      placePrimaries(primary.base, offset);
    }
    for (const field of fields) if (!field.virtual) placePrimaries(classOf(field.type), offset + field.offset);
  };
  placePrimaries(info, 0);
  for (const base of virtualBasesAmong(bases)) {
    if (placed.has(base) || shared.has(base)) continue;
    const { offset } = placeBase(base, end, claim, pack);
    placed.set(base, fieldAt(base, offset));
    placePrimaries(base, offset);
  }
  return placed;
}

/** Returns the virtual bases in order of construction, in which each follows its own virtual bases. */
function inOrderOfConstruction(bases: readonly Base[]): ClassInfo[] {
  return [
    ...new Set(
      bases.flatMap(({ base, virtual }) => [
        ...base.virtualBases.map(({ type }) => classOf(type)),
        ...(virtual ? [base] : []),
      ]),
    ),
  ];
}

/** Marks a special member of a class as non-trivial where a base or a member makes it so. */
export function noteSubobjects(info: ClassInfo): void {
  const { record } = info.type;
  for (const { type } of record.fields) {
    if (isReference(type))
      for (const special of ["default", "copy-assign", "move-assign"] as const) info.nontrivial.add(special);
    const part = classOf(innermostElement(type));
    for (const special of part?.nontrivial ?? []) info.nontrivial.add(special);
    for (const special of part?.provided ?? []) info.provided.add(special);
    if (type.qualifiers & CONST && !part)
      for (const special of ["copy-assign", "move-assign"] as const) info.nontrivial.add(special);
    info.pod &&= (part?.pod ?? true) && !isReference(type);
    info.hasMutable ||= part?.hasMutable ?? false;
    record.indirect ||= part?.type.record.indirect ?? false;
  }
  record.hasMutable = info.hasMutable;
}

function noteSpecialMembers(info: ClassInfo): void {
  const { nontrivial, constructors } = info;
  const declared = (special: Special): boolean => declaredSpecial(info, special) !== undefined;
  const provided = (special: Special): boolean =>
    info.methods.some((symbol) => about(symbol).special === special && isUserProvided(symbol));
  for (const symbol of info.methods) {
    const { special, defaulted, deleted } = about(symbol);
    if (special && !defaulted) nontrivial.add(special);
    if (special && !defaulted && !deleted) info.provided.add(special);
  }
  const polymorphic = info.isDynamic;
  const moves = declared("move") || declared("move-assign");
  if (
    polymorphic ||
    info.memberInitializers.size > 0 ||
    (constructors.length > 0 && !declared("default") && !info.inheritsConstructors)
  )
    nontrivial.add("default");
  if (polymorphic || info.memberInitializers.size > 0) info.provided.add("default");
  const implied = [
    ...(polymorphic ? COPYING : []),
    ...(info.destructor && about(info.destructor).flags & VIRTUAL ? (["destructor"] as const) : []),
  ];
  for (const special of implied) for (const set of [nontrivial, info.provided]) set.add(special);
  for (const [copy, move] of [
    ["copy", "move"],
    ["copy-assign", "move-assign"],
  ] as const) {
    if (moves && !declared(copy)) nontrivial.add(copy);
    if (!declared(move) && nontrivial.has(copy)) nontrivial.add(move);
    if (!declared(move) && provided(copy)) info.provided.add(move);
  }
  const copiers = (["copy", "move"] as const).flatMap((special) => declaredSpecial(info, special) ?? []);
  const uncopyable = (copiers.length > 0 || moves) && copiers.every((symbol) => about(symbol).deleted);
  info.type.record.indirect ||=
    polymorphic || uncopyable || provided("copy") || provided("move") || provided("destructor");
  const userMade =
    constructors.length > 0 || declared("copy-assign") || declared("move-assign") || declared("destructor");
  info.pod &&=
    !polymorphic && !userMade && info.bases.length === 0 && !info.hasHiddenFields && info.memberInitializers.size === 0;
}

/** Exempts a member that is not a POD from the `packed` attribute of its class, as GCC does. */
function sparingClasses(member: MemberDeclaration): MemberDeclaration {
  const isPod = classOf(innermostElement(member.type))?.pod ?? true;
  return isPod ? member : { ...member, packed: member.packed ?? false };
}

export function completeClass(sema: Sema, info: ClassInfo, bases: readonly Base[], options: LayoutOptions): void {
  const { record } = info.type;
  const { pack = Infinity } = options;
  checkMembers(sema, record, info.members);
  dropIneligibleMembers(sema, info);
  info.primary = choosePrimary(bases);
  info.isDynamic =
    bases.some(({ base, virtual }) => virtual || base.isDynamic) ||
    info.methods.some((symbol) => about(symbol).flags & VIRTUAL);
  const claim = emptyPartsApart(info, bases);
  const end = { size: 0, extent: 0, alignment: 1 };
  const { fields: placed, baseFields } = placeBases(info, bases, end, claim, pack);
  // An aggregate's bases take their initializers in the order of declaration.
  const prefix = {
    fields: info.isDynamic ? placed.toSorted((a, b) => a.offset - b.offset) : placed,
    size: end.size,
    alignment: end.alignment,
  };
  const dataSize = layOut(record, options.packed ? info.members.map(sparingClasses) : info.members, sema.target, {
    ...options,
    prefix,
    claim,
  });
  const overlapping = record.fields.filter(({ overlaps }) => overlaps).map(({ offset, type }) => offset + sizeOf(type));
  const extent = Math.max(dataSize, end.extent, ...(info.isDynamic ? [] : overlapping));
  info.baseAlignment = record.alignment;
  info.bases = baseFields;

  end.size = Math.max(dataSize, end.extent);
  end.extent = Math.max(end.extent, record.size);
  end.alignment = record.alignment;
  if (info.scope.sharesBases) end.extent = end.size;
  const shared = placeVirtualBases(info, bases, end, claim, pack);
  info.virtualBases = inOrderOfConstruction(bases).flatMap((base) => shared.get(base) ?? []);
  if (shared.size > 0) record.fields = [...record.fields, ...info.virtualBases];
  info.bases = bases.flatMap(
    ({ base, virtual }) => (virtual ? shared.get(base) : baseFields.find(({ type }) => type === base.type)) ?? [],
  );
  const isEmptyArray = dataSize === 0 && info.members.some(({ type }) => type.kind === "array");
  record.alignment = end.alignment;
  record.size = alignUp(Math.max(end.size, end.extent, isEmptyArray ? 0 : 1), end.alignment);

  findVirtuals(sema, info);
  noteSubobjects(info);
  noteSpecialMembers(info);
  declareImpliedEquality(sema, info);
  if (dataSize > 0) info.dataSize = info.pod ? record.size : extent;
}
