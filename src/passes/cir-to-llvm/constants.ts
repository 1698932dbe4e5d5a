/** Turns CIR's constants into LLVM's, in a form whose size is in proportion to what is not zero. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { DenseElementsAttr, FloatAttr, IntegerAttr, StringAttr } from "../../ir/attributes.ts";
import type { Attribute, Type } from "../../ir/entity.ts";
import { floatLiteral } from "../../ir/literals.ts";
import type { Value } from "../../ir/operation.ts";
import { FloatType, i1, i8, integer, IntegerType, TensorType, widthOf } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import type { Lowering } from "./lowering.ts";

/** LLVM copies an aggregate for each `insertvalue`, so none has more parts inserted than this. */
const MOST_INSERTIONS = 64;
/** Zeros up to this many bytes are spelled out. */
const SMALL = 4096;

export interface Initializer {
  /** This type has the size of the CIR type, but may have another shape. */
  readonly type: Type;
  /** The constant as an attribute, if an attribute can hold it. */
  readonly value?: Attribute;
  build(): Value;
}

/** A scalar or string within a constant. `path` is undefined within a union, whose LLVM type has other members. */
interface Leaf {
  readonly constant: Attribute;
  readonly type: Type;
  readonly offset: number;
  readonly path: readonly bigint[] | undefined;
}

/**
 * Returns the bits of a float that no double can hold. `mlir-opt` would print such a float in decimal, and MLIR reads
 * that as a double.
 */
function wideBits(constant: Attribute): bigint | undefined {
  if (!constant.is(cir.FloatAttr)) return undefined;
  const { value, type } = constant.params;
  return typeof value === "string" && cir.sizeOf(type) > 8 ? BigInt(value) : undefined;
}

export function numberAttribute(constant: Attribute, type: Type): Attribute | undefined {
  if (wideBits(constant) !== undefined) return undefined;
  if (constant.is(cir.FloatAttr)) return FloatAttr.get({ value: constant.params.value, type });
  const value = (constant.as(cir.IntAttr) ?? constant.as(cir.BoolAttr))?.value;
  if (value === undefined) return undefined;
  return IntegerAttr.get({ value: type === i1 ? BigInt(value) : BigInt.asIntN(widthOf(type), BigInt(value)), type });
}

export function scalarConstant(constant: Attribute, type: Type, lowering: Lowering): Value {
  const { builder } = lowering;
  const value = numberAttribute(constant, type);
  if (value) return builder.value(llvm.ConstantOp, { value }, type);
  const bits = wideBits(constant);
  if (bits !== undefined) {
    return builder.value(llvm.casts.bitcast, { arg: llvm.constant(builder, bits, integer(widthOf(type))) }, type);
  }
  if (constant.is(cir.ComplexAttr)) {
    const element = known(llvm.memberType(type, [0]), "the element of a complex type");
    const parts = constant.params.value.map((part) => scalarConstant(part, element, lowering));
    return llvm.aggregate(builder, parts, type);
  }
  const number = constant.as(cir.PointerAttr)?.value;
  if (number) return builder.value(llvm.casts.inttoptr, { arg: llvm.constant(builder, number) }, type);
  const address = addressConstant(constant, lowering);
  if (!address) return builder.value(llvm.ZeroOp, {}, type);
  return type === llvm.ptr ? address : builder.value(llvm.casts.ptrtoint, { arg: address }, type);
}

function addressConstant(constant: Attribute, { builder, labels }: Lowering): Value | undefined {
  if (constant.is(cir.BlockAddressAttr)) {
    const { symbol, label } = constant.params.value;
    const block_addr = { function: symbol, tag: labels.tag(symbol, label) };
    return builder.value(llvm.BlockAddressOp, { block_addr }, llvm.ptr);
  }
  const view = constant.as(cir.GlobalViewAttr)?.value;
  if (!view) return undefined;
  const base = builder.value(llvm.AddressOfOp, { global_name: view.symbol });
  return view.offset === 0 ? base : llvm.gep(builder, base, i8, [llvm.constant(builder, view.offset)]);
}

function leavesOf(root: Attribute): Leaf[] {
  const leaves: Leaf[] = [];
  const visit = (constant: Attribute, offset: number, path: Leaf["path"]): void => {
    if (constant.kind === cir.ZeroAttr) return;
    const type = cir.typeOfConstant(constant);
    const items = (constant.as(cir.ConstArrayAttr) ?? constant.as(cir.ConstRecordAttr))?.value;
    if (typeof items !== "object") return void leaves.push({ constant, type: cir.memoryType(type), offset, path });
    const array = type.as(cir.ArrayType);
    const stride = array && cir.sizeOf(array.element);
    const within = type.as(cir.RecordType)?.tag === "union" ? undefined : path;
    items.forEach((item, at) => {
      const start = stride === undefined ? cir.memberOffset(type, at) : at * stride;
      visit(item, offset + start, within && [...within, BigInt(at)]);
    });
  };
  visit(root, 0, []);
  return leaves;
}

function stringIn({ constant }: Leaf): string | undefined {
  const value = constant.as(cir.ConstArrayAttr)?.value;
  return typeof value === "string" ? value : undefined;
}

function fromAttribute(value: Attribute, type: Type, { builder }: Lowering): Initializer {
  return { type, value, build: () => builder.value(llvm.ConstantOp, { value }, type) };
}

function fromLeaf(leaf: Leaf, lowering: Lowering, type = leaf.type): Initializer {
  const bytes = stringIn(leaf);
  const value =
    bytes === undefined ? numberAttribute(leaf.constant, type) : StringAttr.get(bytes.padEnd(llvm.sizeOf(type), "\0"));
  if (value) return fromAttribute(value, type, lowering);
  return { type, build: () => scalarConstant(leaf.constant, type, lowering) };
}

function hasPath(leaf: Leaf): leaf is Leaf & { readonly path: readonly bigint[] } {
  return leaf.path !== undefined;
}

function isNumber({ constant }: Leaf): boolean {
  return constant.kind === cir.FloatAttr
    ? wideBits(constant) === undefined
    : constant.kind === cir.IntAttr || constant.kind === cir.BoolAttr;
}

/** Returns a number as it is written in a dense attribute. */
function denseItem(constant: Attribute, element: Type): string {
  if (constant.is(cir.IntAttr)) return String(constant.params.value);
  if (constant.is(cir.BoolAttr)) return constant.params.value ? "1" : "0";
  const { value } = constant.cast(cir.FloatAttr);
  return typeof value === "number" ? floatLiteral(value, element) : value;
}

/** Makes the initializer of an array of numbers, of any rank, that starts at the offset `origin`. */
function dense(leaves: readonly Leaf[], origin: number, type: Type, lowering: Lowering): Initializer {
  const shape: number[] = [];
  let element = type;
  for (; element.is(llvm.ArrayType); element = element.params.element) shape.push(element.params.count);
  const size = llvm.sizeOf(element);
  let items = new Array<string>(llvm.sizeOf(type) / size).fill(element.kind === FloatType ? "0.0" : "0");
  for (const { constant, offset } of leaves) items[(offset - origin) / size] = denseItem(constant, element);
  for (const count of shape.toReversed()) items = chunks(items, count).map((row) => `[${row.join(", ")}]`);
  const value = DenseElementsAttr.get({ literal: items[0], type: TensorType.get({ shape, element }) });
  return fromAttribute(value, type, lowering);
}

function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Makes an initializer that is zero except for the given parts. */
function inserted(
  type: Type,
  parts: readonly (readonly [readonly bigint[], Initializer])[],
  { builder }: Lowering,
): Initializer {
  const build = (): Value =>
    parts.reduce(
      (container, [position, part]) => builder.value(llvm.InsertValueOp, { container, value: part.build(), position }),
      builder.value(llvm.ZeroOp, {}, type),
    );
  return { type, build, value: parts.length === 0 ? llvm.ZeroAttr.get(null) : undefined };
}

/**
 * Makes an initializer of packed structs, whose members are the runs of numbers, the other leaves and the gaps between
 * them. The structs are named, which keeps their text short.
 */
function segmented(leaves: readonly Leaf[], size: number, lowering: Lowering): Initializer {
  let parts: Initializer[] = [];
  let end = 0;
  const add = (part: Initializer): void => {
    parts.push(part);
    end += llvm.sizeOf(part.type);
  };
  const skipTo = (offset: number): void => {
    if (offset > end) add(inserted(llvm.arrayType(offset - end, i8), [], lowering));
  };
  for (let first = 0, next = 1; first < leaves.length; first = next++) {
    const leaf = leaves[first];
    const { type, offset } = leaf;
    const follows = (other: Leaf | undefined): boolean =>
      other?.type === type && isNumber(other) && other.offset === offset + (next - first) * llvm.sizeOf(type);
    if (isNumber(leaf)) while (follows(leaves[next])) next++;
    const bytes = stringIn(leaf);
    skipTo(offset);
    if (next > first + 1) add(dense(leaves.slice(first, next), offset, llvm.arrayType(next - first, type), lowering));
    else add(fromLeaf(leaf, lowering, bytes === undefined ? type : llvm.arrayType(bytes.length, i8)));
  }
  skipTo(size);
  const pack = (members: readonly Initializer[]): Initializer =>
    inserted(
      llvm.StructType.get({
        name: `segments.${lowering.segmentCount++}`,
        packed: true,
        members: members.map(({ type }) => type),
      }),
      members.flatMap((member, at) => (member.value?.is(llvm.ZeroAttr) ? [] : [[[BigInt(at)], member] as const])),
      lowering,
    );
  while (parts.length > MOST_INSERTIONS) parts = chunks(parts, MOST_INSERTIONS).map(pack);
  return pack(parts);
}

export function initializerOf(constant: Attribute, lowering: Lowering): Initializer {
  const type = cir.memoryType(cir.typeOfConstant(constant));
  const leaves = leavesOf(constant);
  if (leaves.length === 0) return inserted(type, [], lowering);
  const size = llvm.sizeOf(type);
  const given = leaves.reduce((sum, leaf) => sum + (stringIn(leaf)?.length ?? llvm.sizeOf(leaf.type)), 0);
  if (size > SMALL + 16 * given) return segmented(leaves, size, lowering);
  if (leaves[0].constant === constant) return fromLeaf(leaves[0], lowering);
  let element = type;
  while (element.is(llvm.ArrayType)) element = element.params.element;
  if ((element.kind === IntegerType || element.kind === FloatType) && leaves.every(isNumber)) {
    return dense(leaves, 0, type, lowering);
  }
  if (leaves.length > MOST_INSERTIONS || !leaves.every(hasPath)) return segmented(leaves, size, lowering);
  return inserted(
    type,
    leaves.map((leaf) => [leaf.path, fromLeaf(leaf, lowering)]),
    lowering,
  );
}
