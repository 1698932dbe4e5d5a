/** Emits `forall` as plain loops, for device code. `masked-loops.ts` says why. */
import type { Value } from "../../ir/operation.ts";
import { i1 } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { convert, nthValue, tripCount } from "./arithmetic.ts";
import { emitAssignment } from "./assignment.ts";
import { bindIndex, emitRange } from "./constructors.ts";
import type { Context } from "./context.ts";
import type { Indices } from "./elements.ts";
import { elementAt, load, storeTo } from "./entity.ts";
import { emitCondition, emitEntity, emitValue } from "./expressions.ts";
import { assignSelected, readsUnseen, sweep, wantsLoops, type Action } from "./masked-loops.ts";
import { areEqual, mayAlias } from "./overlap.ts";
import { buildIf } from "./regions.ts";
import { makeTemporary } from "./temporaries.ts";

/** Whether one iteration of a `forall` may read what another stores. */
function readsOthersOf(indices: readonly model.Variable[], target: model.Expr, expr: model.Expr): boolean {
  let found = readsUnseen(target, expr);
  const visit = (part: model.Expr): boolean => {
    if (!model.isDesignator(part)) return !found;
    if (part.kind === "variable" && indices.includes(part.symbol)) return false;
    found ||= mayAlias(target, part) && !areEqual(target, part);
    for (let inner: model.Expr = part; "base" in inner; inner = inner.base) {
      for (const operand of model.operandsOf(inner)) if (operand !== inner.base) model.walkExpression(operand, visit);
    }
    return false;
  };
  model.walkExpression(expr, visit);
  return found;
}

export function emitForallLoops(cx: Context, { controls, mask, body }: model.Forall): boolean {
  if (!wantsLoops(cx)) return false;
  const assignments = body.filter((statement) => statement.kind === "assignment");
  const indices = controls.map(({ variable }) => variable);
  const readsOthers = (target: model.Expr, expr: model.Expr): boolean => readsOthersOf(indices, target, expr);
  const canBuffer = ({ target }: model.Assignment): boolean =>
    target.shape.length === 0 && target.type.category !== "character";
  const suits = (each: model.Assignment): boolean =>
    !readsOthers(each.target, each.target) && (canBuffer(each) || !readsOthers(each.target, each.value));
  if (assignments.length < body.length || !assignments.every(suits)) return false;

  const ranges = controls.map((control) => emitRange(cx, control));
  const extents = ranges.map(({ lower, upper, step }) => tripCount(cx, lower, upper, step));
  const everywhere = (action: Action): void =>
    sweep(cx, extents, (at) => {
      controls.forEach((control, dim) =>
        bindIndex(cx, control, nthValue(cx, ranges[dim].lower, ranges[dim].step, at[dim])),
      );
      action(at);
    });

  let selected: ((at: Indices) => Value) | undefined = mask && (() => emitCondition(cx, mask));
  // The mask is computed first if an assignment may change it.
  if (mask && assignments.some(({ target }) => body.length > 1 || readsOthers(target, mask))) {
    const saved = makeTemporary(cx, cx.types.element(mask.type), { extents });
    everywhere((at) => storeTo(cx, emitCondition(cx, mask), elementAt(cx, saved, at)));
    selected = (at) => convert(cx, load(cx, elementAt(cx, saved, at)), i1);
  }
  const each = (action: Action): void =>
    everywhere(selected ? (at) => buildIf(cx, selected(at), () => action(at)) : action);

  for (const statement of assignments) {
    const { target, value, span } = statement;
    cx.builder.location = span;
    const sides = [{ at: () => emitEntity(cx, target) }, { at: () => emitValue(cx, value) }];
    if (!readsOthers(target, value)) each(() => emitAssignment(cx, statement));
    else cx.scoped(() => assignSelected(cx, extents, each, value.type, sides, true));
  }
  return true;
}
