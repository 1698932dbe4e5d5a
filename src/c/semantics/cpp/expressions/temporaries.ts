/** Temporaries, full expressions, and the destruction of objects. */
import type { Span } from "../../../../source/text.ts";
import {
  addressOf,
  convert,
  dereference,
  heldExpr,
  integerExpr,
  load,
  sizeExpr,
  variableExpr,
} from "../../../model/build.ts";
import type { Destruction, Element, Expr, TemporaryExpr } from "../../../model/expressions.ts";
import { sizeOf } from "../../../model/layout.ts";
import type { Stmt } from "../../../model/statements.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { valueOf } from "../../expressions/conversions.ts";
import { arithmetic, comparison, holding, increment, subscript } from "../../expressions/operators.ts";
import type { Sema } from "../../sema.ts";
import { callFunction } from "./calls.ts";
import { classOf } from "../entities.ts";
import { destructorOf } from "../classes/special-members.ts";

export function needsDestruction(type: Type): boolean {
  return classOf(types.innermostElement(type))?.nontrivial.has("destructor") ?? false;
}

export function asExpr(statements: readonly Stmt[], span: Span): Expr {
  return { kind: "statements", type: types.voidType, category: "prvalue", span, statements, result: undefined };
}

export function initializeAt(target: Expr, value: Expr): Expr {
  return { kind: "initialize", type: types.voidType, category: "prvalue", span: value.span, target, value };
}

/** Makes an expression that is part of no other. */
export function fully<T extends Expr | undefined>(sema: Sema, make: () => T): T | Expr {
  const { cppState } = sema;
  const outer = cppState.hasTemporaries;
  cppState.hasTemporaries = false;
  const operand = make();
  const wrapped = operand && cppState.hasTemporaries;
  cppState.hasTemporaries = outer;
  return wrapped
    ? { kind: "full-expression", type: operand.type, category: operand.category, span: operand.span, operand }
    : operand;
}

/** Does something to each of `count` elements from the one that `first` points to. */
export function forEachElement(
  sema: Sema,
  first: Expr,
  count: Expr,
  each: (element: Expr, index: Expr) => Expr | undefined,
  backwards = false,
): Expr {
  const { span } = first;
  const variable = Object.assign(sema.newVariable("", types.longType, span, "automatic"), { used: true });
  const counter = variableExpr(variable, span);
  const number = (value: number): Expr => integerExpr(value, types.longType, span);
  return holding(first, (start) =>
    holding(convert(count, types.longType), (length) => {
      const index = backwards
        ? arithmetic(sema, "-", arithmetic(sema, "-", length, number(1), span), load(counter), span)
        : load(counter);
      const expr = fully(sema, () => each(subscript(sema, start, index, span), index));
      const init: Stmt = { kind: "declaration", span, variable, initializer: number(0) };
      const [condition, step] = [
        comparison(sema, "<", load(counter), length, span),
        increment(sema, "++", counter, true, span),
      ];
      return asExpr(
        expr ? [{ kind: "for", span, init: [init], condition, step, body: { kind: "expression", span, expr } }] : [],
        span,
      );
    }),
  );
}

/** The first of an array's innermost elements, and how many there are. */
export function spread(sema: Sema, array: Expr): [first: Expr, count: Expr] {
  const element = types.innermostElement(array.type);
  const size = integerExpr(sizeOf(element), types.sizeType, array.span);
  return [
    convert(valueOf(sema, array), types.pointerTo(element)),
    arithmetic(sema, "/", sizeExpr(array.type, array.span), size, array.span),
  ];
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
  sema.cppState.hasTemporaries ||= cleanup !== undefined;
  return { kind: "temporary", type, category: "xvalue", span, value, cleanup };
}

/** An expression whose value is dropped. A class's must still be destroyed. */
export function dropped(sema: Sema, expr: Expr): Expr {
  return sema.cpp && needsDestruction(expr.type) ? temporary(sema, expr) : expr;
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
    case "member":
      return types.isReference(initializer.field.type)
        ? initializer
        : { ...initializer, base: extend(initializer.base) };
    case "aggregate":
      return {
        ...initializer,
        elements: initializer.elements.map((one) => ({
          ...one,
          value: extendLifetimes(one.value, keep, one.value.type.kind === "pointer"),
        })),
      };
    default:
      return initializer;
  }
}
