/**
 * Checks access to members and bases that are not public (C++17 14). Friends are recorded by name alone, so anything
 * that has a friend's name has access. Access to the names of types is checked only during substitution.
 */
import type { Span } from "../../../../source/text.ts";
import type { Type } from "../../../model/types.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { substitutedName } from "../../frame.ts";
import { basesOf, Scope, type Entity } from "../../scope.ts";
import { quoted, Sema } from "../../sema.ts";
import { ClassInfo, classOf, functions, lineage, pathToBase } from "../entities.ts";
import { nameKey } from "../scopes.ts";

/** This key stands for a friend that is named through a typedef or a template parameter. */
const ANYONE = "";

export function restrictAccess(owner: ClassInfo, member: object, access = owner.access): void {
  if (access !== "public") owner.hidden.set(member, access);
}

/** Records a friend. `name` is undefined for a type that is written without `class` or `struct`. */
export function addFriend(owner: ClassInfo, name: Syntax.Node | undefined): void {
  const key = name ? nameKey(name) : ANYONE;
  owner.friends.add(key);
  for (const base of ancestors(owner.scope)) base.friendsOfHeirs.add(key);
}

/** Returns all the bases of a class. Unlike `lineage`, this works while the class is being defined. */
function ancestors(scope: Scope): ClassInfo[] {
  return basesOf(scope).flatMap(({ owner }) => (owner ? lineage(owner) : []));
}

function hasAccess(sema: Sema, owner: ClassInfo, member: object, span: Span): boolean {
  const access = owner.hidden.get(member);
  if (!access) return true;
  const friends = access === "private" ? owner.friends : new Set([...owner.friends, ...owner.friendsOfHeirs]);
  const substituted = substitutedName(sema);
  // A library's own code is taken to be right.
  if (substituted === undefined && sema.inLibrary(span)) return true;
  // Outside a substitution, a signature is read before the function that it belongs to is known.
  const mayBeFriend = substituted === undefined ? friends.size > 0 && !sema.body : friends.has(substituted);
  if (friends.has(ANYONE) || mayBeFriend) return true;
  for (let scope: Scope | undefined = sema.scope; scope; scope = scope.parent) {
    const { owner: inside, function: around } = scope;
    const name = inside?.name ?? (around && functions.get(around)?.key);
    if (inside === owner || (name !== undefined && friends.has(name))) return true;
    if (inside && access === "protected" && ancestors(scope).includes(owner)) return true;
  }
  return false;
}

/** Checks access to a field, a variable or a function. For an instance, `declared` is its template. */
export function checkAccess(
  sema: Sema,
  owner: ClassInfo,
  member: { readonly name: string },
  span: Span,
  declared: object = member,
): void {
  if (hasAccess(sema, owner, declared, span)) return;
  sema.error("type", span, `${quoted(member.name)} is a ${owner.hidden.get(declared)} member of ${quoted(owner.type)}`);
}

/** Checks access to a type that a qualified name has found. */
export function checkTypeAccess(sema: Sema, scope: Scope, name: string, entity: Entity, span: Span): void {
  if (!scope.owner || substitutedName(sema) === undefined) return;
  const owner = [scope.owner, ...ancestors(scope)].find((info) => info.scope.own(name) === entity);
  if (owner) checkAccess(sema, owner, { name }, span, entity);
}

/** Counts the subobjects of a class that have the type `base`. A virtual base counts once. */
function countOfBase(info: ClassInfo, base: Type, seen = new Set<Type>()): number {
  if (info.type.unqualified === base.unqualified) return 1;
  return info.bases.reduce((count, { type, virtual }) => {
    if (virtual && seen.has(type)) return count;
    if (virtual) seen.add(type);
    return count + countOfBase(classOf(type), base, seen);
  }, 0);
}

/**
 * Checks a conversion to a base, or a use of the base's member `name`. A `using` declaration on the way may have made
 * that member public.
 */
export function checkBaseAccess(sema: Sema, derived: Type, base: Type, span: Span, name?: string): void {
  let owner = classOf(derived);
  if (!owner) return;
  if (name === undefined && countOfBase(owner, base) > 1)
    return sema.error("type", span, `${quoted(base)} is an ambiguous base of ${quoted(derived)}`);
  for (const { type } of pathToBase(derived, base) ?? []) {
    if (name !== undefined && owner.scope.own(name)) return;
    if (!hasAccess(sema, owner, type, span)) {
      return sema.error("type", span, `${quoted(type)} is a ${owner.hidden.get(type)} base of ${quoted(owner.type)}`);
    }
    owner = classOf(type);
  }
}
