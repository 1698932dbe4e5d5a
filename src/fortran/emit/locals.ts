/** The private copies of outer variables in an iteration of `do concurrent`, or in an OpenMP construct. */
import * as fir from "../../dialects/fir/index.ts";
import type { Value } from "../../ir/operation.ts";
import type * as model from "../model/index.ts";
import type { BodyContext } from "./body.ts";
import type { Bounded } from "./declarations.ts";
import * as entities from "./entity.ts";
import { hasStaticSize } from "./storage-classes.ts";
import { assign } from "./stores.ts";
import { saveStack } from "./temporaries.ts";
import { allocateVariable, deferDestruction, deferFree, lookUp } from "./variables.ts";

function isSizedByOriginal(local: model.Variable): boolean {
  const { type, form, pointer } = local;
  return (
    form === "assumed-shape" ||
    (type.category === "character" && type.length === "*") ||
    (!pointer && !hasStaticSize(local))
  );
}

function boundsLike(cx: BodyContext, { pointer }: model.Variable, original: Value): Bounded {
  return {
    extents: pointer ? [] : entities.extentsOf(cx, original),
    lowers: pointer ? [] : entities.lowerBoundsOf(cx, original),
    length: entities.typeParametersOf(cx, original)[0],
  };
}

/** Creates and binds the copies. `isLarge` chooses those that go on the heap. */
export function emitLocals(
  cx: BodyContext,
  locals: readonly model.Locality[],
  isLarge: (variable: model.Variable) => boolean = () => false,
): void {
  if (locals.some(({ variable }) => isSizedByOriginal(variable))) saveStack(cx);
  for (const { kind, variable, outer } of locals) {
    const original = lookUp(cx, outer);
    const bounded = isSizedByOriginal(variable) ? boundsLike(cx, variable, original) : undefined;
    const onHeap = !cx.device && !variable.pointer && !variable.allocatable && isLarge(variable);
    const local = allocateVariable(cx, variable, bounded, onHeap);
    if (onHeap) deferFree(cx, local);
    if (kind === "local_init" && variable.pointer) fir.store(cx.builder, fir.load(cx.builder, original), local);
    else if (kind === "local_init") assign(cx, original, local);
    cx.bindings.set(variable, local);
    deferDestruction(cx, variable, local);
  }
}
