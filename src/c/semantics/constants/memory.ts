/** Reads and writes the objects of constant evaluation. */
import { wrapInteger } from "../../model/build.ts";
import type { StaticPart } from "../../model/constants.ts";
import { sizeOf } from "../../model/layout.ts";
import { realBits, realFromBits } from "../../model/reals.ts";
import { unsignedCharType, type Field, type Type } from "../../model/types.ts";
import { realPart } from "../expressions/arithmetic.ts";
import { asInteger, asScalar, convertScalar, integer, moved, notConstant, zeroValue } from "./values.ts";
import type { Cell, Place, Scalar, Storage, Value } from "./values.ts";

const LARGEST_SCALAR = 16;

const keyOf = (offset: number, bits: Field["bits"]): number => 8 * offset + (bits?.start ?? 0);
const sizeOfCell = ({ type, bits }: Cell): number => (bits ? Math.ceil((bits.start + bits.width) / 8) : sizeOf(type));

/** Returns a type's size without tail padding. A class may share that padding with the objects next to it. */
export function dataEnd(type: Type): number {
  if (type.kind !== "record") return sizeOf(type);
  const endOf = ({ offset, type: own, bits }: Field): number => {
    const size = bits ? Math.ceil((bits.start + bits.width) / 8) : dataEnd(own);
    return size === 0 ? 0 : offset + size;
  };
  return type.record.fields.reduce((end, field) => Math.max(end, endOf(field)), 0);
}

/** Returns the cells that overlap `size` bytes at a place. */
function cellsAt({ storage, offset }: Place, size: number): Cell[] {
  const cells = storage?.cells ?? notConstant();
  const overlaps = (cell: Cell): boolean => cell.offset < offset + size && cell.offset + sizeOfCell(cell) > offset;
  if (storage?.isIrregular || cells.size < size + LARGEST_SCALAR) return [...cells.values()].filter(overlaps);
  const near = Array.from({ length: size + LARGEST_SCALAR }, (_, at) => cells.get(8 * (offset - LARGEST_SCALAR + at)));
  return near.filter((cell): cell is Cell => cell !== undefined && overlaps(cell));
}

function bytesOfCell({ type, value, bits }: Cell): number[] {
  if (value.kind === "bytes") return Array.from(value.bytes, (byte) => byte.charCodeAt(0));
  const number = value.kind === "float" && type.kind === "float" ? realBits(value.value, type) : asInteger(value);
  const whole = bits ? BigInt.asUintN(bits.width, number) << BigInt(bits.start) : number;
  return Array.from({ length: sizeOf(type) + (bits ? 1 : 0) }, (_, at) =>
    Number(BigInt.asUintN(8, whole >> BigInt(8 * at))),
  );
}

/** Returns the bytes at a place. The bytes of an address are not constant. */
export function bytesAt(place: Place, size: number): number[] {
  const bytes = Array<number>(size).fill(0);
  for (const cell of cellsAt(place, size)) {
    const start = cell.offset - place.offset;
    for (const [at, byte] of bytesOfCell(cell).entries())
      if (start + at >= 0 && start + at < size) bytes[start + at] |= byte;
  }
  return bytes;
}

function writableCells({ storage }: Place): Map<number, Cell> {
  return storage?.writable && storage.cells ? storage.cells : notConstant();
}

/** Sets some bytes to zero. If a cell lies partly outside them, as a string may, its other bytes are kept. */
export function clear(place: Place, size: number, sparesBitFields = false): void {
  const cells = writableCells(place);
  for (const cell of cellsAt(place, size)) {
    if (cell.bits && sparesBitFields) continue;
    cells.delete(keyOf(cell.offset, cell.bits));
    if (cell.value.kind === "place" && cell.value.storage) continue;
    const isWithin = cell.offset >= place.offset && cell.offset + sizeOfCell(cell) <= place.offset + size;
    for (const [at, byte] of isWithin ? [] : bytesOfCell(cell).entries()) {
      const offset = cell.offset + at;
      const isKept = byte !== 0 && (offset < place.offset || offset >= place.offset + size);
      if (isKept) cells.set(8 * offset, { offset, type: unsignedCharType, value: integer(BigInt(byte)) });
    }
  }
}

export function write(place: Place, type: Type, value: Value | Cell["value"], bits?: Field["bits"]): void {
  if (value.kind === "complex") {
    const element = realPart(type);
    write(place, element, value.real);
    return write(moved(place, sizeOf(element)), element, value.imaginary);
  }
  const cells = writableCells(place);
  const cut = bits && type.kind === "integer" && value.kind === "integer";
  const stored = cut ? integer((type.signed ? BigInt.asIntN : BigInt.asUintN)(bits.width, value.value)) : value;
  const cell = { offset: place.offset, type, value: stored, bits };
  const key = keyOf(place.offset, bits);
  if (cells.size > 0 && cells.get(key)?.type !== type) clear(place, sizeOfCell(cell), bits !== undefined);
  if (place.storage && (bits || value.kind === "bytes")) place.storage.isIrregular = true;
  cells.set(key, cell);
}

/** Decodes bytes as a scalar of a type. */
function fromBytes(bytes: readonly number[], type: Type, bits: Field["bits"]): Scalar {
  const whole = bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  if (type.kind === "float") return { kind: "float", value: realFromBits(whole, type) };
  if (type.kind !== "integer") return integer(whole);
  if (!bits) return integer(wrapInteger(whole, type));
  return integer((type.signed ? BigInt.asIntN : BigInt.asUintN)(bits.width, whole >> BigInt(bits.start)));
}

export function read(place: Place, type: Type, bits?: Field["bits"]): Value {
  if (type.kind === "complex") {
    const [real, imaginary] = [0, type.element.size].map((at) => asScalar(read(moved(place, at), type.element)));
    return { kind: "complex", real, imaginary };
  }
  const exact = (place.storage?.cells ?? notConstant()).get(keyOf(place.offset, bits));
  const size = bits ? Math.ceil((bits.start + bits.width) / 8) : sizeOf(type);
  if (exact && exact.value.kind !== "bytes" && exact.bits?.width === bits?.width) {
    const isAlike =
      exact.type.kind === "float"
        ? exact.type.unqualified === type.unqualified
        : type.kind !== "float" && sizeOfCell(exact) === size;
    if (isAlike) return convertScalar(exact.value, type);
  }
  return cellsAt(place, size).length === 0 ? zeroValue(type) : fromBytes(bytesAt(place, size), type, bits);
}

export function copy(from: Place, to: Place, size: number): void {
  if (size === 0) return;
  const copied = cellsAt(from, size);
  const isWhole = (cell: Cell): boolean =>
    cell.offset >= from.offset && cell.offset + sizeOfCell(cell) <= from.offset + size;
  const bytes = copied.every(isWhole) ? undefined : bytesAt(from, size);
  clear(to, size);
  if (bytes) bytes.forEach((byte, at) => write(moved(to, at), unsignedCharType, integer(BigInt(byte))));
  else for (const { offset, type, value, bits } of copied) write(moved(to, offset - from.offset), type, value, bits);
}

/** Converts an object's contents to static data, in which every address is one that the linker can supply. */
export function staticParts({ cells }: Storage): StaticPart[] {
  const parts = [...(cells ?? [])].sort(([a], [b]) => a - b);
  return parts.map(([, cell]) => {
    const { value } = cell;
    if (value.kind !== "place") return { ...cell, value };
    if (!value.storage) return { ...cell, value: { kind: "integer", value: BigInt(value.offset) } };
    const { target = notConstant() } = value.storage;
    if (target.kind === "variable" && target.storage !== "static") notConstant();
    return { ...cell, value: { kind: "address", target, offset: value.offset } };
  });
}
