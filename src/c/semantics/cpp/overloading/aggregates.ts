/**
 * Initializes the parts of an aggregate that its braces leave out, by their default member initializers or their
 * constructors.
 */
import type { Span } from "../../../../source/text.ts";
import { addressOf } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import { arrayOf, isReference, type Field } from "../../../model/types.ts";
import { extentOf, flattenTree, type Tree } from "../../declarations/initializers.ts";
import { asExpr, initializeAt } from "../../expressions/objects.ts";
import { sequence } from "../../expressions/operators.ts";
import { Scope } from "../../scope.ts";
import type { Sema } from "../../sema.ts";
import { needsConstruction } from "../classes/members.ts";
import { readInitializer } from "../declarations/initializers.ts";
import { classOf, type ClassInfo } from "../entities.ts";
import { constructing } from "../expressions/objects.ts";
import { initializeObject, valueInitialize } from "./initialization.ts";

const LAMBDA = /\[\s*(?:[=&*]|this)/;

/** Analyses a member's default initializer for one object, if it has one. */
export function defaultMemberValue(sema: Sema, info: ClassInfo, field: Field, object: Expr): Expr | undefined {
  const deferred = info.memberInitializers.get(field.name ?? "");
  if (!deferred) return undefined;
  const scope = new Scope("block", deferred.scope);
  const read = (): Expr | undefined =>
    sema.within(scope, () => initializeObject(sema, field.type, readInitializer(sema, deferred.node), deferred.node));
  const initializer = addressOf(object);
  if (!sema.body || !LAMBDA.test(deferred.node.text)) {
    scope.set("this", { kind: "value", value: initializer, span: deferred.node });
    return read();
  }
  // A lambda captures variables, so `this` must be one.
  const variable = sema.newVariable("this", initializer.type, deferred.node, "automatic", true);
  scope.set("this", variable);
  const value = read();
  return (
    value &&
    sequence(asExpr([{ kind: "declaration", span: deferred.node, variable, initializer }], deferred.node), value)
  );
}

export function completeTree(sema: Sema, tree: Tree, span: Span): Tree | Expr {
  const { type } = tree;
  const info = classOf(type);
  const bindsReference = info?.type.record.fields.some((field) => isReference(field.type));
  if (!needsConstruction(type) && !bindsReference) return tree;
  const parts = new Map(tree.parts);
  for (const [at, part] of parts) if (part.kind === "tree") parts.set(at, completeTree(sema, part, span));
  if (type.kind === "array") {
    const given = extentOf(tree);
    const rest = (type.length ?? 0) - given;
    if (rest > 0) parts.set(given, valueInitialize(sema, arrayOf(type.element, rest), span));
    return { ...tree, parts };
  }
  if (!info) return tree;
  const { tag, fields } = info.type.record;
  const filled = (object?: Expr): Tree => {
    for (const [at, field] of fields.entries()) {
      if (parts.has(at) || (tag === "union" && parts.size > 0)) continue;
      const needed = tag !== "union" && (needsConstruction(field.type) || isReference(field.type));
      const value =
        (object && defaultMemberValue(sema, info, field, object)) ??
        (needed ? valueInitialize(sema, field.type, span) : undefined);
      if (value) parts.set(at, value);
    }
    return { ...tree, parts };
  };
  if (!fields.some((field, at) => !parts.has(at) && info.memberInitializers.has(field.name ?? ""))) return filled();
  return constructing(type, span, (object) => initializeAt(object, flattenTree(sema, type, filled(object), span)));
}
