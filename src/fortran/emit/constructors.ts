/** Array and structure constructors that are not constant. */
import * as fir from "../../dialects/fir/index.ts";
import type { Value } from "../../ir/operation.ts";
import { i64 } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { releaseAllocatable } from "./allocation.ts";
import { add, convert, nthValue, toIndex, tripCount } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { selectComponent } from "./designators.ts";
import * as entities from "./entity.ts";
import { emitEntity, emitIndex, emitLength, emitReference, emitValue, presenceOf } from "./expressions.ts";
import { makeInitialized } from "./lifetime.ts";
import { withLength } from "./operators.ts";
import { pointerValue } from "./pointers.ts";
import { mayBeAbsent } from "./properties.ts";
import { buildFold, buildIf, type Range } from "./regions.ts";
import { callRuntime } from "./runtime/index.ts";
import { assign, assignAllocatable } from "./stores.ts";
import { buildElemental, toBox } from "./temporaries.ts";
import { isTrivial } from "./types.ts";

/** The words in which the runtime keeps track of an array that it builds. */
const VECTOR_WORDS = 10;

export function emitRange(cx: Context, { lower, upper, step }: model.LoopControl): Required<Omit<Range, "unordered">> {
  return { lower: emitIndex(cx, lower), upper: emitIndex(cx, upper), step: step ? emitIndex(cx, step) : cx.index(1) };
}

export function bindIndex(cx: Context, { variable }: model.LoopControl, value: Value): void {
  cx.bindings.set(variable, convert(cx, value, cx.types.element(variable.type)));
}

/**
 * Visits the items in order, in loops where there are implied ones. `visit` takes and returns the loop-carried values.
 */
function foldItems(
  cx: Context,
  items: readonly model.ListItem[],
  initial: readonly Value[],
  visit: (item: model.Expr, carried: readonly Value[]) => readonly Value[],
): readonly Value[] {
  return items.reduce((carried, item) => {
    if (item.kind !== "implied-do") return cx.scoped(() => visit(item, carried));
    return buildFold(cx, emitRange(cx, item), carried, (counter, inner) => {
      bindIndex(cx, item, counter);
      return foldItems(cx, item.items, inner, visit);
    });
  }, initial);
}

/** Stores an item after `count` elements, and returns the new count. */
function append(cx: Context, array: Value, item: Value, count: Value): Value {
  const extents = entities.extentsOf(cx, item);
  const nest = (outer: readonly Value[], filled: Value): Value => {
    const upper = extents[extents.length - outer.length - 1];
    if (upper) {
      return buildFold(cx, { lower: cx.index(1), upper }, [filled], (at, [inner]) => [nest([at, ...outer], inner)])[0];
    }
    const position = add(cx, filled, cx.index(1));
    assign(cx, entities.elementAt(cx, item, outer), entities.elementAt(cx, array, [position]), true);
    return position;
  };
  return nest([], count);
}

/** Emits `[(f(i), i = a, b)]` as an elemental operation. */
function emitAsElemental(cx: Context, expr: model.ArrayConstructor, loop: model.ImpliedDo, item: model.Expr): Value {
  const { lower, upper, step } = emitRange(cx, loop);
  const shape = { extents: [tripCount(cx, lower, upper, step)], ordered: model.hasSideEffects(item) };
  return buildElemental(cx, cx.types.element(expr.type), shape, ([position]) => {
    bindIndex(cx, loop, nthValue(cx, lower, step, position));
    return emitValue(cx, item);
  });
}

/** Has the runtime build an array whose size or length is known only once the loops have run. */
function emitGrowing(cx: Context, expr: model.ArrayConstructor, length: Value | undefined): Value {
  const type = fir.box(fir.heap(fir.array(fir.dynamicShape(1), cx.types.element(expr.type))));
  const result = cx.alloca(type);
  fir.store(cx.builder, entities.nullBox(cx, type, length), result);
  const vector = cx.alloca(fir.array([VECTOR_WORDS], i64));
  callRuntime(cx, "InitArrayConstructorVector", [vector, result, expr.type.category === "character" && !length]);
  foldItems(cx, expr.items, [], (item) => {
    const entity = emitEntity(cx, item);
    const fitted = length && item.shape.length === 0 ? withLength(cx, entity, length) : entity;
    callRuntime(cx, "PushArrayConstructorValue", [vector, toBox(cx, fitted)]);
    return [];
  });
  cx.defer(() => releaseAllocatable(cx, result, expr.type));
  return fir.load(cx.builder, result);
}

/** Whether running its loops alone, beforehand, tells how many elements an item has. */
function isCountable(item: model.ListItem): boolean {
  if (item.kind !== "implied-do") return model.elementCount(item.shape) !== undefined;
  return ![item.lower, item.upper, item.step].some(model.hasSideEffects) && item.items.every(isCountable);
}

export function emitArrayConstructor(cx: Context, expr: model.ArrayConstructor): Value {
  const { items, shape } = expr;
  const [first] = items;
  if (items.length === 1 && first.kind === "implied-do" && first.items.length === 1) {
    const [item] = first.items;
    const simple = item.kind !== "implied-do" && item.shape.length === 0 && isTrivial(cx.types.element(expr.type));
    if (simple) return emitAsElemental(cx, expr, first, item);
  }
  let length = emitLength(cx, expr.type);
  let size = shape[0] === undefined ? undefined : cx.index(shape[0]);
  return cx.withBindings(() => {
    if (!size && items.some(({ kind }) => kind === "implied-do") && items.every(isCountable)) {
      const count = (item: model.Expr, [sum]: readonly Value[]): Value[] => [
        add(cx, sum, cx.index(model.constantCount(item.shape))),
      ];
      [size] = foldItems(cx, items, [cx.index(0)], count);
    }
    if (!size || (!length && expr.type.category === "character")) {
      if (!items.every((item) => item.kind !== "implied-do")) return emitGrowing(cx, expr, length);
      const values = items.map((item) => {
        const value = emitValue(cx, item);
        cx.evaluated.set(item, value);
        return value;
      });
      size ??= values.reduce((sum, value) => add(cx, sum, entities.sizeOf(cx, value)), cx.index(0));
      if (expr.type.category === "character") length ??= toIndex(cx, entities.lengthOf(cx, values[0]));
    }
    const array = makeInitialized(cx, expr.type, { extents: [size], length });
    foldItems(cx, items, [cx.index(0)], (item, [count]) => [append(cx, array, emitValue(cx, item), count)]);
    return array;
  });
}

function fillComponent(cx: Context, variable: Value, component: model.Component, value: model.Expr): void {
  if (component.pointer) return fir.store(cx.builder, pointerValue(cx, fir.unwrap(variable.type), value), variable);
  if (!component.allocatable) return assign(cx, emitValue(cx, value), variable, true);
  if (value.kind === "null") return;
  const source = emitReference(cx, value);
  const copy = (): void => assignAllocatable(cx, entities.dereference(cx, source), variable, component.type, true);
  if (mayBeAbsent(value)) buildIf(cx, presenceOf(cx, value, source), copy);
  else copy();
}

export function emitStructureConstructor(cx: Context, { type, values }: model.StructureConstructor): Value {
  const structure = makeInitialized(cx, type);
  type.derived.components.forEach((component, at) => {
    const value = values[at];
    if (value) cx.scoped(() => fillComponent(cx, selectComponent(cx, structure, component), component, value));
  });
  return structure;
}
