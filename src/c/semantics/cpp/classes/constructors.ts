/** Initializes and destroys an object's bases and members, in the order that the language fixes (C++17 15.6.2). */
import { known } from "../../../../source/invariant.ts";
import type { Span } from "../../../../source/text.ts";
import { addressOf, convert, dereference, integerExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import * as types from "../../../model/types.ts";
import type { Field } from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { childOfKind } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { zeroOf } from "../../declarations/initializers.ts";
import { discarded } from "../../expressions/conversions.ts";
import { selectField } from "../../expressions/members.ts";
import { fully, initializeAt } from "../../expressions/objects.ts";
import { sequence } from "../../expressions/operators.ts";
import { lookUpIn, type Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { expressionStatement } from "../../statements/statements.ts";
import { readInitializer } from "../declarations/initializers.ts";
import { decltypeOf } from "../declarations/specifiers.ts";
import { mayHaveMore } from "../scopes.ts";
import { displaced } from "./bases.ts";
import { classOf, classOfObject, type ClassInfo } from "../entities.ts";
import { resolveName, type Resolved } from "../lookup.ts";
import { expand } from "../templates/packs.ts";
import { destroy, temporary } from "../expressions/temporaries.ts";
import { ownFields } from "./members.ts";
import { asBaseCall, Plan } from "./plan.ts";
import { pureMethod } from "./virtuals.ts";

function initializeField(sema: Sema, plan: Plan, object: Expr, field: Field, value: Expr): Expr {
  const { type, offset } = field;
  if (types.isReference(type))
    return initializeAt(
      dereference(displaced(addressOf(object), offset, types.pointerTo(types.pointerTo(type.target)))),
      value,
    );
  // An empty base shares its address, so only a constructor may be given it.
  if (field.base && classOfObject(field).dataSize === 0 && value.kind !== "construct") return discarded(value);
  return initializeAt(
    selectField(object, field),
    plan.forBase(field, asConstruction(sema, field.base === true, field.base ? zeroingOnlyData(value) : value)),
  );
}

/**
 * Limits the zeroing that value-initialization does before it constructs a base. The bytes beyond the base's data may
 * belong to a virtual base.
 */
function zeroingOnlyData(value: Expr): Expr {
  if (value.kind !== "construct" || value.body.kind !== "comma" || value.body.left.kind !== "initialize") return value;
  const info = classOf(value.type);
  if (!info || info.dataSize === info.type.record.size || value.body.left.value.kind !== "aggregate") return value;
  const bytes = types.arrayOf(types.unsignedCharType, info.dataSize);
  const left = initializeAt(dereference(convert(value.self, types.pointerTo(bytes))), zeroOf(bytes, value.span));
  return { ...value, body: { ...value.body, left } };
}

/**
 * A function that returns a class with virtual bases builds a complete object, so this copies a base from that result.
 */
function asConstruction(sema: Sema, isBase: boolean, value: Expr): Expr {
  const needsCopy = isBase && value.kind !== "construct" && classOf(value.type)?.scope.sharesBases;
  return needsCopy ? sema.cppRecursion.copyOf(sema, temporary(sema, value)) : value;
}

function destroyField(sema: Sema, plan: Plan, object: Expr, field: Field): Expr | undefined {
  const call = types.isReference(field.type) ? undefined : destroy(sema, selectField(object, field));
  return call && plan.onPart(field, plan.forBase(field, call));
}

/**
 * Returns the bases in order of construction. An abstract class is never a complete object, so it skips its virtual
 * bases.
 */
function basesInOrder(info: ClassInfo): Field[] {
  return [...(pureMethod(info) ? [] : info.virtualBases), ...info.bases.filter(({ virtual }) => !virtual)];
}

/** Returns the initializer of a subobject, or undefined if the subobject gets its default. */
type Provider = (field: Field) => Expr | undefined;

/**
 * Initializes fields in order, each followed by a guard that destroys it if a later one throws. `variant` says that
 * they are the members of a union, of which at most one is initialized.
 */
function initializeFields(
  sema: Sema,
  plan: Plan,
  object: Expr,
  fields: readonly Field[],
  provide: Provider,
  variant: boolean,
): Stmt[] {
  const info = classOfObject(object);
  const statements: Stmt[] = [];
  const settled = (field: Field, useDefault: boolean): boolean => {
    // A default member initializer has no bearing on whether a constructor is deleted, which is all that is asked here.
    if (sema.frame.unevaluated && useDefault && info.memberInitializers.has(field.name ?? "") && !provide(field))
      return true;
    const made = fully(sema, () => {
      const given =
        provide(field) ?? (useDefault ? sema.cppRecursion.defaultMemberValue(sema, info, field, object) : undefined);
      const anonymous = field.name === undefined && !field.base;
      const value =
        given ??
        (variant || anonymous
          ? undefined
          : sema.cppRecursion.initializeObject(sema, field.type, undefined, field.span ?? object.span));
      return value && initializeField(sema, plan, object, field, value);
    });
    if (made) statements.push(expressionStatement(plan.onPart(field, made)));
    else if (field.name === undefined && !field.base) {
      const inner = classOfObject(field);
      const nested = initializeFields(
        sema,
        plan,
        selectField(object, field),
        ownFields(inner),
        provide,
        inner.type.record.tag === "union",
      );
      statements.push(...nested);
      return nested.length > 0;
    }
    const cleanup = variant ? undefined : destroyField(sema, plan, object, field);
    if (cleanup) statements.push({ kind: "guard", span: object.span, cleanup });
    return made !== undefined;
  };
  if (!variant) fields.forEach((field) => settled(field, true));
  else if (!fields.some((field) => settled(field, false))) fields.some((field) => settled(field, true));
  return statements;
}

export function initializeSubobjects(sema: Sema, object: Expr, provide: Provider): Stmt[] {
  const info = classOfObject(object);
  const plan = new Plan(sema, object);
  return [
    ...initializeFields(sema, plan, object, basesInOrder(info), provide, false),
    ...plan.setPointers(),
    ...initializeFields(sema, plan, object, ownFields(info), provide, info.type.record.tag === "union"),
  ];
}

/**
 * Initializes an object's subobjects from the member initializer list of a constructor, or delegates to another
 * constructor.
 */
export function writtenInitializers(sema: Sema, object: Expr, definition: Syntax.Node): Stmt[] {
  const info = classOfObject(object);
  const written = new Map<string | types.Type, { node: Syntax.Node; scope: Scope }>();
  const note = (node: Cpp.MemberInitializer): void => {
    const name = node.field("name");
    const member = name.kind === "identifier" ? lookUpIn(info.scope, name.text) : undefined;
    const named = (): Resolved | undefined =>
      name.kind === "decltype" ? { kind: "type", type: decltypeOf(sema, name), span: name } : resolveName(sema, name);
    const resolved = member?.kind === "field" && member.owner === info ? member : named();
    const type = resolved?.kind === "type" ? resolved.type.unqualified : undefined;
    if (resolved?.kind === "field" && resolved.owner === info) written.set(resolved.name, { node, scope: sema.scope });
    else if (type && [info, ...info.bases, ...info.virtualBases].some((one) => one.type === type))
      written.set(type, { node, scope: sema.scope });
    else if (resolved && !mayHaveMore(info.scope))
      sema.error("type", name, `${quoted(name.text)} is not a member or a direct base of ${quoted(info.type)}`);
  };
  for (const node of childOfKind(definition, "member_initializers")?.children ?? []) {
    if (node.field("pack")) expand(sema, node, () => note(node));
    else note(node);
  }
  const valueFor = (key: string | types.Type, type: types.Type): Expr | undefined => {
    const found = written.get(key);
    return (
      found &&
      sema.within(found.scope, () =>
        sema.cppRecursion.initializeObject(sema, type, readInitializer(sema, found.node), found.node),
      )
    );
  };
  if (written.has(info.type)) {
    const plan = new Plan(sema, object);
    const delegate = (): Expr => {
      const value = asConstruction(
        sema,
        true,
        known(valueFor(info.type, info.type), "the call of a delegating constructor"),
      );
      return plan.either(
        (tables) => initializeAt(object, asBaseCall(sema, value, tables)),
        initializeAt(object, value),
      );
    };
    const delegated = expressionStatement(fully(sema, delegate));
    const undo = destroy(sema, object);
    const cleanup = undo && plan.either((tables) => asBaseCall(sema, undo, tables), undo);
    return cleanup ? [delegated, { kind: "guard", span: object.span, cleanup }] : [delegated];
  }
  return initializeSubobjects(sema, object, (field) =>
    valueFor(field.base ? field.type : (field.name ?? ""), field.type),
  );
}

/**
 * Returns the statements that precede a destructor's body. A cleanup destroys the subobjects, so that it happens on
 * every exit.
 */
export function destructorPrologue(sema: Sema, object: Expr, span: Span): Stmt[] {
  const info = classOfObject(object);
  const plan = new Plan(sema, object);
  const out = plan.setPointers();
  const fields =
    info.type.record.tag === "union"
      ? []
      : [...basesInOrder(info), ...ownFields(info).filter((field) => field.name !== undefined)];
  const steps = fields.toReversed().flatMap((field) => destroyField(sema, plan, object, field) ?? []);
  if (steps.length === 0) return out;
  const variable = sema.newVariable("", types.signedCharType, span, "automatic");
  const cleanup = steps.reduce((before, after) => sequence(before, after));
  return [
    ...out,
    { kind: "declaration", span, variable, initializer: integerExpr(0, types.signedCharType, span), cleanup },
  ];
}
