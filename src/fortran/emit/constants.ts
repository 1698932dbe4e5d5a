/** Literals, and the initial values of globals. */
import { Buffer } from "node:buffer";
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { characterOf, rankedShape } from "../../hosts/fir/types.ts";
import { DenseElementsAttr } from "../../ir/attributes.ts";
import type { Attribute, Type } from "../../ir/entity.ts";
import { floatLiteral } from "../../ir/literals.ts";
import type { Value } from "../../ir/operation.ts";
import { ComplexType, integer, TensorType } from "../../ir/types.ts";
import { hashOf } from "../../source/hash.ts";
import { known } from "../../source/invariant.ts";
import type { Span } from "../../source/text.ts";
import * as model from "../model/index.ts";
import { convert } from "./arithmetic.ts";
import type { Context, GlobalOp, ModuleContext } from "./context.ts";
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

/** Emits a scalar in a register. A string or a structure is useful in that form only in a global's initializer. */
function scalarValue(cx: Context, type: model.Type, value: model.Scalar): Value {
  const element = cx.types.element(type);
  if (typeof value === "bigint") return cx.integer(value, element);
  if (typeof value === "number") return cx.real(value, element);
  if (typeof value === "boolean") return convert(cx, cx.bool(value), element);
  if (typeof value === "string") return stringValue(cx, value, characterOf(element).kind);
  if (type.category === "derived") return structureValue(cx, type.derived, model.asStructure(value));
  const { re, im } = model.asComplex(value);
  const part = known(element.as(ComplexType), "a complex type");
  return cx.math.complex(cx.real(re, part), cx.real(im, part));
}

/** Whether a variable of the type is initialized when it is created, with a default value or a null descriptor. */
export function needsInitialization(type: model.Type): boolean {
  return (
    type.category === "derived" &&
    model.hasComponent(type.derived, ({ initial, allocatable, pointer }) => !!initial || allocatable || pointer)
  );
}

/** Emits a structure in an initializer. Components without a value get their defaults. */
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

/** Stores one value in the elements from `first` to `last`, in array element order. */
function fillRange(cx: Context, seq: Value, val: Value, first: number, last: number): Value {
  const shape = rankedShape(seq.type);
  // Strings are inserted one by one, since for a range Flang 22 takes the length for another dimension and reads past
  // its own arrays.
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

/** Emits the initial contents of a variable or a component, in an initializer. */
function initialValue(cx: Context, entity: model.DataEntity, initial = entity.initial): Value {
  const stored = cx.types.stored(entity);
  if (entity.pointer) return pointerValue(cx, stored, initial);
  if (entity.allocatable) return nullBox(cx, stored);
  return dataValue(cx, stored, entity.type, initial);
}

function dataValue(cx: Context, data: Type, type: model.Type, initial: model.Expr | undefined): Value {
  const count = model.constantCount(rankedShape(data));
  if (count === 0) return cx.builder.value(fir.ZeroOp, {}, data);
  if (initial?.kind === "array-constant") {
    const { values } = initial;
    let array = cx.builder.value(fir.UndefOp, {}, data);
    for (let first = 0; first < count;) {
      let last = first;
      while (last + 1 < count && Object.is(values[last + 1], values[first])) last++;
      array = fillRange(cx, array, scalarValue(cx, type, values[first]), first, last);
      first = last + 1;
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
  const count = model.constantCount(shape);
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
    else if (type.kind === 8) bytes.writeBigInt64LE(typeof value === "bigint" ? value : BigInt(Number(value)), at);
    else bytes.writeIntLE(Number(value), at, type.kind);
  });
  return bytes;
}

/** Returns the compact attribute for an array of numbers, logicals or strings of bytes, if the array has one. */
function denseValue(unit: ModuleContext, data: Type, initial: model.Expr | undefined): Attribute | undefined {
  if (initial?.kind !== "array-constant" && initial?.kind !== "constant") return undefined;
  const { shape, element } = data.as(fir.SequenceType) ?? {};
  const values = initial.kind === "constant" ? [initial.value] : initial.values;
  const first = values[0];
  if (!shape || !element || shape.includes(0) || typeof first === "object" || values.every(isZero)) return undefined;
  if (typeof first === "string") {
    if (!first || characterOf(element).kind !== 1) return undefined;
    return denseStrings(unit, shape, values.map(model.asText), initial.span);
  }
  const spell = (value: model.Scalar): string => {
    if (typeof value === "number") return floatLiteral(value, element);
    return String(typeof value === "bigint" ? value : +value);
  };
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
): GlobalOp {
  const type = unit.types.stored(entity);
  const initVal = denseValue(unit, type, entity.initial);
  return unit.global(name, { ...fields, type, initVal }, initVal ? undefined : (cx) => initialValue(cx, entity));
}

/** Emits the address of a read-only string. Equal strings share their memory, even between files. */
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
  const contents = initVal ?? (expr.kind === "constant" ? model.asStructure(expr.value) : expr.values);
  if (!literalNumbers.has(contents)) literalNumbers.set(contents, nextLiteralNumber++);
  const key = `${type.id}#${literalNumbers.get(contents)}`;
  let name = unit.literals.get(key);
  if (name === undefined) {
    name = `_QQro.${unit.literals.size}`;
    unit.literals.set(key, name);
    const fields = { type, initVal, constant: true, linkName: "internal" };
    unit.global(name, fields, initVal ? undefined : (inner) => dataValue(inner, type, expr.type, expr));
  }
  return name;
}

/** Emits a number or a logical in a register, and any other constant as a read-only variable. */
export function emitConstant(cx: Context, expr: Initial): Value {
  const { type } = expr;
  if (expr.kind === "constant" && type.category !== "derived") {
    if (type.category !== "character") return scalarValue(cx, type, expr.value);
    return stringLiteral(cx, model.asText(expr.value), type.kind);
  }
  const named = expr.kind === "array-constant" ? expr.symbol : undefined;
  const data = cx.types.data(expr);
  // A named constant is looked up by name, since its values may be many and its uses too.
  const key = named && `${variableName(named)}@${named.span.start}`;
  const symbol = (key && cx.unit.literals.get(key)) || literalGlobal(cx, expr, data);
  if (key) cx.unit.literals.set(key, symbol);
  const memref = cx.builder.value(fir.AddrOfOp, { symbol }, fir.ref(data));
  const extents = model.constantExtents(expr.shape).map((extent) => cx.index(extent));
  const length = model.constantLength(type);
  const lowers = named?.bounds.map(({ lower }) => cx.index(model.integerValue(lower) ?? 1));
  return cx.builder.value(hlfir.DeclareOp, {
    memref,
    shape: makeShape(cx, extents, lowers),
    typeparams: length === undefined ? [] : [cx.index(length)],
    uniq_name: symbol,
    fortran_attrs: ["parameter"],
  });
}
