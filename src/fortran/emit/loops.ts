/** `do`, `do while`, `do concurrent`, and the implied loops of input and output lists. */
import { tripCount as exactTripCount } from "../../dialects/acc/trip-count.ts";
import * as arith from "../../dialects/arith.ts";
import * as fir from "../../dialects/fir/index.ts";
import { Block, type Value } from "../../ir/operation.ts";
import { index, IntegerType, widthOf } from "../../ir/types.ts";
import type * as model from "../model/index.ts";
import { convert, toIndex, tripCount } from "./arithmetic.ts";
import { emitBody, type BodyContext } from "./body.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { emitCondition, emitValue } from "./expressions.ts";
import type { Nest } from "./flow.ts";
import { emitLocals } from "./locals.ts";
import { buildFold, buildIf, buildLoop } from "./regions.ts";
import { reclaimingStack } from "./temporaries.ts";
import { lookUp } from "./variables.ts";

/** The bounds and step of a loop, in the type of its variable. */
export interface Steps {
  readonly lower: Value;
  readonly upper: Value;
  readonly step: Value;
}

export function emitSteps(cx: Context, control: model.LoopControl): Steps {
  return cx.scoped(() => {
    const [lower, upper] = [emitValue(cx, control.lower), emitValue(cx, control.upper)];
    const one = (): Value => (lower.type.is(IntegerType) ? cx.integer(1, lower.type) : cx.real(1, lower.type));
    return { lower, upper, step: control.step ? emitValue(cx, control.step) : one() };
  });
}

function inIndices(cx: Context, { lower, upper, step }: Steps): Steps {
  return { lower: toIndex(cx, lower), upper: toIndex(cx, upper), step: toIndex(cx, step) };
}

function advance(cx: Context, lhs: Value, rhs: Value): Value {
  if (!lhs.type.is(IntegerType)) return cx.math.add(lhs, rhs);
  return cx.builder.value(arith.AddIOp, { lhs, rhs, overflowFlags: ["nsw"] });
}

/**
 * Whether `upper - lower + step`, by which Flang counts iterations, could overflow even though the iterations are few.
 */
function mayOverflow({ step }: Steps): boolean {
  const isSmall = step.constant !== undefined && BigInt.asIntN(32, step.constant) === step.constant;
  return widthOf(step.type) >= 64 && !isSmall;
}

export function iterations(cx: Context, steps: Steps): Value {
  if (!steps.lower.type.is(IntegerType)) {
    const { math } = cx;
    return toIndex(cx, math.div(math.add(math.sub(steps.upper, steps.lower), steps.step), steps.step));
  }
  if (mayOverflow(steps)) return toIndex(cx, exactTripCount(cx.builder, { ...steps, inclusive: true }));
  const { lower, upper, step } = inIndices(cx, steps);
  return tripCount(cx, lower, upper, step);
}

export function counterAddress(cx: Context, variable: model.Variable): Value {
  return entities.addressOf(cx, entities.dereference(cx, lookUp(cx, variable)));
}

/** Emits a `fir.do_loop`, after which the variable has its final value. */
function emitStructuredLoop(cx: Context, control: model.LoopControl, body: () => void): void {
  const { variable } = control;
  const steps = emitSteps(cx, control);
  const address = counterAddress(cx, variable);
  const isDirect = steps.lower.type.is(IntegerType) && !mayOverflow(steps);
  const range = isDirect ? inIndices(cx, steps) : { lower: cx.index(1), upper: iterations(cx, steps) };
  const [last] = buildFold(cx, range, [steps.lower], (_, [value]) => {
    fir.store(cx.builder, value, address);
    cx.counters.set(variable, value);
    body();
    return [advance(cx, value, steps.step)];
  });
  fir.store(cx.builder, last, address);
}

/** Emits a loop made of blocks. Its state is in memory, since old programs jump out of a loop and back into it. */
function emitBlockLoop(cx: BodyContext, steps: Steps, address: Value, body: () => void): void {
  const { builder } = cx;
  const remaining = cx.alloca(index);
  const kept = steps.step.definingOp?.is(arith.ConstantOp) ? undefined : cx.alloca(steps.step.type);
  if (kept) fir.store(builder, steps.step, kept);
  fir.store(builder, iterations(cx, steps), remaining);
  fir.store(builder, steps.lower, address);
  const [head, end] = [cx.enter(), new Block()];
  const count = fir.load(builder, remaining);
  cx.branchUnless(cx.math.compare(count, ">", cx.index(0)), end);
  fir.store(builder, cx.math.sub(count, cx.index(1)), remaining);
  cx.scoped(body);
  if (!builder.block.terminator) {
    fir.store(builder, advance(cx, fir.load(builder, address), kept ? fir.load(builder, kept) : steps.step), address);
  }
  cx.branch(head);
  cx.enter(end);
}

export function emitIteration(cx: BodyContext, loop: model.Loop): void {
  emitBody(cx, loop.body);
  cx.builder.location = loop.span;
  cx.endIteration(loop);
}

export function emitPlainDo(cx: BodyContext, loop: model.Do, nest: Nest): void {
  const body = (): void => emitIteration(cx, loop);
  if (nest.unstructured) emitBlockLoop(cx, emitSteps(cx, loop), counterAddress(cx, loop.variable), body);
  else emitStructuredLoop(cx, loop, body);
}

export function emitDoWhile(cx: BodyContext, loop: model.DoWhile): void {
  const { condition } = loop;
  const [head, end] = [cx.enter(), new Block()];
  if (condition) {
    cx.branchUnless(
      reclaimingStack(cx, () => emitCondition(cx, condition)),
      end,
    );
  }
  emitIteration(cx, loop);
  cx.branch(head);
  cx.enter(end);
}

/** Emits one iteration of `do concurrent`, whose indices have been bound. */
export function emitConcurrentIteration(cx: BodyContext, loop: model.DoConcurrent, nest: Nest): void {
  const emit = (): void => {
    emitLocals(cx, loop.locals);
    emitIteration(cx, loop);
  };
  const { mask } = loop;
  if (!mask) return cx.scoped(emit);
  const condition = cx.scoped(() => emitCondition(cx, mask));
  if (!nest.unstructured) return buildIf(cx, condition, emit);
  const end = new Block();
  cx.branchUnless(condition, end);
  cx.scoped(emit);
  cx.enter(end);
}

export function emitPlainDoConcurrent(cx: BodyContext, loop: model.DoConcurrent, nest: Nest): void {
  const steps = loop.controls.map((control) => emitSteps(cx, control));
  const emitFrom = (level: number): void => {
    if (level === steps.length) return emitConcurrentIteration(cx, loop, nest);
    const { type } = steps[level].lower;
    const inner = (value: Value): void => {
      cx.bindings.set(loop.controls[level].variable, value);
      emitFrom(level + 1);
    };
    if (!nest.unstructured)
      return buildLoop(cx, inIndices(cx, steps[level]), (counter) => inner(convert(cx, counter, type)));
    const address = cx.alloca(type);
    emitBlockLoop(cx, steps[level], address, () => inner(address));
  };
  emitFrom(0);
}
