/** Joins a procedure's emitter to the shared emitter of acc ops. */
import type { Block, Value } from "../../../ir/operation.ts";
import { i1 } from "../../../ir/types.ts";
import type { ClauseName } from "../../../openacc/clauses.ts";
import { directives } from "../../../openacc/directives.ts";
import { AccEmitter, type DataReference, type SourceEmitter } from "../../../openacc/emit/index.ts";
import type * as model from "../../model/index.ts";
import type { BodyContext } from "../body.ts";
import { Frame, type Context } from "../context.ts";
import { emitCondition, emitValue } from "../expressions.ts";
import type { Nest } from "../flow.ts";
import { emitBody } from "../statements.ts";
import { emitAtomic } from "./atomic.ts";
import { emitDataReferences } from "./data.ts";
import { mayFault, zeroUnless } from "./guards.ts";
import { emitLoopDirective, spreadOver } from "./loops.ts";
import { withPointeesFound } from "./pointees.ts";
import { reallocateAhead } from "./reallocation.ts";
import { sharedScalars } from "./shared-scalars.ts";

export class Source implements SourceEmitter<model.Expr> {
  readonly builder: Context["builder"];

  constructor(private readonly cx: Context) {
    this.builder = cx.builder;
  }

  integer(expr: model.Expr, guard?: Value): Value {
    const { cx } = this;
    const emit = (): Value => cx.scoped(() => emitValue(cx, expr));
    return zeroUnless(cx, guard && mayFault(expr) ? guard : undefined, cx.types.element(expr.type), emit);
  }

  condition(expr: model.Expr, guard?: Value): Value {
    const { cx } = this;
    return zeroUnless(cx, guard && mayFault(expr) ? guard : undefined, i1, () =>
      cx.scoped(() => emitCondition(cx, expr)),
    );
  }

  data(expr: model.Expr, clause: ClauseName, guard?: Value): readonly DataReference[] {
    return emitDataReferences(this.cx, expr, clause, guard);
  }

  inRegion(entry: Block, emit: () => void): void {
    const { cx } = this;
    const { frame, members } = cx;
    cx.frame = new Frame(entry);
    cx.members = [...members];
    cx.scoped(emit);
    cx.frame = frame;
    cx.members = members;
  }
}

export interface AccContext {
  readonly emitter: AccEmitter<model.Expr>;
  /** The variables that the compute construct at hand uses outside the loops that they control. */
  outliving: ReadonlySet<model.Variable> | undefined;
  /** That construct. */
  compute: model.Acc | undefined;
}

export function accContext(cx: BodyContext): AccContext {
  return (cx.acc ??= {
    emitter: new AccEmitter(cx.unit.acc, new Source(cx)),
    outliving: undefined,
    compute: undefined,
  });
}

/** Runs `emit` in the region of a directive, or in that of the loop of a combined one. */
export function inConstruct(cx: BodyContext, statement: model.Acc, emit: () => void): void {
  const { device, computeFrame, spread } = cx;
  const context = accContext(cx);
  const { compute, appliesTo } = directives[statement.directive.name];
  if (compute && !computeFrame) {
    cx.device = true;
    cx.computeFrame = cx.frame;
    context.compute = statement;
    context.outliving = undefined;
    // What the construct reads of the host's loop variables must be seen to be a variable.
    if (appliesTo === "block") cx.counters.hide();
  }
  if (compute === "kernels") cx.spread = (extents, independent, body) => spreadOver(cx, extents, independent, body);
  if (appliesTo === "loop") cx.spread = undefined;
  cx.scoped(emit);
  cx.reopen();
  Object.assign(cx, { device, computeFrame, spread });
}

export function emitDirective(cx: BodyContext, statement: model.Acc, nest: Nest): void {
  const emit = (): void => emitAsItIs(cx, statement, nest);
  if (directives[statement.directive.name].compute && !cx.device) withPointeesFound(cx, statement, emit);
  else emit();
}

function emitAsItIs(cx: BodyContext, statement: model.Acc, nest: Nest): void {
  // Wherever a `routine` stands, it is with its procedure.
  if (statement.directive.name === "routine") return;
  const { directive, body } = statement;
  const { emitter } = accContext(cx);
  const { appliesTo, compute } = directives[directive.name];
  if (compute && appliesTo === "block" && !cx.device) reallocateAhead(cx, emitter, statement);
  if (statement.atomic) emitAtomic(cx, emitter, directive, statement.atomic);
  else if (appliesTo === "loop") emitLoopDirective(cx, statement, nest);
  else if (appliesTo !== "block") emitter.standalone(directive);
  else if (nest.crossed) cx.unsupported("a branch into or out of this construct");
  else
    emitter.block(directive, () => inConstruct(cx, statement, () => emitBody(cx, body)), sharedScalars(cx, statement));
}
