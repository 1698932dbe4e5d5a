/** Full expressions, and code that builds objects in place or goes through an array. */
import type { Span } from "../../../source/text.ts";
import { convert, integerExpr, load, sizeExpr, variableExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import type { Stmt } from "../../model/statements.ts";
import * as types from "../../model/types.ts";
import type { Sema } from "../sema.ts";
import { valueOf } from "./conversions.ts";
import { arithmetic, comparison, holding, increment, subscript } from "./operators.ts";

export function asExpr(statements: readonly Stmt[], span: Span): Expr {
  return { kind: "statements", type: types.voidType, category: "prvalue", span, statements, result: undefined };
}

export function initializeAt(target: Expr, value: Expr): Expr {
  return { kind: "initialize", type: types.voidType, category: "prvalue", span: value.span, target, value };
}

/** Creates a full expression, which destroys the temporaries that `make` creates. */
export function fully<T extends Expr | undefined>(sema: Sema, make: () => T): T | Expr {
  const { frame } = sema;
  const outer = frame.hasTemporaries;
  frame.hasTemporaries = false;
  const operand = make();
  const wrapped = operand && frame.hasTemporaries;
  frame.hasTemporaries = outer;
  return wrapped
    ? { kind: "full-expression", type: operand.type, category: operand.category, span: operand.span, operand }
    : operand;
}

/** Creates a loop that applies `each` to `count` elements, starting with the one that `first` points to. */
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

/** Returns a pointer to the first of an array's innermost elements, and their number. */
export function spread(sema: Sema, array: Expr): [first: Expr, count: Expr] {
  const element = types.innermostElement(array.type);
  const size = integerExpr(sizeOf(element), types.sizeType, array.span);
  return [
    convert(valueOf(sema, array), types.pointerTo(element)),
    arithmetic(sema, "/", sizeExpr(array.type, array.span), size, array.span),
  ];
}
