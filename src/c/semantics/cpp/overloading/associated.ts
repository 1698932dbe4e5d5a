/** Argument-dependent lookup: the functions that a call finds through its arguments' types (C++17 6.4.2). */
import type { Type } from "../../../model/types.ts";
import type { Operand } from "../../expressions/operands.ts";
import { lookUpIn, Scope } from "../../scope.ts";
import { aboutEnumeration, classOf, infoOf, lineage, type Callable } from "../entities.ts";
import { enclosingNamespace } from "../scopes.ts";
import { flattened } from "../templates/dependent.ts";

/** Adds the namespaces and classes that are associated with a type. */
function associate(type: Type, scopes: Set<Scope>, seen: Set<Type>): void {
  while (type.kind === "pointer" || type.kind === "array") type = type.kind === "pointer" ? type.target : type.element;
  type = type.unqualified;
  if (seen.has(type)) return;
  seen.add(type);
  const add = (home: Scope): void => {
    let scope = enclosingNamespace(home);
    while (scope.parent?.inlines?.includes(scope)) scope = scope.parent;
    scopes.add(scope);
    if (home.owner) scopes.add(home);
  };
  if (type.kind === "integer" && type.enumeration) add(aboutEnumeration(type.enumeration).home);
  if (type.kind === "function") for (const part of [type.result, ...type.parameters]) associate(part, scopes, seen);
  if (type.kind !== "record") return;
  for (const info of lineage(classOf(type))) {
    scopes.add(info.scope);
    add(info.home);
  }
  for (const argument of flattened(infoOf(type).instance?.arguments ?? [])) {
    if (argument.kind === "type") associate(argument.type, scopes, seen);
    else if (argument.kind === "template") add(argument.template.home);
  }
}

/** Adds the functions that argument-dependent lookup finds to `found`, the result of ordinary lookup. */
export function withAssociated(found: readonly Callable[], key: string, given: readonly Operand[]): Callable[] {
  const scopes = new Set<Scope>();
  const seen = new Set<Type>();
  for (const argument of given) if ("type" in argument) associate(argument.type, scopes, seen);
  const all = new Set(found);
  for (const scope of scopes) {
    const entity = scope.owner ? undefined : lookUpIn(scope, key);
    for (const one of entity?.kind === "overloads" ? entity.functions : (scope.owner?.hiddenFriends?.get(key) ?? []))
      all.add(one);
  }
  return [...all];
}
