/** Stores values in variables, once the caller has dealt with any overlap between the two. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { copyData, matchComponents } from "../../hosts/fir/components.ts";
import type { Value } from "../../ir/operation.ts";
import * as model from "../model/index.ts";
import { convert } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { elementsOfEntity, type Elements } from "./elements.ts";
import * as entities from "./entity.ts";
import { isCopiedInline } from "./lifetime.ts";
import { forEachIndex } from "./regions.ts";
import { toVariable } from "./temporaries.ts";
import { isTrivial } from "./types.ts";

/**
 * Converts a structure to the variable's type. A `sequence` or `bind(c)` type is a different FIR type in each scope
 * that declares it.
 */
function asTypeOf(cx: Context, value: Value, variable: Value): Value {
  const [from, to] = [entities.elementTypeOf(value), entities.elementTypeOf(variable)];
  if (from === to || !from.is(fir.RecordType) || !to.is(fir.RecordType)) return value;
  if (entities.isPolymorphicEntity(value) || entities.isPolymorphicEntity(variable)) return value;
  const source = toVariable(cx, value);
  const data = fir.array(fir.shapeOf(source.type), to);
  return convert(cx, source, fir.isBox(source.type) ? fir.box(data) : fir.ref(data));
}

/**
 * Assigns without reallocating. `fresh` says that the variable is a new temporary, which needs no finalizing and
 * overlaps nothing.
 */
export function assign(cx: Context, value: Value, variable: Value, fresh = false): void {
  const element = entities.elementTypeOf(variable);
  const loaded = entities.load(cx, value);
  const rhs =
    isTrivial(loaded.type) && isTrivial(element) ? convert(cx, loaded, element) : asTypeOf(cx, loaded, variable);
  if (isTrivial(element) && entities.rankOf(variable) === 0)
    entities.storeTo(cx, rhs, entities.addressOf(cx, variable));
  else if (fresh && cx.device && entities.rankOf(variable) > 0) fill(cx, elementsOfEntity(cx, rhs), variable, true);
  else if (entities.rankOf(variable) === 0 && isCopiedInline(cx, variable)) {
    const to = entities.addressOf(cx, variable);
    const from = convert(cx, entities.addressOf(cx, toVariable(cx, rhs)), to.type);
    matchComponents(cx.builder, from, to);
    copyData(cx.builder, from, to);
  } else cx.builder.create(hlfir.AssignOp, { rhs, lhs: variable, temporary_lhs: fresh });
}

/** Emits loops that store each element. They use any constant extents in `shape`, so that they can be unrolled. */
export function fill(
  cx: Context,
  elements: Elements,
  variable: Value,
  fresh: boolean,
  shape: model.Expr["shape"] = [],
): void {
  const extents = entities
    .extentsOf(cx, variable)
    .map((extent, dim) => (shape[dim] === undefined || extent.constant !== undefined ? extent : cx.index(shape[dim])));
  const store = (at: readonly Value[]): void =>
    assign(cx, elements.at(at), entities.elementAt(cx, variable, at), fresh);
  if (cx.spread && !elements.ordered) cx.spread(extents, true, store);
  else forEachIndex(cx, extents, store);
}

/** Assigns to an allocatable, and leaves any reallocation to Flang's back end and runtime. `type` is the variable's. */
export function assignAllocatable(cx: Context, value: Value, lhs: Value, type: model.Type, fresh = false): void {
  let rhs = asTypeOf(cx, entities.load(cx, value), lhs);
  if (model.isPolymorphic(type) && isTrivial(rhs.type)) rhs = toVariable(cx, rhs);
  const keep_lhs_length_if_realloc = type.category === "character" && type.length !== ":";
  cx.builder.create(hlfir.AssignOp, { rhs, lhs, realloc: true, keep_lhs_length_if_realloc, temporary_lhs: fresh });
}
