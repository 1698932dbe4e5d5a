/** The subscripts of a Fortran array's element or section, and the range of a loop's counter. */
import type { Element, Loop, Part, Subscript, Variable } from "../../openacc/outline.ts";
import { integerValue, walkExpression, type ElementRef, type Expr, type LoopControl } from "../model/index.ts";
import { rangesOf, type Symbols } from "./symbols.ts";

export function elementOf(expr: ElementRef, symbols: Symbols): Element {
  const ranges = rangesOf(expr);
  const subscripts = expr.subscripts.map((subscript, at): Subscript => {
    if (subscript.kind === "triplet")
      return { span: expr.span, uses: variablesIn([subscript.lower, subscript.upper, subscript.stride], symbols) };
    const { first, extent } = ranges.at(at) ?? {};
    return {
      span: subscript.span,
      uses: variablesIn([subscript], symbols),
      first,
      extent,
      ...formOf(subscript, symbols),
    };
  });
  return { span: expr.span, subscripts };
}

export function partsOf(expr: Expr, symbols: Symbols): Part[] {
  if (expr.kind === "component" || expr.kind === "complex-part" || expr.kind === "substring")
    return partsOf(expr.base, symbols);
  if (expr.kind !== "element") return [];
  const member = expr.base.kind === "component" ? expr.base.component.name : undefined;
  return [...partsOf(expr.base, symbols), { ...elementOf(expr, symbols), member }];
}

function variablesIn(exprs: readonly (Expr | undefined)[], symbols: Symbols): Variable[] | undefined {
  let uses: Variable[] | undefined = [];
  for (const expr of exprs.filter((each) => each !== undefined)) {
    walkExpression(expr, (part) => {
      if (part.kind === "variable") uses?.push(symbols.variables.of(part.symbol));
      if (part.kind === "call" || part.kind === "unknown") uses = undefined;
    });
  }
  return uses;
}

function formOf(expr: Expr, symbols: Symbols): Pick<Subscript, "counter" | "offset"> {
  const isSum = expr.kind === "binary" && (expr.operator === "+" || expr.operator === "-");
  const [base, added] = isSum ? [expr.left, integerValue(expr.right)] : [expr, 0];
  const offset = added && isSum && expr.operator === "-" ? -added : added;
  return base.kind === "variable"
    ? { counter: symbols.variables.of(base.symbol), offset }
    : { offset: integerValue(expr) };
}

export function rangeOf({ lower, upper, step }: LoopControl): Loop["range"] {
  const [from, to, by] = [integerValue(lower), integerValue(upper), step ? integerValue(step) : 1];
  if (from === undefined || to === undefined || (by !== 1 && by !== -1)) return undefined;
  return by === 1 ? [from, to] : [to, from];
}
