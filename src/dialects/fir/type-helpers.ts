/** Short ways to make FIR types, and to take them apart. */
import type { Type, TypeKind } from "../../ir/entity.ts";
import { DYNAMIC } from "../../ir/types.ts";
import * as types from "./types.ts";

/** These are made for nearly every op, so they skip the interning key. */
function wrapper(kind: TypeKind<types.Wrapped>): (element: Type) => Type {
  const made = new WeakMap<Type, Type>();
  return (element) => {
    const known = made.get(element);
    if (known) return known;
    const type = kind.get({ element });
    made.set(element, type);
    return type;
  };
}

export const ref = wrapper(types.ReferenceType);
export const ptr = wrapper(types.PointerType);
export const heap = wrapper(types.HeapType);
export const llvmPtr = wrapper(types.LLVMPointerType);
export const box = wrapper(types.BoxType);
export const polymorphicBox = wrapper(types.ClassType);

export const logical: (kind: number) => Type = types.LogicalType.get;
export const boxchar: (kind: number) => Type = types.BoxCharType.get;
export const boxproc: (signature: Type) => Type = types.BoxProcType.get;

export function character(kind: number, length: number = DYNAMIC): Type {
  return types.CharacterType.get({ kind, length });
}

/** An empty shape gives the element itself, and an undefined one an array of assumed rank. */
export function array(shape: readonly number[] | undefined, element: Type): Type {
  return shape?.length === 0 ? element : types.SequenceType.get({ shape, element });
}

export function dynamicShape(rank: number): number[] {
  return new Array<number>(rank).fill(DYNAMIC);
}

/** `!fir.ref`, `!fir.ptr`, `!fir.heap` or `!fir.llvm_ptr`. */
export function isAddress(type: Type): boolean {
  return (
    type.is(types.ReferenceType) ||
    type.is(types.HeapType) ||
    type.is(types.PointerType) ||
    type.is(types.LLVMPointerType)
  );
}

/** `!fir.box` or `!fir.class`. */
export function isBox(type: Type): boolean {
  return type.is(types.BoxType) || type.is(types.ClassType);
}

/** The address of a descriptor: an allocatable or a pointer. */
export function isBoxAddress(type: Type): boolean {
  return isAddress(type) && isBox(unwrap(type));
}

/** Takes off one address or descriptor, if there is one. */
export function unwrap(type: Type): Type {
  return isAddress(type) || isBox(type) ? (type.params as types.Wrapped).element : type;
}

/** The scalar or array type behind all addresses and descriptors. */
export function dataType(type: Type): Type {
  while (isAddress(type) || isBox(type)) type = unwrap(type);
  return type.is(types.BoxCharType) ? character(type.params) : type;
}

/** The scalar type behind all addresses, descriptors and arrays. */
export function elementType(type: Type): Type {
  const data = dataType(type);
  return data.as(types.SequenceType)?.element ?? data;
}

/** The extents of the data behind all addresses and descriptors: none for a scalar, undefined for assumed rank. */
export function shapeOf(type: Type): readonly number[] | undefined {
  const data = dataType(type);
  return data.is(types.SequenceType) ? data.params.shape : [];
}

/** The type of the address in a descriptor, which `fir.box_addr` gives. */
export function baseAddressType(descriptor: Type): Type {
  const inner = unwrap(descriptor);
  return isAddress(inner) ? inner : ref(inner);
}

export function hasDynamicLength(type: Type): boolean {
  return elementType(type).as(types.CharacterType)?.length === DYNAMIC;
}

/** Whether the size of the data is known only when the program runs. */
export function hasDynamicSize(type: Type): boolean {
  return hasDynamicLength(type) || (shapeOf(type)?.includes(DYNAMIC) ?? true);
}

/** Whether it is the address or the descriptor of a volatile variable. */
export function isVolatile(type: Type): boolean {
  return (isAddress(type) || isBox(type)) && (type.params as types.Wrapped).volatile === true;
}
