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

  /** The parameters of a type that must be of that kind, like MLIR's `cast`. Another kind is a fault of the caller. */
  cast<Q>(kind: TypeKind<Q>): Q {
    if (this.is(kind)) return this.params;
    throw new Error(`expected a type of the kind '${kind.name}', but got one of '${this.kind.name}'`);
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

  /** The parameters of an attribute that must be of that kind. */
  cast<Q>(kind: AttributeKind<Q>): Q {
    if (this.is(kind)) return this.params;
    throw new Error(`expected an attribute of the kind '${kind.name}', but got one of '${this.kind.name}'`);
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

/** A hash that is equal for equal parameters: primitives, entities, and arrays and plain objects of those. */
function hashOf(params: unknown): number {
  let hash = 0;
  if (typeof params !== "object") {
    if (params === undefined) return 0;
    const number = typeof params === "bigint" ? Number(params) : params;
    if (typeof number === "number" && (number | 0) === number) return number;
    const text = String(params);
    for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  } else if (params instanceof Entity) hash = params.id;
  else if (Array.isArray(params)) {
    for (let at = 0; at < params.length; at++) hash = (Math.imul(hash, 0x01000193) + hashOf(params[at]) + 1) | 0;
  } else {
    // A sum, since the order of the keys does not count.
    for (const name in params)
      hash =
        (hash +
          Math.imul(hashOf((params as Params)[name]), 0x5bd1e995 * (2 * name.length + 1) + 2 * name.charCodeAt(0))) |
        0;
  }
  return hash;
}

type Params = Readonly<Record<string, unknown>>;

function areEqual(one: unknown, other: unknown): boolean {
  if (Object.is(one, other)) return true;
  if (typeof one === "bigint" && typeof other === "number")
    return String(one) === String(other) && !Object.is(other, -0);
  if (typeof one === "number" && typeof other === "bigint") return areEqual(other, one);
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return false;
  if (one instanceof Entity || other instanceof Entity) return false;
  if (Array.isArray(one)) {
    if (!Array.isArray(other) || one.length !== other.length) return false;
    for (let at = 0; at < one.length; at++) if (!areEqual(one[at], other[at])) return false;
    return true;
  }
  for (const name in one) if (!areEqual((one as Params)[name], (other as Params)[name])) return false;
  for (const name in other) if ((other as Params)[name] !== undefined && !(name in one)) return false;
  return true;
}

function interned<P, E extends { readonly params: P }>(spec: EntitySpec<P>, make: (params: P) => E): (params: P) => E {
  if (spec.printReference) return make;
  /** The key is the parameters themselves if they can be one. Otherwise it is their hash or, after a collision, a later number. */
  const instances = new Map<unknown, E>();
  return (params) => {
    const direct = typeof params === "string" || params instanceof Entity;
    let hash = direct ? 0 : hashOf(params) & 0x3fffffff;
    let instance = instances.get(direct ? params : hash);
    while (instance && !direct && !areEqual(instance.params, params)) {
      hash = (Math.imul(hash, 0x2c9277b5) + 1) & 0x3fffffff;
      instance = instances.get(hash);
    }
    if (instance) return instance;
    instance = make(params);
    instances.set(direct ? params : hash, instance);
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
