/** Pointer assignment and `nullify`. */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { none } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { convert } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { emitExtents, emitIndex, emitReference } from "./expressions.ts";
import { emitProcedure, nullProcedure } from "./procedure-values.ts";
import { toVariable } from "./temporaries.ts";

/** Emits the descriptor or `!fir.boxproc`, of this type, that a pointer holds once it is associated with `target`. */
export function pointerValue(
  cx: Context,
  type: Type,
  target: model.Expr | undefined,
  bounds: readonly model.Bounds[] = [],
): Value {
  if (!fir.isBox(type)) return target ? emitProcedure(cx, target) : nullProcedure(cx);
  if (!target || target.kind === "null") return entities.nullBox(cx, type);
  const reference = emitReference(cx, target);
  const variable = fir.isBoxAddress(reference.type) ? fir.load(cx.builder, reference) : toVariable(cx, reference);
  if (entities.rankOf(variable) < 0 && bounds.length === 0) {
    return cx.builder.value(fir.ReboxAssumedRankOp, { box: variable, lbs_modifier: "preserve" }, type);
  }
  const lowers = bounds.map(({ lower }) => (lower ? emitIndex(cx, lower) : cx.index(1)));
  let shape: Value | undefined;
  if (bounds[0]?.upper) {
    shape = entities.makeShape(cx, emitExtents(cx, bounds, lowers), lowers);
  } else if (bounds.length === 0 && variable.type === type) {
    return variable;
  } else {
    shape = entities.makeShift(cx, bounds.length > 0 ? lowers : entities.lowerBoundsOf(cx, variable));
  }
  let box = entities.boxOf(cx, variable);
  if (entities.elementTypeOf(box) === none && fir.elementType(type) !== none) {
    // A pointer of a `sequence` or `bind(c)` type may take an unlimited polymorphic target.
    box = convert(cx, box, fir.box(fir.array(fir.shapeOf(box.type), fir.elementType(type))));
  }
  return cx.builder.value(fir.ReboxOp, { box, shape }, type);
}

export function emitPointerAssignment(cx: Context, { target, value, bounds }: model.PointerAssignment): void {
  if (value.kind === "null") return emitNullify(cx, target);
  const pointer = emitReference(cx, target);
  fir.store(cx.builder, pointerValue(cx, fir.unwrap(pointer.type), value, bounds), pointer);
}

/** Makes a pointer disassociated or an allocatable unallocated. A length that is not deferred stays as it was. */
export function clear(cx: Context, variable: Value, type: model.Type): void {
  const stored = fir.unwrap(variable.type);
  if (!fir.isBox(stored)) return fir.store(cx.builder, nullProcedure(cx), variable);
  const keeps = type.category === "character" && type.length !== ":" && fir.hasDynamicLength(stored);
  fir.store(cx.builder, entities.nullBox(cx, stored, keeps ? entities.lengthOf(cx, variable) : undefined), variable);
}

export function emitNullify(cx: Context, pointer: model.Expr): void {
  clear(cx, emitReference(cx, pointer), model.wholeEntity(pointer)?.type ?? pointer.type);
}
