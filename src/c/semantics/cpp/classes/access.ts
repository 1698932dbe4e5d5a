/**
 * Access to members and bases that are not public (C++17 14). Friends are known by their names alone, so whatever has a
 * friend's name is let in. The names of types are not checked.
 */
import type { Span } from "../../../../source/text.ts";
import { SyntaxNode } from "../../../../syntax/tree.ts";
import type { Type } from "../../../model/types.ts";
import { basesOf, Scope } from "../../scope.ts";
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

function hasAccess(sema: Sema, owner: ClassInfo, member: object): boolean {
  const access = owner.hidden.get(member);
  if (!access) return true;
  const friends = access === "private" ? owner.friends : new Set([...owner.friends, ...owner.friendsOfHeirs]);
  // A signature is read before the function that it belongs to is known.
  if (friends.has(ANYONE) || (friends.size > 0 && !sema.body)) return true;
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
  if (hasAccess(sema, owner, declared)) return;
  sema.error("type", span, `${quoted(member.name)} is a ${owner.hidden.get(declared)} member of ${quoted(owner.type)}`);
}

/** For a conversion to a base, or the use of its member `name`, which a `using` on the way may have made public. */
export function checkBaseAccess(sema: Sema, derived: Type, base: Type, span: Span, name?: string): void {
  let owner = classOf(derived);
  for (const { type } of (owner && pathToBase(derived, base)) ?? []) {
    if (name !== undefined && owner!.scope.own(name)) return;
    if (!hasAccess(sema, owner!, type)) {
      return sema.error("type", span, `${quoted(type)} is a ${owner!.hidden.get(type)} base of ${quoted(owner!.type)}`);
    }
    owner = classOf(type);
  }
}
