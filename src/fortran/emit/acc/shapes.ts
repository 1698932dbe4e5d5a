/** Finds the shape of an array expression without computing it: from constants, and from the arrays that are in it. */
import * as model from "../../model/index.ts";
import { isElemental } from "../properties.ts";

/** A number, or the extent of one dimension of a designator. */
export type Extent = number | { readonly array: model.Expr; readonly dim: number };

type Extents = readonly (Extent | undefined)[];

const REDUCTIONS = new Set(["sum", "product", "maxval", "minval", "count", "any", "all"]);

function intrinsicExtents({ name, args }: model.IntrinsicCall, extentsOf: (expr: model.Expr) => Extents): Extents {
  const [first, second] = args;
  const whole = first ? extentsOf(first) : [];
  const dim = model.integerValue(second);
  if (name === "cshift" || name === "eoshift") return whole;
  if (name === "transpose") return whole.toReversed();
  if (name === "matmul" && second) return [...whole.slice(0, -1), ...extentsOf(second).slice(1)];
  return REDUCTIONS.has(name) && dim !== undefined ? whole.toSpliced(dim - 1, 1) : [];
}

/**
 * Finds each extent of an array expression, or returns undefined if any is not found. `isUsable` says which
 * designators' extents may be read.
 */
export function shapeFrom(value: model.Expr, isUsable: (designator: model.Expr) => boolean): Extent[] | undefined {
  const candidates = (expr: model.Expr): Extents[] => {
    if (model.isDesignator(expr)) return isUsable(expr) ? [expr.shape.map((_, dim) => ({ array: expr, dim }))] : [];
    if (isElemental(expr))
      return model
        .operandsOf(expr)
        .filter(({ shape }) => shape.length > 0)
        .map(extentsOf);
    return expr.kind === "intrinsic" ? [intrinsicExtents(expr, extentsOf)] : [];
  };
  const extentsOf = (expr: model.Expr): Extents => {
    const found = expr.shape.includes(undefined) ? candidates(expr) : [];
    return expr.shape.map(
      (fixed, dim) => fixed ?? found.map((each) => each.at(dim)).find((each) => each !== undefined),
    );
  };
  const extents = extentsOf(value);
  return extents.every((extent) => extent !== undefined) ? [...extents] : undefined;
}
