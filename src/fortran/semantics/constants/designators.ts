/** Constant bounds and subscripts, and parts of constants. */
import { asComplex, asStructure, asText, elementCount, INTEGER, integerValue } from "../../model/index.ts";
import type { ComponentRef, DataEntity, ElementRef, Expr, Scalar, Triplet } from "../../model/index.ts";
import { chargeFor, mayFold } from "./budget.ts";
import { broadcast, folded, foldElements, integersOf, isFolded, valuesOf, type Folded } from "./index.ts";

/** The declared lower bound of a dimension, if it is constant. Dimensions count from 0. */
export function lowerBound(entity: DataEntity, dimension: number): number | undefined {
  if (entity.form === "deferred" || ("role" in entity && entity.role === "construct")) return undefined;
  const { lower } = entity.bounds[dimension];
  return lower ? integerValue(lower) : 1;
}

function upperBound(entity: DataEntity, dimension: number): number | undefined {
  return integerValue(entity.bounds[dimension].upper);
}

function tripletValues(
  { lower, upper, stride }: Triplet,
  entity: DataEntity,
  dimension: number,
): (number | undefined)[] {
  return [
    lower ? integerValue(lower) : lowerBound(entity, dimension),
    upper ? integerValue(upper) : upperBound(entity, dimension),
    stride ? integerValue(stride) : 1,
  ];
}

export function tripCount(first?: number, last?: number, step?: number): number | undefined {
  return first === undefined || last === undefined || !step
    ? undefined
    : Math.max(Math.floor((last - first) / step) + 1, 0);
}

export function tripletExtent(triplet: Triplet, entity: DataEntity, dimension: number): number | undefined {
  if (!triplet.lower && !triplet.upper && !triplet.stride) return entity.shape[dimension];
  return tripCount(...tripletValues(triplet, entity, dimension));
}

function tripletIndices(triplet: Triplet, entity: DataEntity, dimension: number): number[] | undefined {
  const [first, last, step] = tripletValues(triplet, entity, dimension);
  const length = tripCount(first, last, step);
  if (first === undefined || step === undefined || length === undefined) return undefined;
  return Array.from({ length }, (_, index) => first + index * step);
}

/**
 * The positions, in array element order, that constant subscripts select. It is undefined if a subscript is out of
 * bounds or not constant.
 */
export function selectedPositions({ base, subscripts }: ElementRef): number[] | undefined {
  const entity = base.kind === "component" ? base.component : base.symbol;
  if (!entity) return undefined;
  let positions = [0];
  let stride = 1;
  for (const [dimension, each] of subscripts.entries()) {
    const indices = each.kind === "triplet" ? tripletIndices(each, entity, dimension) : integersOf(each);
    const [lower, extent] = [lowerBound(entity, dimension), entity.shape[dimension]];
    if (!indices || lower === undefined || extent === undefined) return undefined;
    if (indices.some((index) => index < lower || index >= lower + extent)) return undefined;
    positions = indices.flatMap((index) => positions.map((position) => position + (index - lower) * stride));
    stride *= extent;
  }
  return positions;
}

/** The component's value in each element of a constant. */
function componentValues({ base, component }: ComponentRef): Folded[] | undefined {
  const object = foldDesignator(base);
  if (!isFolded(object)) return undefined;
  const values = valuesOf(object).map((value) => asStructure(value)[component.index]);
  return values.every(isFolded) ? values.map((value) => broadcast(value, component.shape)) : undefined;
}

function selectedValues(expr: Expr): readonly Scalar[] | undefined {
  if (expr.kind === "component") {
    // A constant's lower bounds are 1, so a component with others stays as it is.
    const ordinary = expr.component.bounds.every((_, dimension) => lowerBound(expr.component, dimension) === 1);
    const parts = ordinary ? componentValues(expr) : undefined;
    if (parts) chargeFor("stored", elementCount(expr.shape) ?? 0, expr.span);
    return parts?.flatMap(valuesOf);
  }
  if (expr.kind !== "element" || expr.base.kind === "variable") return undefined;
  const arrays = expr.base.kind === "component" ? componentValues(expr.base) : [expr.base];
  const isAffordable = arrays !== undefined && mayFold(elementCount(expr.shape) ?? 0, expr.span, INTEGER);
  const positions = isAffordable ? selectedPositions(expr) : undefined;
  return positions && arrays?.flatMap((array) => positions.map((position) => valuesOf(array)[position]));
}

function substringValue([whole, lower = 1n, upper]: readonly Scalar[]): string | undefined {
  const text = asText(whole);
  const [first, last] = [Number(lower), Number(upper ?? text.length)];
  if (first > last) return "";
  return first >= 1 && last <= text.length ? text.slice(first - 1, last) : undefined;
}

/** Folds a part of a constant to its value. Any other expression is returned unchanged. */
export function foldDesignator(expr: Expr): Expr {
  if (expr.kind === "complex-part")
    return foldElements([expr.base], expr, ([value]) => asComplex(value)[expr.part]) ?? expr;
  if (expr.kind === "substring") {
    return foldElements([expr.base, expr.lower, expr.upper], expr, substringValue) ?? expr;
  }
  const values = selectedValues(expr);
  return values ? folded(expr.type, expr.shape, values, expr.span) : expr;
}
