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
import { needsDestruction } from "../classes/members.ts";
import { isNoexcept } from "../declarations/usage.ts";
import { classOfObject, listElement } from "../entities.ts";

/** Returns the expression that destroys an object, or undefined if its destructor is trivial. */
export function destroy(sema: Sema, object: Expr): Expr | undefined {
  return needsDestruction(object.type) ? destruction(sema, object) : undefined;
}

/** Destroys an object whose destructor is not trivial. The call is never virtual. */
export function destruction(sema: Sema, object: Expr): Expr {
  if (object.type.kind === "array")
    return forEachElement(sema, ...spread(sema, object), (element) => destroy(sema, element), true);
  const info = classOfObject(object);
  return sema.cppRecursion.callFunction(
    sema,
    sema.cppRecursion.destructorOf(sema, info),
    [convert(addressOf(object), types.pointerTo(info.type))],
    object.span,
  );
}

function destructionOf(sema: Sema, type: Type, span: Span): Destruction | undefined {
  if (!needsDestruction(type)) return undefined;
  const self = heldExpr(types.pointerTo(type), span);
  return { self, body: destruction(sema, dereference(self)) };
}

/** Destroys an object for `delete`, and then frees its memory. The memory is freed even if the destructor throws. */
export function thenFree(sema: Sema, type: Type, destroyed: Expr, free: () => Expr): [destroyed: Expr, freed: Expr] {
  const destructor = needsDestruction(type) ? sema.cppRecursion.destructorOf(sema, classOfObject({ type })) : undefined;
  const mayThrow = destructor !== undefined && !isNoexcept(sema, destructor);
  return [mayThrow ? guarded(destroyed, free()) : destroyed, free()];
}

/** Attaches to `body` a cleanup that runs only if the body throws. */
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

/** Attaches to each element of an aggregate the cleanup that destroys it if a later element throws. */
export function withCleanups(sema: Sema, elements: readonly Element[]): Element[] {
  return elements.map((element, at) => {
    const cleanup = at < elements.length - 1 ? destructionOf(sema, element.value.type, element.value.span) : undefined;
    return cleanup ? { ...element, cleanup } : element;
  });
}

/** Materializes a prvalue as a temporary object. Any other expression is returned unchanged. */
export function temporary(sema: Sema, value: Expr): Expr {
  const { type, span } = value;
  if (value.category !== "prvalue" || type.kind === "void") return value;
  const cleanup = destructionOf(sema, type, span);
  sema.frame.hasTemporaries ||= cleanup !== undefined;
  return { kind: "temporary", type, category: "xvalue", span, value, cleanup };
}

/** Prepares an expression whose value is discarded. An object of a class must still be destroyed. */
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

/** Gives a temporary a longer lifetime. `isConditional` says that it lies in an arm of `?:`, and so may never be built. */
export type Keep = (temporary: TemporaryExpr, isConditional?: boolean) => Expr;

/**
 * Passes each temporary whose lifetime an initializer extends to `keep`, and uses the result in its place (C++17 15.2).
 * `bound` says that a reference is bound to the initializer itself.
 */
export function extendLifetimes(initializer: Expr, keep: Keep, bound: boolean): Expr {
  const extend = (part: Expr): Expr => extendLifetimes(part, keep, bound);
  switch (initializer.kind) {
    case "temporary":
      return bound ? keep({ ...initializer, value: extendLifetimes(initializer.value, keep, false) }) : initializer;
    case "comma":
      return { ...initializer, right: extend(initializer.right) };
    case "conditional": {
      if (!bound || initializer.category === "prvalue") return initializer;
      const extendArm = (arm: Expr): Expr => extendLifetimes(arm, (kept) => keep(kept, true), bound);
      return { ...initializer, then: extendArm(initializer.then), otherwise: extendArm(initializer.otherwise) };
    }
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
