/** Constants as the bytes that hold them: for `transfer`, Hollerith data, and the images of common blocks. */
import { known } from "../../../source/invariant.ts";
import {
  asComplex,
  asInteger,
  asStructure,
  asText,
  constantCount,
  constantLength,
  elementCount,
  entityLayout,
  recordLayout,
  SCALAR,
  typeLayout,
} from "../../model/index.ts";
import type { DataEntity, Expr, Scalar, Type } from "../../model/index.ts";

function quietNaN(kind: number): bigint {
  return kind === 4 ? 0x7fc00000n : 0x7ff8000000000000n;
}

/** Writes an integer in little-endian order, into bytes that are still zero. */
function writeInteger(view: DataView, at: number, size: number, value: bigint): void {
  if (value === 0n) return;
  for (let index = 0; index < size; index++) view.setUint8(at + index, Number((value >> BigInt(8 * index)) & 255n));
}

function readInteger(view: DataView, at: number, size: number): bigint {
  let value = 0n;
  for (let index = size - 1; index >= 0; index--) value = (value << 8n) | BigInt(view.getUint8(at + index));
  return value;
}

/** Writes a value, and returns false if it cannot be written as bytes, as an address cannot. */
function writeValue(view: DataView, at: number, value: Scalar, type: Type): boolean {
  switch (type.category) {
    case "integer":
    case "logical":
      writeInteger(view, at, type.kind, typeof value === "boolean" ? BigInt(value) : asInteger(value));
      return true;
    case "real":
      if (Number.isNaN(value)) writeInteger(view, at, type.kind, quietNaN(type.kind));
      else if (type.kind === 4) view.setFloat32(at, Number(value), true);
      else view.setFloat64(at, Number(value), true);
      return true;
    case "complex": {
      const part: Type = { category: "real", kind: type.kind };
      const { re, im } = asComplex(value);
      return writeValue(view, at, re, part) && writeValue(view, at + type.kind, im, part);
    }
    case "character":
      [...asText(value)].forEach((each, index) =>
        writeInteger(view, at + index * type.kind, type.kind, BigInt(each.charCodeAt(0))),
      );
      return true;
    case "derived": {
      const offsets = recordLayout(type.derived)?.offsets;
      const values = asStructure(value);
      return (
        !!offsets &&
        type.derived.components.every((each, index) => writeInitial(view, at + offsets[index], values[index], each))
      );
    }
    default:
      return false;
  }
}

/** Writes the initial value, if there is one, of a whole variable or component. */
export function writeInitial(view: DataView, at: number, initial: Expr | undefined, entity: DataEntity): boolean {
  if (!initial) return true;
  if (initial.kind !== "constant" && initial.kind !== "array-constant") return false;
  const { size } = known(typeLayout(entity.type), "the size of an initialized element");
  if (initial.kind === "array-constant")
    return initial.values.every((value, index) => writeValue(view, at + index * size, value, entity.type));
  const total = (elementCount(entity.shape) ?? 0) * size;
  if (total === 0) return true;
  if (!writeValue(view, at, initial.value, entity.type)) return false;
  const bytes = new Uint8Array(view.buffer, at, total);
  for (let done = size; done < total; done *= 2) bytes.copyWithin(done, 0, done);
  return true;
}

export function toBytes(values: readonly Scalar[], type: Type): Uint8Array | undefined {
  const size = typeLayout(type)?.size;
  if (size === undefined) return undefined;
  const view = new DataView(new ArrayBuffer(size * values.length));
  return values.every((value, index) => writeValue(view, index * size, value, type))
    ? new Uint8Array(view.buffer)
    : undefined;
}

/** A constant can hold only the usual quiet NaN, so bytes that make any other are not folded. */
function readReal(view: DataView, at: number, kind: number): number | undefined {
  const value = kind === 4 ? view.getFloat32(at, true) : view.getFloat64(at, true);
  return Number.isNaN(value) && readInteger(view, at, kind) !== quietNaN(kind) ? undefined : value;
}

function readValue(view: DataView, at: number, type: Type): Scalar | undefined {
  switch (type.category) {
    case "integer":
      return BigInt.asIntN(8 * type.kind, readInteger(view, at, type.kind));
    case "logical": {
      const bits = readInteger(view, at, type.kind);
      return bits > 1n ? undefined : bits === 1n;
    }
    case "real":
      return readReal(view, at, type.kind);
    case "complex": {
      const [re, im] = [at, at + type.kind].map((part) => readReal(view, part, type.kind));
      return re === undefined || im === undefined ? undefined : { re, im };
    }
    case "character": {
      const codes = Array.from({ length: constantLength(type) ?? 0 }, (_, index) =>
        Number(readInteger(view, at + index * type.kind, type.kind)),
      );
      return codes.some((code) => code > 0xffff) ? undefined : codes.map((code) => String.fromCharCode(code)).join("");
    }
    case "derived": {
      const offsets = recordLayout(type.derived)?.offsets;
      if (!offsets) return undefined;
      const values = type.derived.components.map((each, index) => readEntity(view, at + offsets[index], each));
      return values.includes(undefined) ? undefined : values;
    }
    default:
      return undefined;
  }
}

function readEntity(view: DataView, at: number, entity: DataEntity): Expr | undefined {
  const { type, shape, span } = entity;
  if (entity.pointer || entity.allocatable || !entityLayout(entity)) return undefined;
  const values = readValues(view, at, type, constantCount(shape));
  if (!values) return undefined;
  return shape.length > 0
    ? { kind: "array-constant", type, shape, span, values }
    : { kind: "constant", type, shape: SCALAR, span, value: values[0] };
}

function readValues(view: DataView, at: number, type: Type, count: number): Scalar[] | undefined {
  const size = typeLayout(type)?.size;
  if (size === undefined) return undefined;
  const values = Array.from({ length: count }, (_, index) => readValue(view, at + index * size, type));
  return values.every((value) => value !== undefined) ? values : undefined;
}

/** Reads `count` values. Bytes beyond those given are `padding`. */
export function fromBytes(bytes: Uint8Array, type: Type, count: number, padding = 0): Scalar[] | undefined {
  const size = typeLayout(type)?.size;
  if (size === undefined) return undefined;
  const all = new Uint8Array(Math.max(bytes.length, size * count)).fill(padding);
  all.set(bytes);
  return readValues(new DataView(all.buffer), 0, type, count);
}

/** Reads the bytes of a scalar as one of another type. Bytes beyond the scalar's own are `padding`. */
export function reinterpret(value: Scalar, from: Type, to: Type, padding = 0): Scalar | undefined {
  const bytes = toBytes([value], from);
  return bytes && fromBytes(bytes, to, 1, padding)?.[0];
}
