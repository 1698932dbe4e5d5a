/** The copies of outer variables that an iteration of `do concurrent`, or an OpenMP construct, has. */
import * as fir from "../../dialects/fir/index.ts";
import type * as model from "../model/index.ts";
import { assign } from "./assignment.ts";
import type { BodyContext } from "./body.ts";
import * as entities from "./entity.ts";
import { saveStack } from "./temporaries.ts";
import { allocateVariable, deferEnd, deferFree, isStatic, lookUp } from "./variables.ts";

function isSizedByOriginal(local: model.Variable): boolean {
  const { type, form, pointer } = local;
  return (
    form === "assumed-shape" || (type.category === "character" && type.length === "*") || (!pointer && !isStatic(local))
  );
}

/** `isLarge` chooses those that go on the heap. */
export function emitLocals(
  cx: BodyContext,
  locals: readonly model.Locality[],
  isLarge: (variable: model.Variable) => boolean = () => false,
): void {
  if (locals.some(({ variable }) => isSizedByOriginal(variable))) saveStack(cx);
  for (const { kind, variable, outer } of locals) {
    const original = lookUp(cx, outer);
    const bounded = isSizedByOriginal(variable)
      ? {
          extents: variable.pointer ? [] : entities.extentsOf(cx, original),
          lowers: variable.pointer ? [] : entities.lowerBoundsOf(cx, original),
          length: entities.typeParametersOf(cx, original)[0],
        }
      : undefined;
    const onHeap = !cx.device && !variable.pointer && !variable.allocatable && isLarge(variable);
    const local = allocateVariable(cx, variable, bounded, onHeap);
    if (onHeap) deferFree(cx, local);
    if (kind === "local_init" && variable.pointer) fir.store(cx.builder, fir.load(cx.builder, original), local);
    else if (kind === "local_init") assign(cx, original, local);
    cx.bindings.set(variable, local);
    deferEnd(cx, variable, local);
  }
}
