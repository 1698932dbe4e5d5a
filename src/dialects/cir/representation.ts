/** How CIR's types lie in memory: the LLVM type of each, and so its size, alignment and offsets. */
import type { Type } from "../../ir/entity.ts";
import { i8, integer, VectorType } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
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

/** Returns the LLVM type that holds a CIR type in memory. A type of another dialect is returned unchanged. */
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

/** Returns the members that represent a union: its most aligned member, and the bytes beyond that. */
function unionMembers(members: readonly Type[]): Type[] {
  if (members.length === 0) return [];
  const layouts = members.map((member) => known(llvm.layoutOf(member), "the layout of a union's member"));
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

/** Returns a type's size, which is zero if the type is incomplete. */
export function sizeOf(type: Type): number {
  return llvm.sizeOf(memoryType(type));
}

/** Returns the alignment that LLVM assumes for an access that states none. */
export function naturalAlignment(type: Type): number {
  return llvm.layoutOf(memoryType(type))?.alignment ?? 1;
}

export function alignmentOf(type: Type): number {
  if (type.is(ArrayType)) return alignmentOf(type.params.element);
  return type.as(RecordType)?.alignment ?? naturalAlignment(type);
}

export function memberOffset(record: Type, index: number): number {
  if (record.as(RecordType)?.tag === "union") return 0;
  return known(llvm.layoutOf(memoryType(record))?.offsets, "the layout of a record")[index];
}
