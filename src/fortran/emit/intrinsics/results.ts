/** The ways in which a transformational function returns its result. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import type * as model from "../../model/index.ts";
import type { Context } from "../context.ts";
import type { Elements } from "../elements.ts";
import { addressOf, dereference, load, nullBox, storeTo } from "../entity.ts";
import { makeInitialized } from "../lifetime.ts";
import { callRuntime, type Entry, type RuntimeArgument } from "../runtime/index.ts";
import { fill } from "../stores.ts";
import { buildElemental, toValue, toVariable } from "../temporaries.ts";
import { descriptorOf, isTrivial } from "../types.ts";
import type { Scalars } from "./scalars.ts";

/** A one-dimensional array of these numbers. */
export function vectorOf(m: Scalars, values: readonly Value[]): Elements {
  return {
    extents: () => [m.cx.index(values.length)],
    at: ([position]) => m.as(m.result, values.length > 0 ? m.pick(position, values) : 0),
  };
}

/** Computes all the elements into one entity. On a device it is a temporary, since a value cannot outlive a kernel. */
export function materialize(cx: Context, type: model.Type, elements: Elements): Value {
  if (!elements.extents) return elements.at([]);
  const dimensions = { ...elements, extents: elements.extents(), length: elements.length?.() };
  if (!cx.device || elements.mold) return buildElemental(cx, cx.types.element(type), dimensions, elements.at);
  const temporary = makeInitialized(cx, type, dimensions);
  fill(cx, elements, temporary, true);
  return temporary;
}

/** Calls a function of the runtime that allocates its result through its first argument. */
export function fromRuntime(
  m: Scalars,
  entry: Entry,
  args: readonly RuntimeArgument[],
  shape: model.Shape,
  polymorphic: boolean,
): Value {
  const { cx } = m;
  const type = descriptorOf(fir.heap(fir.array(fir.dynamicShape(shape.length), m.result)), polymorphic);
  const descriptor = cx.alloca(type);
  fir.store(cx.builder, nullBox(cx, type), descriptor);
  callRuntime(cx, entry, [descriptor, ...args]);
  const result = dereference(cx, descriptor);
  if (shape.length > 0 || !isTrivial(m.result)) return toValue(cx, result, true);
  const value = load(cx, result);
  cx.builder.create(fir.FreeMemOp, { heapref: result });
  return value;
}

/** Loads the one component of a `c_ptr`, an `ieee_class_type` or the like. */
export function contentOf(m: Scalars, structure: Value): Value {
  return fir.load(m.builder, fir.memberAddress(m.builder, addressOf(m.cx, toVariable(m.cx, structure)), 0));
}

/** Creates a structure of the function's type, whose one component holds `content`. */
export function wrapInStructure(m: Scalars, content: Value): Value {
  const structure = m.cx.alloca(m.result);
  storeTo(m.cx, content, fir.memberAddress(m.builder, structure, 0));
  return structure;
}
