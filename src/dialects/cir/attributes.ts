/** CIR's constants, each written with its type, and its description of a bit-field. */
import { defineAttribute, Type, type Attribute, type AttributeKind } from "../../ir/entity.ts";
import { floatLiteral, quote, symbolName } from "../../ir/literals.ts";
import type { EntityPrinter, Parser } from "../../ir/syntax.ts";
import { known } from "../../source/invariant.ts";
import { after, closed, keyed } from "../syntax.ts";
import { ArrayType, bool, BoolType, floatFormat, IntType } from "./types.ts";

interface Typed<V> {
  readonly value: V;
  readonly type: Type;
}

/** The syntax `#cir.name<value> : type`. */
function typed<V>(
  name: string,
  print: (value: V, type: Type, printer: EntityPrinter) => string,
  read: (parser: Parser) => V,
  alias?: (params: Typed<V>) => string,
): AttributeKind<Typed<V>> {
  return defineAttribute<Typed<V>>(`cir.${name}`, {
    alias,
    print: ({ value, type }, printer) => `<${print(value, type, printer)}> : ${printer.type(type)}`,
    parse: (parser) => ({ value: parser.between("<", ">", () => read(parser)), type: parseType(parser) }),
  });
}

const parseType = (parser: Parser): Type => after(parser, ":", () => parser.type());

const printAll = (items: readonly Attribute[], printer: EntityPrinter): string =>
  items.map((item) => printer.attribute(item)).join(", ");

export const IntAttr = typed<bigint>("int", String, (parser) => parser.integer());

export const BoolAttr = typed<boolean>(
  "bool",
  String,
  (parser) => parser.oneOf(["true", "false"]) === "true",
  ({ value }) => String(value),
);

/** A floating-point constant. A value that no double can hold is a string of its bits in hexadecimal. */
export const FloatAttr = typed<number | string>(
  "fp",
  (value, type) =>
    typeof value === "string" ? value : floatLiteral(value, known(floatFormat(type), "a float's format")),
  (parser) => {
    const decimal = /-?\d+(\.\d*)?([eE][-+]?\d+)?/y;
    return parser.match(/0x[\dA-Fa-f]+/y) ?? Number(parser.match(decimal) ?? parser.fail("expected a number"));
  },
);

export const PointerAttr = typed<bigint>(
  "ptr",
  (value) => (value === 0n ? "null" : `${value} : i64`),
  (parser) => {
    if (parser.accept("null")) return 0n;
    const value = parser.integer();
    parseType(parser);
    return value;
  },
);

/** A constant whose bytes are all zero. */
export const ZeroAttr = defineAttribute<{ type: Type }>("cir.zero", {
  print: ({ type }, printer) => ` : ${printer.type(type)}`,
  parse: (parser) => ({ type: parseType(parser) }),
});

export const ComplexAttr = typed<readonly Attribute[]>(
  "const_complex",
  (parts, _, printer) => printAll(parts, printer),
  (parser) => [parser.attribute(), after(parser, ",", () => parser.attribute())],
);

/** The first elements, or the first bytes of an array of characters. The rest are zero. */
export const ConstArrayAttr = typed<readonly Attribute[] | string>(
  "const_array",
  (items, type, printer) => {
    const { element, count } = type.as(ArrayType) ?? { element: type, count: 0 };
    const given = (): string => printer.type(ArrayType.get({ element, count: items.length }));
    const text = typeof items === "string" ? `${quote(items)} : ${given()}` : `[${printAll(items, printer)}]`;
    return items.length < count ? `${text}, trailing_zeros` : text;
  },
  (parser) => {
    const items = parser.at('"') ? parser.string() : parser.delimited("[", "]", () => parser.attribute());
    if (typeof items === "string") parseType(parser);
    if (parser.accept(",")) parser.expect("trailing_zeros");
    return items;
  },
);

export const ConstRecordAttr = typed<readonly Attribute[]>(
  "const_record",
  (members, _, printer) => `{${printAll(members, printer)}}`,
  (parser) => parser.delimited("{", "}", () => parser.attribute()),
);

/** The address of a symbol. Where upstream has a path of indices, this has an offset in bytes. */
export const GlobalViewAttr = typed<{ symbol: string; offset: number }>(
  "global_view",
  ({ symbol, offset }) => symbolName(symbol) + (offset === 0 ? "" : `, ${offset}`),
  (parser) => ({ symbol: parser.symbol(), offset: parser.accept(",") ? Number(parser.integer()) : 0 }),
);

/** The address of a label. */
export const BlockAddressAttr = typed<{ symbol: string; label: string }>(
  "block_addr_info",
  ({ symbol, label }) => `${symbolName(symbol)}, ${quote(label)}`,
  (parser) => ({ symbol: parser.symbol(), label: after(parser, ",", () => parser.string()) }),
);

/** Returns the type of any of the constants above. */
export function constantType(constant: Attribute): Type | undefined {
  const { kind, params } = constant;
  const isTyped = kind.name.startsWith("cir.") && typeof params === "object" && params !== null && "type" in params;
  return isTyped && params.type instanceof Type ? params.type : undefined;
}

/** Returns the type of an attribute that must be a CIR constant. */
export function typeOfConstant(constant: Attribute): Type {
  return known(constantType(constant), "a constant's type");
}

export function zero(type: Type): Attribute {
  return ZeroAttr.get({ type });
}

const smallIntegers = new Map<Type, Attribute[]>();

/** Returns a constant of an integer or `bool` type, wrapped into the type's range. */
export function intAttribute(value: bigint, type: Type): Attribute {
  if (type.kind === BoolType) return BoolAttr.get({ value: value !== 0n, type: bool });
  if (value >= 0n && value < 128n) {
    let known = smallIntegers.get(type);
    if (!known) {
      known = [];
      smallIntegers.set(type, known);
    }
    known[Number(value)] ??= IntAttr.get({ value, type });
    return known[Number(value)];
  }
  const { signed, width } = type.cast(IntType);
  return IntAttr.get({ value: signed ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value), type });
}

/** `size` bits, from bit `offset` of an integer of the type `storage`. */
export interface BitField {
  readonly name: string;
  readonly storage: Type;
  readonly size: number;
  readonly offset: number;
  readonly signed: boolean;
}

export const BitFieldAttr = defineAttribute<BitField>("cir.bitfield_info", {
  alias: ({ name }) => `bfi_${name}`,
  print: ({ name, storage, size, offset, signed }, printer) =>
    `<name = ${quote(name)}, storage_type = ${printer.type(storage)}, size = ${size}, offset = ${offset}, ` +
    `is_signed = ${signed}>`,
  parse: (parser) =>
    closed(parser, {
      name: keyed(parser, "<", "name", () => parser.string()),
      storage: keyed(parser, ",", "storage_type", () => parser.type()),
      size: keyed(parser, ",", "size", () => Number(parser.integer())),
      offset: keyed(parser, ",", "offset", () => Number(parser.integer())),
      signed: keyed(parser, ",", "is_signed", () => parser.oneOf(["true", "false"]) === "true"),
    }),
});
