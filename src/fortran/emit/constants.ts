/** Literals, and the initial values of globals. */
import { Buffer } from "node:buffer";
import { hashOf } from "../../source/hash.ts";
import type { Span } from "../../source/text.ts";
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { DenseElementsAttr } from "../../ir/attributes.ts";
import type { Attribute, Type } from "../../ir/entity.ts";
import { floatLiteral } from "../../ir/literals.ts";
import type { Value } from "../../ir/operation.ts";
import { ComplexType, integer, TensorType } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { convert } from "./arithmetic.ts";
import type { Context, ModuleContext } from "./context.ts";
import { makeShape, nullBox } from "./entity.ts";
import { variableName } from "./names.ts";
import { pointerValue } from "./pointers.ts";

type GlobalFields = Parameters<ModuleContext["global"]>[1];
type Initial = model.Constant | model.ArrayConstant;

/** Longer strings are named by a hash. */
const LONGEST_SPELLED_OUT = 32;
/** A longer array is written as its bytes, which is far quicker to print and to read. */
const LONGEST_LIST = 2 ** 20;

function stringValue(cx: Context, text: string, kind: number): Value {
  const size = text.length;
  const type = fir.character(kind, size);
  if (kind === 1 || size === 0) return cx.builder.value(fir.StringLitOp, { value: text, size }, type);
  const codes = Array.from({ length: size }, (_, at) => text.charCodeAt(at));
  const vector = TensorType.get({ shape: [size], element: integer(8 * kind) });
  const xlist = DenseElementsAttr.get({ literal: `[${codes.join(", ")}]`, type: vector });
  return cx.builder.value(fir.StringLitOp, { xlist, size }, type);
}

/** A scalar in a register. That of a string or a structure is of use only in a global's initializer. */
function scalarValue(cx: Context, type: model.Type, value: model.Scalar): Value {
  const element = cx.types.element(type);
  if (typeof value === "bigint") return cx.integer(value, element);
  if (typeof value === "number") return cx.real(value, element);
  if (typeof value === "boolean") return convert(cx, cx.bool(value), element);
  if (typeof value === "string") return stringValue(cx, value, element.as(fir.CharacterType)!.kind);
  if (!("re" in value)) return structureValue(cx, (type as model.RecordType).derived, value);
  const part = element.as(ComplexType)!;
  return cx.math.complex(cx.real(value.re, part), cx.real(value.im, part));
}

/** Whether a variable of the type is given a value when it comes to exist: a default, or a null descriptor. */
export function needsInitialization(type: model.Type): boolean {
  return (
    type.category === "derived" &&
    model.hasComponent(type.derived, ({ initial, allocatable, pointer }) => !!initial || allocatable || pointer)
  );
}

/** For an initializer. Components without a value get their defaults. */
export function structureValue(cx: Context, derived: model.DerivedType, values: model.StructureValue = []): Value {
  const members = derived.components.map((each, at) => initialValue(cx, each, values[at] ?? each.initial));
  return fir.aggregate(cx.builder, cx.types.record(derived), members);
}

function subscriptsAt(position: number, shape: readonly number[]): number[] {
  return shape.map((extent) => {
    const subscript = position % extent;
    position = (position - subscript) / extent;
    return subscript;
  });
}

/** Gives one value to the elements from `first` to `last`, in array element order. */
function fillRange(cx: Context, seq: Value, val: Value, first: number, last: number): Value {
  const shape = fir.shapeOf(seq.type)!;
  // In a range of strings, Flang 22 takes the length for one more dimension, and counts in memory that is not its own.
  if (first === last || val.type.is(fir.CharacterType)) {
    if (last > first) cx.unit.budget.spend("repeated", last - first, cx.span);
    for (let at = first; at <= last; at++) {
      seq = cx.builder.value(fir.InsertValueOp, { adt: seq, val, coor: subscriptsAt(at, shape).flatMap(fir.partPath) });
    }
    return seq;
  }
  const from = subscriptsAt(first, shape);
  const coor = subscriptsAt(last, shape).flatMap((to, dim) => [from[dim], to]);
  return cx.builder.value(fir.InsertOnRangeOp, { seq, val, coor });
}

function isZero(value: model.Scalar): boolean {
  return value === 0n || Object.is(value, 0) || value === false;
}

/** For an initializer: what a variable or a component holds at first. */
function initialValue(cx: Context, entity: model.DataEntity, initial = entity.initial): Value {
  const stored = cx.types.stored(entity);
  if (entity.pointer) return pointerValue(cx, stored, initial);
  if (entity.allocatable) return nullBox(cx, stored);
  return dataValue(cx, stored, entity.type, initial);
}

function dataValue(cx: Context, data: Type, type: model.Type, initial: model.Expr | undefined): Value {
  const count = model.elementCount(fir.shapeOf(data)!)!;
  if (count === 0) return cx.builder.value(fir.ZeroOp, {}, data);
  if (initial?.kind === "array-constant") {
    const { values } = initial;
    let array = cx.builder.value(fir.UndefOp, {}, data);
    for (let first = 0, last = 0; first < count; first = ++last) {
      while (last + 1 < count && Object.is(values[last + 1], values[first])) last++;
      array = fillRange(cx, array, scalarValue(cx, type, values[first]), first, last);
    }
    return array;
  }
  let element: Value;
  if (initial?.kind === "constant" && !isZero(initial.value)) element = scalarValue(cx, type, initial.value);
  else if (type.category === "derived" && (initial || needsInitialization(type))) {
    element = structureValue(cx, type.derived, initial?.kind === "structure" ? initial.values : []);
  } else return cx.builder.value(fir.ZeroOp, {}, data);
  if (!data.is(fir.SequenceType)) return element;
  return fillRange(cx, cx.builder.value(fir.UndefOp, {}, data), element, 0, count - 1);
}

function denseStrings(unit: ModuleContext, shape: readonly number[], values: readonly string[], span: Span): Attribute {
  const bytes = Buffer.from(values.join(""), "latin1");
  const count = model.elementCount(shape)!;
  const uniform = bytes.every((byte) => byte === bytes[0]);
  if (!uniform && count > values.length) unit.budget.spend("bytes", count * bytes.length, span);
  return DenseElementsAttr.get({
    literal: uniform ? String(bytes.readInt8(0)) : `"0x${bytes.toString("hex").repeat(count / values.length)}"`,
    type: TensorType.get({ shape: [...shape.toReversed(), values[0].length], element: integer(8) }),
  });
}

/** The bytes of an array of numbers or logicals, if a typed array can hold them. */
function packedNumbers(values: readonly model.Scalar[], type: model.Type): Buffer | undefined {
  if (!("kind" in type) || type.kind > 8) return undefined;
  const bytes = Buffer.alloc(values.length * type.kind);
  values.forEach((value, index) => {
    const at = index * type.kind;
    if (isZero(value)) return;
    if (typeof value === "number" && type.kind === 4) bytes.writeFloatLE(value, at);
    else if (typeof value === "number") bytes.writeDoubleLE(value, at);
    else if (type.kind === 8) bytes.writeBigInt64LE(BigInt(value as bigint | boolean), at);
    else bytes.writeIntLE(Number(value), at, type.kind);
  });
  return bytes;
}

/** The short form of an array of numbers, logicals or strings of bytes. */
function denseValue(unit: ModuleContext, data: Type, initial: model.Expr | undefined): Attribute | undefined {
  if (initial?.kind !== "array-constant" && initial?.kind !== "constant") return undefined;
  const { shape, element } = data.as(fir.SequenceType) ?? {};
  const values = initial.kind === "constant" ? [initial.value] : initial.values;
  const first = values[0];
  if (!shape || !element || shape.includes(0) || typeof first === "object" || values.every(isZero)) return undefined;
  if (typeof first === "string") {
    if (!first || element.as(fir.CharacterType)!.kind !== 1) return undefined;
    return denseStrings(unit, shape, values as string[], initial.span);
  }
  const spell = (value: model.Scalar): string =>
    typeof value === "number" ? floatLiteral(value, element) : String(typeof value === "bigint" ? value : +value);
  const logical = element.as(fir.LogicalType);
  const type = TensorType.get({ shape: shape.toReversed(), element: logical ? integer(8 * logical) : element });
  if (values.every((value) => Object.is(value, first))) return DenseElementsAttr.get({ literal: spell(first), type });
  const packed = values.length > LONGEST_LIST ? packedNumbers(values, initial.type) : undefined;
  if (packed) return DenseElementsAttr.get({ literal: `"0x${packed.toString("hex")}"`, type });
  let rows = values.map(spell);
  for (const extent of shape) {
    const inner = rows;
    rows = Array.from({ length: inner.length / extent }, (_, at) => {
      return `[${inner.slice(at * extent, (at + 1) * extent).join(", ")}]`;
    });
  }
  return DenseElementsAttr.get({ literal: rows[0], type });
}

/** Defines a global that holds a variable's initial value, or its type's default. */
export function defineGlobal(
  unit: ModuleContext,
  name: string,
  entity: model.DataEntity,
  fields: Omit<GlobalFields, "type">,
): void {
  const type = unit.types.stored(entity);
  const initVal = denseValue(unit, type, entity.initial);
  unit.global(name, { ...fields, type, initVal }, initVal ? undefined : (cx) => initialValue(cx, entity));
}

/** A string that must not be changed. Equal ones share their memory, even between files. */
export function stringLiteral(cx: Context, text: string, kind = 1): Value {
  const { unit } = cx;
  const key = `${kind}"${text}`;
  const type = fir.character(kind, text.length);
  let symbol = unit.literals.get(key);
  if (symbol === undefined) {
    const bytes = Buffer.from(text, kind === 1 ? "latin1" : "utf16le");
    const digits = bytes.length > LONGEST_SPELLED_OUT ? hashOf(text) : undefined;
    symbol = `_QQcl${kind === 1 ? "" : kind}X${digits ?? bytes.toString("hex").toUpperCase()}`;
    unit.literals.set(key, symbol);
    unit.global(symbol, { type, constant: true, linkName: "linkonce" }, (inner) => stringValue(inner, text, kind));
  }
  return cx.builder.value(fir.AddrOfOp, { symbol }, fir.ref(type));
}

const literalNumbers = new WeakMap<object, number>();
let nextLiteralNumber = 0;

/** The read-only global that holds an array or a structure. */
function literalGlobal(cx: Context, expr: Initial, type: Type): string {
  const { unit } = cx;
  const initVal = denseValue(unit, type, expr);
  const contents = initVal ?? (expr.kind === "constant" ? (expr.value as object) : expr.values);
  if (!literalNumbers.has(contents)) literalNumbers.set(contents, nextLiteralNumber++);
  const key = `${type.id}#${literalNumbers.get(contents)}`;
  let name = unit.literals.get(key);
  if (name === undefined) {
    unit.literals.set(key, (name = `_QQro.${unit.literals.size}`));
    const fields = { type, initVal, constant: true, linkName: "internal" };
    unit.global(name, fields, initVal ? undefined : (inner) => dataValue(inner, type, expr.type, expr));
  }
  return name;
}

/** A number or a logical in a register, or else a variable that must not be changed. */
export function emitConstant(cx: Context, expr: Initial): Value {
  const { type } = expr;
  if (expr.kind === "constant" && type.category !== "derived") {
    if (type.category !== "character") return scalarValue(cx, type, expr.value);
    return stringLiteral(cx, expr.value as string, type.kind);
  }
  const named = expr.kind === "array-constant" ? expr.symbol : undefined;
  const data = cx.types.data(expr);
  // A named constant is looked up by name, since its values may be many and its uses too.
  const key = named && `${variableName(named)}@${named.span.start}`;
  const symbol = (key && cx.unit.literals.get(key)) || literalGlobal(cx, expr, data);
  if (key) cx.unit.literals.set(key, symbol);
  const memref = cx.builder.value(fir.AddrOfOp, { symbol }, fir.ref(data));
  const extents = expr.shape.map((extent) => cx.index(extent!));
  const lowers = named?.bounds.map(({ lower }) => cx.index(model.integerValue(lower) ?? 1));
  return cx.builder.value(hlfir.DeclareOp, {
    memref,
    shape: makeShape(cx, extents, lowers),
    typeparams: type.category === "character" ? [cx.index(type.length as number)] : [],
    uniq_name: symbol,
    fortran_attrs: ["parameter"],
  });
}
