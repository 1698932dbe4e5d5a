/**
 * `where`, `forall`, and assignment through vector subscripts. These become HLFIR's trees of regions, from which the back
 * end works out what it must save before it stores.
 */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import type { Region, Value } from "../../ir/operation.ts";
import * as model from "../model/index.ts";
import { emitInvocation } from "./calls.ts";
import type { Context } from "./context.ts";
import { extentsFor, moveCleanups, prepare, yieldFrom } from "./elements.ts";
import * as entities from "./entity.ts";
import { emitCondition, emitEntity, emitReference, emitValue } from "./expressions.ts";
import { pointerValue } from "./pointers.ts";
import { vectorSubscripted } from "./properties.ts";
import { toVariable } from "./temporaries.ts";

/** Fills a region of statements. One that ends in `hlfir.elsewhere` has its terminator. */
function fillTree(
  cx: Context,
  region: Region,
  types: readonly Value["type"][],
  emit: (args: readonly Value[]) => void,
): void {
  cx.builder.fill(region, types, (args) => {
    cx.scoped(() => emit(args));
    if (!cx.builder.block.terminator) cx.builder.create(fir.FirEndOp, {});
  });
}

function yieldAddresses(cx: Context, region: Region, target: model.Expr): void {
  cx.builder.fill(region, [], () => {
    const depth = cx.cleanups.length;
    const elements = prepare(cx, target);
    const extents = extentsFor(cx, target, elements);
    const typeparams = elements.length ? [elements.length()] : [];
    const fields = { shape: entities.makeArrayShape(cx, extents), mold: elements.mold, typeparams, unordered: true };
    const [body, cleanup] = cx.builder.create(hlfir.ElementalAddrOp, fields).regions;
    const indexTypes = extents.map(({ type }) => type);
    cx.builder.fill(body, indexTypes, (at) => cx.builder.create(hlfir.YieldOp, { entity: elements.at(at) }));
    moveCleanups(cx, depth, cleanup);
  });
}

/**
 * Fills the region of an assignment's target. It returns the type of what the region yields, or of each element if that
 * is their addresses.
 */
function yieldTarget(cx: Context, region: Region, target: model.Expr): Value["type"] {
  if (!vectorSubscripted(target)) return yieldFrom(cx, region, () => emitEntity(cx, target)).type;
  yieldAddresses(cx, region, target);
  return entities.scalarVariableType(cx.types.element(target.type), model.isPolymorphic(target.type));
}

export function emitOrderedAssignment(cx: Context, { target, value }: model.Assignment): void {
  const { regions } = cx.builder.create(hlfir.RegionAssignOp, {});
  yieldFrom(cx, regions[0], () => emitValue(cx, value));
  yieldTarget(cx, regions[1], target);
}

export function emitOrderedDefinedAssignment(cx: Context, statement: model.DefinedAssignment): void {
  const { target, value } = statement;
  const { regions } = cx.builder.create(hlfir.RegionAssignOp, {});
  const rhs = yieldFrom(cx, regions[0], () => emitValue(cx, value));
  const types = [rhs.type, yieldTarget(cx, regions[1], target)];
  if (statement.signature?.elemental && target.shape.length > 0) {
    [value, target].forEach(({ type, shape }, at) => {
      if (shape.length > 0) types[at] = entities.scalarVariableType(cx.types.element(type), model.isPolymorphic(type));
    });
  }
  fillTree(cx, regions[2], types, ([from, to]) => {
    cx.evaluated.set(value, toVariable(cx, from));
    cx.evaluated.set(target, to);
    emitInvocation(cx, statement);
  });
}

function emitOrderedPointerAssignment(cx: Context, { target, value, bounds }: model.PointerAssignment): void {
  const { regions } = cx.builder.create(hlfir.RegionAssignOp, {});
  const pointer = yieldFrom(cx, regions[1], () => emitReference(cx, target));
  yieldFrom(cx, regions[0], () => pointerValue(cx, fir.unwrap(pointer.type), value, bounds));
}

function emitTree(cx: Context, body: model.Body): void {
  for (const statement of body) {
    cx.builder.location = statement.span;
    if (statement.kind === "assignment") emitOrderedAssignment(cx, statement);
    else if (statement.kind === "defined-assignment") emitOrderedDefinedAssignment(cx, statement);
    else if (statement.kind === "pointer-assignment") emitOrderedPointerAssignment(cx, statement);
    else if (statement.kind === "where") emitWhere(cx, statement);
    else if (statement.kind === "forall") emitForall(cx, statement, true);
    else if (statement.kind !== "label") cx.unsupported("this statement in a 'where' or 'forall'");
  }
}

export function emitWhere(cx: Context, { branches }: model.Where): void {
  const { masked } = cx;
  const emitFrom = (position: number): void => {
    const { condition, body } = branches[position];
    const [mask, statements] = (
      position === 0 ? cx.builder.create(hlfir.WhereOp, {}) : cx.builder.create(hlfir.ElseWhereOp, {})
    ).regions;
    if (condition) yieldFrom(cx, mask, () => emitEntity(cx, condition));
    cx.masked = true;
    fillTree(cx, statements, [], () => {
      emitTree(cx, body);
      if (position + 1 < branches.length) emitFrom(position + 1);
    });
  };
  emitFrom(0);
  cx.masked = masked;
}

export function emitForall(cx: Context, { controls, mask, body }: model.Forall, isNested = false): void {
  // The back end cannot save a bound of the outermost loop, which an assignment may change.
  const bounds = isNested ? [] : controls.flatMap(({ lower, upper, step }) => [lower, upper, step]);
  for (const bound of bounds) if (bound) cx.evaluated.set(bound, emitValue(cx, bound));
  const emitFrom = (position: number): void => {
    if (position === controls.length) {
      if (!mask) return emitTree(cx, body);
      const { regions } = cx.builder.create(hlfir.ForallMaskOp, {});
      yieldFrom(cx, regions[0], () => emitCondition(cx, mask));
      return fillTree(cx, regions[1], [], () => emitTree(cx, body));
    }
    const { variable, lower, upper, step } = controls[position];
    const { regions } = cx.builder.create(hlfir.ForallOp, {});
    [lower, upper, step].forEach((bound, at) => bound && yieldFrom(cx, regions[at], () => emitValue(cx, bound)));
    fillTree(cx, regions[3], [cx.types.element(variable.type)], ([counter]) => {
      cx.bindings.set(variable, counter);
      emitFrom(position + 1);
    });
  };
  emitFrom(0);
}
