/** Builds the constant that is the initial value of a static object. */
import * as cir from "../../dialects/cir/index.ts";
import type { Attribute, Type as IrType } from "../../ir/entity.ts";
import { definedName } from "../../ir/module.ts";
import { known } from "../../source/invariant.ts";
import type { StaticPart } from "../model/constants.ts";
import { sizeOf } from "../model/layout.ts";
import { realBits, type Real } from "../model/reals.ts";
import type { Variable } from "../model/symbols.ts";
import type { Type } from "../model/types.ts";
import { bytesSpanned } from "./types.ts";
import type { UnitEmitter } from "./unit.ts";

/** A scalar or string that is not zero. */
interface Piece {
  readonly offset: number;
  readonly size: number;
  readonly constant: Attribute;
}

export function floatValue(real: Real, type: Type, lowered: IrType): Attribute {
  if (typeof real === "number") return cir.FloatAttr.get({ value: real, type: lowered });
  if (type.kind !== "float") throw new Error(`a floating constant has a type of the kind '${type.kind}'`);
  return cir.FloatAttr.get({ value: `0x${realBits(real, type).toString(16).toUpperCase()}`, type: lowered });
}

/** Makes an array of characters of any width from its little-endian bytes. */
export function stringValue(bytes: string, type: IrType): Attribute {
  const { element } = type.cast(cir.ArrayType);
  const size = cir.sizeOf(element);
  if (size === 1) {
    let end = bytes.length;
    while (end > 0 && bytes[end - 1] === "\0") end--;
    return end === 0 ? cir.zero(type) : cir.ConstArrayAttr.get({ value: bytes.slice(0, end), type });
  }
  const value = Array.from({ length: bytes.length / size }, (_, index) => {
    let code = 0;
    for (let at = size - 1; at >= 0; at--) code = code * 256 + bytes.charCodeAt(index * size + at);
    return cir.intAttribute(BigInt(code), element);
  });
  return cir.ConstArrayAttr.get({ value, type });
}

function partValue(unit: UnitEmitter, { type, value }: StaticPart, owner: string): Attribute | undefined {
  const lowered = unit.types.of(type);
  switch (value.kind) {
    case "integer":
      if (value.value === 0n) return undefined;
      if (type.kind !== "pointer") return cir.intAttribute(value.value, lowered);
      return cir.PointerAttr.get({ value: value.value, type: lowered });
    case "float":
      return Object.is(value.value, 0) ? undefined : floatValue(value.value, type, lowered);
    case "bytes":
      return stringValue(value.bytes, lowered);
    case "address": {
      const { target, offset } = value;
      if (target.kind === "label") {
        return cir.BlockAddressAttr.get({
          value: { symbol: owner, label: unit.labelName(target.label) },
          type: lowered,
        });
      }
      const symbol = target.kind === "string" ? definedName(unit.stringOp(target)) : target.linkName;
      return cir.GlobalViewAttr.get({ value: { symbol, offset }, type: lowered });
    }
  }
}

function piecesOf(unit: UnitEmitter, parts: readonly StaticPart[], owner: string): Piece[] {
  const pieces: Piece[] = [];
  const bitBytes = new Map<number, bigint>();
  for (const part of parts) {
    const { offset, bits, value } = part;
    if (bits && value.kind === "integer") {
      const shifted = BigInt.asUintN(bits.width, value.value) << BigInt(bits.start);
      for (let at = 0; at < bytesSpanned(bits); at++) {
        bitBytes.set(offset + at, (bitBytes.get(offset + at) ?? 0n) | ((shifted >> BigInt(8 * at)) & 255n));
      }
      continue;
    }
    const constant = partValue(unit, part, owner);
    if (constant) pieces.push({ offset, size: sizeOf(part.type), constant });
  }
  for (const [offset, byte] of bitBytes) pieces.push({ offset, size: 1, constant: cir.intAttribute(byte, cir.u8i) });
  return bitBytes.size > 0 ? pieces.sort((a, b) => a.offset - b.offset) : pieces;
}

/** A constant of an array's own type spells out each zero before its last piece. It may have this many beyond its pieces. */
const MOST_ZEROS = 2 ** 16;

/**
 * Arranges pieces as a constant of a type. Returns undefined if they do not fit it, as when they are sparse or belong
 * to another member of a union than its first.
 */
function fitted(pieces: readonly Piece[], whole: IrType): Attribute | undefined {
  let next = 0;
  let zerosLeft = MOST_ZEROS + pieces.length;
  const fit = (type: IrType, offset: number): Attribute | undefined => {
    const end = offset + cir.sizeOf(type);
    const hasMore = (): boolean => next < pieces.length && pieces[next].offset < end;
    if (!hasMore() || end === offset) return cir.zero(type);
    const piece = pieces[next];
    if (piece.offset === offset && cir.constantType(piece.constant) === type) return pieces[next++].constant;
    const array = type.as(cir.ArrayType) ?? (type.is(cir.ComplexType) ? { element: type.params, count: 2 } : undefined);
    const record = type.as(cir.RecordType);
    if (!array && (!record || record.tag === "union")) return undefined;
    const value: Attribute[] = [];
    const members = array ? [] : known(record?.members, "the body of an initialized record");
    const count = array?.count ?? members.length;
    for (let at = 0; at < count && (type.kind !== cir.ArrayType || hasMore()); at++) {
      const item = array
        ? fit(array.element, offset + at * cir.sizeOf(array.element))
        : fit(members[at], offset + cir.memberOffset(type, at));
      if (array && item?.is(cir.ZeroAttr)) zerosLeft--;
      if (!item || zerosLeft < 0) return undefined;
      value.push(item);
    }
    if (record) return cir.ConstRecordAttr.get({ value, type });
    return (type.kind === cir.ArrayType ? cir.ConstArrayAttr : cir.ComplexAttr).get({ value, type });
  };
  const result = fit(whole, 0);
  return next === pieces.length ? result : undefined;
}

/** Makes a constant of a new packed record type that has just these pieces. */
function improvised(unit: UnitEmitter, pieces: readonly Piece[], size: number): Attribute {
  const value: Attribute[] = [];
  let end = 0;
  for (const piece of pieces) {
    if (piece.offset > end) value.push(cir.zero(cir.padding(piece.offset - end)));
    value.push(piece.constant);
    end = piece.offset + piece.size;
  }
  if (size > end) value.push(cir.zero(cir.padding(size - end)));
  const type = unit.types.newRecord("struct", "anon_struct");
  Object.assign(type.params, { packed: true, members: value.map((member) => cir.constantType(member)) });
  return cir.ConstRecordAttr.get({ value, type });
}

/**
 * Makes a constant of `size` bytes, with the given type if possible. `owner` is the function whose labels it may name.
 */
export function constantOf(
  unit: UnitEmitter,
  parts: readonly StaticPart[],
  type: IrType,
  size: number,
  owner = "",
): Attribute {
  const pieces = piecesOf(unit, parts, owner);
  return (size === cir.sizeOf(type) ? fitted(pieces, type) : undefined) ?? improvised(unit, pieces, size);
}

/**
 * Makes a variable's initial value. The symbols that the value names are not declared here, since one may be the
 * variable itself.
 */
export function staticValue(unit: UnitEmitter, { data, type, extraSize = 0, owner }: Variable): Attribute {
  return constantOf(
    unit,
    known(data, "a variable's data"),
    unit.types.of(type),
    sizeOf(type) + extraSize,
    owner?.linkName,
  );
}
