/** The subscripts of a C array's element, and the range of a loop's counter. */
import type { Element, Loop, Part, Subscript, Variable } from "../../openacc/outline.ts";
import { decode } from "../../source/text.ts";
import { asWritten, type Expr } from "../model/expressions.ts";
import type { CanonicalLoop } from "../model/loops.ts";
import { walk } from "../model/walk.ts";
import { constantOf, type Symbols } from "./symbols.ts";

/**
 * Describes an element of a variable. Returns undefined unless only subscripts follow the variable, of which only
 * the first may index a pointer.
 */
export function elementOf(expr: Expr, symbols: Symbols): Element | undefined {
  const subscripts: Subscript[] = [];
  let part = expr;
  while (part.kind === "index") {
    const base = asWritten(part.pointer);
    subscripts.unshift(subscriptOf(base, part.index, symbols));
    if (base.kind === "index" && base.type.kind !== "array") return undefined;
    part = base;
  }
  return part.kind === "variable" ? { span: expr.span, subscripts } : undefined;
}

export function partsOf(expr: Expr, symbols: Symbols): Part[] {
  if (expr.kind === "member") return partsOf(asWritten(expr.base), symbols);
  if (expr.kind === "dereference") return partsOf(asWritten(expr.operand), symbols);
  if (expr.kind !== "index") return [];
  const base = asWritten(expr.pointer);
  const before = partsOf(base, symbols);
  const member = base.kind === "member" ? decode(base.field.name ?? "") : before.at(-1)?.member;
  return [...before, { span: expr.span, subscripts: [subscriptOf(base, expr.index, symbols)], member }];
}

function subscriptOf({ type }: Expr, index: Expr, symbols: Symbols): Subscript {
  return {
    span: index.span,
    first: 0,
    extent: type.kind === "array" ? type.length : undefined,
    ...formOf(index, symbols),
  };
}

function formOf(index: Expr, symbols: Symbols): Pick<Subscript, "uses" | "counter" | "offset"> {
  let uses: Variable[] | undefined = [];
  walk(index, (node) => {
    if (node.kind === "variable") uses?.push(symbols.variables.of(node.symbol));
    if (node.kind === "call" || node.kind === "unknown") uses = undefined;
  });
  const written = asWritten(index);
  const isSum = written.kind === "binary" && (written.operator === "+" || written.operator === "-");
  const [base, added] = isSum ? [asWritten(written.left), constantOf(written.right)] : [written, 0];
  const offset = added && isSum && written.operator === "-" ? -added : added;
  if (base.kind === "variable") return { uses, counter: symbols.variables.of(base.symbol), offset };
  return { uses, offset: constantOf(index) };
}

export function rangeOf({ lower, upper, step, comparison, descending }: CanonicalLoop): Loop["range"] {
  const [start, limit] = [constantOf(lower), constantOf(upper)];
  if (start === undefined || limit === undefined || constantOf(step) !== 1) return undefined;
  if (comparison.startsWith(descending ? "<" : ">")) return undefined;
  const slack = comparison === "<=" || comparison === ">=" ? 0 : 1;
  return descending ? [limit + slack, start] : [start, limit - slack];
}
