/** Names members and elements, so that a clause can rebind one and every later mention of it finds the binding. */
import { remembered } from "../../../source/maps.ts";
import { asWritten, type Expr } from "../../model/expressions.ts";
import type { BindingKey } from "../function.ts";

const numbers = new WeakMap<object, number>();
let count = 0;

function numberOf(entity: object): number {
  return remembered(numbers, entity, () => count++);
}

/**
 * Returns a text that is equal for expressions that are written alike, or undefined if the expression has a call or an
 * effect.
 */
export function pathOf(expr: Expr): string | undefined {
  const written = asWritten(expr);
  const joined = (operator: string, ...parts: Expr[]): string | undefined => {
    const paths = parts.map(pathOf);
    return paths.includes(undefined) ? undefined : `${operator}(${paths.join()})`;
  };
  switch (written.kind) {
    case "variable":
      return `v${numberOf(written.symbol)}`;
    case "integer":
      return String(written.value);
    case "member":
      return joined(`.${numberOf(written.field)}`, written.base);
    case "index":
      return joined("[]", written.pointer, written.index);
    case "dereference":
      return joined("[]", written.operand)?.replace(/\)$/, ",0)");
    case "binary":
      return joined(written.operator, written.left, written.right);
    default:
      return undefined;
  }
}

export function keyOf(expr: Expr): BindingKey | undefined {
  if (expr.kind === "variable") return expr.symbol;
  return expr.kind === "load" ? undefined : pathOf(expr);
}

/** Whether an expression is `this`, or a lambda's capture of it, or the value of either. */
export function isThis(expr: Expr): boolean {
  if (expr.kind === "load") return isThis(expr.operand);
  return expr.kind === "variable"
    ? expr.symbol.artificial && expr.symbol.name === "this"
    : expr.kind === "member" && expr.field.name === "this";
}
