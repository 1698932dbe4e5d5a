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

export type Entity = Variable | FunctionSymbol | TypeEntity | ValueEntity;

/** The file is a `namespace`. `parameters` is a prototype's scope, and becomes the outermost one of a definition. */
export type ScopeKind = "builtin" | "namespace" | "parameters" | "block";

export class Scope {
  names: Map<string, Entity> | undefined = undefined;
  tags: Map<string, Type> | undefined = undefined;

  constructor(
    readonly kind: ScopeKind,
    readonly parent: Scope | undefined,
  ) {}

  own(name: string): Entity | undefined {
    return this.names?.get(name);
  }

  set(name: string, entity: Entity): void {
    (this.names ??= new Map()).set(name, entity);
  }

  setTag(name: string, type: Type): void {
    (this.tags ??= new Map()).set(name, type);
  }
}

export function lookUp(from: Scope, name: string): Entity | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const entity = scope.own(name);
    if (entity) return entity;
  }
  return undefined;
}

export function lookUpTag(from: Scope, name: string): Type | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const type = scope.tags?.get(name);
    if (type) return type;
  }
  return undefined;
}

export function* visibleNames(from: Scope): Iterable<string> {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) yield* scope.names?.keys() ?? [];
}
