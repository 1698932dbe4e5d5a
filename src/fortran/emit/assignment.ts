/** Intrinsic assignment. */
import { REALLOCATES } from "../../dialects/acc/index.ts";
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { copyData, matchComponents } from "../../hosts/fir/components.ts";
import { StringAttr } from "../../ir/attributes.ts";
import type { Value } from "../../ir/operation.ts";
import { spanText } from "../../source/text.ts";
import * as model from "../model/index.ts";
import { isReallocatedOnHost, isSettled, isSharedWithHost, stopReallocating } from "./acc/reallocation.ts";
import { afterAllocation, allocateInline, beforeDeallocation, freeInline } from "./allocation.ts";
import { any, convert, not } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import type { Bounded } from "./declarations.ts";
import { vectorSubscripted } from "./designators.ts";
import { elementsOfEntity, extentsFor, isElemental, prepare, type Elements } from "./elemental.ts";
import * as entities from "./entity.ts";
import { emitEntity, emitReference, emitValue, withVolatility } from "./expressions.ts";
import { isCopiedInline, makeInitialized } from "./lifetime.ts";
import { emitScatterLoops } from "./masked-loops.ts";
import { emitOrderedAssignment } from "./masked.ts";
import { overlapOf } from "./overlap.ts";
import { buildIf, forEachIndex } from "./regions.ts";
import { toValue, toVariable } from "./temporaries.ts";
import { isTrivial } from "./types.ts";

/** A `sequence` or `bind(c)` type is a different FIR type in each scope that declares it. */
function asTypeOf(cx: Context, value: Value, variable: Value): Value {
  const [from, to] = [entities.elementTypeOf(value), entities.elementTypeOf(variable)];
  if (from === to || !from.is(fir.RecordType) || !to.is(fir.RecordType)) return value;
  if (entities.isPolymorphicEntity(value) || entities.isPolymorphicEntity(variable)) return value;
  const source = toVariable(cx, value);
  const data = fir.array(fir.shapeOf(source.type), to);
  return convert(cx, source, fir.isBox(source.type) ? fir.box(data) : fir.ref(data));
}

/** Does not reallocate. `fresh` says that the variable is a new temporary, which needs no finalizing and overlaps nothing. */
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

/** Loops that store each element. They take the constants in the value's `shape`, with which they can be unrolled. */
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

function isDeferredString(target: model.Expr): boolean {
  const type = model.wholeEntity(target)?.type;
  return type?.category === "character" && type.length === ":";
}

/** Whether an allocatable, whose descriptor is given, is not allocated with this shape and length. */
function differs(cx: Context, target: model.Expr, current: Value, { extents, length }: Bounded): Value {
  const allocated = fir.isAllocated(cx.builder, current);
  const differences = extents.map((extent, dim) => cx.math.compare(entities.extentOf(cx, current, dim), "/=", extent));
  if (isDeferredString(target) && length)
    differences.push(cx.math.compare(entities.lengthOf(cx, current), "/=", length));
  return any(cx, [not(cx, allocated), ...differences]);
}

/** Gives an allocatable these bounds and length, unless it already has the shape and length. */
export function reallocate(
  cx: Context,
  target: model.Expr,
  variable: Value,
  bounded: Bounded,
  beforeFreeing?: () => void,
): void {
  const deferred = isDeferredString(target);
  buildIf(cx, differs(cx, target, fir.load(cx.builder, variable), bounded), () => {
    const current = fir.load(cx.builder, variable);
    const length = deferred ? bounded.length : entities.typeParametersOf(cx, current).at(0);
    if (bounded.extents.length > 0 || deferred) {
      buildIf(cx, fir.isAllocated(cx.builder, current), () => {
        beforeFreeing?.();
        beforeDeallocation(cx, target, variable);
        freeInline(cx, current);
      });
    }
    allocateInline(cx, variable, { ...bounded, length });
    afterAllocation(cx, target, variable);
  });
}

/** Leaves reallocating to Flang's back end and runtime. `type` is the variable's. */
export function assignAllocatable(cx: Context, value: Value, lhs: Value, type: model.Type, fresh = false): void {
  let rhs = asTypeOf(cx, entities.load(cx, value), lhs);
  if (model.isPolymorphic(type) && isTrivial(rhs.type)) rhs = toVariable(cx, rhs);
  const keep_lhs_length_if_realloc = type.category === "character" && type.length !== ":";
  cx.builder.create(hlfir.AssignOp, { rhs, lhs, realloc: true, keep_lhs_length_if_realloc, temporary_lhs: fresh });
}

function mayReallocate({ target, value }: model.Assignment): boolean {
  if (!model.wholeEntity(target)?.allocatable) return false;
  const { type } = model.wholeEntity(target)!;
  const flexible = model.isPolymorphic(type) || (type.category === "character" && type.length === ":");
  return target.shape.length <= value.shape.length || flexible;
}

/** Copies structures that overlap the target. The runtime would do that too, but never free all of the copy. */
function emitDetached(cx: Context, target: model.Expr, value: model.Expr): Value {
  const rhs = emitValue(cx, value);
  const { type } = value;
  if (type.category !== "derived" || !model.isVariable(value)) return rhs;
  const inRuntime = target.shape.length > 0 || model.hasComponent(type.derived, ({ allocatable }) => allocatable);
  return inRuntime && overlapOf(target, value) !== "none" ? toValue(cx, rhs) : rhs;
}

function emitReallocating(cx: Context, { target, value }: model.Assignment): void {
  const { type } = model.wholeEntity(target)!;
  if (type.category === "derived" || type.category === "any" || target.shape.length > value.shape.length) {
    const rhs = emitDetached(cx, target, value);
    const variable = emitReference(cx, target);
    if (!model.rootVariable(target)?.declared) return assignAllocatable(cx, rhs, variable, type);
    buildIf(cx, entities.isAllocated(cx, variable), () => beforeDeallocation(cx, target, variable));
    assignAllocatable(cx, rhs, variable, type);
    return afterAllocation(cx, target, variable);
  }
  const overlap = type.category === "character" || target.shape.length > 0 ? overlapOf(target, value) : "none";
  // What is computed from the variable's own elements has its shape.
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
 * Loops, where the two sides are known not to overlap, as Fortran's rules often tell us and not the back end. On a device
 * they are loops in any case, through a temporary, since the back end would call the runtime.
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
  const rhs = emitDetached(cx, target, value);
  assign(cx, rhs, withVolatility(cx, target, emitEntity(cx, target)));
}

/** Stops where the target would have to be reallocated. In `kernels` the test is in the loop, which saves a launch. */
function emitWithoutReallocating(cx: Context, { target, value }: model.Assignment): void {
  const stop = (): void => stopReallocating(cx, target);
  if (target.shape.length === 0) {
    const rhs = emitDetached(cx, target, value);
    const bounded = { extents: [], length: entities.typeParametersOf(cx, rhs).at(0) };
    const unfit = differs(cx, target, fir.load(cx.builder, emitReference(cx, target)), bounded);
    return buildIf(cx, unfit, stop, () => assign(cx, rhs, emitEntity(cx, target)));
  }
  emitArrayAssignment(cx, target, value, (_, elements, variable) => {
    const extents = value.shape.length > 0 ? extentsFor(cx, value, elements) : [];
    const unfit = differs(cx, target, variable, { extents, length: elements.length?.() });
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
  cx.builder.block.last!.setAttribute(REALLOCATES, StringAttr.get(spanText(target.span)));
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
