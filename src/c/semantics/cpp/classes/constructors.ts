/** Initializes and destroys an object's bases and members, in the order that the language fixes (C++17 15.6.2). */
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { addressOf, dereference } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import * as types from "../../../model/types.ts";
import type { Field } from "../../../model/types.ts";
import { discarded } from "../../expressions/conversions.ts";
import { selectField } from "../../expressions/members.ts";
import { sequence } from "../../expressions/operators.ts";
import { lookUpIn, type Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { expressionStatement } from "../../statements/statements.ts";
import { defaultMemberValue } from "../overloading/aggregates.ts";
import { displaced } from "../expressions/casts.ts";
import { VIRTUAL_POINTER } from "./class-layout.ts";
import { classOf, type ClassInfo } from "../entities.ts";
import { initializeObject } from "../overloading/initialization.ts";
import { mayHaveMore, resolveName } from "../lookup.ts";
import { expand } from "../templates/packs.ts";
import { destroy, fully, initializeAt, needsDestruction } from "../expressions/temporaries.ts";
import { readInitializer } from "../declarations/variables.ts";
import { setVirtualPointers } from "./virtuals.ts";

/** The members of a class, in order, without its bases, padding and virtual table pointer. */
export function ownFields({ type }: ClassInfo): Field[] {
  return type.record.fields.filter(
    (field) => !field.base && field.name !== VIRTUAL_POINTER && !(field.bits && field.name === undefined),
  );
}

function initializeField(object: Expr, field: Field, value: Expr): Expr {
  const { type, offset } = field;
  if (types.isReference(type))
    return initializeAt(
      dereference(displaced(addressOf(object), offset, types.pointerTo(types.pointerTo(type.target)))),
      value,
    );
  // An empty base shares its address, so only a constructor may be given it.
  if (field.base && classOf(type)!.dataSize === 0 && value.kind !== "construct") return discarded(value);
  return initializeAt(selectField(object, field), value);
}

/** Destroys what a constructor has built, if the rest of it throws. */
function undoing(sema: Sema, object: Expr): Stmt {
  return { kind: "guard", span: object.span, cleanup: destroy(sema, object)! };
}

/** The value that a subobject is given, or undefined if it gets its default. */
type Provider = (field: Field) => Expr | undefined;

function initializeFields(
  sema: Sema,
  object: Expr,
  fields: readonly Field[],
  provide: Provider,
  variant: boolean,
): Stmt[] {
  const info = classOf(object.type)!;
  const statements: Stmt[] = [];
  const settled = (field: Field, useDefault: boolean): boolean => {
    // A default member initializer has no bearing on whether a constructor is deleted, which is all that is asked here.
    if (sema.unevaluated && useDefault && info.memberInitializers.has(field.name ?? "") && !provide(field)) return true;
    const made = fully(sema, () => {
      const given = provide(field) ?? (useDefault ? defaultMemberValue(sema, info, field, object) : undefined);
      const anonymous = field.name === undefined && !field.base;
      const value =
        given ??
        (variant || anonymous ? undefined : initializeObject(sema, field.type, undefined, field.span ?? object.span));
      return value && initializeField(object, field, value);
    });
    if (made) statements.push(expressionStatement(made));
    else if (field.name === undefined && !field.base) {
      const inner = classOf(field.type)!;
      const nested = initializeFields(
        sema,
        selectField(object, field),
        ownFields(inner),
        provide,
        inner.type.record.tag === "union",
      );
      return (statements.push(...nested), nested.length > 0);
    }
    if (!variant && needsDestruction(field.type)) statements.push(undoing(sema, selectField(object, field)));
    return made !== undefined;
  };
  if (!variant) fields.forEach((field) => settled(field, true));
  else if (!fields.some((field) => settled(field, false))) fields.some((field) => settled(field, true));
  return statements;
}

export function initializeSubobjects(sema: Sema, object: Expr, provide: Provider): Stmt[] {
  const info = classOf(object.type)!;
  return [
    ...initializeFields(sema, object, info.bases, provide, false),
    ...setVirtualPointers(sema, object),
    ...initializeFields(sema, object, ownFields(info), provide, info.type.record.tag === "union"),
  ];
}

/** From the list after a constructor's colon. */
export function writtenInitializers(sema: Sema, object: Expr, definition: SyntaxNode): Stmt[] {
  const info = classOf(object.type)!;
  const written = new Map<string | types.Type, { node: SyntaxNode; scope: Scope }>();
  const note = (node: SyntaxNode): void => {
    const name = node.field("name")!;
    const member = name.kind === "identifier" ? lookUpIn(info.scope, name.text) : undefined;
    const resolved = member?.kind === "field" ? member : resolveName(sema, name);
    const type = resolved?.kind === "type" ? resolved.type.unqualified : undefined;
    if (resolved?.kind === "field" && resolved.owner === info) written.set(resolved.name, { node, scope: sema.scope });
    else if (type && [info, ...info.bases].some((one) => one.type === type))
      written.set(type, { node, scope: sema.scope });
    else if (resolved && !mayHaveMore(info.scope))
      sema.error("type", name, `${quoted(name.text)} is not a member or a direct base of ${quoted(info.type)}`);
  };
  for (const node of definition.children.find((child) => child.kind === "member_initializers")?.children ?? []) {
    if (node.field("pack")) expand(sema, node, () => note(node));
    else note(node);
  }
  const valueFor = (key: string | types.Type, type: types.Type): Expr | undefined => {
    const found = written.get(key);
    return (
      found &&
      sema.within(found.scope, () => initializeObject(sema, type, readInitializer(sema, found.node), found.node))
    );
  };
  if (written.has(info.type)) {
    const delegated = expressionStatement(fully(sema, () => initializeAt(object, valueFor(info.type, info.type)!)));
    return needsDestruction(info.type) ? [delegated, undoing(sema, object)] : [delegated];
  }
  return initializeSubobjects(sema, object, (field) =>
    valueFor(field.base ? field.type : (field.name ?? ""), field.type),
  );
}

export function destroySubobjects(sema: Sema, object: Expr): Expr | undefined {
  const info = classOf(object.type)!;
  const fields =
    info.type.record.tag === "union"
      ? []
      : [...info.bases, ...ownFields(info).filter((field) => field.name !== undefined)];
  const steps = fields
    .toReversed()
    .flatMap((field) => (types.isReference(field.type) ? [] : (destroy(sema, selectField(object, field)) ?? [])));
  return steps.length > 0 ? steps.reduce((before, after) => sequence(before, after)) : undefined;
}
