/** Types and attributes: immutable and interned, so that `===` compares them. Each kind is defined once. */
import type { EntityPrinter, Parser } from "./syntax.ts";

export interface EntitySpec<P> {
  readonly summary?: string;
  /** What follows the name, such as `<i32>`. A builtin prints all of itself. */
  print(params: P, printer: EntityPrinter): string;
  /** Reads what `print` wrote. The MLIR parser reads builtins itself. */
  parse?(parser: Parser): P;
  /** A name under which the printer declares it once, at the top of the output. */
  alias?(params: P): string | undefined;
  /**
   * Makes it a named, possibly recursive kind: not interned, so its creator keeps the instance and may fill in its
   * parameters later. This prints a mention from inside its own body.
   */
  printReference?(params: P): string;
}

export interface TypeSpec<P> extends EntitySpec<P> {
  /** Makes it pointer-like for the acc dialect. An opaque pointer points to `undefined`. */
  pointee?(params: P): Type | undefined;
  /** Whether a value of it, though no pointer, can be a data operand: a Fortran descriptor, say. */
  readonly mappable?: boolean;
}

let nextId = 0;

abstract class Entity<P, S> {
  readonly id = nextId++;

  constructor(
    readonly kind: Kind<P, S, Entity<P, S>>,
    readonly params: P,
  ) {}
}

export class Type<P = unknown> extends Entity<P, TypeSpec<P>> {
  declare readonly sort: "type";

  is<Q>(kind: TypeKind<Q>): this is Type<Q> {
    return this.kind === (kind as unknown);
  }

  /** The parameters, if this type is of that kind. */
  as<Q>(kind: TypeKind<Q>): Q | undefined {
    return this.is(kind) ? this.params : undefined;
  }
}

export class Attribute<P = unknown> extends Entity<P, EntitySpec<P>> {
  declare readonly sort: "attribute";

  is<Q>(kind: AttributeKind<Q>): this is Attribute<Q> {
    return this.kind === (kind as unknown);
  }

  /** The parameters, if this attribute is of that kind. */
  as<Q>(kind: AttributeKind<Q>): Q | undefined {
    return this.is(kind) ? this.params : undefined;
  }
}

export interface Kind<P, S, E> {
  /** `dialect.mnemonic`, or a plain word for a builtin. */
  readonly name: string;
  readonly spec: S;
  get(params: P): E;
}

export type TypeKind<P = unknown> = Kind<P, TypeSpec<P>, Type<P>> & { readonly sort: "type" };
export type AttributeKind<P = unknown> = Kind<P, EntitySpec<P>, Attribute<P>> & { readonly sort: "attribute" };

/** A key that is equal for equal parameters: primitives, entities, and arrays and plain objects of those. */
function keyOf(params: unknown): string {
  if (typeof params === "string") return `${params.length}"${params}`;
  if (typeof params !== "object" || params === null) return Object.is(params, -0) ? "-0" : String(params);
  if (params instanceof Entity) return `#${params.id}`;
  if (Array.isArray(params)) return `[${params.map(keyOf).join()}]`;
  let key = "{";
  for (const name of Object.keys(params).sort()) {
    const value = (params as Record<string, unknown>)[name];
    if (value !== undefined) key += `${name}:${keyOf(value)},`;
  }
  return `${key}}`;
}

function interned<P, E>(spec: EntitySpec<P>, make: (params: P) => E): (params: P) => E {
  if (spec.printReference) return make;
  const instances = new Map<unknown, E>();
  return (params) => {
    const key = params instanceof Entity ? params : keyOf(params);
    let instance = instances.get(key);
    if (!instance) instances.set(key, (instance = make(params)));
    return instance;
  };
}

export function defineType<P>(name: string, spec: TypeSpec<P>): TypeKind<P> {
  const kind: TypeKind<P> = { sort: "type", name, spec, get: interned(spec, (params) => new Type(kind, params)) };
  return kind;
}

export function defineAttribute<P>(name: string, spec: EntitySpec<P>): AttributeKind<P> {
  const get = interned(spec, (params): Attribute<P> => new Attribute(kind, params));
  const kind: AttributeKind<P> = { sort: "attribute", name, spec, get };
  return kind;
}

/** The syntax of a kind that has no parameters; its one instance is `kind.get(null)`. */
export const withoutParameters: EntitySpec<null> = { print: () => "", parse: () => null };

/** The syntax `<type>`. */
export const wrappingType: EntitySpec<Type> = {
  print: (type, printer) => `<${printer.type(type)}>`,
  parse: (parser) => parser.between("<", ">", () => parser.type()),
};
