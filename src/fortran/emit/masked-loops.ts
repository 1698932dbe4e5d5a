/**
 * `where`, `forall` and assignment through vector subscripts as plain loops, for device code: the back end's own would call the runtime, and in `kernels`
 * these run in parallel. Host code has them if its accesses are checked.
 * Each function emits nothing and gives false if the construct needs the general form.
 */
import type { Value } from "../../ir/operation.ts";
import { i1, i32 } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { convert, nthValue, tripCount } from "./arithmetic.ts";
import { assign, emitAssignment } from "./assignment.ts";
import { bindIndex, emitRange } from "./constructors.ts";
import type { Context } from "./context.ts";
import { vectorSubscripted } from "./designators.ts";
import { prepare, type Elements } from "./elemental.ts";
import { elementAt, load, storeTo } from "./entity.ts";
import { emitCondition, emitEntity, emitValue } from "./expressions.ts";
import { materialize } from "./intrinsics/results.ts";
import { makeInitialized } from "./lifetime.ts";
import { areEqual, isVisibleToOthers, mayAlias, mayOverlap, overlapOf } from "./overlap.ts";
import { buildIf, forEachIndex } from "./regions.ts";
import { makeTemporary } from "./temporaries.ts";

type Indices = readonly Value[];
type Action = (indices: Indices) => void;

const wantsLoops = (cx: Context): boolean => cx.device || cx.unit.options.checksAccesses === true;

function sweep(cx: Context, extents: Indices, action: Action): void {
  if (cx.spread) cx.spread(extents, true, action);
  else forEachIndex(cx, extents, action);
}

/** Whether an expression calls a function that could read the target without being given it. */
function readsUnseen(target: model.Expr, expr: model.Expr): boolean {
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

/** Undefined if there is anything but intrinsic assignments and `where`. */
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

/** Whether an expression has a scalar part that the target may hold. The structure that an array is a component of is none. */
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

/** Evaluates what is not elemental in a body, and gives what does the rest for one element. */
function preparePointwise(cx: Context, body: model.Body, masks: Elements[]): Action {
  const actions = body.map((statement): Action => {
    if (statement.kind !== "where") {
      const { target, value } = statement as model.Assignment;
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
function assignSelected(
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

/** One loop for each mask and assignment. A temporary holds the number of the branch that each element has reached. */
function emitStepwise(cx: Context, where: model.Where): void {
  const first = prepare(cx, where.branches[0].condition!);
  const extents = first.extents!();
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
    const { target, value } = statement as model.Assignment;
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
  sweep(cx, masks[0].extents!(), action);
  return true;
}

/** An assignment through vector subscripts, no two of which may be equal. */
export function emitScatterLoops(cx: Context, { target, value }: model.Assignment): boolean {
  if (!wantsLoops(cx) || model.hasSideEffects(value)) return false;
  // Being ordered keeps the saved subscripts from being fused into the loop that changes them.
  for (const subscript of movingSubscripts(target))
    cx.evaluated.set(subscript, materialize(cx, subscript.type, { ...prepare(cx, subscript), ordered: true }));
  const sides = [prepare(cx, target), prepare(cx, value)];
  const extents = sides[0].extents!();
  const buffered = mayOverlap(target, value) || readsUnseen(target, value);
  assignSelected(cx, extents, (action) => sweep(cx, extents, action), value.type, sides, buffered);
  return true;
}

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
  const changes = (target: model.Expr): boolean => body.length > 1 || readsOthers(target, mask!);
  if (mask && assignments.some(({ target }) => changes(target))) {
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
