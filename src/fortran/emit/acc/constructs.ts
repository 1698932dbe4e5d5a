/** Connects a procedure's emitter to the shared emitter of acc ops, and tracks the construct that it is in. */
import type { Block, Value } from "../../../ir/operation.ts";
import { i1 } from "../../../ir/types.ts";
import type { ClauseName } from "../../../openacc/clauses.ts";
import { directives } from "../../../openacc/directives.ts";
import { AccEmitter, type CountedLoop, type DataReference, type SourceEmitter } from "../../../openacc/emit/index.ts";
import type * as model from "../../model/index.ts";
import type { AccContext, BodyContext } from "../body.ts";
import { Frame, type Context } from "../context.ts";
import { emitCondition, emitValue } from "../expressions.ts";
import { emitDataReferences } from "./data.ts";
import { mayFault, zeroUnless } from "./guards.ts";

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

export function accContext(cx: BodyContext): AccContext {
  cx.acc ??= {
    emitter: new AccEmitter(cx.unit.acc, new Source(cx)),
    outliving: undefined,
    compute: undefined,
  };
  return cx.acc;
}

/** Runs `emit` in the region of a directive. For a combined directive, that is the region of its loop. */
export function inConstruct(cx: BodyContext, statement: model.Acc, emit: () => void): void {
  const { device, computeFrame, spread } = cx;
  const context = accContext(cx);
  const { compute, appliesTo } = directives[statement.directive.name];
  if (compute && !computeFrame) {
    cx.device = true;
    cx.computeFrame = cx.frame;
    context.compute = statement;
    context.outliving = undefined;
    // The construct must load the host's loop variables, so that the passes see that it uses them.
    if (appliesTo === "block") cx.counters.hide();
  }
  if (compute === "kernels") cx.spread = (extents, independent, body) => spreadOver(cx, extents, independent, body);
  if (appliesTo === "loop") cx.spread = undefined;
  cx.scoped(emit);
  cx.reopen();
  Object.assign(cx, { device, computeFrame, spread });
}

/** Emits one `acc.loop` over the elements of an array. */
export function spreadOver(
  cx: BodyContext,
  extents: readonly Value[],
  independent: boolean,
  body: (indices: readonly Value[]) => void,
): void {
  const { spread } = cx;
  const indices: Value[] = [];
  const one = cx.index(1);
  const dimensions = extents.map((upper, dim): CountedLoop => {
    return {
      lower: one,
      upper,
      step: one,
      inclusive: true,
      assign(value) {
        indices[dim] = value;
      },
    };
  });
  const counted = { loops: dimensions.toReversed(), emitBody: () => cx.scoped(() => body(indices)) };
  cx.spread = undefined;
  accContext(cx).emitter.implicitLoop(
    cx.span,
    { count: () => counted, emitPlain() {} },
    independent ? extents.length : undefined,
  );
  cx.spread = spread;
}
