/** MLIR's builtin attributes, and ways to define a dialect's enumerations. */
import { defineAttribute, type Attribute, type AttributeKind, type Type } from "./entity.ts";
import { floatLiteral, quote, symbolName } from "./literals.ts";
import type { Parser } from "./syntax.ts";
import { i1 } from "./types.ts";

export const UnitAttr = defineAttribute<null>("unit", { print: () => "unit" });
export const unit: Attribute = UnitAttr.get(null);

export const IntegerAttr = defineAttribute<{ value: bigint; type: Type }>("integer", {
  print: ({ value, type }, printer) => (type === i1 ? String(value !== 0n) : `${value} : ${printer.type(type)}`),
});

export function boolAttr(value: boolean): Attribute {
  return IntegerAttr.get({ value: value ? 1n : 0n, type: i1 });
}

/** A string value is a literal kept as written: the bits in hexadecimal, or more digits than a double holds. */
export const FloatAttr = defineAttribute<{ value: number | string; type: Type }>("float", {
  print: ({ value, type }, printer) =>
    `${typeof value === "string" ? value : floatLiteral(value, type)} : ${printer.type(type)}`,
});

/** The parameter is a byte string. */
export const StringAttr = defineAttribute<string>("string", { print: quote });

export const TypeAttr = defineAttribute<Type>("type", { print: (type, printer) => printer.type(type) });

/** The parameter is the path: a name, then the names nested in it. */
export const SymbolRefAttr = defineAttribute<readonly string[]>("symbol", {
  print: (path) => path.map(symbolName).join("::"),
});

export const ArrayAttr = defineAttribute<readonly Attribute[]>("array", {
  print: (items, printer) => `[${items.map((item) => printer.element(item)).join(", ")}]`,
});

export type NamedAttribute = readonly [name: string, value: Attribute];

export const DictionaryAttr = defineAttribute<readonly NamedAttribute[]>("dictionary", {
  print: (entries, printer) => printer.dictionary(entries),
});

/** `array<i32: 1, 2>`. Each value is a literal. */
export const DenseArrayAttr = defineAttribute<{ element: Type; values: readonly string[] }>("denseArray", {
  print: ({ element, values }, printer) =>
    `array<${printer.type(element)}${values.length > 0 ? ": " : ""}${values.join(", ")}>`,
});

/** `dense<[1, 2]> : tensor<2xi32>`. The literal is the text between the angle brackets. */
export const DenseElementsAttr = defineAttribute<{ literal: string; type: Type }>("dense", {
  print: ({ literal, type }, printer) => `dense<${literal}> : ${printer.type(type)}`,
});

/** An attribute that we pass through without understanding. The parameter is all of its text. */
export const OpaqueAttr = defineAttribute<string>("opaque", { print: (text) => text });

/** The same, where the text mentions types and attributes that are printed in their own way. */
export const SplicedAttr = defineAttribute<readonly (string | Attribute)[]>("spliced", {
  print: (parts, printer) => parts.map((part) => (typeof part === "string" ? part : printer.attribute(part))).join(""),
});

/** A mention, inside such text, of an attribute by the alias that the input gave it. */
export const AliasAttr = defineAttribute<{ name: string; value: Attribute }>("alias", {
  alias: ({ name }) => name,
  print: ({ value }, printer) => printer.attribute(value),
});

/** The type written after an integer, a float or dense elements. */
export function typeOfAttribute(attribute: Attribute): Type | undefined {
  return (attribute.as(IntegerAttr) ?? attribute.as(FloatAttr) ?? attribute.as(DenseElementsAttr))?.type;
}

/** Whether an enumeration is written `#acc.device_type<host>` or `#acc<data_clause acc_copy>`. */
export type EnumStyle = "bracketed" | "spaced";

function inStyle<P>(
  name: string,
  summary: string,
  style: EnumStyle,
  print: (p: P) => string,
  read: (p: Parser) => P,
): AttributeKind<P> {
  return defineAttribute<P>(name, {
    summary,
    print: (value) => (style === "spaced" ? ` ${print(value)}` : `<${print(value)}>`),
    parse: (parser) => (style === "spaced" ? read(parser) : parser.between("<", ">", () => read(parser))),
  });
}

export function defineEnum<const C extends string>(
  name: string,
  cases: readonly C[],
  style: EnumStyle = "bracketed",
  readCase = (parser: Parser): C => parser.oneOf(cases),
): AttributeKind<C> {
  return inStyle<C>(name, `One of ${cases.join(", ")}.`, style, String, readCase);
}

export interface FlagsSyntax<C> {
  readonly style?: EnumStyle;
  readonly separator?: string;
  /** The word for the empty set. */
  readonly empty?: string;
  /** Words that stand for several flags. */
  readonly groups?: Readonly<Record<string, readonly C[]>>;
}

/** A set of flags. Pass them in the order of `cases`, so that equal sets are one attribute. */
export function defineFlags<const C extends string>(
  name: string,
  cases: readonly C[],
  { style = "bracketed", separator = ",", empty = "none", groups = {} }: FlagsSyntax<NoInfer<C>> = {},
): AttributeKind<readonly C[]> {
  const print = (flags: readonly C[]): string => {
    const whole = Object.keys(groups).filter((group) => groups[group].every((flag) => flags.includes(flag)));
    const rest = cases.filter((flag) => flags.includes(flag) && !whole.some((group) => groups[group].includes(flag)));
    return [...whole, ...rest].join(separator) || empty;
  };
  return inStyle(name, `Any of ${cases.join(", ")}.`, style, print, (parser) => {
    const words: string[] = [];
    do words.push(parser.oneOf<string>([...cases, ...Object.keys(groups), empty]));
    while (parser.accept(separator.trim()));
    return cases.filter((flag) => words.some((word) => word === flag || groups[word]?.includes(flag)));
  });
}
