/** How CIR's types lie in memory: the LLVM type of each, and so its size, alignment and offsets. */
import type { Type } from "../../ir/entity.ts";
import { i8, integer, VectorType } from "../../ir/types.ts";
import * as llvm from "../llvm/index.ts";
import {
  ArrayType,
  bool,
  ComplexType,
  floatFormat,
  FunctionType,
  IntType,
  PointerType,
  RecordType,
  voidType,
  type RecordBody,
} from "./types.ts";

const memoryTypes = new WeakMap<Type, Type>();

/** Gives the LLVM type that holds a CIR type in memory. A type of another dialect is returned as it is. */
export function memoryType(type: Type): Type {
  const known = memoryTypes.get(type);
  if (known) return known;
  const converted = convert(type);
  memoryTypes.set(type, converted);
  return converted;
}

function convert(type: Type): Type {
  if (type.is(IntType)) return integer(type.params.width);
  if (type.is(PointerType)) return llvm.ptr;
  if (type.is(ArrayType)) return llvm.arrayType(type.params.count, memoryType(type.params.element));
  if (type.is(ComplexType)) return llvm.structType([memoryType(type.params), memoryType(type.params)]);
  if (type.is(RecordType)) return convertRecord(type.params);
  if (type === bool || type === voidType || type.kind === FunctionType) return i8;
  return floatFormat(type) ?? type;
}

/** A union is its most aligned member and the bytes beyond it. */
function unionMembers(members: readonly Type[]): Type[] {
  if (members.length === 0) return [];
  const layouts = members.map((member) => llvm.layoutOf(member)!);
  const order = (a: llvm.Layout, b: llvm.Layout): number => b.alignment - a.alignment || b.size - a.size;
  const best = layouts.toSorted(order)[0];
  const rest = Math.max(...layouts.map(({ size }) => size)) - best.size;
  return [members[layouts.indexOf(best)], ...(rest > 0 ? [llvm.arrayType(rest, i8)] : [])];
}

function convertRecord({ tag, name, packed, alignment, members }: RecordBody): Type {
  let converted = members?.map(memoryType);
  if (converted && tag === "union") converted = unionMembers(converted);
  // LLVM's types state no alignment, but an empty array of vectors has that of one vector.
  if (alignment && !packed) converted?.push(llvm.arrayType(0, VectorType.get({ shape: [alignment], element: i8 })));
  return llvm.StructType.get({ name: `${tag}.${name}`, packed: packed || undefined, members: converted });
}

/** Zero for an incomplete type. */
export function sizeOf(type: Type): number {
  return llvm.sizeOf(memoryType(type));
}

/** What LLVM assumes where an access states none. */
export function naturalAlignment(type: Type): number {
  return llvm.layoutOf(memoryType(type))?.alignment ?? 1;
}

export function alignmentOf(type: Type): number {
  if (type.is(ArrayType)) return alignmentOf(type.params.element);
  return type.as(RecordType)?.alignment ?? naturalAlignment(type);
}

export function memberOffset(record: Type, index: number): number {
  return record.as(RecordType)?.tag === "union" ? 0 : llvm.layoutOf(memoryType(record))!.offsets![index];
}
