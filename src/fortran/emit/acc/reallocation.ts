/**
 * Assignment to an allocatable that a compute construct shares with the host, which device code cannot reallocate. If
 * the host can compute the new shape, it reallocates before the construct. In `kernels` it can also do so between two
 * launches. Otherwise a shape that differs stops the program.
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { makesCopies, type ClauseName } from "../../../openacc/clauses.ts";
import type { AccEmitter } from "../../../openacc/emit/index.ts";
import type { Argument, Clause } from "../../../openacc/model.ts";
import { enclosingValues } from "../../../passes/analysis/variables.ts";
import { spanText } from "../../../source/text.ts";
import * as model from "../../model/index.ts";
import { reallocate } from "../allocation.ts";
import { toIndex } from "../arithmetic.ts";
import type { Context } from "../context.ts";
import * as entities from "../entity.ts";
import { emitEntity, emitReference } from "../expressions.ts";
import { needsDestruction } from "../lifetime.ts";
import { mayOverlap, overlapOf } from "../overlap.ts";
import { mayBeAbsent, vectorSubscripted } from "../properties.ts";
import { buildIf } from "../regions.ts";
import { stopWithError } from "../runtime/stop.ts";
import { lookUp } from "../variables.ts";
import { shapeFrom } from "./shapes.ts";

/** Whether a designator is in a compute construct, and is neither declared there nor private. */
export function isSharedWithHost(cx: Context, expr: model.Expr): boolean {
  const owner = cx.computeFrame?.block.region?.owner;
  const root = model.rootVariable(expr);
  if (!owner || !root) return false;
  const construct = acc.isComputeOp(owner) ? owner : owner.closest(acc.isComputeOp);
  const origin = enclosingValues(lookUp(cx, root)).at(-1)?.definingOp;
  return !acc.isEntryOp(origin) && !(origin && construct?.contains(origin));
}

export function stopReallocating(cx: Context, target: model.Expr, why = "in a compute construct"): void {
  stopWithError(cx, `this assignment would allocate '${spanText(target.span)}' ${why}`, target.span);
}

const settled = new WeakSet<model.Assignment>();

/** Whether the target is known to have the right shape by the time that the assignment runs. */
export function isSettled(assignment: model.Assignment): boolean {
  const { target, value } = assignment;
  return settled.has(assignment) || (target.type.category !== "character" && overlapOf(target, value) === "same");
}

/** Whether the target is a whole variable whose memory the host can replace while the construct has it mapped. */
export function isReallocatedOnHost({ target, value }: model.Assignment): boolean {
  if (target.kind !== "variable" || target.symbol.declared || target.shape.length !== value.shape.length) return false;
  return target.type.category !== "derived" && target.type.category !== "any";
}

/** The scalars that the subscripts of a designator read. It is undefined if they read anything else. */
function scalarsIn(expr: model.Expr): model.Variable[] | undefined {
  if (expr.kind === "variable") return expr.symbol.optional ? undefined : [];
  if (!model.isDesignator(expr) || vectorSubscripted(expr)) return undefined;
  const [base, ...subscripts] = model.operandsOf(expr);
  const scalars = scalarsIn(base);
  const isOther = (part: model.Expr): boolean => {
    if (part.kind === "variable") scalars?.push(part.symbol);
    const isPlain = part.kind === "variable" && !mayBeAbsent(part);
    return !isPlain && !["constant", "unary", "binary", "convert"].includes(part.kind);
  };
  return subscripts.some((subscript) => model.someWithin(subscript, isOther)) ? undefined : scalars;
}

/**
 * After one of these statements, the host no longer knows what a pointer or a scalar holds, or that the next statement
 * runs.
 */
const OPAQUE = new Set<model.Statement["kind"]>([
  ...(["pointer-assignment", "nullify", "allocate", "deallocate", "call", "intrinsic-call"] as const),
  ...(["defined-assignment", "io", "goto", "label", "stop", "associate"] as const),
]);

/** Records what a construct's earlier statements have used and changed. */
class EarlierEffects {
  readonly used: model.Expr[] = [];
  readonly changed = new Set<model.Variable | undefined>();
  /** The variables that may have another shape by now than before the construct. */
  readonly reshaped = new Set<model.Variable | undefined>();
  isOpaque = false;

  add(statement: model.Statement): void {
    model.walkStatements([statement], (each) => {
      const expressions = model.expressionsOf(each);
      this.used.push(...expressions);
      this.isOpaque ||= OPAQUE.has(each.kind) || expressions.some(model.hasSideEffects);
      if (each.kind === "assignment") this.changed.add(model.rootVariable(each.target));
      if (
        each.kind === "assignment" &&
        model.wholeEntity(each.target)?.allocatable &&
        !isSettled(each) &&
        isReallocatedOnHost(each)
      )
        this.reshaped.add(model.rootVariable(each.target));
      if (each.kind === "do") this.changed.add(each.variable);
    });
  }
}

function clause(name: ClauseName, span: model.Expr["span"], given: Argument<model.Expr>[] = []): Clause<model.Expr> {
  return { name, span, devices: ["none"], modifiers: [], arguments: given };
}

/** Waits for queued transfers, and stops the program if memory that is about to be freed has a device copy. */
function checkReleasable(cx: Context, emitter: AccEmitter<model.Expr>, target: model.Expr): void {
  const { span } = target;
  emitter.standalone({ name: "wait", span, clauses: [], valid: true });
  if (model.rootVariable(target)?.declared) return;
  const address = (): Value => toIndex(cx, entities.addressOf(cx, emitEntity(cx, target)));
  const own = address();
  const argument = { span, kind: "variable", operand: { expr: target, type: "array" } } as const;
  const clauses = [clause("use_device", span, [argument]), clause("if_present", span)];
  emitter.block({ name: "host_data", span, clauses, valid: true }, () =>
    buildIf(cx, cx.math.compare(address(), "/=", own), () => stopReallocating(cx, target, "while it is on the device")),
  );
}

function isWholeInClauses({ directive }: model.Acc, target: model.Expr): boolean {
  return directive.clauses.every(({ name, arguments: given }) =>
    given.every(({ operand }) => {
      if (!operand || !mayOverlap(target, operand.expr)) return true;
      return !makesCopies(name) && model.wholeEntity(operand.expr) !== undefined;
    }),
  );
}

/**
 * Reallocates, before a compute construct, the targets of its assignments.
 *
 * Moving a reallocation there is safe under three conditions. The assignment is sure to run, since it is directly in
 * the construct's body and no opaque statement precedes it. Nothing before it uses the target, so nothing sees the old
 * contents. And the new shape comes only from constants, other arrays' extents, and scalars that no earlier statement
 * changes.
 */
export function reallocateAhead(cx: Context, emitter: AccEmitter<model.Expr>, construct: model.Acc): void {
  const past = new EarlierEffects();
  for (const statement of construct.body) {
    if (statement.kind === "assignment" && isWholeInClauses(construct, statement.target))
      reallocateFor(cx, emitter, statement, past, construct.directive.name === "kernels");
    past.add(statement);
    if (past.isOpaque) return;
  }
}

function reallocateFor(
  cx: Context,
  emitter: AccEmitter<model.Expr>,
  assignment: model.Assignment,
  past: EarlierEffects,
  isInKernels: boolean,
): void {
  const { target, value } = assignment;
  const entity = model.wholeEntity(target);
  if (!entity?.allocatable || entity.type.category === "character" || needsDestruction(entity.type)) return;
  if (target.shape.length !== value.shape.length || [value, ...past.used].some((each) => mayOverlap(target, each)))
    return;
  const shape = shapeFrom(value, (designator) => scalarsIn(designator) !== undefined);
  const hasBounds = model.wholeEntity(value) !== undefined || value.kind === "array-constant";
  const arrays = (shape ?? []).flatMap((extent) => (typeof extent === "number" ? [] : extent.array));
  const read = [target, ...arrays, ...(hasBounds && value.kind !== "array-constant" ? [value] : [])].map(scalarsIn);
  const scalars = read.flatMap((each) => each ?? []);
  if (!shape || read.includes(undefined) || scalars.some((scalar) => past.changed.has(scalar))) return;
  const mayDiffer = [...arrays, value].some(
    (array) => past.reshaped.has(model.rootVariable(array)) && model.isDesignator(array),
  );
  if (mayDiffer && isInKernels) return;
  cx.scoped(() => {
    const lowers = hasBounds ? entities.lowerBoundsOf(cx, emitEntity(cx, value)) : [];
    const extents = shape.map((extent) =>
      typeof extent === "number" ? cx.index(extent) : entities.extentOf(cx, emitEntity(cx, extent.array), extent.dim),
    );
    reallocate(cx, target, emitReference(cx, target), { extents, lowers }, () => checkReleasable(cx, emitter, target));
  });
  // The device may have other values for the scalars, and for a component's descriptor.
  if (scalars.length === 0 && !mayDiffer && target.kind === "variable") settled.add(assignment);
}
