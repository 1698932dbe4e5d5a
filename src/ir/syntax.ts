/** The interfaces of the printer and the parser that the definition of a type, attribute or op may use. */
import type { NamedAttribute } from "./attributes.ts";
import type { OpDefinition, PropertySlot } from "./definition.ts";
import type { Attribute, Type, TypeKind } from "./entity.ts";
import type { Block, Operation, Region, Value } from "./operation.ts";
import type { Signature } from "./types.ts";
import type { Syntax } from "./versions.ts";

export interface EntityPrinter {
  type(type: Type): string;
  /** Separated by commas. */
  types(types: readonly Type[]): string;
  /** `(i32, f32) -> i32` */
  signature(inputs: readonly Type[], results: readonly Type[]): string;
  /** `i32`, or `(i32, f32)`: what follows an arrow. */
  resultTypes(results: readonly Type[]): string;
  attribute(attribute: Attribute): string;
  /** An attribute inside an array, where `: i64` goes without saying. */
  element(attribute: Attribute): string;
  /** `{a = 1 : i32, b}`, sorted by name. */
  dictionary(entries: readonly NamedAttribute[]): string;
}

export interface RegionOptions {
  /** False if the op has already named the entry block's arguments. */
  readonly entryArguments?: boolean;
}

export interface Printer extends EntityPrinter {
  readonly syntax: Syntax;
  value(value: Value): string;
  /** `%a, %b` */
  values(values: readonly Value[]): string;
  /** `%a, %b : i32, f32` */
  typedValues(values: readonly Value[]): string;
  block(block: Block): string;
  /** What follows each parameter of a function. A value has no location of its own, so it is the function's. */
  parameterLocation(op: Operation): string;
  /** `^bb1(%a : i32)` */
  successor(block: Block, operands: readonly Value[]): string;
  region(region: Region, options?: RegionOptions): string;
  /** A dictionary of the attributes and properties not named in `shown`, or "". `others` may list those properties. */
  attributeDictionary(op: Operation, shown?: readonly string[], others?: readonly PropertySlot[]): string;
  /** A line break and the indentation of the op being printed. */
  newline(): string;
}

/** A block argument that an op names ahead of its region. */
export interface ArgumentDeclaration {
  readonly name: string;
  readonly type: Type;
}

/** Every method skips white space first, and throws a located `InputError` if the input is not what it reads. */
export interface Parser {
  fail(message: string): never;
  /** Fails with two errors, as MLIR does for a bad parameter of an attribute. */
  failWith(message: string, consequence: string): never;
  /** Whether this punctuation or whole keyword comes next. `%`, `@`, `^`, `#`, `!` and `"` match by first character. */
  at(token: string): boolean;
  /** Reads it if it comes next. */
  accept(token: string): boolean;
  expect(token: string): void;
  /** Reads what a sticky regular expression matches here, if anything: for syntax such as `10x?x`. */
  match(pattern: RegExp): string | undefined;
  keyword(): string;
  oneOf<C extends string>(keywords: readonly C[]): C;
  acceptOneOf<C extends string>(keywords: readonly C[]): C | undefined;
  integer(): bigint;
  /** A quoted string's bytes. */
  string(): string;
  /** `@name`, without the sign. */
  symbol(): string;
  between<T>(open: string, close: string, read: () => T): T;
  /** Reads one or more items, separated by commas. */
  list<T>(read: () => T): T[];
  /** Zero or more, separated by commas, between the two tokens. */
  delimited<T>(open: string, close: string, read: () => T): T[];

  type(): Type;
  atType(): boolean;
  /** `10x?x` or `*x`, up to the element type. */
  shape(): number[] | undefined;
  signature(): Signature;
  /** Reads the result types that follow an arrow. */
  resultTypes(): Type[];
  /** Runs `readBody` while mentions of `name` resolve to `params`, which it fills in; equal names give one type. */
  namedType<P>(kind: TypeKind<P>, name: string, params: P, readBody?: (params: P) => void): P;
  /** Reads an attribute. If a type is given, a number or dense elements are read without a type after them. */
  attribute(type?: Type): Attribute;
  dictionary(): NamedAttribute[];

  /** `%name`. It may be defined later; `typed` then gives it its type. */
  value(): Value;
  /** Zero or more, separated by commas. */
  values(): Value[];
  /** Checks that the values have the types written for them. */
  typed(values: readonly Value[], types: readonly Type[]): void;
  /** `%a : i32` */
  typedValue(): Value;
  /** `%a, %b : i32, f32`, or nothing. */
  typedValues(): Value[];
  /** `%name` where it is being defined, with its sign. */
  argumentName(): string;
  /** Reads the `loc(...)` that may follow an argument. */
  skipLocation(): void;
  block(): Block;
  /** `^bb1(%a : i32)` */
  successor(): { block: Block; operands: Value[] };
  region(entryArguments?: readonly ArgumentDeclaration[]): Region;
  /** Reads a dictionary if one comes next, sorting it into the op's properties and attributes. */
  attributeDictionary(state: OpState, keyword?: "attributes"): void;
}

/** An op while it is being parsed. */
export interface OpState<F = Record<string, unknown>> {
  readonly definition: OpDefinition;
  /** The offsets at which the op's name starts and ends. */
  readonly start: number;
  readonly end: number;
  readonly fields: Partial<F>;
  /** The number of values in each operand slot, if the text has an `operandSegmentSizes`. */
  segmentSizes?: readonly number[];
  /** The result types, or undefined if the definition infers them. */
  resultTypes?: readonly Type[];
  /** One part of a hand-written syntax passes these arguments to the part that reads the region. */
  entryArguments?: readonly ArgumentDeclaration[];
  /** The regions, by position. A region that is left out is empty. */
  readonly regions: Region[];
  readonly attributes: Map<string, Attribute>;
}
