/**
 * Access to private and protected members. It errs towards allowing: a class that has any friend, or whose
 * heir has one, is open to all, and
 * a derived class may use what is private too.
 */
import type { Span } from "../../../../source/text.ts";
import type { Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { lineage, type ClassInfo } from "../entities.ts";

function hasAccess(from: Scope, owner: ClassInfo): boolean {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const inside = scope.owner;
    if (inside && (!inside.type.record.complete || lineage(inside).includes(owner))) return true;
  }
  return false;
}

/** `member` is a field's entity or a function's symbol. */
export function checkAccess(sema: Sema, owner: ClassInfo, member: { readonly name: string }, span: Span): void {
  if (!owner.hidden.has(member) || owner.open || hasAccess(sema.scope, owner)) return;
  sema.error("type", span, `${quoted(member.name)} is not a public member of ${quoted(owner.type)}`);
}
