/**
 * Access to members and bases that are not public (C++17 14). Friends are known by their names alone, so whatever has a
 * friend's name is let in. The names of types are checked only in a substitution.
 */
import type { Span } from "../../../../source/text.ts";
import { SyntaxNode } from "../../../../syntax/tree.ts";
import type { Type } from "../../../model/types.ts";
import { substitutedName } from "../../frame.ts";
import { basesOf, Scope, type Entity } from "../../scope.ts";
import { quoted, Sema } from "../../sema.ts";
import { ClassInfo, classOf, functions, lineage, pathToBase } from "../entities.ts";
import { nameKey } from "../lookup.ts";

/** Stands for a friend that is named through a typedef or a template parameter. */
const ANYONE = "";

export function restrictAccess(owner: ClassInfo, member: object, access = owner.access): void {
  if (access !== "public") owner.hidden.set(member, access);
}

/** `name` is undefined for a type with no class key. */
export function addFriend(owner: ClassInfo, name: SyntaxNode | undefined): void {
  const key = name ? nameKey(name) : ANYONE;
  owner.friends.add(key);
  for (const base of ancestors(owner.scope)) base.friendsOfHeirs.add(key);
}

/** All of them. Unlike `lineage`, this can tell them while the class is being defined. */
function ancestors(scope: Scope): ClassInfo[] {
  return basesOf(scope).flatMap((base) => lineage(base.owner!));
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

/** `member` is a field's entity, a variable or a function. An instance is `declared` as its template. */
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

/** For a type that is found by a name after `::`. */
export function checkTypeAccess(sema: Sema, scope: Scope, name: string, entity: Entity, span: Span): void {
  if (!scope.owner || substitutedName(sema) === undefined) return;
  const owner = [scope.owner, ...ancestors(scope)].find((info) => info.scope.own(name) === entity);
  if (owner) checkAccess(sema, owner, { name }, span, entity);
}

/** How many parts of a class are objects of a base. The ways to one virtual base count once. */
function countOfBase(info: ClassInfo, base: Type, seen = new Set<Type>()): number {
  if (info.type.unqualified === base.unqualified) return 1;
  return info.bases.reduce((count, { type, virtual }) => {
    if (virtual && seen.has(type)) return count;
    if (virtual) seen.add(type);
    return count + countOfBase(classOf(type)!, base, seen);
  }, 0);
}

/** For a conversion to a base, or the use of its member `name`, which a `using` on the way may have made public. */
export function checkBaseAccess(sema: Sema, derived: Type, base: Type, span: Span, name?: string): void {
  let owner = classOf(derived);
  if (owner && name === undefined && countOfBase(owner, base) > 1)
    return sema.error("type", span, `${quoted(base)} is an ambiguous base of ${quoted(derived)}`);
  for (const { type } of (owner && pathToBase(derived, base)) ?? []) {
    if (name !== undefined && owner!.scope.own(name)) return;
    if (!hasAccess(sema, owner!, type, span)) {
      return sema.error("type", span, `${quoted(type)} is a ${owner!.hidden.get(type)} base of ${quoted(owner!.type)}`);
    }
    owner = classOf(type);
  }
}
