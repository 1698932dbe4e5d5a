/** Describes `do` and `do concurrent` loops to the emitter of `acc.loop`. */
import type { CountedLoop, CountedNest, LoopNest } from "../../../openacc/emit/index.ts";
import { known } from "../../../source/invariant.ts";
import * as model from "../../model/index.ts";
import { withReductions } from "../../semantics/acc/concurrent.ts";
import { emitBody, type BodyContext, type Escapes } from "../body.ts";
import { declare } from "../declarations.ts";
import { storeTo } from "../entity.ts";
import type { Nest } from "../flow.ts";
import * as loops from "../loops.ts";
import { allocateVariable } from "../variables.ts";
import { accContext, inConstruct } from "./constructs.ts";
import { emitDataReferences } from "./data.ts";
import { sharedScalars, withImpliedReductions } from "./shared-scalars.ts";

type Counted = model.Do | model.DoConcurrent;

/** Adds to `found` the variables that a body reads or writes anywhere but in a loop that they control. */
function usedOutsideLoops(body: model.Body, controlling: readonly model.Variable[], found: Set<model.Variable>): void {
  for (const statement of body) {
    for (const expr of model.expressionsOf(statement)) {
      model.walkExpression(expr, (part) => {
        const borrowed =
          part.kind === "procedure" && part.symbol.linkage === "internal" ? model.hostVariablesOf(part.symbol) : [];
        for (const used of part.kind === "variable" ? [part.symbol] : borrowed)
          if (!controlling.includes(used)) found.add(used);
      });
    }
    const inner = statement.kind === "do" ? [...controlling, statement.variable] : controlling;
    for (const each of model.bodiesOf(statement)) usedOutsideLoops(each, inner, found);
  }
}

/**
 * Whether a loop variable's final value is needed. The variable is private (OpenACC 2.6.1), so only the compute
 * construct itself can read that value.
 */
function outlivesLoop(cx: BodyContext, variable: model.Variable): boolean {
  const context = accContext(cx);
  if (!context.outliving) {
    const found = new Set<model.Variable>();
    usedOutsideLoops(known(context.compute, "the enclosing compute construct").body, [], found);
    context.outliving = found;
  }
  return context.outliving.has(variable);
}

function countedLoop(cx: BodyContext, control: model.LoopControl, implicit: boolean): CountedLoop {
  const { variable } = control;
  const steps = loops.emitSteps(cx, control);
  const own = variable.role === "construct";
  if (own) cx.bindings.set(variable, declare(cx, variable, cx.alloca(steps.lower.type), { extents: [] }));
  return {
    ...steps,
    inclusive: true,
    counter: emitDataReferences(cx, model.variableRef(variable))[0],
    keepsFinalValue: implicit && !own && outlivesLoop(cx, variable),
    assign(value) {
      storeTo(cx, value, loops.counterAddress(cx, variable));
      cx.counters.set(variable, value);
    },
  };
}

/** The loops that a `collapse` or `tile` joins, if nothing leaves them early. */
function nestedLoops(cx: BodyContext, outermost: model.Loop, depth: number): Counted[] | undefined {
  const found: Counted[] = [];
  for (let loop: model.Statement | undefined = outermost; depth > 0;) {
    if (loop?.kind !== "do" && loop?.kind !== "do-concurrent") return undefined;
    if (cx.flow.of(loop).crossed || (loop.kind === "do" && loop.variable.type.category !== "integer")) return undefined;
    found.push(loop);
    depth -= loop.kind === "do" ? 1 : loop.controls.length;
    loop = loop.body.find(({ kind }) => kind === "do" || kind === "do-concurrent");
  }
  return found;
}

/** Emits the body of one loop of a collapsed nest. The next loop of the nest contributes only its own body. */
function emitLevel(cx: BodyContext, nest: readonly Counted[], level: number): void {
  const loop = nest[level];
  const inner = nest[level + 1];
  if (!inner) {
    if (loop.kind === "do") loops.emitIteration(cx, loop);
    else loops.emitConcurrentIteration(cx, loop, cx.flow.of(loop));
    return;
  }
  if (loop.kind === "do-concurrent" && (loop.mask || loop.locals.length > 0)) {
    cx.unsupported("collapsing a loop into a 'do concurrent' that has a mask or local variables", loop.span);
  }
  const position = loop.body.indexOf(inner);
  emitBody(cx, loop.body.slice(0, position));
  cx.construct(inner, () => emitLevel(cx, nest, level + 1));
  emitBody(cx, loop.body.slice(position + 1));
  cx.endIteration(loop);
}

function countedNest(cx: BodyContext, loop: model.Loop, depth: number, implicit: boolean): CountedNest | undefined {
  const nest = nestedLoops(cx, loop, depth);
  if (!nest) return undefined;
  const controls = nest.flatMap((each) => (each.kind === "do" ? [each] : each.controls));
  return {
    loops: controls.map((control) => countedLoop(cx, control, implicit)),
    emitBody: () => emitLevel(cx, nest, 0),
  };
}

function emitPlain(cx: BodyContext, loop: model.Loop): void {
  if (loop.kind === "do") loops.emitPlainDo(cx, loop, cx.flow.of(loop));
  else if (loop.kind === "do-while") loops.emitDoWhile(cx, loop);
  else loops.emitPlainDoConcurrent(cx, loop, cx.flow.of(loop));
}

/** Emits a loop that has no directive, in a compute construct. */
export function emitImplicitLoop(cx: BodyContext, loop: Counted): void {
  const { emitter } = accContext(cx);
  const nest: LoopNest = {
    count(depth) {
      const counted = countedNest(cx, loop, depth, true);
      if (!counted) return undefined;
      return {
        ...counted,
        emitBody() {
          counted.emitBody();
          cx.reopen();
        },
      };
    },
    emitPlain: () => emitPlain(cx, loop),
  };
  const { span } = loop;
  if (loop.kind === "do") emitter.implicitLoop(span, nest);
  else if (loop.reductions.length === 0) emitter.implicitLoop(span, nest, loop.controls.length);
  else emitter.loop(withReductions({ name: "loop", span, clauses: [], valid: true }, loop), nest);
}

/** Gives each thread its own variable for every `do` in a body that no `acc.loop` will make private, or that outlives it. */
function privatizeCounters(cx: BodyContext, body: model.Body): void {
  const seen = new Set<model.Variable>();
  const region = cx.frame.block.region?.owner;
  model.walkStatements(body, (statement) => {
    const [first] = statement.kind === "acc" && statement.directive.name === "loop" ? statement.body : [];
    if (first?.kind === "do" && nestedLoops(cx, first, 1)) return false;
    if (statement.kind !== "do" || seen.has(statement.variable)) return true;
    const { variable } = statement;
    if (nestedLoops(cx, statement, 1) && cx.computeFrame && !outlivesLoop(cx, variable)) return true;
    seen.add(variable);
    if (!region?.contains(cx.bindings.get(variable)?.definingOp) && !variable.pointer && !variable.allocatable) {
      cx.bindings.set(variable, allocateVariable(cx, { ...variable, optional: false, intent: undefined }));
    }
    return true;
  });
}

/**
 * Gives each thread its own copy of the host variables that count loops in the internal procedures that a body calls.
 */
function privatizeBorrowedCounters(cx: BodyContext, body: model.Body): void {
  const region = cx.frame.block.region?.owner;
  for (const unit of model.internalProceduresRunBy(body)) {
    model.walkStatements(unit.body, (statement) => {
      const variable = statement.kind === "do" ? statement.variable : undefined;
      if (!variable || !unit.scope.borrowed.has(variable) || variable.pointer || variable.allocatable) return;
      if (region?.contains(cx.bindings.get(variable)?.definingOp)) return;
      cx.bindings.set(variable, allocateVariable(cx, { ...variable, optional: false, intent: undefined }));
    });
  }
}

export function emitLoopDirective(cx: BodyContext, statement: model.Acc, outer: Nest): void {
  const loop = known(statement.body.find(model.isLoop), "the loop of a loop directive");
  const emit = (escapes?: Escapes): void => {
    const inside = (counted: boolean, body: () => void): void =>
      inConstruct(cx, statement, () => {
        if (escapes) escapes.depth = cx.cleanups.length;
        if (counted && cx.computeFrame) privatizeCounters(cx, loop.body);
        if (counted && cx.computeFrame) privatizeBorrowedCounters(cx, loop.body);
        cx.construct(loop, body);
        if (escapes) cx.enter(escapes.end);
      });
    accContext(cx).emitter.loop(
      withImpliedReductions(statement, (cx.computeFrame && accContext(cx).compute) ?? statement),
      {
        count(depth) {
          // In a combined construct this is already the device's code.
          if (statement.directive.name !== "loop") cx.counters.hide();
          const counted = countedNest(cx, loop, depth, false);
          return counted && { ...counted, emitBody: () => inside(true, counted.emitBody) };
        },
        emitPlain: () => inside(false, () => emitPlain(cx, loop)),
      },
      sharedScalars(cx, statement),
    );
  };
  if (outer.crossed) cx.withEscapes(statement, emit);
  else emit();
}
