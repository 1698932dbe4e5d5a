/** An op's properties are plain values. A codec says how each is written, and which attribute it is to MLIR. */
import {
  ArrayAttr,
  boolAttr,
  DenseArrayAttr,
  IntegerAttr,
  StringAttr,
  SymbolRefAttr,
  TypeAttr,
  unit,
} from "./attributes.ts";
import type { Attribute, AttributeKind, Type } from "./entity.ts";
import { quote, symbolName } from "./literals.ts";
import type { EntityPrinter, Parser } from "./syntax.ts";
import { i1, i32, i64 } from "./types.ts";

export interface Codec<T> {
  readonly description: string;
  toAttribute(value: T): Attribute;
  /** Returns the value that an attribute holds, or undefined if the attribute is of the wrong kind. */
  fromAttribute(attribute: Attribute): T | undefined;
  /** Upstream keeps it among the op's attributes, so the generic form must too. */
  readonly discardable?: boolean;
  /** The property's syntax where a format names it, if that differs from the attribute's own. */
  readonly inline?: {
    print(value: T, printer: EntityPrinter): string;
    parse(parser: Parser): T;
    /** Whether one comes next, so that it can open an optional group. */
    at?(parser: Parser): boolean;
  };
}

/** A property that is never undefined, and that the custom form leaves out while it has this value. */
export interface Defaulted<T> {
  readonly codec: Codec<T>;
  readonly fallback: T;
}

/** The inline form of a codec that has one, for hand-written syntax. */
export function inlineOf<T>({ inline, description }: Codec<T>): NonNullable<Codec<T>["inline"]> {
  if (!inline) throw new Error(`${description} has no inline form`);
  return inline;
}

export function withDefault<T>(codec: Codec<T>, fallback: NoInfer<T>): Defaulted<T> {
  return { codec, fallback };
}

/** The parameters of one kind of attribute. Inline, the kind's name is left out. */
export function attributeOf<P>(kind: AttributeKind<P>): Codec<P> {
  const { print, parse } = kind.spec;
  return {
    description: `#${kind.name}`,
    toAttribute: kind.get,
    fromAttribute: (attribute) => attribute.as(kind),
    inline: parse && {
      print: (value, printer) => print(value, printer).trimStart(),
      parse: (parser) =>
        parser.at("#") ? (parser.attribute().as(kind) ?? parser.fail(`expected #${kind.name}`)) : parse(parser),
    },
  };
}

export const anyAttribute: Codec<Attribute> = {
  description: "any attribute",
  toAttribute: (attribute) => attribute,
  fromAttribute: (attribute) => attribute,
};

/** MLIR's unit attribute: absent when false. In a format it prints nothing, and is set when its group is read. */
export const flag: Defaulted<boolean> = withDefault(
  {
    description: "unit attribute",
    toAttribute: () => unit,
    fromAttribute: (attribute) => attribute === unit || undefined,
    inline: { print: () => "", parse: () => true },
  },
  false,
);

export const bool: Codec<boolean> = {
  description: "bool attribute",
  toAttribute: boolAttr,
  fromAttribute: (attribute) =>
    attribute.is(IntegerAttr) && attribute.params.type === i1 ? attribute.params.value !== 0n : undefined,
};

/** A byte string. */
export const string: Codec<string> = {
  ...attributeOf(StringAttr),
  description: "string attribute",
  inline: { print: quote, parse: (parser) => parser.string(), at: (parser) => parser.at('"') },
};

const asSymbol: Codec<string>["inline"] = {
  print: symbolName,
  parse: (parser) => parser.symbol(),
  at: (parser) => parser.at("@"),
};

/** The name of the symbol that an op defines. */
export const symbolDefinition: Codec<string> = { ...string, inline: asSymbol };

/** A reference to a symbol of the enclosing table. */
export const symbol: Codec<string> = {
  description: "symbol reference",
  toAttribute: (name) => SymbolRefAttr.get([name]),
  fromAttribute: (attribute) =>
    attribute.is(SymbolRefAttr) && attribute.params.length === 1 ? attribute.params[0] : undefined,
  inline: asSymbol,
};

/** A reference that may reach into nested tables. */
export const symbolPath: Codec<readonly string[]> = attributeOf(SymbolRefAttr);

export const type: Codec<Type> = {
  ...attributeOf(TypeAttr),
  description: "type attribute",
  inline: { print: (value, printer) => printer.type(value), parse: (parser) => parser.type() },
};

export function integerOf(integerType: Type): Codec<number> {
  return {
    description: "integer attribute",
    toAttribute: (value) => IntegerAttr.get({ value: BigInt(value), type: integerType }),
    fromAttribute: (attribute) =>
      attribute.is(IntegerAttr) && attribute.params.type === integerType ? Number(attribute.params.value) : undefined,
    inline: { print: String, parse: (parser) => Number(parser.integer()) },
  };
}

export const int32 = integerOf(i32);
export const int64 = integerOf(i64);

/** Gives any codec of words the inline form of a bare keyword. */
export function asKeyword<C extends string>(codec: Codec<C>, cases: readonly C[]): Codec<C> {
  const at = (parser: Parser): boolean => cases.some((word) => parser.at(word));
  return { ...codec, inline: { print: String, parse: (parser) => parser.oneOf(cases), at } };
}

/** An enumeration that MLIR stores as the position of its case. */
export function numberedEnum<const C extends string>(cases: readonly C[], storage = int64): Codec<C> {
  const codec: Codec<C> = {
    description: `one of ${cases.join(", ")}`,
    toAttribute: (word) => storage.toAttribute(cases.indexOf(word)),
    fromAttribute: (attribute) => cases[storage.fromAttribute(attribute) ?? -1],
  };
  return asKeyword(codec, cases);
}

export function arrayOf<T>(item: Codec<T>): Codec<readonly T[]> {
  return {
    description: `array of ${item.description}`,
    toAttribute: (values) => ArrayAttr.get(values.map((value) => item.toAttribute(value))),
    fromAttribute(attribute) {
      const values = attribute.as(ArrayAttr)?.map((each) => item.fromAttribute(each));
      return values?.every((value) => value !== undefined) ? values : undefined;
    },
  };
}

function denseArray<T>(element: Type, read: (literal: string) => T): Codec<readonly T[]> {
  return {
    description: "dense array attribute",
    toAttribute: (values) => DenseArrayAttr.get({ element, values: values.map(String) }),
    fromAttribute: (attribute) =>
      attribute.is(DenseArrayAttr) && attribute.params.element === element
        ? attribute.params.values.map(read)
        : undefined,
  };
}

export const denseBools = denseArray(i1, (literal) => literal === "true");
export const denseInt32s = denseArray(i32, Number);
export const denseInt64s = denseArray(i64, BigInt);
