/** CIR's types: C's, without qualifiers. */
import type { TypeConstraint } from "../../ir/definition.ts";
import { defineType, withoutParameters, wrappingType, type Type, type TypeKind } from "../../ir/entity.ts";
import { quote } from "../../ir/literals.ts";
import type { Parser } from "../../ir/syntax.ts";
import { bf16, f128, f16, f32, f64, f80, i8 } from "../../ir/types.ts";

export const IntType = defineType<{ signed: boolean; width: number }>("cir.int", {
  alias: ({ signed, width }) => `${signed ? "s" : "u"}${width}i`,
  print: ({ signed, width }) => `<${signed ? "s" : "u"}, ${width}>`,
  parse: (parser) =>
    parser.between("<", ">", () => {
      const signed = parser.oneOf(["s", "u"]) === "s";
      parser.expect(",");
      return { signed, width: Number(parser.integer()) };
    }),
});

export const VoidType = defineType<null>("cir.void", { ...withoutParameters, alias: () => "void" });
export const BoolType = defineType<null>("cir.bool", withoutParameters);
export const HalfType = defineType<null>("cir.f16", withoutParameters);
export const BFloatType = defineType<null>("cir.bf16", withoutParameters);
export const SingleType = defineType<null>("cir.float", withoutParameters);
export const DoubleType = defineType<null>("cir.double", withoutParameters);
export const ExtendedType = defineType<null>("cir.f80", withoutParameters);
export const QuadType = defineType<null>("cir.f128", withoutParameters);
export const LongDoubleType = defineType<Type>("cir.long_double", wrappingType);
export const ComplexType = defineType<Type>("cir.complex", wrappingType);
export const PointerType = defineType<Type>("cir.ptr", { ...wrappingType, pointee: (target) => target });

export const ArrayType = defineType<{ element: Type; count: number }>("cir.array", {
  print: ({ element, count }, printer) => `<${printer.type(element)} x ${count}>`,
  parse: (parser) =>
    parser.between("<", ">", () => {
      const element = parser.type();
      parser.expect("x");
      return { element, count: Number(parser.integer()) };
    }),
});

export interface Prototype {
  readonly inputs: readonly Type[];
  /** The result type, which is undefined for `void`. */
  readonly result?: Type;
  readonly variadic: boolean;
}

export const FunctionType = defineType<Prototype>("cir.func", {
  print({ inputs, result, variadic }, printer) {
    const list = printer.types(inputs);
    return `<(${variadic ? `${list}${list && ", "}...` : list})${result ? ` -> ${printer.type(result)}` : ""}>`;
  },
  parse: (parser) =>
    parser.between("<", ">", () => {
      const items = parser.delimited("(", ")", () => (parser.accept("...") ? undefined : parser.type()));
      const result = parser.accept("->") ? parser.type() : undefined;
      return { inputs: items.filter((item) => item !== undefined), result, variadic: items.includes(undefined) };
    }),
});

export interface RecordBody {
  readonly tag: "struct" | "union" | "class";
  /** The name is unique in a module. */
  readonly name: string;
  packed?: boolean;
  /** This is set only if the alignment is not that of the members. Clang's CIR has no such parameter. */
  alignment?: number;
  /**
   * This is set only if the calling convention needs it, and an attribute has aligned the record more strictly than its
   * members.
   */
  memberAlignment?: number;
  /** Whether it stands for one of GNU's vectors, which is passed in one register. Upstream has a type of its own for those. */
  isVector?: boolean;
  /** The members, which are undefined while the record is incomplete. See `padding`. */
  members?: readonly Type[];
}

function parseRecordBody(parser: Parser, record: RecordBody): void {
  if (parser.accept("incomplete")) return;
  record.packed = parser.accept("packed");
  parser.accept("padded");
  record.isVector = parser.accept("vector");
  if (parser.accept("align")) record.alignment = parser.between("(", ")", () => Number(parser.integer()));
  if (parser.accept("member_align")) record.memberAlignment = parser.between("(", ")", () => Number(parser.integer()));
  record.members = parser.delimited("{", "}", () => parser.type());
}

export const RecordType: TypeKind<RecordBody> = defineType<RecordBody>("cir.record", {
  alias: ({ name }) => `rec_${name}`,
  printReference: ({ tag, name }) => `<${tag} ${quote(name)}>`,
  print({ tag, name, packed, alignment, memberAlignment, isVector, members }, printer) {
    if (!members) return `<${tag} ${quote(name)} incomplete>`;
    const words = [tag, quote(name), packed && "packed", members.some(isPadding) && "padded", isVector && "vector"];
    if (alignment) words.push(`align(${alignment})`);
    if (memberAlignment) words.push(`member_align(${memberAlignment})`);
    return `<${words.filter(Boolean).join(" ")} {${printer.types(members)}}>`;
  },
  parse: (parser) =>
    parser.between("<", ">", () => {
      const record: RecordBody = { tag: parser.oneOf(["struct", "union", "class"]), name: parser.string() };
      const readBody = (body: RecordBody): void => parseRecordBody(parser, body);
      return parser.namedType(RecordType, record.name, record, parser.at(">") ? undefined : readBody);
    }),
});

export function int(signed: boolean, width: number): Type {
  return IntType.get({ signed, width });
}

export const u8i = int(false, 8);
export const s32i = int(true, 32);
export const s64i = int(true, 64);
export const u64i = int(false, 64);
export const voidType: Type = VoidType.get(null);
export const bool: Type = BoolType.get(null);
export const half: Type = HalfType.get(null);
export const float: Type = SingleType.get(null);
export const double: Type = DoubleType.get(null);
export const quad: Type = QuadType.get(null);
export const longDoubles: Readonly<Record<"extended" | "quad", Type>> = {
  extended: LongDoubleType.get(ExtendedType.get(null)),
  quad: LongDoubleType.get(quad),
};
export const pointerTo: (target: Type) => Type = PointerType.get;
export const voidPointer = pointerTo(voidType);
export const bytePointer = pointerTo(u8i);

export function arrayOf(element: Type, count: number): Type {
  return ArrayType.get({ element, count });
}

/**
 * Returns the type of a padding member. Its elements are MLIR's own `i8`, so the calling convention can tell it from
 * data.
 */
export function padding(bytes: number): Type {
  return arrayOf(i8, bytes);
}

export function isPadding(member: Type): boolean {
  return member.as(ArrayType)?.element === i8;
}

const floatFormats = new Map<Type, Type>([
  [half, f16],
  [BFloatType.get(null), bf16],
  [float, f32],
  [double, f64],
  [ExtendedType.get(null), f80],
  [quad, f128],
]);

/** Returns MLIR's builtin type of the same format, if this is a floating-point type. */
export function floatFormat(type: Type): Type | undefined {
  return floatFormats.get(type.as(LongDoubleType) ?? type);
}

export function isSigned(type: Type): boolean {
  return type.as(IntType)?.signed ?? false;
}

/** Whether it is an array or a record, whose values live in memory. */
export function isAggregate(type: Type): boolean {
  return type.kind === RecordType || type.kind === ArrayType;
}

export function targetOf(pointer: Type): Type {
  return pointer.cast(PointerType);
}

export const anyPointer: TypeConstraint = { description: "CIR pointer type", test: (type) => type.is(PointerType) };
export const anyInt: TypeConstraint = { description: "CIR integer type", test: (type) => type.is(IntType) };
export const anyComplex: TypeConstraint = { description: "CIR complex type", test: (type) => type.is(ComplexType) };
