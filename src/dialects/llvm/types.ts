/** The LLVM dialect's types. Inside one of them, another is written without its `!llvm.` prefix. */
import type { TypeConstraint } from "../../ir/definition.ts";
import { defineType, withoutParameters, type Type, type TypeKind } from "../../ir/entity.ts";
import { quote } from "../../ir/literals.ts";
import type { EntityPrinter, Parser } from "../../ir/syntax.ts";
import { known } from "../../source/invariant.ts";

export const VoidType = defineType<null>("llvm.void", withoutParameters);

/** The parameter is the address space. */
export const PointerType = defineType<number>("llvm.ptr", {
  pointee: () => undefined,
  print: (space) => (space === 0 ? "" : `<${space}>`),
  parse: (parser) => (parser.at("<") ? parser.between("<", ">", () => Number(parser.integer())) : 0),
});

export const ArrayType: TypeKind<{ count: number; element: Type }> = defineType("llvm.array", {
  print: ({ count, element }, printer) => `<${count} x ${printNested(element, printer)}>`,
  parse: (parser) =>
    parser.between("<", ">", () => {
      const count = Number(parser.match(/\d+/y) ?? parser.fail("expected the length of the array"));
      if (parser.match(/x/y) === undefined) parser.fail("expected 'x'");
      return { count, element: parseNested(parser) };
    }),
});

export interface Struct {
  readonly name?: string;
  readonly packed?: true;
  /** The members, which are undefined if the struct is opaque. */
  readonly members?: readonly Type[];
}

/** Pointers are opaque, so no struct contains itself, and even a named one is interned. */
export const StructType: TypeKind<Struct> = defineType<Struct>("llvm.struct", {
  alias: ({ name }) => name,
  print({ name, packed, members }, printer) {
    const body = members ? `${packed ? "packed " : ""}(${printList(members, printer)})` : "opaque";
    return name === undefined ? `<${body}>` : `<${quote(name)}, ${body}>`;
  },
  parse: (parser) =>
    parser.between("<", ">", () => {
      const name = parser.at('"') ? parser.string() : undefined;
      if (name !== undefined) parser.expect(",");
      if (parser.accept("opaque")) return { name };
      const packed = parser.accept("packed") || undefined;
      return { name, packed, members: parser.delimited("(", ")", () => parseNested(parser)) };
    }),
});

export interface Prototype {
  readonly result: Type;
  readonly inputs: readonly Type[];
  readonly variadic: boolean;
}

export const FunctionType: TypeKind<Prototype> = defineType<Prototype>("llvm.func", {
  print({ result, inputs, variadic }, printer) {
    const list = printList(inputs, printer);
    return `<${printNested(result, printer)} (${variadic ? `${list}${list && ", "}...` : list})>`;
  },
  parse: (parser) =>
    parser.between("<", ">", () => {
      const result = parseNested(parser);
      const items = parser.delimited("(", ")", () => (parser.accept("...") ? undefined : parseNested(parser)));
      return { result, inputs: items.filter((item) => item !== undefined), variadic: items.includes(undefined) };
    }),
});

const nestedKinds: Readonly<Record<string, TypeKind>> = {
  void: VoidType,
  ptr: PointerType,
  array: ArrayType,
  struct: StructType,
  func: FunctionType,
};

function printNested(type: Type, printer: EntityPrinter): string {
  const text = printer.type(type);
  return text.startsWith("!llvm.") ? text.slice("!llvm.".length) : text;
}

function printList(types: readonly Type[], printer: EntityPrinter): string {
  return types.map((type) => printNested(type, printer)).join(", ");
}

function parseNested(parser: Parser): Type {
  const keyword = parser.acceptOneOf(Object.keys(nestedKinds));
  if (keyword === undefined) return parser.type();
  const kind = nestedKinds[keyword];
  const parse = known(kind.spec.parse, "the parser of an LLVM type");
  return kind.get(parse(parser));
}

export const ptr: Type = PointerType.get(0);
export const voidType: Type = VoidType.get(null);
export const anyPointer: TypeConstraint = { description: "LLVM pointer type", test: (type) => type.is(PointerType) };

export function arrayType(count: number, element: Type): Type {
  return ArrayType.get({ count, element });
}

export function structType(members: readonly Type[]): Type {
  return StructType.get({ members });
}

export function functionType(result: Type, inputs: readonly Type[], variadic = false): Type {
  return FunctionType.get({ result, inputs, variadic });
}

/** Returns the type of the part of an aggregate that a path of indices selects, if there is one. */
export function memberType(aggregate: Type, path: readonly (number | bigint)[]): Type | undefined {
  let type: Type | undefined = aggregate;
  for (const step of path) {
    const array: { count: number; element: Type } | undefined = type?.as(ArrayType);
    type = array && step >= 0 && step < array.count ? array.element : type?.as(StructType)?.members?.[Number(step)];
  }
  return type;
}
