/** MLIR's builtin types. */
import { defineType, type Attribute, type Type } from "./entity.ts";

export type Signedness = "" | "s" | "u";

export const IntegerType = defineType<{ width: number; sign: Signedness }>("integer", {
  print: ({ width, sign }) => `${sign}i${width}`,
});

/** The parameter is the keyword: `f32`, `bf16`. */
export const FloatType = defineType<string>("float", { print: (keyword) => keyword });
export const IndexType = defineType<null>("index", { print: () => "index" });
export const NoneType = defineType<null>("none", { print: () => "none" });

export const ComplexType = defineType<Type>("complex", {
  print: (part, printer) => `complex<${printer.type(part)}>`,
});

export const TupleType = defineType<readonly Type[]>("tuple", {
  print: (members, printer) => `tuple<${printer.types(members)}>`,
});

export interface Signature {
  readonly inputs: readonly Type[];
  readonly results: readonly Type[];
}

export const FunctionType = defineType<Signature>("function", {
  print: ({ inputs, results }, printer) => printer.signature(inputs, results),
});

/** An extent that is known only when the program runs. */
export const DYNAMIC = -1;

export interface Shaped {
  /** Undefined if even the rank is unknown. */
  readonly shape: readonly number[] | undefined;
  readonly element: Type;
  /** Layout, memory space or encoding. */
  readonly attributes?: readonly Attribute[];
}

/** `10x?x`, ready for the element type. */
export function printShape(shape: readonly number[] | undefined): string {
  return shape?.map((extent) => (extent === DYNAMIC ? "?x" : `${extent}x`)).join("") ?? "*x";
}

function shaped(keyword: string, pointee?: (params: Shaped) => Type): ReturnType<typeof defineType<Shaped>> {
  return defineType<Shaped>(keyword, {
    pointee,
    print({ shape, element, attributes = [] }, printer) {
      const rest = attributes.map((attribute) => `, ${printer.element(attribute)}`).join("");
      return `${keyword}<${printShape(shape)}${printer.type(element)}${rest}>`;
    },
  });
}

export const MemRefType = shaped("memref", ({ element }) => element);
export const VectorType = shaped("vector");
export const TensorType = shaped("tensor");

/** A type of a dialect that we do not know. The parameter is all of its text. */
export const OpaqueType = defineType<string>("opaque", { print: (text) => text });

export function integer(width: number): Type {
  return IntegerType.get({ width, sign: "" });
}

export const i1 = integer(1);
export const i8 = integer(8);
export const i16 = integer(16);
export const i32 = integer(32);
export const i64 = integer(64);
export const i128 = integer(128);
export const f16: Type = FloatType.get("f16");
export const bf16: Type = FloatType.get("bf16");
export const f32: Type = FloatType.get("f32");
export const f64: Type = FloatType.get("f64");
export const f80: Type = FloatType.get("f80");
export const f128: Type = FloatType.get("f128");
export const index: Type = IndexType.get(null);
export const none: Type = NoneType.get(null);

export function isPointerLike(type: Type): boolean {
  return type.kind.spec.pointee !== undefined;
}

/** What a pointer-like type points to, where it says. */
export function pointee(type: Type): Type | undefined {
  return type.kind.spec.pointee?.(type.params);
}

/** The element of a vector or tensor; any other type is its own. */
export function elementOf(type: Type): Type {
  return (type.as(VectorType) ?? type.as(TensorType))?.element ?? type;
}

/** A vector or tensor of the same shape as `type`, or else `element` itself. */
export function withElement(type: Type, element: Type): Type {
  if (type.is(VectorType)) return VectorType.get({ ...type.params, element });
  return type.is(TensorType) ? TensorType.get({ ...type.params, element }) : element;
}

/** The bits in an integer, index or float. */
export function widthOf(type: Type): number {
  return type.as(IntegerType)?.width ?? Number(type.as(FloatType)?.match(/\d+/)?.[0] ?? 64);
}
