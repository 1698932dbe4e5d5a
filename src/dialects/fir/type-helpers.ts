/** Short ways to make FIR types, and to take them apart. */
import type { Type, TypeKind } from "../../ir/entity.ts";
import { DYNAMIC } from "../../ir/types.ts";
import * as types from "./types.ts";

/**
 * Returns a fast constructor for a wrapper type. Nearly every op needs one, so it avoids computing the interning key.
 */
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

/**
 * Returns an array type. An empty shape gives the element itself, and an undefined one gives an array of assumed rank.
 */
export function array(shape: readonly number[] | undefined, element: Type): Type {
  return shape?.length === 0 ? element : types.SequenceType.get({ shape, element });
}

export function dynamicShape(rank: number): number[] {
  return new Array<number>(rank).fill(DYNAMIC);
}

/** Whether a type is `!fir.ref`, `!fir.ptr`, `!fir.heap` or `!fir.llvm_ptr`. */
export function isAddress(type: Type): boolean {
  return (
    type.is(types.ReferenceType) ||
    type.is(types.HeapType) ||
    type.is(types.PointerType) ||
    type.is(types.LLVMPointerType)
  );
}

/** Whether a type is `!fir.box` or `!fir.class`. */
export function isBox(type: Type): boolean {
  return type.is(types.BoxType) || type.is(types.ClassType);
}

/** Whether a type is the address of a descriptor, as that of an allocatable or a pointer is. */
export function isBoxAddress(type: Type): boolean {
  return isAddress(type) && isBox(unwrap(type));
}

function isWrapper(type: Type): type is Type<types.Wrapped> {
  return isAddress(type) || isBox(type);
}

/** Returns the parameters of an address or a descriptor type. */
export function wrappedBy(type: Type): types.Wrapped | undefined {
  return isWrapper(type) ? type.params : undefined;
}

/** Strips one address or descriptor from a type, if it has one. */
export function unwrap(type: Type): Type {
  return wrappedBy(type)?.element ?? type;
}

/** Returns the scalar or array type behind all addresses and descriptors. */
export function dataType(type: Type): Type {
  while (isAddress(type) || isBox(type)) type = unwrap(type);
  return type.is(types.BoxCharType) ? character(type.params) : type;
}

/** Returns the scalar type behind all addresses, descriptors and arrays. */
export function elementType(type: Type): Type {
  const data = dataType(type);
  return data.as(types.SequenceType)?.element ?? data;
}

/**
 * Returns the extents of the data behind all addresses and descriptors. A scalar has none, and the result is undefined
 * for assumed rank.
 */
export function shapeOf(type: Type): readonly number[] | undefined {
  const data = dataType(type);
  return data.is(types.SequenceType) ? data.params.shape : [];
}

/** Returns the type of the address in a descriptor, which is the result type of `fir.box_addr`. */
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
  return wrappedBy(type)?.volatile === true;
}
