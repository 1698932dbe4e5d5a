/** `allocate` and `deallocate`. Plain allocatables are handled inline, and the rest by the runtime. */
import * as fir from "../../dialects/fir/index.ts";
import { boolAttr } from "../../ir/attributes.ts";
import type { Value } from "../../ir/operation.ts";
import { i32 } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import * as model from "../model/index.ts";
import { mirrorAllocation } from "./acc/allocation-status.ts";
import { any, isNonNull, lastIndex, not } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import type { Bounded } from "./declarations.ts";
import * as entities from "./entity.ts";
import { emitBox, emitEntity, emitExtents, emitIndex, emitLength, emitReference, emitValue } from "./expressions.ts";
import { initialize, needsDestruction } from "./lifetime.ts";
import { clear } from "./pointers.ts";
import { buildIf, choose } from "./regions.ts";
import { CATEGORIES } from "./runtime/entries.ts";
import { callRuntime } from "./runtime/index.ts";
import { assign } from "./stores.ts";
import { allocationOperands, toBox, toVariable } from "./temporaries.ts";

/** Gives a device copy to an allocatable in a `declare` directive. */
export function afterAllocation(cx: Context, object: model.Expr, variable: Value): void {
  if (object.kind === "variable") mirrorAllocation(cx, object.symbol, variable, "allocate");
}

export function beforeDeallocation(cx: Context, object: model.Expr, variable: Value): void {
  if (object.kind === "variable") mirrorAllocation(cx, object.symbol, variable, "deallocate");
}

export function allocateInline(cx: Context, variable: Value, bounded: Bounded): void {
  const type = fir.unwrap(variable.type);
  const fields = allocationOperands(fir.dataType(type), bounded);
  const memory = cx.builder.create(fir.AllocMemOp, fields);
  memory.setAttribute("fir.must_be_heap", boolAttr(true));
  const shape = entities.makeShape(cx, bounded.extents, bounded.lowers);
  const box = cx.builder.value(fir.EmboxOp, { memref: memory.result, shape, typeparams: fields.typeparams }, type);
  fir.store(cx.builder, box, variable);
}

export function freeInline(cx: Context, box: Value): void {
  cx.builder.create(fir.FreeMemOp, { heapref: entities.addressOf(cx, box) });
}

/** Whether the statement has a `stat`, and the descriptor of its `errmsg`. */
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

/** Deallocates a variable, and returns the status if that took a call to the runtime. */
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

/** Deallocates a local allocatable, if it is allocated, at the end of its scope. Its descriptor need not be reset. */
export function endAllocatable(cx: Context, symbol: model.Variable, variable: Value): void {
  const heapref = entities.addressOf(cx, fir.load(cx.builder, variable));
  buildIf(cx, isNonNull(cx, heapref), () => {
    mirrorAllocation(cx, symbol, variable, "deallocate");
    if (needsDestruction(symbol.type) || symbol.declared) deallocate(cx, variable, symbol.type, NO_STATUS);
    else cx.builder.create(fir.FreeMemOp, { heapref });
  });
}

/** Runs `act` for each item until one fails, and stores the status in any `stat`. */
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
  assign(cx, code ?? success, emitEntity(cx, stat));
}

/** The semantics allow only a whole variable or component in these statements. */
function declarationOf(object: model.Expr): model.DataEntity {
  return known(model.wholeEntity(object), "the declaration of an allocated object");
}

export function emitDeallocate(cx: Context, statement: model.Deallocate): void {
  withStatus(cx, statement, statement.objects, (object, status) => {
    const variable = emitReference(cx, object);
    if (!status.hasStat || !model.rootVariable(object)?.declared) beforeDeallocation(cx, object, variable);
    else buildIf(cx, entities.isAllocated(cx, variable), () => beforeDeallocation(cx, object, variable));
    return deallocate(cx, variable, declarationOf(object).type, status);
  });
}

/** What the objects of one `allocate` statement have in common. */
interface Pattern {
  readonly type?: model.Type;
  /** The `source` or `mold`. */
  readonly like?: Value;
  /** The `source`, whose value each object gets. */
  readonly source?: Value;
  readonly length?: Value;
}

/** Emits an object's bounds. An array that is given none takes those of the `source` or `mold`. */
function emitBounds(
  cx: Context,
  rank: number,
  bounds: readonly model.Bounds[],
  like: Value | undefined,
): Required<Pick<Bounded, "lowers" | "extents">> {
  if (like && rank > 0 && bounds.length === 0) {
    return { lowers: entities.lowerBoundsOf(cx, like), extents: entities.extentsOf(cx, like) };
  }
  const lowers = bounds.map(({ lower }) => (lower ? emitIndex(cx, lower) : cx.index(1)));
  return { lowers, extents: emitExtents(cx, bounds, lowers) };
}

/** Sets the dynamic type and the length in a descriptor, before the runtime allocates through it. */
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
  { lowers, extents }: ReturnType<typeof emitBounds>,
  pattern: Pattern,
  { hasStat, errmsg }: Status,
): Value {
  const kind = entity.pointer ? "Pointer" : "Allocatable";
  establish(cx, variable, entity, pattern);
  extents.forEach((extent, dim) => {
    callRuntime(cx, `${kind}SetBounds`, [variable, dim, lowers[dim], lastIndex(cx, lowers[dim], extent)]);
  });
  if (pattern.source)
    return callRuntime(cx, `${kind}AllocateSource`, [variable, toBox(cx, pattern.source), hasStat, errmsg]);
  if (entity.pointer) return callRuntime(cx, "PointerAllocate", [variable, hasStat, errmsg]);
  return callRuntime(cx, "AllocatableAllocate", [variable, undefined, hasStat, errmsg]);
}

export function emitAllocate(cx: Context, statement: model.Allocate): void {
  const { type, source, mold } = statement;
  const given = source ?? mold;
  let like = given && emitValue(cx, given);
  if (like && statement.items.length > 1 && entities.rankOf(like) > 0) like = toVariable(cx, like);
  const length = type ? emitLength(cx, type) : like && entities.typeParametersOf(cx, like)[0];
  const pattern: Pattern = { type, like, source: source && like, length };
  withStatus(cx, statement, statement.items, ({ object, bounds }, status) => {
    const entity = declarationOf(object);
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
    if (pattern.source) assign(cx, pattern.source, entities.dereference(cx, variable), true);
    else if (entity.type.category === "derived") initialize(cx, entities.dereference(cx, variable), entity.type);
    afterAllocation(cx, object, variable);
    return undefined;
  });
}

function isDeferredString(target: model.Expr): boolean {
  const type = model.wholeEntity(target)?.type;
  return type?.category === "character" && type.length === ":";
}

/** Tests whether an allocatable is unallocated, or has another shape or length. `current` is its descriptor. */
export function needsReallocation(
  cx: Context,
  target: model.Expr,
  current: Value,
  { extents, length }: Bounded,
): Value {
  const allocated = fir.isAllocated(cx.builder, current);
  const differences = extents.map((extent, dim) => cx.math.compare(entities.extentOf(cx, current, dim), "/=", extent));
  if (isDeferredString(target) && length)
    differences.push(cx.math.compare(entities.lengthOf(cx, current), "/=", length));
  return any(cx, [not(cx, allocated), ...differences]);
}

/** Reallocates an allocatable with these bounds and length, unless it already has the shape and length. */
export function reallocate(
  cx: Context,
  target: model.Expr,
  variable: Value,
  bounded: Bounded,
  beforeFreeing?: () => void,
): void {
  const deferred = isDeferredString(target);
  buildIf(cx, needsReallocation(cx, target, fir.load(cx.builder, variable), bounded), () => {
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
