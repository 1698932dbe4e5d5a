/** The keys under which scopes hold names, and the questions about scopes that need no analysis. */
import { append } from "../../../source/maps.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { hasKind, typed } from "../../syntax/kinds.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { declarationOffset, lookUpIn, Scope, type Entity } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";
import { homeOf, lineage, type Callable } from "./entities.ts";

export const CONVERSION_KEY = "operator conversion";

export function isName(
  node: Syntax.Node,
): node is Syntax.OfKind<"identifier" | "qualified_name" | "template_id" | "operator_name"> {
  const { kind } = node;
  return kind === "identifier" || kind === "qualified_name" || kind === "template_id" || kind === "operator_name";
}

export function lastComponent(name: SyntaxNode): Syntax.Node {
  return hasKind(name, "qualified_name") ? name.field("name") : typed(name);
}

/** Returns the key under which a name's last component is declared. */
export function nameKey(name: SyntaxNode): string {
  if (name.kind === "identifier") return name.text;
  if (hasKind(name, "qualified_name") || hasKind(name, "template_id")) return nameKey(name.field("name"));
  if (name.kind === "destructor_name") return "~";
  return name.kind === "conversion_name" ? CONVERSION_KEY : name.text.replace(/\s+/g, "");
}

/**
 * Returns the scope that receives a declaration made in this one. It skips the scopes that bind template parameters.
 */
export function declaringScope(scope: Scope): Scope {
  const bindsParameters = scope.kind === "template" || scope.kind === "expansion";
  return bindsParameters && scope.parent ? declaringScope(scope.parent) : scope;
}

export function enclosingNamespace(scope: Scope): Scope {
  return scope.kind === "namespace" || !scope.parent ? scope : enclosingNamespace(scope.owner?.home ?? scope.parent);
}

/** Spells a qualified name for messages, without the inline namespaces. */
export function qualifiedName(home: Scope, name: string): string {
  if (home.owner) return `${home.owner.type.record.name ?? "(unnamed)"}::${name}`;
  if (home.kind !== "namespace" || home.name === undefined || !home.parent) return name;
  const isShown = home.name !== "" && !home.parent.inlines?.includes(home);
  return qualifiedName(home.parent, isShown ? `${home.name}::${name}` : name);
}

/** Tests whether a class has a base or members that we could not read. */
export function mayHaveMore(scope: Scope): boolean {
  return scope.owner !== undefined && lineage(scope.owner).some((info) => info.type.record.partlyUnknown);
}

/**
 * Keeps the overloads that are declared before a use. A template's body is analysed late, but its names are bound where
 * it stands (C++17 17.6).
 */
export function declaredBefore(found: readonly Callable[], { start }: Span): readonly Callable[] {
  if (found.length < 2) return found;
  const earlier = found.filter((one) => homeOf(one).owner ?? declarationOffset(one) <= start);
  return earlier.length > 0 ? earlier : found;
}

export function classScopeAround(scope: Scope): Scope | undefined {
  return scope.owner ? scope : scope.parent && classScopeAround(scope.parent);
}

/** Looks up a name in `std`. It is found only if its header has been included. */
export function standardEntity(sema: Sema, name: string): Entity | undefined {
  const std = sema.fileScope.own("std");
  return std?.kind === "namespace" ? lookUpIn(std.scope, name) : undefined;
}

export const CONSTRUCTOR = "constructor ";

/** Returns the key under which a scope holds a function. `className` is the name of that scope, if it is a class. */
export function functionKey(name: SyntaxNode, className: string | undefined): string {
  if (name.kind === "lambda_expression") return "operator()";
  return nameKey(name) === className ? CONSTRUCTOR : nameKey(name);
}

/** Returns the functions that a scope or its inline namespaces declare under a key. */
export function callablesIn(home: Scope, key: string): readonly Callable[] {
  const { owner } = home;
  if (owner && key === "~") return owner.destructor ? [owner.destructor] : [];
  if (owner && (key === CONSTRUCTOR || key === CONVERSION_KEY))
    return key === CONSTRUCTOR ? owner.constructors : owner.conversions;
  const entity = home.own(key);
  const own = entity?.kind === "overloads" ? entity.functions : [];
  return [...own, ...(home.inlines ?? []).flatMap((inner) => callablesIn(inner, key))];
}

/**
 * Returns the key under which a namespace holds the functions that are declared only as friends. No name can equal it.
 */
const friendsKey = (key: string): string => `friend ${key}`;

/** Returns the functions that a new declaration may redeclare, hidden friends included. */
export function declaredIn(home: Scope, key: string): readonly Callable[] {
  return home.owner ? callablesIn(home, key) : [...callablesIn(home, key), ...callablesIn(home, friendsKey(key))];
}

export function addCallable(sema: Sema, scope: Scope, key: string, callable: Callable): void {
  const { owner } = scope;
  if (owner && key === "~" && callable.kind === "function") owner.destructor = callable;
  else if (owner && key === CONSTRUCTOR) owner.constructors.push(callable);
  else if (owner && key === CONVERSION_KEY) owner.conversions.push(callable);
  else addOverload(sema, scope, key, callable);
}

function addOverload(sema: Sema, scope: Scope, key: string, callable: Callable): void {
  const entity = scope.own(key);
  if (entity?.kind === "overloads") {
    if (!entity.functions.includes(callable)) entity.functions.push(callable);
    return;
  }
  if (entity?.span && !scope.tags?.has(key))
    sema.redeclared(callable.span, `${quoted(key)} is already declared in this scope`, entity.span);
  scope.set(key, { kind: "overloads", span: callable.span, functions: [callable] });
}

/** Enters a function that the current scope declares. One that a class declares for a namespace is its friend. */
export function enterFunction(sema: Sema, home: Scope, key: string, callable: Callable): void {
  if (callablesIn(home, key).includes(callable)) return;
  const { owner } = declaringScope(sema.scope);
  if (!owner || home.owner) return addCallable(sema, home, key, callable);
  addCallable(sema, home, friendsKey(key), callable);
  owner.hiddenFriends ??= new Map();
  append(owner.hiddenFriends, key, callable);
}

export const RELATIONS = ["<", "<=", ">", ">="];

export function isComparisonKey(key: string): boolean {
  return ["==", "!=", "<=>", ...RELATIONS].includes(key.slice("operator".length));
}
