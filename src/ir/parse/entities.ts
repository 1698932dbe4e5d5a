/** Reads types, attributes and their aliases. What no dialect defines is kept as text. */
import type { Span } from "../../source/text.ts";
import {
  AliasAttr,
  ArrayAttr,
  boolAttr,
  DenseArrayAttr,
  DenseElementsAttr,
  DictionaryAttr,
  FloatAttr,
  IntegerAttr,
  OpaqueAttr,
  SplicedAttr,
  StringAttr,
  SymbolRefAttr,
  TypeAttr,
  unit,
  type NamedAttribute,
} from "../attributes.ts";
import type { Registry } from "../dialect.ts";
import type { Attribute, AttributeKind, Type, TypeKind } from "../entity.ts";
import { quote } from "../literals.ts";
import { integerOfLiteral, TokenReader } from "./tokens.ts";
import { typeText } from "../print/entities.ts";
import type { Parser } from "../syntax.ts";
import * as builtin from "../types.ts";

const INTEGER_TYPE = /^([su]?)i(\d{1,7})$/;
const FLOAT_TYPE = /^(?:bf16|tf32|f(?:16|32|64|80|128|[468]E\dM\d\w*))$/;
const SHAPED: Readonly<Record<string, TypeKind<builtin.Shaped>>> = {
  memref: builtin.MemRefType,
  vector: builtin.VectorType,
  tensor: builtin.TensorType,
};
const TYPE_KEYWORDS = ["index", "none", "complex", "tuple", ...Object.keys(SHAPED)];
const OPAQUE_KEYWORDS = ["affine_map", "affine_set", "strided", "sparse", "dense_resource", "distinct", "loc"];
const EXTENT = /(?:\d+|\?)\s*x/y;
const UNRANKED = /\*\s*x/y;
const NUMBER = /-?(?:0x[\dA-Fa-f]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)/y;
/** Finds the mentions of aliases, and passes over strings. */
export const ALIAS_MENTION = /"(?:[^"\\]|\\.)*"|([#!][\w$]+)(?![\w$.<])/g;

export abstract class EntityReader extends TokenReader {
  /** Maps a text to its type, so that a type is parsed once however often it is written. Aliases are here too. */
  private readonly types = new Map<string, Type>();
  protected readonly attributeAliases = new Map<string, Attribute>();
  private readonly namedTypes = new Map<string, { type: Type; complete: boolean }>();
  private readonly typesByParams = new Map<unknown, Type>();

  constructor(
    input: Span,
    protected readonly registry: Registry,
  ) {
    super(input);
  }

  /** This object, as the definitions of types and attributes see it. */
  protected abstract get parser(): Parser;

  /** Reads `!name = type` or `#name = attribute`. */
  protected aliasDefinition(): void {
    const start = this.position;
    const name = this.signedName(this.next, "an alias name");
    if (name.includes(".")) this.fail("names with a '.' are reserved for dialect-defined names", start);
    if (this.types.has(name) || this.attributeAliases.has(name)) this.fail(`redefinition of alias '${name}'`, start);
    this.expect("=");
    if (name.startsWith("!")) this.types.set(name, this.type());
    else this.attributeAliases.set(name, this.attribute());
  }

  atType(): boolean {
    if (this.next === "!" || this.next === "(") return true;
    const word = this.peekKeyword();
    return INTEGER_TYPE.test(word) || FLOAT_TYPE.test(word) || TYPE_KEYWORDS.includes(word);
  }

  type(): Type {
    if (this.next === "(") return builtin.FunctionType.get(this.signature());
    const start = this.position;
    const nameEnd = this.endOfSignedName();
    const end = this.text[nameEnd] === "<" ? this.endOfBrackets(nameEnd) : nameEnd;
    const text = this.text.slice(start, end);
    let type = this.types.get(text);
    if (type) {
      this.advanceTo(end);
      return type;
    }
    type = this.next === "!" ? this.dialectType(nameEnd, end) : this.builtinType();
    if (this.previousEnd === end) this.types.set(text, type);
    return type;
  }

  shape(): number[] | undefined {
    if (this.match(UNRANKED)) return undefined;
    const extents: number[] = [];
    for (let extent = this.match(EXTENT); extent; extent = this.match(EXTENT)) {
      extents.push(extent.startsWith("?") ? builtin.DYNAMIC : parseInt(extent, 10));
    }
    return extents;
  }

  signature(): builtin.Signature {
    const inputs = this.delimited("(", ")", () => this.type());
    this.expect("->");
    return { inputs, results: this.resultTypes() };
  }

  resultTypes(): Type[] {
    return this.next === "(" ? this.delimited("(", ")", () => this.type()) : [this.type()];
  }

  namedType<P>(kind: TypeKind<P>, name: string, params: P, readBody?: (params: P) => void): P {
    const key = `${kind.name} ${name}`;
    let entry = this.namedTypes.get(key);
    if (!entry) {
      entry = { type: kind.get(params), complete: false };
      this.namedTypes.set(key, entry);
      this.typesByParams.set(params, entry.type);
    }
    if (readBody) {
      // A body that is written again is read into the spare parameters.
      const target = entry.complete ? params : entry.type.cast(kind);
      entry.complete = true;
      readBody(target);
    }
    return entry.type.cast(kind);
  }

  private builtinType(): Type {
    if (!this.atType()) this.fail("expected non-function type");
    const start = this.position;
    const word = this.keyword();
    const [, sign, width] = INTEGER_TYPE.exec(word) ?? [];
    if (width) return builtin.IntegerType.get({ width: Number(width), sign: sign === "s" || sign === "u" ? sign : "" });
    if (FLOAT_TYPE.test(word)) return builtin.FloatType.get(word);
    if (word === "index") return builtin.index;
    if (word === "none") return builtin.none;
    if (word === "tuple") return builtin.TupleType.get(this.delimited("<", ">", () => this.type()));
    if (word === "complex") return builtin.ComplexType.get(this.between("<", ">", () => this.type()));
    const open = this.position;
    this.expect("<");
    const shape = this.shape();
    if (word === "vector" && this.next === "[") return this.opaqueType(start, this.endOfBrackets(open));
    const element = this.type();
    const attributes = this.accept(",") ? this.list(() => this.attribute()) : undefined;
    this.expect(">");
    return SHAPED[word].get({ shape, element, attributes });
  }

  private dialectType(nameEnd: number, end: number): Type {
    const start = this.position;
    const make = (kind: TypeKind, params: unknown): Type => this.typesByParams.get(params) ?? kind.get(params);
    return this.dialectEntity(this.registry.types, nameEnd, end, make) ?? this.opaqueType(start, end);
  }

  private opaqueType(start: number, end: number): Type {
    this.advanceTo(end);
    const expand = (whole: string, alias?: string): string => {
      const type = alias && this.types.get(alias);
      return type ? typeText(type) : whole;
    };
    return builtin.OpaqueType.get(this.text.slice(start, end).replace(ALIAS_MENTION, expand));
  }

  /** Reads `!dialect.name<...>` or `!dialect<name ...>`, unless no dialect defines it. */
  private dialectEntity<K extends TypeKind | AttributeKind, E>(
    kinds: ReadonlyMap<string, K>,
    nameEnd: number,
    end: number,
    make: (kind: K, params: unknown) => E,
  ): E | undefined {
    const start = this.position;
    const name = this.take(nameEnd).slice(1);
    const enclosed = !name.includes(".");
    if (enclosed && end === nameEnd) this.fail(`undefined symbol alias id '${name}'`, start);
    if (enclosed) this.expect("<");
    const kind = kinds.get(enclosed ? `${name}.${this.peekKeyword()}` : name);
    if (!kind?.spec.parse) return undefined;
    if (enclosed) this.keyword();
    const entity = make(kind, kind.spec.parse(this.parser));
    if (enclosed) this.expect(">");
    return entity;
  }

  attribute(type?: Type): Attribute {
    const { next } = this;
    if (next === "#") return this.dialectAttribute();
    if (next === "[") return ArrayAttr.get(this.delimited("[", "]", () => this.attribute()));
    if (next === "{") return DictionaryAttr.get(this.dictionary());
    if (next === "@") return this.symbolReference();
    if (next !== '"') return this.number(type) ?? this.keywordAttribute(type);
    const bytes = this.string();
    return this.accept(":")
      ? SplicedAttr.get([`${quote(bytes)} : `, TypeAttr.get(this.type())])
      : StringAttr.get(bytes);
  }

  dictionary(): NamedAttribute[] {
    const start = this.position;
    const entries = this.delimited("{", "}", (): NamedAttribute => {
      if (this.next !== '"' && !this.peekKeyword()) this.fail("expected attribute name");
      return [this.next === '"' ? this.string() : this.keyword(), this.accept("=") ? this.attribute() : unit];
    });
    if (entries.length < 2) return entries;
    entries.sort(([a], [b]) => (a < b ? -1 : 1));
    const repeated = entries.find(([name], position) => position > 0 && name === entries[position - 1][0]);
    return repeated ? this.fail(`duplicate key '${repeated[0]}' in dictionary attribute`, start) : entries;
  }

  private symbolReference(): Attribute {
    const path = [this.symbol()];
    while (this.accept("::")) path.push(this.symbol());
    return SymbolRefAttr.get(path);
  }

  private number(given: Type | undefined): Attribute | undefined {
    const start = this.position;
    const literal = this.match(NUMBER);
    if (literal === undefined) return undefined;
    const fractional = literal.includes(".");
    const implied = fractional ? builtin.f64 : builtin.i64;
    const type = given ?? (this.accept(":") ? this.type() : implied);
    if (type.is(builtin.FloatType)) {
      if (!fractional && !literal.startsWith("0x")) {
        this.fail("unexpected decimal integer literal for a floating point value", start);
      }
      const exact = !fractional || builtin.widthOf(type) > 64;
      return FloatAttr.get({ value: exact ? literal : Number(literal), type });
    }
    if (fractional) this.fail("floating point value not valid for specified type", start);
    const { width, sign } = type.as(builtin.IntegerType) ?? { width: type === builtin.index ? 64 : -1, sign: "" };
    if (width < 0) this.fail("integer literal not valid for specified type", start);
    const value = integerOfLiteral(literal);
    const [signed, unsigned] = [BigInt.asIntN(width, value), BigInt.asUintN(width, value)];
    if (!((sign !== "u" && signed === value) || (sign !== "s" && unsigned === value))) {
      this.fail("integer constant out of range for attribute", start);
    }
    return IntegerAttr.get({ value: sign === "u" || type === builtin.i1 ? unsigned : signed, type });
  }

  private keywordAttribute(given: Type | undefined): Attribute {
    if (this.accept("true")) return boolAttr(true);
    if (this.accept("false")) return boolAttr(false);
    if (this.accept("unit")) return unit;
    if (this.accept("array")) return this.between("<", ">", () => this.denseArray());
    const start = this.position;
    const word = this.acceptOneOf(["dense", ...OPAQUE_KEYWORDS]);
    if (word === undefined) return this.atType() ? TypeAttr.get(this.type()) : this.fail("expected attribute value");
    if (word === "distinct") this.brackets("[");
    const body = this.brackets(word === "loc" ? "(" : "<");
    if (word !== "dense") return this.opaqueAttribute(start, this.previousEnd, word !== "loc");
    if (!given) this.expect(":");
    return DenseElementsAttr.get({ literal: body.trim(), type: given ?? this.type() });
  }

  /** The text inside the brackets that come next. */
  protected brackets(open: string): string {
    if (this.next !== open) this.fail(`expected '${open}'`);
    return this.take(this.endOfBrackets(this.position)).slice(1, -1);
  }

  private denseArray(): Attribute {
    const element = this.type();
    const literal = (): string => {
      if (element === builtin.i1) return this.oneOf(["true", "false"]);
      if (element.is(builtin.IntegerType)) return String(this.integer());
      return this.match(NUMBER) ?? this.fail("expected a number");
    };
    return DenseArrayAttr.get({ element, values: this.accept(":") ? this.list(literal) : [] });
  }

  private dialectAttribute(): Attribute {
    const start = this.position;
    const nameEnd = this.endOfSignedName();
    const end = this.text[nameEnd] === "<" ? this.endOfBrackets(nameEnd) : nameEnd;
    const aliased = end === nameEnd ? this.attributeAliases.get(this.text.slice(start, end)) : undefined;
    if (aliased) this.advanceTo(end);
    return (
      aliased ??
      this.dialectEntity(this.registry.attributes, nameEnd, end, (kind, params) => kind.get(params)) ??
      this.opaqueAttribute(start, end, true)
    );
  }

  /** Aliases within it stay aliases: written out, debug information would grow exponentially. */
  private opaqueAttribute(start: number, end: number, mayHaveType: boolean): Attribute {
    const text = this.text.slice(start, end);
    this.advanceTo(end);
    const parts: (string | Attribute)[] = [];
    let copied = 0;
    for (const { 1: name = "", index } of text.matchAll(ALIAS_MENTION)) {
      const [value, type] = [this.attributeAliases.get(name), this.types.get(name)];
      const mention = value ? AliasAttr.get({ name: name.slice(1), value }) : type && TypeAttr.get(type);
      if (!mention) continue;
      parts.push(text.slice(copied, index), mention);
      copied = index + name.length;
    }
    parts.push(text.slice(copied));
    if (mayHaveType && this.accept(":")) parts.push(" : ", TypeAttr.get(this.type()));
    return parts.length === 1 ? OpaqueAttr.get(text) : SplicedAttr.get(parts);
  }
}
