/**
 * Array expressions that are evaluated one element at a time. `elemental.ts` builds them for each kind of expression.
 */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import type { Region, Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import type * as model from "../model/index.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { emitEntity, emitValue, presenceOf } from "./expressions.ts";
import { mayBeAbsent } from "./properties.ts";
import { choose } from "./regions.ts";

export type Indices = readonly Value[];

/**
 * An expression that is ready to be evaluated at any position. Its extents and length are emitted only if they are
 * asked for.
 */
export interface Elements {
  /** A scalar has no extents, and nor has an array that may be absent. */
  readonly extents?: () => readonly Value[];
  /** Only a string has a length. */
  readonly length?: () => Value;
  /** A polymorphic entity that has the dynamic type of the elements. */
  readonly mold?: Value;
  /** Whether elements have side effects. */
  readonly ordered?: boolean;
  /** Emits the element at one-based indices. It is a variable if the expression is one. */
  at(indices: Indices): Value;
}

/** A way to emit a scalar, such as `emitValue` or `emitEntity`. */
export type Evaluator = (cx: Context, expr: model.Expr) => Value;

/**
 * Evaluates the operands of an expression that do not vary by element, and returns what computes each element. If the
 * expression is a scalar, `scalar` emits it.
 */
export function prepare(cx: Context, expr: model.Expr, scalar: Evaluator = emitValue): Elements {
  return cx.unit.entryPoints.elements(cx, expr, scalar);
}

/** Emits the extents of what the caller knows to be an array that is present. */
export function arrayExtents({ extents }: Elements): readonly Value[] {
  return known(extents, "the shape of an array")();
}

export function elementsOfEntity(cx: Context, entity: Value): Elements {
  return {
    extents: entities.rankOf(entity) > 0 ? () => entities.extentsOf(cx, entity) : undefined,
    length: entities.isString(entity) ? () => entities.lengthOf(cx, entity) : undefined,
    mold: entities.isPolymorphicEntity(entity) ? entity : undefined,
    at: (indices) => entities.elementAt(cx, entity, indices),
  };
}

/** Prepares an argument that may be absent. Each element is then a null address. */
export function optionalElements(cx: Context, expr: model.Expr): Elements {
  const entity = emitEntity(cx, expr);
  if (expr.shape.length === 0) return elementsOfEntity(cx, entity);
  const present = presenceOf(cx, expr, entity);
  const { length } = elementsOfEntity(cx, entity);
  const type = entities.scalarVariableType(entities.elementTypeOf(entity), entities.isPolymorphicEntity(entity));
  return {
    length,
    at: (indices) =>
      choose(
        cx,
        present,
        type,
        () => entities.elementAt(cx, entity, indices),
        () => entities.absent(cx, type),
      ),
  };
}

/** Prepares the arguments of an elemental procedure. `isOptional` says which dummy arguments are optional. */
export function prepareArguments(
  cx: Context,
  args: readonly (model.Expr | undefined)[],
  isOptional: (position: number) => boolean,
  scalar: Evaluator,
): (Elements | undefined)[] {
  const optional = args.map((arg, at) => arg !== undefined && isOptional(at) && mayBeAbsent(arg));
  // If every array may be absent, then the first is present.
  const firstArray = args.findIndex((arg) => arg?.shape.length);
  if (!args.some((arg, at) => arg?.shape.length && !optional[at])) optional[firstArray] = false;
  return args.map((arg, at) => arg && (optional[at] ? optionalElements(cx, arg) : prepare(cx, arg, scalar)));
}

/** Emits an expression's extents, as constants wherever the semantics know them. */
export function extentsFor(cx: Context, { shape }: model.Expr, elements: Elements): readonly Value[] {
  const computed = shape.includes(undefined) ? arrayExtents(elements) : [];
  return shape.map((extent, dim) => (extent === undefined ? computed[dim] : cx.index(extent)));
}

/** Fills a region that ends in `hlfir.yield`, whose own region holds the clean-ups. */
export function yieldFrom(cx: Context, region: Region, emit: () => Value): Value {
  return cx.builder.fill(region, [], () => {
    const depth = cx.cleanups.length;
    const entity = emit();
    moveCleanups(cx, depth, cx.builder.create(hlfir.YieldOp, { entity }).regions[0]);
    return entity;
  });
}

/** Emits the clean-ups past `depth` in a region of their own, and forgets them. */
export function moveCleanups(cx: Context, depth: number, region: Region): void {
  if (cx.cleanups.length === depth) return;
  cx.builder.fill(region, [], () => {
    cx.emitCleanups(depth);
    cx.builder.create(fir.FirEndOp, {});
  });
  cx.cleanups.length = depth;
}
