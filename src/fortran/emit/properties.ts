/** Properties of expressions that decide how they are emitted. */
import * as model from "../model/index.ts";

/**
 * Whether an actual argument may count as absent: it is an optional dummy argument, or a whole pointer or allocatable.
 */
export function mayBeAbsent(expr: model.Expr): boolean {
  if (expr.kind === "variable" && expr.symbol.optional) return true;
  const whole = model.wholeEntity(expr);
  return expr.kind === "null" || (!!whole && (whole.pointer || whole.allocatable));
}

/** Whether an expression of rank above zero is computed element by element. */
export function isElemental(expr: model.Expr): boolean {
  switch (expr.kind) {
    case "unary":
    case "binary":
    case "convert":
      return true;
    case "intrinsic":
      return expr.elemental;
    case "call":
      return expr.signature?.elemental === true;
    default:
      return vectorSubscripted(expr) !== undefined;
  }
}

/** The part of a designator that has a vector subscript, if there is one. */
export function vectorSubscripted(expr: model.Expr): model.ElementRef | undefined {
  for (; expr.shape.length > 0 && "base" in expr; expr = expr.base) {
    if (expr.kind === "element" && expr.subscripts.some(model.isVectorSubscript)) return expr;
  }
  return undefined;
}

function isContiguousEntity({ pointer, contiguous, form }: model.DataEntity): boolean {
  return contiguous || !(pointer || form === "assumed-shape" || form === "assumed-rank");
}

/** Whether an expression's elements are known to be adjacent in memory (Fortran 2018, 9.5.4). */
export function isContiguous(expr: model.Expr): boolean {
  if (expr.shape.length === 0 && expr.shape !== model.ANY_RANK) return true;
  switch (expr.kind) {
    case "variable":
      return expr.symbol.role === "construct" ? expr.symbol.contiguous : isContiguousEntity(expr.symbol);
    case "component":
      return expr.base.shape.length === 0 && isContiguousEntity(expr.component);
    case "element": {
      const { subscripts } = expr;
      const last = subscripts.findLastIndex(({ kind }) => kind === "triplet");
      const dense = (subscript: model.Subscript, dim: number): boolean => {
        if (subscript.kind !== "triplet") return dim > last && !model.isVectorSubscript(subscript);
        const unitStride = !subscript.stride || model.integerValue(subscript.stride) === 1;
        return unitStride && (dim === last || (!subscript.lower && !subscript.upper));
      };
      return last >= 0 && subscripts.every(dense) && isContiguous(expr.base);
    }
    case "substring":
    case "complex-part":
      return false;
    case "call":
      return !expr.signature?.result?.pointer || expr.signature.result.contiguous;
    default:
      return true;
  }
}
