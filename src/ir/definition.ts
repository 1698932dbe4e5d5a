/** An op is declared once. Its builder's types, printer, parser and structural checks derive from that. */
import { dialectBit } from "./dialect-sets.ts";
import { UsageError } from "../source/failure.ts";
import { suggestion } from "../source/spelling.ts";
import type { Type } from "./entity.ts";
import type { Meaning, Roles } from "./meaning.ts";
import type { Block, Operation, Value } from "./operation.ts";
import type { Codec, Defaulted } from "./properties.ts";
import type { OpState, Parser, Printer } from "./syntax.ts";
import { FloatType, IndexType, IntegerType, isPointerLike } from "./types.ts";
import type { Syntax } from "./versions.ts";

/** A set of types. A `Type` stands for the set that holds it alone. */
export interface TypeConstraint {
  readonly description: string;
  test(type: Type): boolean;
}
export type Constraint = Type | TypeConstraint;

export const anyType: TypeConstraint = { description: "any type", test: () => true };
export const anyInteger: TypeConstraint = { description: "integer", test: (type) => type.is(IntegerType) };
export const anyFloat: TypeConstraint = { description: "floating-point", test: (type) => type.is(FloatType) };
export const pointerLike: TypeConstraint = { description: "pointer-like type", test: isPointerLike };
export const intOrIndex: TypeConstraint = {
  description: "integer or index",
  test: (type) => type.kind === IntegerType || type.kind === IndexType,
};

/** Whether the values have exactly these types. */
export function haveTypes(values: readonly Value[], types: readonly Type[]): boolean {
  return values.length === types.length && values.every((value, position) => value.type === types[position]);
}

export type Arity = "one" | "optional" | "variadic";

export interface Counted<A extends Arity, T> {
  readonly arity: A;
  readonly of: T;
}

export function optional<T>(of: T): Counted<"optional", T> {
  return { arity: "optional", of };
}

export function variadic<T>(of: T): Counted<"variadic", T> {
  return { arity: "variadic", of };
}

type ValueSpecs = Record<string, Constraint | Counted<Arity, Constraint>>;
type PropertySpecs = Record<string, Codec<unknown> | Defaulted<unknown> | Counted<"optional", Codec<unknown>>>;
type SuccessorSpecs = Record<string, "one" | "variadic">;

type OperandField<S> = S extends { arity: "variadic" }
  ? readonly Value[]
  : S extends { arity: "optional" }
    ? Value | undefined
    : Value;
type PropertyField<S> =
  S extends Counted<"optional", Codec<infer T>>
    ? T | undefined
    : S extends Defaulted<infer T>
      ? T
      : S extends Codec<infer T>
        ? T
        : never;

/** Exists only as a type, to tell apart the ops that have equal fields. */
export type Brand<N> = { readonly "<op>": N };

/** An op's operands, properties and successors, by name. */
export type Fields = Readonly<Record<string, unknown>>;

export type Declared<O, P, S> = { readonly [K in keyof O]: OperandField<O[K]> } & {
  readonly [K in keyof P]: PropertyField<P[K]>;
} & { readonly [K in keyof S]: S[K] extends "one" ? Block : readonly Block[] };

type Omissible<T> = { [K in keyof T]: T[K] extends { arity: Arity } | { fallback: unknown } ? K : never }[keyof T];
export type Initial<F, K> = Omit<F, K & keyof F> & Partial<Pick<F, K & keyof F>>;

export type Trait =
  /** Ends a block. */
  | "terminator"
  /** The op has no effect beyond its results, so it may be moved, repeated, or erased when unused. */
  | "pure"
  /** Is not pure, but may be erased when unused: a load, an allocation. */
  | "removable"
  /** A terminator that goes back to the op around its region. */
  | "yield"
  /** Its regions use no value from outside. */
  | "isolated"
  /** Its `sym_name` is unique in the enclosing table. */
  | "symbol"
  | "symbolTable"
  /** Its blocks need no terminator. */
  | "noTerminator"
  | "singleBlock"
  /** It has any number of regions, and its declaration names none. */
  | "variadicRegions"
  /** Its operands and results all have one type. */
  | "sameType"
  | "sameOperandType"
  /** A symbol whose first region is a body, empty in a declaration. */
  | "function"
  /** A symbol that is a variable. */
  | "global"
  /** Reserves stack memory, which its result points to. */
  | "alloca"
  /** Reserves heap memory, which its result points to. */
  | "allocates"
  /** The op's result points to a temporary that belongs to the running thread. */
  | "temporary"
  /** The op frees the heap memory that it `updates`. */
  | "frees"
  /** The op has no effects but those that its roles state and those of the ops in its regions. */
  | "transparent"
  /** Reads every variable among its operands, and is otherwise transparent. */
  | "readsOperands"
  /** Asks about a variable, such as for its bounds, and does not read its data. */
  | "inquiry"
  /** No other thread's access can come between the parts of its own. */
  | "atomic"
  /** Its result is all zero bits. */
  | "zero"
  /** Its result is its second operand if the first is true, and else its third. */
  | "select"
  /** Runs its first region, or goes to its first successor, if its first operand is true, and else the second. */
  | "conditional"
  /** Runs its region once. */
  | "runsOnce"
  /** Runs its regions any number of times. */
  | "loop"
  /** A terminator that may leave for a place other than its successors or the end of the op around it. */
  | "jump"
  /** A terminator that is never reached. */
  | "unreachable"
  /** No dialect here defines it, so it may be anything: a terminator, say. */
  | "unknown"
  /** Leaves the enclosing function. */
  | "return";

/** Syntax written by hand: a whole op's, or the part that `custom(name)` stands for in a format. */
export interface CustomSyntax<F> {
  /** The fields that it shows. Its group is printed if any is present, and `attr-dict` leaves them out. */
  readonly fields?: readonly string[];
  /** One of those fields that, for this op, it leaves to `attr-dict` after all. */
  unshown?(fields: F, op: Operation, syntax: Syntax): string | undefined;
  /** What follows directly, with a leading space if it wants one. */
  print(op: Operation<F>, printer: Printer): string;
  parse(parser: Parser, state: OpState<F>): void;
}

interface Behaviour<F> {
  readonly summary: string;
  readonly results?: ValueSpecs;
  readonly regions?: readonly string[];
  readonly traits?: readonly Trait[];
  /** See `format.ts`. An op without one has only the generic form. */
  readonly format?: string | CustomSyntax<F>;
  /** The op's format on LLVM's main branch, if that differs. */
  readonly mainFormat?: string;
  /**
   * The name of the op's last, optional operand, if LLVM 22 lacks it and so gives it no segment in the generic form.
   */
  readonly mainOperand?: string;
  readonly custom?: Readonly<Record<string, CustomSyntax<F>>>;
  /** Whether this op must be printed in generic form, since MLIR could not read its custom form. */
  needsGenericForm?(fields: F, op: Operation, syntax: Syntax): boolean;
  /** The op that ends its blocks, and that the custom form leaves out when it has no operands. */
  readonly implicitTerminator?: string;
  /** Whether the custom form prints that op all the same. */
  readonly printsTerminator?: boolean;
  /** The dialect whose prefix is left out directly inside its regions. */
  readonly defaultDialect?: string;
  /** Needed only where neither fixed result types nor `sameType` say. */
  inferResults?(fields: F): readonly Type[];
  /** A name for its result in place of a number. It must not end in `_` and a number. */
  resultName?(op: Operation<F>): string | undefined;
  /** Returns the op's result, if that is an integer or boolean constant. */
  integerValue?(fields: F): bigint | undefined;
  readonly meaning?: Meaning<F>;
  /** Returns the operands that a branch passes to each of its successors. */
  successorOperands?(fields: F): readonly (readonly Value[])[];
  /** The rules that the declaration cannot state. Runs only once those that it does state hold. */
  verify?(op: Operation<F>, report: Report, symbols: SymbolLookup): void;
}

/** Reports a broken rule as `'name' op message`, at the op being verified unless another is given. */
export type Report = (message: string, at?: Operation) => void;

/** Finds a symbol, by its name or its path, in the nearest table around the op being verified. */
export type SymbolLookup = (path: string | readonly string[]) => Operation | undefined;

export interface Slot {
  readonly name: string;
  readonly arity: Arity;
}
export interface ValueSlot extends Slot {
  readonly constraint: Constraint;
}
export interface PropertySlot extends Slot {
  readonly codec: Codec<unknown>;
  readonly fallback?: unknown;
}

type Spec<F> = Behaviour<F> & {
  operands?: ValueSpecs;
  properties?: PropertySpecs;
  successors?: SuccessorSpecs;
  roles?: Roles;
  /** Whether the generic form has `operandSegmentSizes`; by default, if several operands vary in number. */
  segmented?: boolean;
};

/**
 * The facts that follow from a spec. Specs differ in their object layout, which V8 reads slowly, and these all have the
 * same one.
 */
interface Derived<F> extends Pick<Behaviour<F>, "resultName" | "inferResults" | "verify"> {
  readonly operands: readonly ValueSlot[];
  readonly results: readonly ValueSlot[];
  readonly properties: readonly PropertySlot[];
  /** The properties that have a default. */
  readonly defaulted: readonly PropertySlot[];
  readonly successors: readonly Slot[];
  readonly regions: readonly string[];
  readonly fieldNames: readonly string[];
  readonly roles: Roles;
  readonly meaning: Meaning<F>;
  readonly traits: readonly Trait[];
}

function derive<F>(spec: Spec<F>): Derived<F> {
  const properties = slots(spec.properties, propertySlot);
  return {
    fieldNames: Object.keys({ ...spec.operands, ...spec.properties, ...spec.successors }),
    operands: slots(spec.operands, valueSlot),
    results: slots(spec.results, valueSlot),
    properties,
    defaulted: properties.filter(hasDefault),
    successors: slots(spec.successors, (name, arity) => ({ name, arity })),
    regions: spec.regions ?? [],
    roles: spec.roles ?? {},
    meaning: spec.meaning ?? {},
    traits: spec.traits ?? [],
    resultName: spec.resultName,
    inferResults: spec.inferResults,
    verify: spec.verify,
  };
}

let definitionCount = 0;

/** `F` is the op's fields, and `I` what a builder must be given. */
export class OpDefinition<F = Fields, I = unknown> {
  declare readonly initial: I;
  /** Differs from that of every other definition. */
  readonly id = definitionCount++;
  readonly dialect: string;
  readonly dialectBit: number;
  private known: Derived<F> | undefined = undefined;

  constructor(
    readonly name: string,
    readonly spec: Spec<F>,
  ) {
    this.dialect = name.slice(0, name.indexOf("."));
    this.dialectBit = dialectBit(this.dialect);
  }

  /** Throws a `UsageError` if one of them has a value, and is none of this op's. */
  requireFields(fields: object): void {
    const { fieldNames } = this.derived;
    for (const [name, value] of Object.entries(fields)) {
      if (value === undefined || fieldNames.includes(name)) continue;
      throw new UsageError(`'${this.name}' has no field '${name}'${suggestion(name, fieldNames)}`);
    }
  }

  formatIn(syntax: Syntax): Spec<F>["format"] {
    return (syntax === "main" && this.spec.mainFormat) || this.spec.format;
  }

  /**
   * The facts that follow from the specification. They are computed on first use, since a run meets few of the ops that
   * it loads.
   */
  get derived(): Derived<F> {
    this.known ??= derive(this.spec);
    return this.known;
  }

  get operands(): readonly ValueSlot[] {
    return this.derived.operands;
  }

  get results(): readonly ValueSlot[] {
    return this.derived.results;
  }

  get properties(): readonly PropertySlot[] {
    return this.derived.properties;
  }

  get successors(): readonly Slot[] {
    return this.derived.successors;
  }

  get regions(): readonly string[] {
    return this.derived.regions;
  }

  get roles(): Roles {
    return this.derived.roles;
  }

  get meaning(): Meaning<F> {
    return this.derived.meaning;
  }

  has(trait: Trait): boolean {
    const { traits } = this.known ?? this.derived;
    for (let at = 0; at < traits.length; at++) if (traits[at] === trait) return true;
    return false;
  }

  get segmented(): boolean {
    return this.spec.segmented ?? this.operands.filter((slot) => slot.arity !== "one").length > 1;
  }
}

const hasDefault = (slot: PropertySlot): boolean => slot.fallback !== undefined;

function slots<T, S>(specs: Readonly<Record<string, T>> | undefined, slot: (name: string, spec: T) => S): S[] {
  const made: S[] = [];
  for (const name in specs) made.push(slot(name, specs[name]));
  return made;
}

function valueSlot(name: string, spec: ValueSpecs[string]): ValueSlot {
  return "arity" in spec ? { name, arity: spec.arity, constraint: spec.of } : { name, arity: "one", constraint: spec };
}

function propertySlot(name: string, spec: PropertySpecs[string]): PropertySlot {
  if ("arity" in spec) return { name, arity: "optional", codec: spec.of, fallback: undefined };
  if ("fallback" in spec) return { name, arity: "optional", codec: spec.codec, fallback: spec.fallback };
  return { name, arity: "one", codec: spec, fallback: undefined };
}

type Empty = Record<never, never>;

export function defineOp<
  N extends string,
  O extends ValueSpecs = Empty,
  P extends PropertySpecs = Empty,
  S extends SuccessorSpecs = Empty,
>(
  name: N,
  spec: { operands?: O; properties?: P; successors?: S; segmented?: boolean } & NoInfer<
    Behaviour<Declared<O, P, S>> & { roles?: Roles<(keyof O | keyof P) & string> }
  >,
): OpDefinition<Declared<O, P, S> & Brand<N>, Initial<Declared<O, P, S>, Omissible<O & P>>> {
  return new OpDefinition(name, spec);
}

/** The type of a definition's ops: `OpOf<typeof LoopOp>`. */
export type OpOf<D> = D extends OpDefinition<infer F, unknown> ? Operation<F> : never;
/** The fields that a builder takes to create an op of a definition. */
export type InitialOf<D extends { initial: unknown }> = D["initial"];
