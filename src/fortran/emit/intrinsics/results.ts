/** Ways for a transformational function to give its result. */
import * as fir from "../../../dialects/fir/index.ts";
import * as hlfir from "../../../dialects/hlfir/index.ts";
import type { OpDefinition } from "../../../ir/definition.ts";
import type { Value } from "../../../ir/operation.ts";
import type { Shape } from "../../model/index.ts";
import { addressOf, dereference, load, nullBox, storeTo } from "../entity.ts";
import { callRuntime, type Entry, type RuntimeArgument } from "../runtime/index.ts";
import { buildElemental, owned, toValue, toVariable } from "../temporaries.ts";
import { descriptorOf, firShape, isTrivial } from "../types.ts";
import type { Scalars } from "./scalars.ts";

/** The result of an HLFIR op. */
export function applyOp<I>(
  m: Scalars,
  op: { readonly initial: I },
  fields: NoInfer<I>,
  shape: Shape,
  polymorphic = false,
): Value {
  const inRegister = shape.length === 0 && isTrivial(m.result);
  const type = inRegister ? m.result : hlfir.expr(firShape(shape)!, m.result, polymorphic);
  const value = m.builder.value(op as OpDefinition<unknown, I>, fields, type);
  return inRegister ? value : owned(m.cx, value);
}

/** A one-dimensional array of these numbers. */
export function vectorOf(m: Scalars, values: readonly Value[]): Value {
  const element = ([at]: readonly Value[]): Value => (values.length > 0 ? m.pick(at, values) : m.cx.index(0));
  return buildElemental(m.cx, m.result, { extents: [m.cx.index(values.length)] }, element);
}

/** The result of a function of the runtime, which allocates it through its first argument. */
export function fromRuntime(
  m: Scalars,
  entry: Entry,
  args: readonly RuntimeArgument[],
  shape: Shape,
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

/** The one component of a `c_ptr`, an `ieee_class_type` or the like. */
export function contentOf(m: Scalars, structure: Value): Value {
  return fir.load(m.builder, fir.memberAddress(m.builder, addressOf(m.cx, toVariable(m.cx, structure)), 0));
}

/** Such a structure, of the function's type. */
export function wrap(m: Scalars, content: Value): Value {
  const structure = m.cx.alloca(m.result);
  storeTo(m.cx, content, fir.memberAddress(m.builder, structure, 0));
  return structure;
}
