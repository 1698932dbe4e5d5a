/** Temporaries, full expressions, and the destruction of objects. */
import type { Span } from "../../../../source/text.ts";
import { addressOf, convert, dereference, heldExpr } from "../../../model/build.ts";
import type { Destruction, Element, Expr, TemporaryExpr } from "../../../model/expressions.ts";
import { sizeOf } from "../../../model/layout.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { forEachElement, initializeAt, spread } from "../../expressions/objects.ts";
import { holding } from "../../expressions/operators.ts";
import type { Sema } from "../../sema.ts";
import { callFunction } from "./calls.ts";
import { classOf, listElement } from "../entities.ts";
import { destructorOf } from "../classes/special-members.ts";

export function needsDestruction(type: Type): boolean {
  return classOf(types.innermostElement(type))?.nontrivial.has("destructor") ?? false;
}

/** What ends an object's life, if anything need be done. It is no virtual call. */
export function destroy(sema: Sema, object: Expr): Expr | undefined {
  if (!needsDestruction(object.type)) return undefined;
  if (object.type.kind === "array")
    return forEachElement(sema, ...spread(sema, object), (element) => destroy(sema, element), true);
  const info = classOf(object.type)!;
  return callFunction(
    sema,
    destructorOf(sema, info),
    [convert(addressOf(object), types.pointerTo(info.type))],
    object.span,
  );
}

function destructionOf(sema: Sema, type: Type, span: Span): Destruction | undefined {
  if (!needsDestruction(type)) return undefined;
  const self = heldExpr(types.pointerTo(type), span);
  return { self, body: destroy(sema, dereference(self))! };
}

/** `body`, with what must be undone if it throws. */
export function guarded(body: Expr, cleanup: Expr | undefined): Expr {
  return cleanup
    ? { kind: "guarded", type: types.voidType, category: "prvalue", span: body.span, body, cleanup }
    : body;
}

/** Initializes each of `count` elements. If one throws, those before it are destroyed. */
export function initializeEach(
  sema: Sema,
  first: Expr,
  count: Expr,
  value: (element: Expr, index: Expr) => Expr | undefined,
): Expr {
  return holding(first, (start) =>
    forEachElement(sema, start, count, (element, index) => {
      const made = value(element, index);
      const undo =
        made && needsDestruction(element.type)
          ? forEachElement(sema, start, index, (one) => destroy(sema, one), true)
          : undefined;
      return made && guarded(initializeAt(element, made), undo);
    }),
  );
}

/** Gives an aggregate's elements what destroys them, should a later one throw. */
export function withCleanups(sema: Sema, elements: readonly Element[]): Element[] {
  return elements.map((element, at) => {
    const cleanup = at < elements.length - 1 ? destructionOf(sema, element.value.type, element.value.span) : undefined;
    return cleanup ? { ...element, cleanup } : element;
  });
}

/** The object that a prvalue initializes where one is needed; any other expression is left as it is. */
export function temporary(sema: Sema, value: Expr): Expr {
  const { type, span } = value;
  if (value.category !== "prvalue" || type.kind === "void") return value;
  const cleanup = destructionOf(sema, type, span);
  sema.frame.hasTemporaries ||= cleanup !== undefined;
  return { kind: "temporary", type, category: "xvalue", span, value, cleanup };
}

/** An expression whose value is dropped. A class's must still be destroyed. */
export function dropped(sema: Sema, expr: Expr): Expr {
  return needsDestruction(expr.type) ? temporary(sema, expr) : expr;
}

/** Tests whether an object holds a reference at an offset, or the pointer to the array of an `initializer_list`. */
function bindsAt(type: Type, offset: number): boolean {
  if (type.kind === "array") return bindsAt(type.element, offset % Math.max(sizeOf(type.element), 1));
  if (type.kind !== "record") return offset === 0 && types.isReference(type);
  if (listElement(type)) return offset === 0;
  return type.record.fields.some(
    (field) =>
      field.offset <= offset &&
      offset < field.offset + sizeOf(field.type) &&
      bindsAt(field.type, offset - field.offset),
  );
}

/** Replaces the temporaries that an initializer binds its variable to, so that they last as long (C++17 15.2). */
export function extendLifetimes(initializer: Expr, keep: (temporary: TemporaryExpr) => Expr, bound: boolean): Expr {
  const extend = (part: Expr): Expr => extendLifetimes(part, keep, bound);
  switch (initializer.kind) {
    case "temporary":
      return bound ? keep({ ...initializer, value: extendLifetimes(initializer.value, keep, false) }) : initializer;
    case "comma":
      return { ...initializer, right: extend(initializer.right) };
    case "construct":
      return { ...initializer, body: extend(initializer.body) };
    case "initialize":
      return { ...initializer, value: extendLifetimes(initializer.value, keep, false) };
    case "dereference":
      // Only a cast to a reference keeps the temporary itself.
      return initializer.operand.kind === "load"
        ? initializer
        : { ...initializer, operand: extend(initializer.operand) };
    case "address":
    case "decay":
    case "convert":
      return { ...initializer, operand: extend(initializer.operand) };
    case "index":
      return initializer.pointer.kind === "decay"
        ? { ...initializer, pointer: extend(initializer.pointer) }
        : initializer;
    case "member":
      return types.isReference(initializer.field.type)
        ? initializer
        : { ...initializer, base: extend(initializer.base) };
    case "aggregate":
      return {
        ...initializer,
        elements: initializer.elements.map((one) => ({
          ...one,
          value: extendLifetimes(
            one.value,
            keep,
            one.value.type.kind === "pointer" && bindsAt(initializer.type, one.offset),
          ),
        })),
      };
    default:
      return initializer;
  }
}
