/** The intrinsic assignment statement, with its overlap and its reallocation. */
import { REALLOCATES } from "../../dialects/acc/index.ts";
import * as fir from "../../dialects/fir/index.ts";
import { StringAttr } from "../../ir/attributes.ts";
import type { Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import { spanText } from "../../source/text.ts";
import * as model from "../model/index.ts";
import { isReallocatedOnHost, isSettled, isSharedWithHost, stopReallocating } from "./acc/reallocation.ts";
import { afterAllocation, beforeDeallocation, needsReallocation, reallocate } from "./allocation.ts";
import type { Context } from "./context.ts";
import { elementsOfEntity, extentsFor, prepare } from "./elements.ts";
import * as entities from "./entity.ts";
import { emitEntity, emitReference, emitValue, withVolatility } from "./expressions.ts";
import { makeInitialized } from "./lifetime.ts";
import { emitScatterLoops } from "./masked-loops.ts";
import { emitOrderedAssignment } from "./masked.ts";
import { overlapOf } from "./overlap.ts";
import { isElemental, vectorSubscripted } from "./properties.ts";
import { buildIf } from "./regions.ts";
import { assign, assignAllocatable, fill } from "./stores.ts";
import { toValue, toVariable } from "./temporaries.ts";

function mayReallocate({ target, value }: model.Assignment): boolean {
  const entity = model.wholeEntity(target);
  if (!entity?.allocatable) return false;
  const { type } = entity;
  const flexible = model.isPolymorphic(type) || (type.category === "character" && type.length === ":");
  return target.shape.length <= value.shape.length || flexible;
}

/**
 * Emits the value to assign, and copies it if it has structures that overlap the target. The runtime would copy them
 * too, but never frees all of its copy.
 */
function emitWithoutOverlap(cx: Context, target: model.Expr, value: model.Expr): Value {
  const rhs = emitValue(cx, value);
  const { type } = value;
  if (type.category !== "derived" || !model.isVariable(value)) return rhs;
  const inRuntime = target.shape.length > 0 || model.hasComponent(type.derived, ({ allocatable }) => allocatable);
  return inRuntime && overlapOf(target, value) !== "none" ? toValue(cx, rhs) : rhs;
}

function emitReallocating(cx: Context, { target, value }: model.Assignment): void {
  const { type } = model.wholeEntity(target) ?? target;
  if (type.category === "derived" || type.category === "any" || target.shape.length > value.shape.length) {
    const rhs = emitWithoutOverlap(cx, target, value);
    const variable = emitReference(cx, target);
    if (!model.rootVariable(target)?.declared) return assignAllocatable(cx, rhs, variable, type);
    buildIf(cx, entities.isAllocated(cx, variable), () => beforeDeallocation(cx, target, variable));
    assignAllocatable(cx, rhs, variable, type);
    return afterAllocation(cx, target, variable);
  }
  const overlap = type.category === "character" || target.shape.length > 0 ? overlapOf(target, value) : "none";
  // A value that is computed from the variable's own elements has its shape.
  if (overlap === "same" && type.category !== "character") return emitPlain(cx, target, value);
  let rhs = overlap === "none" && target.shape.length > 0 && isElemental(value) ? undefined : emitValue(cx, value);
  const whole = model.wholeEntity(value) || value.kind === "array-constant";
  const lowers = rhs && whole ? entities.lowerBoundsOf(cx, rhs) : [];
  if (rhs && overlap !== "none") rhs = toVariable(cx, toValue(cx, rhs));
  const elements = rhs ? elementsOfEntity(cx, rhs) : prepare(cx, value);
  const variable = emitReference(cx, target);
  reallocate(cx, target, variable, { extents: extentsFor(cx, value, elements), lowers, length: elements.length?.() });
  const lhs = entities.dereference(cx, variable);
  if (rhs && (target.shape.length === 0 || !(cx.device || entities.isVariable(rhs)))) assign(cx, rhs, lhs);
  else fill(cx, elements, lhs, false);
}

/**
 * Emits an array assignment as loops if the two sides are known not to overlap, which Fortran's rules often tell us but
 * not the back end. Otherwise it emits nothing and returns false. Device code always gets loops, through a temporary if
 * need be, since the back end would call the runtime.
 */
function emitArrayAssignment(cx: Context, target: model.Expr, value: model.Expr, store = fill): boolean {
  const overlaps = overlapOf(target, value) === "any";
  if (!cx.device && (overlaps || target.type.category === "derived" || !isFusible(value))) return false;
  let elements = prepare(cx, value);
  if (overlaps) {
    const extents = value.shape.length > 0 ? extentsFor(cx, value, elements) : [];
    const copy = makeInitialized(cx, value.type, { extents, length: elements.length?.() });
    if (extents.length > 0) fill(cx, elements, copy, true);
    else assign(cx, elements.at([]), copy, true);
    elements = elementsOfEntity(cx, copy);
  }
  store(cx, elements, emitEntity(cx, target), false, cx.device ? value.shape : []);
  return true;
}

/** The back end computes a function's or a transformational intrinsic's result in place, if it gets the whole assignment. */
function isFusible(value: model.Expr): boolean {
  return value.shape.length === 0 || (value.kind !== "call" && (value.kind !== "intrinsic" || value.elemental));
}

function emitPlain(cx: Context, target: model.Expr, value: model.Expr): void {
  if (target.shape.length > 0 && emitArrayAssignment(cx, target, value)) return;
  const rhs = emitWithoutOverlap(cx, target, value);
  assign(cx, rhs, withVolatility(cx, target, emitEntity(cx, target)));
}

/**
 * Emits an assignment that stops the program if the target would have to be reallocated. In `kernels` the test is
 * inside the loop, which saves a launch.
 */
function emitWithoutReallocating(cx: Context, { target, value }: model.Assignment): void {
  const stop = (): void => stopReallocating(cx, target);
  if (target.shape.length === 0) {
    const rhs = emitWithoutOverlap(cx, target, value);
    const bounded = { extents: [], length: entities.typeParametersOf(cx, rhs).at(0) };
    const unfit = needsReallocation(cx, target, fir.load(cx.builder, emitReference(cx, target)), bounded);
    return buildIf(cx, unfit, stop, () => assign(cx, rhs, emitEntity(cx, target)));
  }
  emitArrayAssignment(cx, target, value, (_, elements, variable) => {
    const extents = value.shape.length > 0 ? extentsFor(cx, value, elements) : [];
    const unfit = needsReallocation(cx, target, variable, { extents, length: elements.length?.() });
    if (!cx.spread || elements.ordered) return buildIf(cx, unfit, stop, () => fill(cx, elements, variable, false));
    const trips = entities.extentsOf(cx, variable).map((extent) => cx.math.select(unfit, cx.index(1), extent));
    cx.spread(trips, true, (at) =>
      buildIf(cx, unfit, stop, () => assign(cx, elements.at(at), entities.elementAt(cx, variable, at))),
    );
  });
}

/** Marks the reallocation, so that the passes can have the host do it between two kernels. */
function emitReallocatingOnHost(cx: Context, { target, value }: model.Assignment): void {
  const overlaps = overlapOf(target, value) !== "none";
  const hasBounds = model.wholeEntity(value) !== undefined || value.kind === "array-constant";
  const rhs = hasBounds || value.shape.length === 0 ? emitValue(cx, value) : undefined;
  let elements = rhs ? elementsOfEntity(cx, rhs) : prepare(cx, value);
  const extents = value.shape.length > 0 ? extentsFor(cx, value, elements) : [];
  const lowers = rhs && extents.length > 0 ? entities.lowerBoundsOf(cx, rhs) : [];
  const length = elements.length?.();
  const store = (variable: Value, fresh: boolean): void =>
    extents.length > 0 ? fill(cx, elements, variable, fresh) : assign(cx, elements.at([]), variable, fresh);
  if (overlaps) {
    const copy = makeInitialized(cx, value.type, { extents, length });
    store(copy, true);
    elements = elementsOfEntity(cx, copy);
  }
  const variable = emitReference(cx, target);
  reallocate(cx, target, variable, { extents, lowers, length });
  known(cx.builder.block.last, "the op of a reallocation").setAttribute(
    REALLOCATES,
    StringAttr.get(spanText(target.span)),
  );
  store(entities.dereference(cx, variable), false);
}

export function emitAssignment(cx: Context, statement: model.Assignment): void {
  if (vectorSubscripted(statement.target)) {
    if (!emitScatterLoops(cx, statement)) emitOrderedAssignment(cx, statement);
  } else if (!mayReallocate(statement)) emitPlain(cx, statement.target, statement.value);
  else if (!isSharedWithHost(cx, statement.target)) emitReallocating(cx, statement);
  else if (isSettled(statement)) emitPlain(cx, statement.target, statement.value);
  else if (isReallocatedOnHost(statement)) emitReallocatingOnHost(cx, statement);
  else emitWithoutReallocating(cx, statement);
}
