/** The names that Flang gives to procedures, variables and types, so that its objects and ours link together. */
import type { DerivedType, Named, Procedure, Scope, StorageBlock, Variable } from "../model/index.ts";

const prefixes = new WeakMap<Scope, string>();

function scopeTag({ kind, name, ordinal }: Scope): string {
  switch (kind) {
    case "module":
      return `M${name}`;
    case "submodule":
      return `S${name}`;
    case "program":
      return "F";
    case "subprogram":
    case "interface":
      return `F${name}`;
    case "block":
      return `B${ordinal}`;
    default:
      return "";
  }
}

/** The prefix of the names in a scope, such as `_QMmFs` for subprogram `s` of module `m`. */
function scopePrefix(scope: Scope): string {
  let prefix = prefixes.get(scope);
  if (prefix === undefined) {
    // Blocks are numbered through their whole subprogram, so only the innermost is named.
    let host = scope.parent;
    while (scope.kind === "block" && (host?.kind === "block" || host?.kind === "construct")) host = host.parent;
    prefix = (host ? scopePrefix(host) : "_Q") + scopeTag(scope);
    prefixes.set(scope, prefix);
  }
  return prefix;
}

/** The name of a variable of that scope, or of one that the compiler adds to it, such as `.dt.point`. */
export function entityName({ scope, name }: Pick<Named, "scope" | "name">): string {
  return `${scopePrefix(scope)}E${name}`;
}

export function variableName(variable: Variable): string {
  if (variable.role === "constant") return `${scopePrefix(variable.scope)}EC${variable.name}`;
  return variable.bindName ?? entityName(variable);
}

export function procedureName({ bindName, linkage, scope, name }: Procedure): string {
  return bindName ?? `${linkage === "external" ? "_Q" : scopePrefix(scope)}P${name}`;
}

export function typeName({ scope, name }: DerivedType): string {
  return `${scopePrefix(scope)}T${name}`;
}

export function storageName(block: StorageBlock): string {
  if (block.kind === "equivalence") return entityName(block);
  return block.bindName ?? (block.name ? `${block.name}_` : "__BLNK__");
}

export const MAIN_PROGRAM = "_QQmain";
