/** `allocate` and `deallocate`. Plain allocatables are handled inline, and the rest by the runtime. */
import * as fir from "../../dialects/fir/index.ts";
import { boolAttr } from "../../ir/attributes.ts";
import type { Value } from "../../ir/operation.ts";
import { i32 } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { followAllocation } from "./acc/declare.ts";
import { isNonNull, lastIndex, tripCount } from "./arithmetic.ts";
import { assign } from "./assignment.ts";
import type { Context } from "./context.ts";
import type { Bounded } from "./declarations.ts";
import * as entities from "./entity.ts";
import { emitBox, emitEntity, emitIndex, emitLength, emitReference, emitValue } from "./expressions.ts";
import { initialize, needsDestruction } from "./lifetime.ts";
import { clear } from "./pointers.ts";
import { buildIf, choose } from "./regions.ts";
import { CATEGORIES } from "./runtime/entries.ts";
import { callRuntime } from "./runtime/index.ts";
import { allocation, toBox, toVariable } from "./temporaries.ts";

/** Gives a device copy to an allocatable in a `declare` directive. */
export function afterAllocation(cx: Context, object: model.Expr, variable: Value): void {
  if (object.kind === "variable") followAllocation(cx, object.symbol, variable, "allocate");
}

export function beforeDeallocation(cx: Context, object: model.Expr, variable: Value): void {
  if (object.kind === "variable") followAllocation(cx, object.symbol, variable, "deallocate");
}

export function allocateInline(cx: Context, variable: Value, bounded: Bounded): void {
  const type = fir.unwrap(variable.type);
  const fields = allocation(fir.dataType(type), bounded);
  const memory = cx.builder.create(fir.AllocMemOp, fields);
  memory.setAttribute("fir.must_be_heap", boolAttr(true));
  const shape = entities.makeShape(cx, bounded.extents, bounded.lowers);
  const box = cx.builder.value(fir.EmboxOp, { memref: memory.result, shape, typeparams: fields.typeparams }, type);
  fir.store(cx.builder, box, variable);
}

export function freeInline(cx: Context, box: Value): void {
  cx.builder.create(fir.FreeMemOp, { heapref: entities.addressOf(cx, box) });
}

/** Where `stat` and `errmsg` go. */
interface Status {
  readonly hasStat: boolean;
  readonly errmsg?: Value;
}

const NO_STATUS: Status = { hasStat: false };

function typeDescriptor(cx: Context, type: model.Type): Value | undefined {
  return type.category === "derived"
    ? cx.builder.value(fir.TypeDescOp, { in_type: cx.types.element(type) })
    : undefined;
}

/** Gives the status, if the runtime was called. */
function deallocate(cx: Context, variable: Value, type: model.Type, { hasStat, errmsg }: Status): Value | undefined {
  const kind = fir.unwrap(fir.unwrap(variable.type)).is(fir.PointerType) ? "Pointer" : "Allocatable";
  if (model.isPolymorphic(type)) {
    return callRuntime(cx, `${kind}DeallocatePolymorphic`, [variable, typeDescriptor(cx, type), hasStat, errmsg]);
  }
  if (kind === "Pointer" || hasStat || needsDestruction(type) || entities.rankOf(variable) < 0) {
    return callRuntime(cx, `${kind}Deallocate`, [variable, hasStat, errmsg]);
  }
  freeInline(cx, fir.load(cx.builder, variable));
  clear(cx, variable, type);
  return undefined;
}

/** Deallocates an allocatable, if it is allocated. */
export function releaseAllocatable(cx: Context, variable: Value, type: model.Type): void {
  buildIf(cx, entities.isAllocated(cx, variable), () => deallocate(cx, variable, type, NO_STATUS));
}

/** The same for a local variable whose scope ends, so that what its descriptor holds afterwards does not matter. */
export function endAllocatable(cx: Context, symbol: model.Variable, variable: Value): void {
  const heapref = entities.addressOf(cx, fir.load(cx.builder, variable));
  buildIf(cx, isNonNull(cx, heapref), () => {
    followAllocation(cx, symbol, variable, "deallocate");
    if (needsDestruction(symbol.type) || symbol.declared) deallocate(cx, variable, symbol.type, NO_STATUS);
    else cx.builder.create(fir.FreeMemOp, { heapref });
  });
}

/** Does `act` for each item, until one fails. */
function withStatus<T>(
  cx: Context,
  { stat, errmsg }: model.Allocate | model.Deallocate,
  items: readonly T[],
  act: (item: T, status: Status) => Value | undefined,
): void {
  const status = { hasStat: stat !== undefined, errmsg: errmsg && emitBox(cx, errmsg) };
  if (!stat) return items.forEach((item) => cx.scoped(() => act(item, status)));
  const success = cx.integer(0, i32);
  let code: Value | undefined;
  for (const item of items) {
    const earlier = code;
    const attempt = (): Value => act(item, status) ?? success;
    code = earlier
      ? choose(cx, cx.math.compare(earlier, "==", success), i32, attempt, () => earlier)
      : cx.scoped(attempt);
  }
  assign(cx, code!, emitEntity(cx, stat));
}

export function emitDeallocate(cx: Context, statement: model.Deallocate): void {
  withStatus(cx, statement, statement.objects, (object, status) => {
    const variable = emitReference(cx, object);
    if (!status.hasStat || !model.rootVariable(object)?.declared) beforeDeallocation(cx, object, variable);
    else buildIf(cx, entities.isAllocated(cx, variable), () => beforeDeallocation(cx, object, variable));
    return deallocate(cx, variable, model.wholeEntity(object)!.type, status);
  });
}

/** What the objects of one statement have in common. */
interface Pattern {
  readonly type?: model.Type;
  /** The `source` or `mold`. */
  readonly like?: Value;
  readonly copies: boolean;
  readonly length?: Value;
}

function emitBounds(cx: Context, rank: number, bounds: readonly model.Bounds[], like: Value | undefined): Bounded {
  if (rank > 0 && bounds.length === 0) {
    return { lowers: entities.lowerBoundsOf(cx, like!), extents: entities.extentsOf(cx, like!) };
  }
  const lowers = bounds.map(({ lower }) => (lower ? emitIndex(cx, lower) : cx.index(1)));
  return { lowers, extents: bounds.map(({ upper }, dim) => tripCount(cx, lowers[dim], emitIndex(cx, upper!))) };
}

/** Sets the dynamic type and the length in a descriptor. */
function establish(cx: Context, variable: Value, entity: model.DataEntity, pattern: Pattern): void {
  const { pointer, shape } = entity;
  const rank = shape.length;
  const polymorphic = model.isPolymorphic(entity.type);
  if (polymorphic && pattern.like) {
    callRuntime(cx, pointer ? "PointerApplyMold" : "AllocatableApplyMold", [variable, toBox(cx, pattern.like), rank]);
    return;
  }
  const deferred = entity.type.category === "character" && entity.type.length === ":";
  // The descriptor of a pointer that is undefined may hold anything.
  if (!polymorphic && !deferred) return pointer ? clear(cx, variable, entity.type) : undefined;
  const type = (polymorphic && pattern.type) || entity.type;
  if (type.category === "derived") {
    const entry = pointer ? "PointerNullifyDerived" : "AllocatableInitDerivedForAllocate";
    callRuntime(cx, entry, [variable, typeDescriptor(cx, type), rank, 0]);
  } else if (type.category === "character") {
    const entry = pointer ? "PointerNullifyCharacter" : "AllocatableInitCharacterForAllocate";
    callRuntime(cx, entry, [variable, pattern.length, type.kind, rank, 0]);
  } else if ("kind" in type) {
    const entry = pointer ? "PointerNullifyIntrinsic" : "AllocatableInitIntrinsicForAllocate";
    callRuntime(cx, entry, [variable, CATEGORIES[type.category], type.kind, rank, 0]);
  }
}

function allocateInRuntime(
  cx: Context,
  variable: Value,
  entity: model.DataEntity,
  { lowers, extents }: Bounded,
  pattern: Pattern,
  { hasStat, errmsg }: Status,
): Value {
  const kind = entity.pointer ? "Pointer" : "Allocatable";
  establish(cx, variable, entity, pattern);
  extents.forEach((extent, dim) => {
    callRuntime(cx, `${kind}SetBounds`, [variable, dim, lowers![dim], lastIndex(cx, lowers![dim], extent)]);
  });
  if (pattern.copies)
    return callRuntime(cx, `${kind}AllocateSource`, [variable, toBox(cx, pattern.like!), hasStat, errmsg]);
  if (entity.pointer) return callRuntime(cx, "PointerAllocate", [variable, hasStat, errmsg]);
  return callRuntime(cx, "AllocatableAllocate", [variable, undefined, hasStat, errmsg]);
}

export function emitAllocate(cx: Context, statement: model.Allocate): void {
  const { type, source, mold } = statement;
  const given = source ?? mold;
  let like = given && emitValue(cx, given);
  if (like && statement.items.length > 1 && entities.rankOf(like) > 0) like = toVariable(cx, like);
  const length = type ? emitLength(cx, type) : like && entities.typeParametersOf(cx, like)[0];
  const pattern: Pattern = { type, like, copies: source !== undefined, length };
  withStatus(cx, statement, statement.items, ({ object, bounds }, status) => {
    const entity = model.wholeEntity(object)!;
    const variable = emitReference(cx, object);
    const bounded = emitBounds(cx, object.shape.length, bounds, like);
    if (
      entity.pointer ||
      status.hasStat ||
      model.isPolymorphic(entity.type) ||
      (source && needsDestruction(entity.type))
    ) {
      const code = allocateInRuntime(cx, variable, entity, bounded, pattern, status);
      if (!model.rootVariable(object)?.declared) return code;
      buildIf(cx, cx.math.compare(code, "==", cx.integer(0, i32)), () => afterAllocation(cx, object, variable));
      return code;
    }
    const deferred = entity.type.category === "character" && entity.type.length === ":";
    const fixed = deferred ? length : entities.typeParametersOf(cx, variable)[0];
    allocateInline(cx, variable, { ...bounded, length: fixed });
    if (source) assign(cx, like!, entities.dereference(cx, variable), true);
    else if (entity.type.category === "derived") initialize(cx, entities.dereference(cx, variable), entity.type);
    afterAllocation(cx, object, variable);
    return undefined;
  });
}
