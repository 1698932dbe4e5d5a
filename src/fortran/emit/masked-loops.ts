/**
 * Emits `where`, and assignment through vector subscripts, as plain loops for device code. The back end's own code
 * would call the runtime, and in `kernels` these loops run in parallel. Host code gets them too if its accesses are
 * checked. If a construct needs the general form in `masked.ts`, the function for it emits nothing and returns false.
 */
import type { Value } from "../../ir/operation.ts";
import { i1, i32 } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import * as model from "../model/index.ts";
import { convert } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { arrayExtents, prepare, type Elements, type Indices } from "./elements.ts";
import { elementAt, load, storeTo } from "./entity.ts";
import { materialize } from "./intrinsics/results.ts";
import { makeInitialized } from "./lifetime.ts";
import { isVisibleToOthers, mayOverlap, overlapOf } from "./overlap.ts";
import { vectorSubscripted } from "./properties.ts";
import { buildIf, forEachIndex } from "./regions.ts";
import { assign } from "./stores.ts";
import { makeTemporary } from "./temporaries.ts";

export type Action = (indices: Indices) => void;

export const wantsLoops = (cx: Context): boolean => cx.device || cx.unit.options.checksAccesses === true;

export function sweep(cx: Context, extents: Indices, action: Action): void {
  if (cx.spread) cx.spread(extents, true, action);
  else forEachIndex(cx, extents, action);
}

/** Whether an expression calls a function that could read the target without being given it. */
export function readsUnseen(target: model.Expr, expr: model.Expr): boolean {
  return isVisibleToOthers(target) && model.someWithin(expr, ({ kind }) => kind === "call");
}

/** The vector subscripts of a target that storing to it may change. */
function movingSubscripts(target: model.Expr): model.Expr[] {
  const subscripts = vectorSubscripted(target)?.subscripts.filter((each) => each.kind !== "triplet") ?? [];
  return subscripts.filter((each) => each.shape.length > 0 && mayOverlap(target, each));
}

interface Contents {
  readonly assignments: model.Assignment[];
  /** The masks, targets and values. */
  readonly expressions: model.Expr[];
}

/**
 * Lists the contents of a body. It returns undefined if there is anything but intrinsic assignments and `where`, or any
 * side effect.
 */
function contentsOf(body: model.Body): Contents | undefined {
  const contents: Contents = { assignments: [], expressions: [] };
  let plain = true;
  model.walkStatements(body, (statement) => {
    if (statement.kind === "where") {
      contents.expressions.push(...statement.branches.flatMap(({ condition }) => condition ?? []));
    } else if (statement.kind === "assignment") {
      contents.assignments.push(statement);
      contents.expressions.push(statement.target, statement.value);
    } else plain = false;
  });
  return plain && !contents.expressions.some(model.hasSideEffects) ? contents : undefined;
}

/**
 * Whether an expression has a scalar part that the target may overlap. A structure that is only the base of an array
 * component does not count.
 */
function readsScalarOf(target: model.Expr, expr: model.Expr): boolean {
  const bases = new Set<model.Expr>();
  return model.someWithin(expr, (part) => {
    if ("base" in part) bases.add(part.base);
    return !bases.has(part) && part.shape.length === 0 && mayOverlap(target, part);
  });
}

/** Whether each element of a `where` depends on no other, so that one loop can do all its statements. */
function isPointwise({ assignments, expressions }: Contents): boolean {
  const interferes = (target: model.Expr, expr: model.Expr): boolean =>
    overlapOf(target, expr) === "any" ||
    readsUnseen(target, expr) ||
    (assignments.length > 1 && readsScalarOf(target, expr));
  return !assignments.some(({ target }) => expressions.some((expr) => interferes(target, expr)));
}

function truthAt(cx: Context, mask: Elements, indices: Indices): Value {
  return convert(cx, load(cx, mask.at(indices)), i1);
}

/** `contentsOf` has checked that each statement other than a `where` is an assignment. */
function asAssignment(statement: model.Statement): model.Assignment {
  if (statement.kind === "assignment") return statement;
  throw new Error(`a 'where' that is emitted as loops holds a statement of the kind '${statement.kind}'`);
}

/** Evaluates the operands of a body that are not elemental, and returns what emits the rest for one element. */
function preparePointwise(cx: Context, body: model.Body, masks: Elements[]): Action {
  const actions = body.map((statement): Action => {
    if (statement.kind !== "where") {
      const { target, value } = asAssignment(statement);
      const [to, from] = [prepare(cx, target), prepare(cx, value)];
      return (indices) => assign(cx, from.at(indices), to.at(indices));
    }
    const branches = statement.branches.map(({ condition, body: inner }) => {
      const mask = condition && prepare(cx, condition);
      if (mask) masks.push(mask);
      return { mask, action: preparePointwise(cx, inner, masks) };
    });
    return branches.reduceRight<Action>(
      (otherwise, { mask, action }) =>
        mask
          ? (at) =>
              buildIf(
                cx,
                truthAt(cx, mask, at),
                () => action(at),
                () => otherwise(at),
              )
          : action,
      () => {},
    );
  });
  return (indices) => actions.forEach((action) => action(indices));
}

/** Stores the selected elements, after computing them all into a temporary if `buffered`. */
export function assignSelected(
  cx: Context,
  extents: Indices,
  each: (action: Action) => void,
  type: model.Type,
  [to, from]: readonly Pick<Elements, "at" | "length">[],
  buffered: boolean,
): void {
  if (!buffered) return each((at) => assign(cx, from.at(at), to.at(at)));
  const buffer = makeInitialized(cx, type, { extents, length: from.length?.() });
  each((at) => assign(cx, from.at(at), elementAt(cx, buffer, at), true));
  each((at) => assign(cx, elementAt(cx, buffer, at), to.at(at)));
}

/**
 * Emits one loop for each mask and each assignment.
 *
 * A temporary holds the number of the branch that each element has reached. Branches are numbered in order, so all
 * those inside a nested `where` have higher numbers than any before it. When that `where` ends, the elements with such
 * numbers return to the enclosing branch.
 */
function emitStepwise(cx: Context, where: model.Where): void {
  const first = prepare(cx, known(where.branches[0].condition, "the mask of a 'where'"));
  const extents = arrayExtents(first);
  const reached = makeTemporary(cx, i32, { extents });
  const mark = (at: Indices, branch: Value): void => storeTo(cx, branch, elementAt(cx, reached, at));
  const within = (branch: number) => (action: Action) =>
    sweep(cx, extents, (at) =>
      buildIf(cx, cx.math.compare(load(cx, elementAt(cx, reached, at)), "==", branch), () => action(at)),
    );
  let count = 0;

  /** Splits the elements of `outer` among the branches, and gives them back to it afterwards. */
  function emitBranches({ branches }: model.Where, outer: number): void {
    const start = count;
    for (const { condition, body } of branches) {
      const branch = condition ? ++count : outer;
      const enter = (mask: Elements) => (at: Indices) =>
        mark(at, cx.math.select(truthAt(cx, mask, at), cx.integer(branch, i32), outer));
      if (condition === where.branches[0].condition) sweep(cx, extents, enter(first));
      else if (condition) cx.scoped(() => within(outer)(enter(prepare(cx, condition))));
      for (const statement of body) cx.scoped(() => emitStatement(statement, branch));
    }
    if (start === 0) return;
    sweep(cx, extents, (at) => {
      const branch = load(cx, elementAt(cx, reached, at));
      mark(at, cx.math.select(cx.math.compare(branch, ">", start), outer, branch));
    });
  }

  function emitStatement(statement: model.Statement, branch: number): void {
    if (statement.kind === "where") return emitBranches(statement, branch);
    const { target, value } = asAssignment(statement);
    const buffered = overlapOf(target, value) === "any" || readsUnseen(target, value);
    assignSelected(cx, extents, within(branch), value.type, [prepare(cx, target), prepare(cx, value)], buffered);
  }

  emitBranches(where, 0);
}

export function emitWhereLoops(cx: Context, where: model.Where): boolean {
  const contents = wantsLoops(cx) ? contentsOf([where]) : undefined;
  if (!contents || contents.assignments.some(({ target }) => movingSubscripts(target).length > 0)) return false;
  if (!isPointwise(contents)) {
    emitStepwise(cx, where);
    return true;
  }
  const masks: Elements[] = [];
  const action = preparePointwise(cx, [where], masks);
  sweep(cx, arrayExtents(masks[0]), action);
  return true;
}

/** Emits an assignment through vector subscripts, no two of which may be equal. */
export function emitScatterLoops(cx: Context, { target, value }: model.Assignment): boolean {
  if (!wantsLoops(cx) || model.hasSideEffects(value)) return false;
  // Being ordered keeps the saved subscripts from being fused into the loop that changes them.
  for (const subscript of movingSubscripts(target))
    cx.evaluated.set(subscript, materialize(cx, subscript.type, { ...prepare(cx, subscript), ordered: true }));
  const sides = [prepare(cx, target), prepare(cx, value)];
  const extents = arrayExtents(sides[0]);
  const buffered = mayOverlap(target, value) || readsUnseen(target, value);
  assignSelected(cx, extents, (action) => sweep(cx, extents, action), value.type, sides, buffered);
  return true;
}
