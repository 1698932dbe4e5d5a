/** Scopes, and what a name may mean in one. */
import type { Span } from "../../source/text.ts";
import type { Expr } from "../model/expressions.ts";
import type { FunctionSymbol, Variable } from "../model/symbols.ts";
import type { Type } from "../model/types.ts";

export interface TypeEntity {
  readonly kind: "type";
  readonly type: Type;
  readonly span: Span | undefined;
}

/** A name that stands for an expression, as an enumerator does. */
export interface ValueEntity {
  readonly kind: "value";
  value: Expr;
  readonly span: Span | undefined;
}

/** The kinds of entity that a name may refer to. cpp/entities.ts adds those of C++. */
export interface Entities {
  readonly c: Variable | FunctionSymbol | TypeEntity | ValueEntity;
}

export type Entity = Entities[keyof Entities];

/**
 * The file is a `namespace`. `parameters` is a prototype's scope, and becomes the outermost one of a definition.
 * `template` binds a template's parameters, and `expansion` binds packs' names to one element each.
 */
export type ScopeKind =
  "builtin" | "namespace" | "parameters" | "block" | "class" | "enumeration" | "template" | "expansion";

export class Scope {
  names: Map<string, Entity> | undefined = undefined;
  tags: Map<string, Type> | undefined = undefined;
  /** A library's declarations that are read only when their name is first looked for. */
  waiting: Map<string, (() => void)[]> | undefined = undefined;
  /** The name of a namespace. The file's scope has none. */
  name?: string;
  /** The function whose parameters this scope holds. */
  function?: FunctionSymbol;
  bases?: Scope[];
  /** The bases that a template names through its parameters. */
  dependentBases?: Scope[];
  /** The tags of an inline namespace, from the attribute `abi_tag`. */
  abiTags?: readonly string[];
  /** Whether it has a virtual base, directly or not. */
  sharesBases?: boolean;
  /** The inline and unnamed namespaces within it. */
  inlines?: Scope[];
  /** The namespaces that the `using namespace` directives of this scope nominate. */
  usings?: Scope[];

  constructor(
    readonly kind: ScopeKind,
    public parent: Scope | undefined,
  ) {}

  own(name: string): Entity | undefined {
    const waiting = this.waiting?.get(name);
    if (waiting) {
      this.waiting?.delete(name);
      for (const declare of waiting) declare();
    }
    return this.names?.get(name);
  }

  set(name: string, entity: Entity): void {
    this.names ??= new Map();
    this.names.set(name, entity);
    // A class's own name has no span, and is public.
    const { owner } = this;
    if (owner && owner.access !== "public" && entity.kind === "type" && entity.span)
      owner.hidden.set(entity, owner.access);
  }

  setTag(name: string, type: Type): void {
    this.tags ??= new Map();
    this.tags.set(name, type);
  }
}

type Filter = (entity: Entity) => boolean;

/** Functions found in several scopes at once overload each other. */
function merged(first: Entity | undefined, second: Entity | undefined): Entity | undefined {
  if (first?.kind !== "overloads" || second?.kind !== "overloads") return first ?? second;
  return { ...first, functions: [...new Set([...first.functions, ...second.functions])] };
}

/** Looks for a name in a scope and its inline namespaces, and then in its base classes. */
function find(scope: Scope, name: string, accept: Filter | undefined, dependent: boolean): Entity | undefined {
  let found = scope.own(name);
  if (found && accept && !accept(found)) {
    const type = scope.tags?.get(name);
    found =
      type && accept({ kind: "type", type, span: undefined }) ? { kind: "type", type, span: undefined } : undefined;
  }
  if (scope.inlines) for (const inner of scope.inlines) found = merged(found, find(inner, name, accept, true));
  if (found || !scope.owner) return found;
  const bases = basesOf(scope, dependent);
  for (const base of scope.sharesBases ? dominant(bases, name) : bases) found ??= find(base, name, accept, true);
  return found;
}

export function basesOf(scope: Scope, dependent = true): Scope[] {
  return [...(scope.bases ?? []), ...((dependent && scope.dependentBases) || [])];
}

/**
 * Returns the classes at or above `bases` that declare a name, except those that a derived class hides by
 * declaring it too.
 */
function dominant(bases: readonly Scope[], name: string): Scope[] {
  const lineage = (scope: Scope): Scope[] => [scope, ...basesOf(scope).flatMap(lineage)];
  const declaring = bases.flatMap(lineage).filter((scope) => scope.own(name));
  return declaring.filter((scope) => !declaring.some((other) => other !== scope && lineage(other).includes(scope)));
}

/** Returns the namespaces that a scope's `using namespace` directives nominate, directly or not. */
function nominated(scope: Scope, all = new Set<Scope>()): Set<Scope> {
  for (const inner of scope.inlines ?? []) nominated(inner, all);
  for (const used of scope.usings ?? []) if (!all.has(used)) nominated(used, all.add(used));
  return all;
}

function firstDeclaredAt(entity: Entity): number {
  if (entity.kind === "alias-template") return entity.source.node.end;
  if (entity.kind === "overloads")
    return entity.functions.reduce((first, one) => Math.min(first, declarationOffset(one)), Infinity);
  return ((entity.kind === "variable" && entity.declared) || entity.span)?.start ?? 0;
}

type Overload = FunctionSymbol | { readonly kind: "function-template"; readonly span: Span };

export const declarationOffset = (one: Overload): number => (one.kind === "function" ? one.declared : one.span).start;

function encloses(outer: Scope, inner: Scope | undefined): boolean {
  return inner !== undefined && (inner === outer || encloses(outer, inner.parent));
}

/**
 * Looks up an unqualified name. The names of a nominated namespace appear in the nearest namespace that encloses both it
 * and the `using` directive.
 *
 * Templates are analysed late, when their namespaces have more names than they had at the offset `usedAt`. A name that was
 * declared later is found only if no other is, and so is a name in a dependent base.
 */
export function lookUp(from: Scope, name: string, accept?: Filter, usedAt = Infinity): Entity | undefined {
  let used: Set<Scope> | undefined;
  let lastResort: Entity | undefined;
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    if (scope.usings ?? scope.inlines) used = nominated(scope, used);
    let found = find(scope, name, accept, false);
    if (used && scope.kind === "namespace") {
      for (const other of used) if (encloses(scope, other)) found = merged(found, find(other, name, accept, true));
    }
    if (found && (scope.kind !== "namespace" || usedAt === Infinity || firstDeclaredAt(found) <= usedAt)) return found;
    if (scope.dependentBases) lastResort ??= find(scope, name, accept, true);
    // An object that comes later must not keep a call from finding functions through its arguments.
    else if (found?.kind !== "variable" && found?.kind !== "value") lastResort ??= found;
  }
  return lastResort;
}

/** Looks up a qualified name, which follows `::` or `.`. */
export function lookUpIn(scope: Scope, name: string, accept?: Filter): Entity | undefined {
  const direct = find(scope, name, accept, true);
  return (
    direct ??
    [...nominated(scope)].reduce<Entity | undefined>(
      (found, other) => merged(found, find(other, name, accept, true)),
      undefined,
    )
  );
}

export function lookUpTag(from: Scope, name: string): Type | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const type = scope.tags?.get(name);
    if (type) return type;
  }
  return undefined;
}

export function* visibleNames(from: Scope): Iterable<string> {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent)
    yield* [...(scope.names?.keys() ?? []), ...(scope.waiting?.keys() ?? [])];
}

/** Whether a class inherits a name from two bases that mean different things by it. */
export function isAmbiguousIn(scope: Scope, name: string): boolean {
  if (!scope.owner || scope.own(name)) return false;
  const bases = scope.sharesBases ? dominant(basesOf(scope), name) : basesOf(scope);
  const meanings = new Set(bases.flatMap((base) => find(base, name, undefined, true) ?? []));
  return meanings.size > 1 || bases.some((base) => isAmbiguousIn(base, name));
}
