/** Completes a class: its layout by the Itanium ABI, and which of its special members are trivial. */
import { alignUp } from "../../../../ir/alignment.ts";
import { layOut, type LayoutOptions, type MemberDeclaration } from "../../../model/layout.ts";
import { innermostElement, isReference, voidPointerType, type Field, type Type } from "../../../model/types.ts";
import { checkMembers } from "../../declarations/records.ts";
import type { Sema } from "../../sema.ts";
import { VIRTUAL } from "../../declarations/specifiers.ts";
import { about, classOf, type ClassInfo, type Special } from "../entities.ts";
import { declaredSpecial, isUserProvided } from "./special-members.ts";
import { buildVirtualTables } from "./virtuals.ts";

export const VIRTUAL_POINTER = ".vptr";
const COPYING: readonly Special[] = ["copy", "move", "copy-assign", "move-assign"];

/** The empty classes within an object at an offset, each with its own. No two of one type may share an address. */
function emptyParts(type: Type, offset: number): string[] {
  const info = classOf(innermostElement(type));
  if (!info) return [];
  const inner = info.type.record.fields.flatMap((field) => emptyParts(field.type, offset + field.offset));
  return info.dataSize === 0 ? [`${info.type.id}@${offset}`, ...inner] : inner;
}

export interface Base {
  readonly base: ClassInfo;
  readonly virtual: boolean;
}

type Claim = NonNullable<LayoutOptions["claim"]>;

/** Keeps the empty parts of one class apart. Only an empty base or member can come to share an address. */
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

/** Those that are not virtual. */
function placeBases(
  info: ClassInfo,
  bases: readonly ClassInfo[],
  claim: Claim,
  pack = Infinity,
): { prefix: NonNullable<LayoutOptions["prefix"]>; extent: number } {
  const primary = bases.find((base) => base.tables.length > 0);
  const needsPointer =
    !primary && (info.scope.sharesBases || info.methods.some((symbol) => about(symbol).flags & VIRTUAL));
  const fields: Field[] = needsPointer
    ? [{ name: VIRTUAL_POINTER, type: voidPointerType, span: undefined, offset: 0, alignment: Math.min(8, pack) }]
    : [];
  let [size, extent, alignment] = needsPointer ? [8, 8, Math.min(8, pack)] : [0, 0, 1];
  for (const base of primary ? [primary, ...bases.filter((one) => one !== primary)] : bases) {
    const { type, dataSize } = base;
    const own = Math.min(type.record.alignment, pack);
    const isFirst = dataSize === 0 && claim(type, 0);
    let offset = isFirst ? 0 : alignUp(size, own);
    while (!isFirst && !claim(type, offset)) offset += own;
    fields.push({ name: undefined, type, span: type.record.span, offset, alignment: own, base: true });
    if (dataSize > 0) size = offset + dataSize;
    [extent, alignment] = [Math.max(extent, offset + (dataSize || type.record.size)), Math.max(alignment, own)];
  }
  return { prefix: { fields: fields.sort((a, b) => a.offset - b.offset), size, alignment }, extent };
}

/** They follow all else. Unlike in the ABI, none shares its address with another part. */
function placeVirtualBases(info: ClassInfo, bases: readonly Base[], end: number): void {
  const { record } = info.type;
  const order = bases.flatMap(({ base, virtual }) => [
    ...base.virtualBases.map(({ type }) => classOf(type)!),
    ...(virtual ? [base] : []),
  ]);
  for (const { type, dataSize } of new Set(order)) {
    const { alignment, span } = type.record;
    const offset = alignUp(end, alignment);
    info.virtualBases.push({ name: undefined, type, span, offset, alignment, base: true, virtual: true });
    end = offset + Math.max(dataSize, 1);
    record.alignment = Math.max(record.alignment, alignment);
    record.size = alignUp(end, record.alignment);
  }
  if (order.length > 0) record.fields = [...record.fields, ...info.virtualBases];
}

/** Takes over what the bases and members make non-trivial. */
export function noteSubobjects(info: ClassInfo): void {
  const { record } = info.type;
  for (const { type } of record.fields) {
    if (isReference(type))
      for (const special of ["default", "copy-assign", "move-assign"] as const) info.nontrivial.add(special);
    const part = classOf(innermostElement(type));
    for (const special of part?.nontrivial ?? []) info.nontrivial.add(special);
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
    const { special, defaulted } = about(symbol);
    if (special && !defaulted) nontrivial.add(special);
  }
  const polymorphic = info.tables.length > 0;
  const moves = declared("move") || declared("move-assign");
  if (
    polymorphic ||
    info.memberInitializers.size > 0 ||
    (constructors.length > 0 && !declared("default") && !info.inheritsConstructors)
  )
    nontrivial.add("default");
  if (polymorphic) for (const special of COPYING) nontrivial.add(special);
  if (info.destructor && about(info.destructor).flags & VIRTUAL) nontrivial.add("destructor");
  for (const [copy, move] of [
    ["copy", "move"],
    ["copy-assign", "move-assign"],
  ] as const) {
    if (moves && !declared(copy)) nontrivial.add(copy);
    if (!declared(move) && nontrivial.has(copy)) nontrivial.add(move);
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

/** A class's `packed` does not reach a member that is no POD. */
function sparingClasses(member: MemberDeclaration): MemberDeclaration {
  const isPod = classOf(innermostElement(member.type))?.pod ?? true;
  return isPod ? member : { ...member, packed: member.packed ?? false };
}

export function completeClass(sema: Sema, info: ClassInfo, bases: readonly Base[], options: LayoutOptions): void {
  const { record } = info.type;
  checkMembers(sema, record, info.members);
  const claim = emptyPartsApart(info, bases);
  const { prefix, extent } = placeBases(
    info,
    bases.flatMap(({ base, virtual }) => (virtual ? [] : base)),
    claim,
    options.pack,
  );
  const dataSize = layOut(record, options.packed ? info.members.map(sparingClasses) : info.members, {
    ...options,
    prefix,
    claim,
  });
  record.size = alignUp(
    Math.max(
      record.size,
      extent,
      info.members.length > 0 && dataSize === 0 && info.members.some((one) => one.type.kind === "array") ? 0 : 1,
    ),
    record.alignment,
  );
  placeVirtualBases(info, bases, Math.max(dataSize, extent));
  info.bases = bases.map(({ base, virtual }) =>
    record.fields.find((field) => field.base && field.type === base.type && !field.virtual !== virtual)!,
  );
  buildVirtualTables(sema, info);
  noteSubobjects(info);
  noteSpecialMembers(info);
  info.dataSize = dataSize === 0 ? 0 : info.pod ? record.size : Math.max(dataSize, extent);
}
