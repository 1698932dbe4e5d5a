/** A dialect is whatever its modules export; the MLIR parser and the reference pages find definitions by name. */
import { OpDefinition } from "./definition.ts";
import type { AttributeKind, TypeKind } from "./entity.ts";

export class Registry {
  readonly ops = new Map<string, OpDefinition>();
  readonly types = new Map<string, TypeKind>();
  readonly attributes = new Map<string, AttributeKind>();

  /** Takes module namespaces. Definitions may also sit in exported plain objects, as a family of ops does. */
  constructor(modules: readonly object[]) {
    for (const module of modules) for (const exported of Object.values(module)) this.add(exported, true);
  }

  private add(item: unknown, descend: boolean): void {
    if (typeof item !== "object" || item === null) return;
    if (item instanceof OpDefinition) this.ops.set(item.name, item);
    else if (isKind(item) && item.sort === "type") this.types.set(item.name, item);
    else if (isKind(item) && item.sort === "attribute") this.attributes.set(item.name, item);
    else if (descend) for (const member of Object.values(item)) this.add(member, false);
  }
}

function isKind(item: object): item is TypeKind | AttributeKind {
  return "sort" in item && "get" in item;
}
